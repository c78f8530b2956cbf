"""RLI, put together (Eq. 6 to 8)."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import initialization as init
from transformers.utils import ModelOutput

from aspectra.modeling.base import AspectraModel
from aspectra.modeling.pairs import PairEncoder
from aspectra.modeling.rli.configuration import RliConfig
from aspectra.modeling.rli.index import StoreIndex
from aspectra.modeling.rli.markers import MARKER_WORDS, MarkedReader, examples_to_mark
from aspectra.modeling.rli.retrieval import LABEL_SIZE, Retriever
from aspectra.modeling.rli.spans import ASPECT, INVALID, OPINION, SpanDetector, best_of_each_row, prune
from aspectra.modeling.rli.topics import TopicHead, TopicTargets, mean_word
from aspectra.modeling.words import Spans, pick
from aspectra.schema import SENTIMENTS

NONE = len(SENTIMENTS)  # The class of a pair that is no triplet.


@dataclass
class RliOutput(ModelOutput):
    """The candidate pairs of a batch.

    Args:
        loss: Eq. 8, for each window, where labels were given.
        pairs: [pairs, 5]: the row, the aspect's first and last word, the opinion's first and last word. In the complete
            convention, an aspect that is the opinion's own span is one that is not named.
        scores: [pairs, 3]: the probability of each of `SENTIMENTS`. The rest is that of no triplet.
        neighbors: [pairs, L]: the retrieved rows of the store.
        neighbor_labels: [pairs, L]: their sentiments.
        neighbor_weights: [pairs, L]: their weights.
        requests: [pairs]: in the complete convention, the probability that a negative pair is a request.
        topics: [pairs]: a number in `config.topic_names`. Only a model with topic vectors gives this and the rest.
        topic_chances: [pairs]: the probability of that name.
        pair_keys: [pairs, key_size]: the K of Eq. 2.
        topic_vectors, phrase_vectors: [pairs, topic_size]: as in `schema.PointVectors`.
        sentence_vectors: [batch, topic_size]: the same for each row.
    """

    loss: Tensor | None = None
    pairs: Tensor | None = None
    scores: Tensor | None = None
    neighbors: Tensor | None = None
    neighbor_labels: Tensor | None = None
    neighbor_weights: Tensor | None = None
    requests: Tensor | None = None
    topics: Tensor | None = None
    topic_chances: Tensor | None = None
    pair_keys: Tensor | None = None
    topic_vectors: Tensor | None = None
    phrase_vectors: Tensor | None = None
    sentence_vectors: Tensor | None = None


class RliForTripletExtraction(AspectraModel):
    """Finds aspect and opinion spans, and classifies each pair with the help of similar training triplets."""

    config: RliConfig
    config_class = RliConfig

    def __init__(self, config: RliConfig) -> None:
        super().__init__(config)
        word_size = self.backbone.config.hidden_size
        self.dropout = nn.Dropout(config.head_dropout)
        self.detector = SpanDetector(config, word_size)
        is_complete = "complete" in config.conventions
        self.pair_encoder = PairEncoder(
            word_size, config.key_size, config.max_span_width, config.pair_features, unnamed_aspects=is_complete
        )
        self.retriever = Retriever(config)
        self.classifier = nn.Sequential(  # The F of Eq. 6.
            nn.Linear(config.key_size + LABEL_SIZE, config.head_size),
            nn.Sequential(nn.ReLU(), nn.Dropout(config.hidden_dropout)),
            nn.Linear(config.head_size, (NONE + 1) * len(config.conventions)),
        )
        self.request = nn.Linear(config.key_size, 1) if is_complete else None
        self.topic_head = TopicHead(config, word_size) if config.topic_size else None
        self.marked_reader = None
        if config.marked_pairs:
            self.marked_reader = MarkedReader(config, self.backbone, (NONE + 1) * len(config.conventions))
            self.exportable, self.added_tokens = False, len(MARKER_WORDS)
        self.post_init()

    @classmethod
    def from_backbone(cls, name_or_path: str, **settings: Any) -> Self:
        model = super().from_backbone(name_or_path, **settings)
        if model.marked_reader is not None:
            model.marked_reader.start_from_words(model.backbone, cls.tokenizer_for(name_or_path))
        return model

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        if module is self.retriever.relevance:
            init.eye_(module.weight)  # Retrieval starts as plain similarity.
        elif isinstance(module, nn.Linear):
            init.normal_(module.weight, std=(3 * module.in_features) ** -0.5)
            # Most spans and pairs are nothing. Starting there spares the encoder the large first gradients.
            nothing, classes = {self.detector.output: (INVALID, 3), self.classifier[-1]: (NONE, 4)}.get(module, (-1, 1))
            if module.bias is not None:
                init.copy_(module.bias, 4.0 * (torch.arange(module.out_features) % classes == nothing))
        elif isinstance(module, nn.Embedding):
            init.normal_(module.weight, std=0.2)

    def example_inputs(self, word_tokens: Tensor) -> dict[str, Tensor]:
        return {"explicit": torch.arange(len(word_tokens)) % 2 == 1} if self.config.convention == "both" else {}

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
        explicit: Tensor | None = None,
        labels: Tensor | None = None,
        sources: Tensor | None = None,
        probabilities: Tensor | None = None,
        lone_opinions: Tensor | None = None,
        requests: Tensor | None = None,
        labelled: Tensor | None = None,
        **topic_targets: Tensor,
    ) -> RliOutput:
        """Score a batch of windows.

        Args:
            input_ids, word_tokens, attention_mask: As `WindowEncoder.pack` gives them.
            explicit: [batch]: for a model of both conventions, whether each row takes the papers'. By default none.
            labels: [triplets, 6]: the five columns of `RliOutput.pairs`, and the sentiment.
            sources: [batch, sentences]: in training, the sentences that each row must not retrieve from.
            probabilities: [triplets, 3]: a teacher's for each label, to learn in place of its one sentiment.
            lone_opinions: [opinions, 3]: the row, first and last word of each opinion whose aspect is implicit. It is
                in no pair, but the detector learns it.
            requests: [triplets]: 1 for each label that is a request.
            labelled: [batch]: False for a row that teaches its sentence vector and nothing else.
            topic_targets: The fields of `TopicTargets`.
        """
        words = self.encode_words(input_ids, attention_mask, word_tokens)
        lengths = (word_tokens >= 0).sum(1)
        explicit = self._explicit_rows(lengths, explicit)
        span_logits, span_scores, exists = self._detect(words, lengths, explicit)
        span_targets = None
        if labels is not None:
            if probabilities is None:
                probabilities = nn.functional.one_hot(labels[:, 5], NONE).float()
            span_targets = self._span_targets(labels, probabilities, lone_opinions, exists)
        if self.training and span_targets is not None:
            # The classifier learns from the gold spans even while the detector misses them.
            span_scores = span_scores + span_targets
        floor = 0.0 if self.training else self.config.min_span_score
        pairs = self._candidate_pairs(span_scores, lengths, explicit, floor)
        keys = self.pair_encoder(words, *_spans(pairs))
        interpolated, neighbors = self.retriever(keys, pairs[:, 0], sources)
        logits = self._of_convention(self.classifier(self.dropout(interpolated)), explicit[pairs[:, :1]]).float()
        targets = None if labels is None or probabilities is None else _pair_targets(pairs, labels, probabilities)
        scores, log_chances = logits.softmax(-1), logits.log_softmax(-1)
        if self.marked_reader is not None:
            chances = 1 - scores[:, NONE].detach()
            if self.training and targets is not None:
                chosen = examples_to_mark(pairs[:, 0], chances, targets[:, NONE] < 0.5, self.config.marked_examples)
            else:
                chosen = best_of_each_row(pairs[:, 0], chances, self.config.marked_pairs)
            marked = self.marked_reader(self.backbone, input_ids, attention_mask, word_tokens, pairs[chosen])
            marked = self._of_convention(marked, explicit[pairs[chosen, :1]]).float()
            scores = scores.index_copy(0, chosen, ((logits[chosen] + marked) / 2).softmax(-1))
            log_chances = log_chances.index_add(0, chosen, marked.log_softmax(-1))  # Each reading has its own loss.
        output = {"pairs": pairs, "scores": scores[:, :NONE]}
        output |= dict(zip(("neighbors", "neighbor_labels", "neighbor_weights"), neighbors, strict=True))
        if self.request is not None:
            output["requests"] = self.request(keys).float().squeeze(1).sigmoid()

        if labels is None or probabilities is None or span_targets is None or targets is None:
            return RliOutput(**self._with_topics(output, keys, words, word_tokens >= 0))
        counts = torch.ones_like(lengths) if labelled is None else labelled
        detection = -((span_logits.float().log_softmax(-1) * span_targets).sum((1, 2)) * counts).sum()
        extraction = -((log_chances * targets).sum(1) * counts[pairs[:, 0]]).sum()
        loss = detection + self.config.extraction_loss_weight * extraction
        if self.request is not None and requests is not None:
            chances = probabilities[:, SENTIMENTS.index("negative")] * ~explicit[labels[:, 0]]
            asks = self.request(self.pair_encoder(words, *_spans(labels))).float().squeeze(1)
            loss = loss + nn.functional.binary_cross_entropy_with_logits(asks, requests, chances, reduction="sum")
        if self.topic_head is not None and topic_targets:
            means, wanted = mean_word(words, word_tokens >= 0), TopicTargets(**topic_targets)
            topics, phrases = self.topic_head(words, means, *_spans(labels))
            sentences = self.topic_head.sentences(means)
            loss = loss + self.topic_head.loss(topics, phrases, sentences, wanted, probabilities.sum(1))
        return RliOutput(loss / len(input_ids), **output)

    def _detect(self, words: Tensor, lengths: Tensor, explicit: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Eq. 3: the logits and probabilities [batch, spans, 3], and which spans exist. The others score -1."""
        logits, exists = self.detector(words, lengths)
        logits = self._of_convention(logits, explicit[:, None, None])
        return logits, logits.detach().float().softmax(-1).masked_fill(~exists.unsqueeze(-1), -1.0), exists

    def _explicit_rows(self, lengths: Tensor, asked: Tensor | None) -> Tensor:
        """[batch]: whether each row takes the papers' convention."""
        if self.config.convention == "both" and asked is not None:
            return asked
        return torch.full_like(lengths, self.config.convention == "explicit", dtype=torch.bool)

    def _of_convention(self, logits: Tensor, explicit: Tensor) -> Tensor:
        """A model of both conventions has a set of logits for each, side by side."""
        if self.config.convention != "both":
            return logits
        half = logits.shape[-1] // 2
        return torch.where(explicit, logits[..., half:], logits[..., :half])

    def _candidate_pairs(self, span_scores: Tensor, lengths: Tensor, explicit: Tensor, floor: float) -> Tensor:
        """§4.2: each candidate aspect with each candidate opinion of its row, [pairs, 5].

        In the complete convention each opinion is also paired with itself, which stands for no named aspect.
        """
        quota = (lengths * self.config.candidate_ratio).ceil()
        aspects, keep_aspect = prune(span_scores[..., ASPECT], quota, self.config.max_candidates, floor)
        opinions, keep_opinion = prune(span_scores[..., OPINION], quota, self.config.max_candidates, floor)
        keep = keep_aspect.unsqueeze(2) & keep_opinion.unsqueeze(1)
        partners = aspects.unsqueeze(2).expand_as(keep)
        if "complete" in self.config.conventions:
            complete, themselves = ~explicit[:, None, None], opinions.unsqueeze(1)
            keep = torch.cat([keep_opinion.unsqueeze(1) & complete, keep & ~((partners == themselves) & complete)], 1)
            partners = torch.cat([themselves, partners], 1)
        row, i, j = keep.nonzero().unbind(1)
        spans = *self.detector.bounds(partners[row, i, j]), *self.detector.bounds(opinions[row, j])
        return torch.stack([row, *spans], 1)

    def _with_topics(
        self, output: dict[str, Tensor], keys: Tensor, words: Tensor, present: Tensor
    ) -> dict[str, Tensor]:
        """Adds the topic head's outputs. It costs more than scoring a pair, so the hopeless pairs are left out."""
        if self.topic_head is None:
            return output
        rows = output["pairs"][:, 0]
        opens_row = rows != nn.functional.pad(rows, (1, 0), value=-1)[:-1]  # So that no tensor is ever empty.
        kept = (opens_row | (output["scores"].sum(1) >= self.config.min_span_score)).nonzero()[:, 0]
        output = {name: tensor[kept] for name, tensor in (output | {"pair_keys": keys}).items()}
        means = mean_word(words, present)
        topics, phrases = self.topic_head(words, means, *_spans(output["pairs"]))
        if self.config.topic_names:
            chances = self.topic_head.name_logits(topics).softmax(1)
            output["topics"], output["topic_chances"] = chances.argmax(1), chances.amax(1)
        sentences = self.topic_head.sentences(means)
        return output | {"topic_vectors": topics, "phrase_vectors": phrases, "sentence_vectors": sentences}

    def _span_targets(self, labels: Tensor, probabilities: Tensor, lone: Tensor | None, exists: Tensor) -> Tensor:
        """[batch, spans, 3]: a span is as likely as its likeliest triplet. One that does not exist has zeros."""
        kinds = probabilities.new_zeros(2, exists.numel())
        aspects, opinions = (spans.row * exists.shape[1] + self.detector.number(spans) for spans in _spans(labels))
        chances, unnamed = probabilities.sum(1), aspects == opinions
        kinds[0].scatter_reduce_(0, aspects, chances * ~unnamed, "amax")
        kinds[1].scatter_reduce_(0, opinions, chances * ~unnamed, "amax")
        kinds[1].scatter_add_(0, opinions, chances * unnamed)  # An opinion has named aspects or none, never both.
        if lone is not None:
            kinds[1, lone[:, 0] * exists.shape[1] + self.detector.number(Spans(*lone.T))] = 1
        kinds = kinds / kinds.sum(0).clamp(min=1)
        return torch.cat([1 - kinds.sum(0, keepdim=True), kinds]).T.reshape(*exists.shape, 3) * exists.unsqueeze(-1)

    def label_keys(self, batch: Mapping[str, Tensor]) -> Tensor:
        """The key of each label of a training batch, [labels, key_size]."""
        words = self.encode_words(batch["input_ids"], batch["attention_mask"], batch["word_tokens"])
        return self.pair_encoder(words, *_spans(batch["labels"]))

    def _false_labels(self, batch: Mapping[str, Tensor]) -> Tensor:
        """[pairs, 6]: of each row's pairs that are no triplet, those whose two spans the detector believes in most.

        First come a true aspect with another one's opinion, and then spans with a wrong boundary.
        """
        words = self.encode_words(batch["input_ids"], batch["attention_mask"], batch["word_tokens"])
        lengths = (batch["word_tokens"] >= 0).sum(1)
        explicit = self._explicit_rows(lengths, batch["explicit"])
        _, span_scores, _ = self._detect(words, lengths, explicit)
        pairs = self._candidate_pairs(span_scores, lengths, explicit, floor=0.0)
        pairs = pairs[_pair_targets(pairs, batch["labels"], batch["probabilities"])[:, NONE] == 1]
        aspects, opinions = (span_scores[spans.row, self.detector.number(spans)] for spans in _spans(pairs))
        hardest = best_of_each_row(pairs[:, 0], aspects[:, ASPECT] * opinions[:, OPINION], self.config.false_pairs)
        return nn.functional.pad(pairs[hardest], (0, 1), value=NONE)

    @torch.no_grad()
    def encode_labels(
        self, batches: Iterable[Mapping[str, Tensor]], false_pairs: bool = False
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The key, the sentiment and the sentence of each label, in order. Each row of a batch is one window.

        With `false_pairs`, the hardest pairs that are no triplet follow all the labels.
        """
        was_training = self.training
        self.eval()
        keys, sentiments, sources = [], [], []
        batches = [{name: tensor.to(self.device) for name, tensor in batch.items()} for batch in batches]
        false = [{**batch, "labels": self._false_labels(batch)} for batch in batches if false_pairs]
        for batch in (*batches, *false):
            keys.append(self.label_keys(batch))
            sentiments.append(batch["labels"][:, 5])
            sources.append(batch["sources"][batch["labels"][:, 0], 0])
        self.train(was_training)
        return torch.cat(keys), torch.cat(sentiments), torch.cat(sources)

    def rebuild_store(self, batches: Sequence[Mapping[str, Tensor]]) -> None:
        """Fill the store and its index with the labels of `batches`, under the present weights."""
        store = self.retriever.store
        self.source_folder = None
        if self.config.num_neighbors and batches:
            keys, sentiments, sources = self.encode_labels(batches, bool(self.config.false_pairs))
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
