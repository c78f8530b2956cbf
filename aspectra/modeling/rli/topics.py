"""What a point is about: vectors in the space of a sentence embedder, and the nearest known topic. Not in the paper."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from aspectra.modeling.rli.configuration import RliConfig
from aspectra.modeling.words import Spans, span_mean

_SHARPNESS = 25.0  # A cosine times this is a name's logit.
_NAME_WEIGHT, _SENTENCE_WEIGHT = 0.25, 2.0  # In the loss, beside 1 for each of a point's two vectors.


class TopicTargets(NamedTuple):
    """The embedder's vectors. One of zeros is not learned."""

    topic_vectors: Tensor  # [labels, size]: of each label's topic.
    phrase_vectors: Tensor  # [labels, size]: of its aspect and opinion.
    sentence_vectors: Tensor  # [batch, size]: of each row.
    topics: Tensor  # [labels]: the number of its topic among the known ones, or -1.


class TopicHead(nn.Module):
    """The topic's vector alone would forget whatever the labels never name, so it has two general ones beside it."""

    name_vectors: Tensor

    def __init__(self, config: RliConfig, word_size: int) -> None:
        super().__init__()
        self.config = config
        self.sentence = nn.Linear(word_size, config.topic_size)
        self.hidden = nn.Linear(3 * word_size, config.topic_size)
        self.output = nn.Linear(config.topic_size, 2 * config.topic_size)
        count = len(config.topic_names or ())
        self.register_buffer("name_vectors", torch.zeros(count, config.topic_size))
        self.name_bias = nn.Parameter(torch.zeros(count))  # Of two synonyms, it picks the usual one.

    def sentences(self, means: Tensor) -> Tensor:
        """From each row's mean word [batch, word_size] to unit vectors [batch, size]."""
        return _unit(self.sentence(means))

    def forward(self, words: Tensor, means: Tensor, aspects: Spans, opinions: Spans) -> tuple[Tensor, Tensor]:
        """The unit vectors of each pair's topic and of its phrase, both [pairs, size]."""
        parts = span_mean(words, aspects), span_mean(words, opinions), nn.functional.embedding(aspects.row, means)
        vectors = self.output(nn.functional.gelu(self.hidden(torch.cat(parts, 1))))
        return _unit(vectors[:, : self.config.topic_size]), _unit(vectors[:, self.config.topic_size :])

    def name_logits(self, topics: Tensor) -> Tensor:
        """[pairs, names]"""
        return _SHARPNESS * (topics @ self.name_vectors.T).float() + self.name_bias

    def loss(self, topics: Tensor, phrases: Tensor, sentences: Tensor, wanted: TopicTargets, chances: Tensor) -> Tensor:
        """The sum over a batch. Each label counts by its chance [labels] of being a point."""
        per_label = _distance(topics, wanted.topic_vectors) + _distance(phrases, wanted.phrase_vectors)
        if self.config.topic_names:
            named = nn.functional.cross_entropy(
                self.name_logits(topics), wanted.topics, ignore_index=-1, reduction="none"
            )
            per_label = per_label + _NAME_WEIGHT * named
        return (per_label * chances).sum() + _SENTENCE_WEIGHT * _distance(sentences, wanted.sentence_vectors).sum()

    def forget_names(self) -> None:
        self.config.topic_names = []
        self.name_vectors, self.name_bias = self.name_vectors[:0], nn.Parameter(self.name_bias.detach()[:0])

    @torch.no_grad()
    def add_names(self, names: Sequence[str], vectors: Tensor) -> None:
        """They start level with the most usual name, so that a user's own few labels can prevail."""
        start = self.name_bias.max() if len(self.name_bias) else self.name_bias.new_zeros(())
        self.config.topic_names = [*(self.config.topic_names or ()), *names]
        self.name_vectors = torch.cat([self.name_vectors, vectors.to(self.name_vectors)])
        self.name_bias = nn.Parameter(torch.cat([self.name_bias, start.expand(len(names))]))


def mean_word(words: Tensor, present: Tensor) -> Tensor:
    """[batch, word_size]: the mean of the words that are `present` [batch, words]."""
    weights = present.unsqueeze(2).to(words.dtype)
    return (words * weights).sum(1) / weights.sum(1)


def _unit(vectors: Tensor) -> Tensor:
    return nn.functional.normalize(vectors.float(), dim=-1)


def _distance(vectors: Tensor, wanted: Tensor) -> Tensor:
    """One minus the cosine, and 0 where `wanted` is zeros."""
    return wanted.norm(dim=1) - (vectors * wanted).sum(1)
