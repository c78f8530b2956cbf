"""The correlation-enhanced network: which aspect goes with which opinion, and with what sentiment (Eq. 8 to 16).

Words are [batch, words, size]. Pairs are [pairs, 5], as in the model's output.
"""

from math import inf

import torch
from torch import Tensor, nn

from aspectra.modeling.moaste.configuration import MoasteConfig
from aspectra.modeling.pairs import PairEncoder
from aspectra.modeling.words import Spans, pick
from aspectra.schema import SENTIMENTS

NONE = len(SENTIMENTS)  # The class of a pair that is no triplet.


def adjacency(heads: Tensor) -> Tensor:
    """The A of Eq. 8, [batch, words, words]: the tree's arcs both ways and self-loops, each row summing to 1."""
    word = torch.arange(heads.shape[1], device=heads.device)
    arcs = heads.unsqueeze(2) == word
    linked = (arcs | arcs.mT | (word.unsqueeze(1) == word)).float()
    return linked / linked.sum(2, keepdim=True)


class GraphNetwork(nn.Module):
    """Eq. 8, once for each layer. With no graph it passes the words on."""

    def __init__(self, config: MoasteConfig, word_size: int) -> None:
        super().__init__()
        sizes = [word_size] + [config.head_size] * (0 if config.graph == "none" else config.graph_layers)
        self.layers = nn.ModuleList(nn.Linear(size, config.head_size) for size in sizes[:-1])
        self.output_size = sizes[-1]

    def forward(self, words: Tensor, heads: Tensor | None) -> Tensor:
        if not self.layers:
            return words
        if heads is None:
            raise ValueError("The graph network needs `heads`, the dependency tree of each row.")
        graph = adjacency(heads).to(words.dtype)
        for layer in self.layers:
            words = layer(graph @ words).relu()
        return words


class SpanAttention(nn.Module):
    """Eq. 11 to 13: a span is a weighted mean of its words. [spans] to [spans, size]."""

    def __init__(self, config: MoasteConfig, word_size: int) -> None:
        super().__init__()
        self.max_width = config.max_span_width
        self.scorer = nn.Sequential(
            nn.Linear(word_size, config.head_size, bias=False), nn.Tanh(), nn.Linear(config.head_size, 1, bias=False)
        )

    def forward(self, words: Tensor, spans: Spans) -> Tensor:
        row, first, last = (column.unsqueeze(1) for column in spans)
        position = first + torch.arange(self.max_width, device=words.device)
        members = pick(words, row, position.minimum(last))
        logits = pick(self.scorer(words), row, position.minimum(last)).float()
        weights = logits.masked_fill((position > last).unsqueeze(2), -inf).softmax(1)
        return (weights.to(words.dtype) * members).sum(1)


class CorrelationNetwork(nn.Module):
    """Scores each candidate pair."""

    def __init__(self, config: MoasteConfig, word_size: int) -> None:
        super().__init__()
        extra = config.head_size if config.pair_features else 0
        self.dropout = nn.Dropout(config.head_dropout)
        self.pair_encoder = None
        if config.pair_features:
            self.pair_encoder = PairEncoder(word_size, extra, config.max_span_width)
        self.graph = GraphNetwork(config, word_size)
        # Calibration takes over the None class.
        self.sentiment = _two_layers(config, 2 * self.graph.output_size + extra, NONE if config.calibrate else NONE + 1)
        self.span_attention = SpanAttention(config, word_size) if config.calibrate else None
        self.calibration = _two_layers(config, 3 * word_size + extra, 1) if config.calibrate else None

    def forward(self, words: Tensor, heads: Tensor | None, pairs: Tensor) -> tuple[Tensor, Tensor]:
        """The logit that each pair is valid [pairs], and if it is, the logits of its sentiment [pairs, 3]."""
        # BART's states are several times smaller than those that the heads' initial weights suit.
        words = self.dropout(nn.functional.layer_norm(words, words.shape[-1:]))
        aspects, opinions = Spans(*pairs[:, :3].unbind(1)), Spans(pairs[:, 0], *pairs[:, 3:].unbind(1))
        extra = [] if self.pair_encoder is None else [self.pair_encoder(words, aspects, opinions)]
        enhanced = self.graph(words, heads)
        starts = [pick(enhanced, spans.row, spans.first) for spans in (aspects, opinions)]  # Eq. 9
        sentiment = self.sentiment(torch.cat(starts + extra, 1)).float()  # Eq. 10
        if self.calibration is None or self.span_attention is None:
            # The four-way softmax, written as its two factors.
            return sentiment[:, :NONE].logsumexp(1) - sentiment[:, NONE], sentiment[:, :NONE]
        aspect, opinion = self.span_attention(words, aspects), self.span_attention(words, opinions)
        valid = self.calibration(torch.cat([aspect, opinion, aspect - opinion, *extra], 1))  # Eq. 14 and 15
        return valid.float().squeeze(1), sentiment


def pair_loss(valid: Tensor, sentiment: Tensor, pairs: Tensor, labels: Tensor) -> Tensor:
    """Eq. 16: the mean loss of the pairing over all pairs, plus that of the sentiment over the labelled ones."""
    matches = (pairs.unsqueeze(1) == labels[:, :5]).all(2)
    pair, label = matches.nonzero().unbind(1)
    pairing = nn.functional.binary_cross_entropy_with_logits(valid, matches.any(1).float(), reduction="sum")
    polarity = nn.functional.cross_entropy(sentiment[pair], labels[label, 5], reduction="sum")
    return pairing / max(len(pairs), 1) + polarity / max(len(pair), 1)


def _two_layers(config: MoasteConfig, inputs: int, outputs: int) -> nn.Module:
    hidden = config.head_size
    return nn.Sequential(
        nn.Linear(inputs, hidden), nn.ReLU(), nn.Dropout(config.head_dropout), nn.Linear(hidden, outputs)
    )
