"""From words [batch, words, size] to candidate spans and their pairs (Eq. 1 to 3)."""

import torch
from torch import Tensor, nn

from aspectra.modeling.rli.configuration import RliConfig
from aspectra.modeling.words import Spans, pick, span_mean

INVALID, ASPECT, OPINION = range(3)
_MAX_DISTANCE = 24


class SpanEncoder(nn.Module):
    """Eq. 1, followed by a linear layer: [...] spans to [..., size].

    A linear layer over h_first ⊕ h_last ⊕ f_span(width) is a sum of three, so each word is projected once, and not
    once for each span that it is in.
    """

    def __init__(self, config: RliConfig, word_size: int, size: int) -> None:
        super().__init__()
        self.first = nn.Linear(word_size, size)
        self.last = nn.Linear(word_size, size, bias=False)
        self.mean = nn.Linear(word_size, size, bias=False) if config.pair_features else None
        self.width = nn.Embedding(config.max_span_width, size)

    def forward(self, words: Tensor, spans: Spans) -> Tensor:
        encoded = pick(self.first(words), spans.row, spans.first) + pick(self.last(words), spans.row, spans.last)
        if self.mean is not None:
            encoded = encoded + span_mean(self.mean(words), spans)
        return encoded + self.width(spans.last - spans.first)


class SpanDetector(nn.Module):
    """Eq. 3: is a span invalid, an aspect or an opinion?

    Span number `first * max_span_width + width - 1` of a row starts at word `first`.
    """

    def __init__(self, config: RliConfig, word_size: int) -> None:
        super().__init__()
        self.max_width = config.max_span_width
        self.encoder = SpanEncoder(config, word_size, config.head_size)
        self.output = nn.Linear(config.head_size, 3)

    def forward(self, words: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """The logits [batch, spans, 3], and which spans end inside their row [batch, spans]."""
        row = torch.arange(words.shape[0], device=words.device).unsqueeze(1)
        first, last = self.bounds(torch.arange(words.shape[1] * self.max_width, device=words.device).unsqueeze(0))
        exists = last < lengths.unsqueeze(1)
        encoded = self.encoder(words, Spans(row, first, torch.where(exists, last, first)))
        return self.output(encoded.relu()), exists

    def number(self, spans: Spans) -> Tensor:
        return spans.first * self.max_width + spans.last - spans.first

    def bounds(self, number: Tensor) -> tuple[Tensor, Tensor]:
        first = number // self.max_width
        return first, first + number % self.max_width


def prune(scores: Tensor, quota: Tensor, most: int, floor: float) -> tuple[Tensor, Tensor]:
    """§4.2: the numbers of each row's best `most` spans, and which to keep, both [batch, most].

    A row keeps its best span, and more up to its `quota` while they score at least `floor`. Scores of spans that do
    not exist are negative.
    """
    best, numbers = nn.functional.pad(scores, (0, most), value=-1.0).topk(most)
    rank = torch.arange(most, device=scores.device)
    return numbers, (rank == 0) | ((rank < quota.unsqueeze(1)) & (best >= floor))


class PairEncoder(nn.Module):
    """Eq. 2: the key K = E_A ⊕ E_O of each pair, projected and normalised to [pairs, key_size]."""

    def __init__(self, config: RliConfig, word_size: int) -> None:
        super().__init__()
        self.aspect = SpanEncoder(config, word_size, config.key_size)
        self.opinion = SpanEncoder(config, word_size, config.key_size)
        self.pair_features = config.pair_features
        if config.pair_features:
            self.distance = nn.Embedding(2 * _MAX_DISTANCE + 1, config.key_size)
            self.between = nn.Linear(word_size, config.key_size, bias=False)
            self.product = nn.Linear(config.key_size, config.key_size, bias=False)

    def forward(self, words: Tensor, aspects: Spans, opinions: Spans) -> Tensor:
        aspect, opinion = self.aspect(words, aspects), self.opinion(words, opinions)
        key = aspect + opinion
        if self.pair_features:
            gap = (opinions.first - aspects.last).clamp(min=0) - (aspects.first - opinions.last).clamp(min=0)
            extent = Spans(
                aspects.row, torch.minimum(aspects.first, opinions.first), torch.maximum(aspects.last, opinions.last)
            )
            key = (
                key
                + self.distance(gap.clamp(-_MAX_DISTANCE, _MAX_DISTANCE) + _MAX_DISTANCE)
                + span_mean(self.between(words), extent)
                + self.product(aspect * opinion)
            )
        # Keys of one length keep the dot products of Eq. 4 from saturating the softmax of Eq. 5.
        return nn.functional.layer_norm(key, key.shape[-1:])
