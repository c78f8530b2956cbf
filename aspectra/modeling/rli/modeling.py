"""RLI, put together (Eq. 6 to 8)."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from transformers import initialization as init
from transformers.utils import ModelOutput

from aspectra.modeling.base import AspectraModel
from aspectra.modeling.rli.configuration import RliConfig
from aspectra.modeling.rli.index import StoreIndex
from aspectra.modeling.rli.retrieval import LABEL_SIZE, Retriever
from aspectra.modeling.rli.spans import ASPECT, INVALID, OPINION, PairEncoder, SpanDetector, prune
from aspectra.modeling.words import Spans, pick
from aspectra.schema import SENTIMENTS

NONE = len(SENTIMENTS)  # The class of a pair that is no triplet.


@dataclass
class RliOutput(ModelOutput):
    """The candidate pairs of a batch.

    Args:
        loss: Eq. 8, for each window, where labels were given.
        pairs: [pairs, 5]: the row, the aspect's first and last word, the opinion's first and last word.
        scores: [pairs, 3]: the probability of each of `SENTIMENTS`. The rest is that of no triplet.
        neighbors: [pairs, L]: the retrieved rows of the store.
        neighbor_labels: [pairs, L]: their sentiments.
        neighbor_weights: [pairs, L]: their weights.
    """

    loss: Tensor | None = None
    pairs: Tensor | None = None
    scores: Tensor | None = None
    neighbors: Tensor | None = None
    neighbor_labels: Tensor | None = None
    neighbor_weights: Tensor | None = None


class RliForTripletExtraction(AspectraModel):
    """Finds aspect and opinion spans, and classifies each pair with the help of similar training triplets."""

    config: RliConfig
    config_class = RliConfig

    def __init__(self, config: RliConfig) -> None:
        super().__init__(config)
        word_size = self.backbone.config.hidden_size
        self.dropout = nn.Dropout(config.head_dropout)
        self.detector = SpanDetector(config, word_size)
        self.pair_encoder = PairEncoder(config, word_size)
        self.retriever = Retriever(config)
        self.classifier = nn.Sequential(  # The F of Eq. 6.
            nn.Linear(config.key_size + LABEL_SIZE, config.head_size), nn.ReLU(), nn.Linear(config.head_size, NONE + 1)
        )
        self.post_init()

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        if module is self.retriever.relevance:
            init.eye_(module.weight)  # Retrieval starts as plain similarity.
        elif isinstance(module, nn.Linear):
            init.normal_(module.weight, std=(3 * module.in_features) ** -0.5)
            # Most spans and pairs are nothing. Starting there spares the encoder the large first gradients.
            nothing = {self.detector.output: INVALID, self.classifier[-1]: NONE}.get(module, -1)
            if module.bias is not None:
                init.copy_(module.bias, 4.0 * (torch.arange(module.out_features) == nothing))
        elif isinstance(module, nn.Embedding):
            init.normal_(module.weight, std=0.2)

    def encode_words(self, input_ids: Tensor, attention_mask: Tensor | None, word_tokens: Tensor) -> Tensor:
        """[batch, words, size]: each word is one of its tokens."""
        tokens = self.backbone(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        rows = torch.arange(tokens.shape[0], device=tokens.device).unsqueeze(1)
        return self.dropout(pick(tokens, rows, word_tokens.clamp(min=0)))

    def forward(
        self,
        input_ids: Tensor,
        word_tokens: Tensor,
        attention_mask: Tensor | None = None,
        labels: Tensor | None = None,
        sources: Tensor | None = None,
        probabilities: Tensor | None = None,
        lone_opinions: Tensor | None = None,
    ) -> RliOutput:
        """Score a batch of windows.

        Args:
            input_ids, word_tokens, attention_mask: As `WindowEncoder.pack` gives them.
            labels: [triplets, 6]: the five columns of `RliOutput.pairs`, and the sentiment.
            sources: [batch, sentences]: in training, the sentences that each row must not retrieve from.
            probabilities: [triplets, 3]: a teacher's for each label, to learn in place of its one sentiment.
            lone_opinions: [opinions, 3]: the row, first and last word of each opinion whose aspect is implicit. It is
                in no pair, but the detector learns it.
        """
        words = self.encode_words(input_ids, attention_mask, word_tokens)
        lengths = (word_tokens >= 0).sum(1)
        span_logits, exists = self.detector(words, lengths)
        span_scores = span_logits.detach().float().softmax(-1).masked_fill(~exists.unsqueeze(-1), -1.0)
        span_targets = None
        if labels is not None:
            if probabilities is None:
                probabilities = nn.functional.one_hot(labels[:, 5], NONE).float()
            span_targets = self._span_targets(labels, probabilities, lone_opinions, exists)
        if self.training and span_targets is not None:
            # The classifier learns from the gold spans even while the detector misses them.
            span_scores = span_scores + span_targets
        pairs = self._candidate_pairs(span_scores, lengths)
        keys = self.pair_encoder(words, *_spans(pairs))
        interpolated, neighbors = self.retriever(keys, pairs[:, 0], sources)
        logits = self.classifier(self.dropout(interpolated)).float()

        loss = None
        if labels is not None and probabilities is not None and span_targets is not None:
            detection = -(span_logits.float().log_softmax(-1) * span_targets).sum()
            extraction = -(logits.log_softmax(-1) * _pair_targets(pairs, labels, probabilities)).sum()
            loss = (detection + self.config.extraction_loss_weight * extraction) / len(input_ids)
        return RliOutput(loss, pairs, logits.softmax(-1)[:, :NONE], *neighbors)

    def _candidate_pairs(self, span_scores: Tensor, lengths: Tensor) -> Tensor:
        """§4.2: each candidate aspect with each candidate opinion of its row, [pairs, 5]."""
        quota = (lengths * self.config.candidate_ratio).ceil()
        floor = 0.0 if self.training else self.config.min_span_score
        aspects, keep_aspect = prune(span_scores[..., ASPECT], quota, self.config.max_candidates, floor)
        opinions, keep_opinion = prune(span_scores[..., OPINION], quota, self.config.max_candidates, floor)
        row, i, j = (keep_aspect.unsqueeze(2) & keep_opinion.unsqueeze(1)).nonzero().unbind(1)
        return torch.stack([row, *self.detector.bounds(aspects[row, i]), *self.detector.bounds(opinions[row, j])], 1)

    def _span_targets(self, labels: Tensor, probabilities: Tensor, lone: Tensor | None, exists: Tensor) -> Tensor:
        """[batch, spans, 3]: a span is as likely as its likeliest triplet. One that does not exist has zeros."""
        kinds = probabilities.new_zeros(2, exists.numel())
        for of_kind, spans in zip(kinds, _spans(labels), strict=True):
            places = spans.row * exists.shape[1] + self.detector.number(spans)
            of_kind.scatter_reduce_(0, places, probabilities.sum(1), "amax")
        if lone is not None:
            kinds[1, lone[:, 0] * exists.shape[1] + self.detector.number(Spans(*lone.T))] = 1
        kinds = kinds / kinds.sum(0).clamp(min=1)
        return torch.cat([1 - kinds.sum(0, keepdim=True), kinds]).T.reshape(*exists.shape, 3) * exists.unsqueeze(-1)

    @torch.no_grad()
    def encode_labels(self, batches: Iterable[Mapping[str, Tensor]]) -> tuple[Tensor, Tensor, Tensor]:
        """The key, the sentiment and the sentence of each label, in order. Each row of a batch is one window."""
        was_training = self.training
        self.eval()
        keys, sentiments, sources = [], [], []
        for batch in batches:
            batch = {name: tensor.to(self.device) for name, tensor in batch.items()}
            words = self.encode_words(batch["input_ids"], batch["attention_mask"], batch["word_tokens"])
            keys.append(self.pair_encoder(words, *_spans(batch["labels"])))
            sentiments.append(batch["labels"][:, 5])
            sources.append(batch["sources"][batch["labels"][:, 0], 0])
        self.train(was_training)
        return torch.cat(keys), torch.cat(sentiments), torch.cat(sources)

    def rebuild_store(self, batches: Sequence[Mapping[str, Tensor]]) -> None:
        """Fill the store and its index with the labels of `batches`, under the present weights."""
        store = self.retriever.store
        self.source_folder = None
        if self.config.num_neighbors and batches:
            keys, sentiments, sources = self.encode_labels(batches)
            store.fill(keys, sentiments)
            store.index = StoreIndex(store.keys, sources)
        else:
            store.fill(store.keys[:0], store.labels[:0])


def _spans(pairs: Tensor) -> tuple[Spans, Spans]:
    return Spans(pairs[:, 0], pairs[:, 1], pairs[:, 2]), Spans(pairs[:, 0], pairs[:, 3], pairs[:, 4])


def _pair_targets(pairs: Tensor, labels: Tensor, probabilities: Tensor) -> Tensor:
    """[pairs, 4]: the probability of each sentiment, and of no triplet."""
    # Five columns become one number, so that a large batch's pairs are looked up and not compared with each label.
    places = 4096 ** torch.arange(4, -1, -1, device=pairs.device)
    wanted, known = (pairs * places).sum(1), (labels[:, :5] * places).sum(1)
    known, order = torch.cat([known, known.new_full((1,), torch.iinfo(torch.long).max)]).sort()
    nearest = torch.searchsorted(known, wanted)
    found = nn.functional.pad(probabilities, (0, 0, 0, 1))[order[nearest]] * (known[nearest] == wanted).unsqueeze(1)
    return torch.cat([found, (1 - found.sum(1, keepdim=True)).clamp(min=0)], 1)
