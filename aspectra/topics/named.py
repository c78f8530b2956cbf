"""Sorts points into the user's topics, by their vectors and by their words."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from aspectra.errors import AspectraError
from aspectra.schema import OVERALL, Triplet
from aspectra.topics import learning
from aspectra.topics.families import family_of, members_of
from aspectra.topics.keywords import Keywords, PointWords, stems
from aspectra.topics.topic_set import TopicSet
from aspectra.topics.vectors import Embed, common_part, unit
from aspectra.topics.verdicts import may_take_verdicts


class Evidence(NamedTuple):
    """A weight for each sign that a point belongs to a topic. A topic fits if their sum is positive."""

    topic_vector: float  # The cosine of this vector of the point with the mean of the topic's hints.
    phrase_vector: float
    sentence_vector: float
    in_aspect: float  # A hint's words are in this part of the text.
    in_opinion: float
    in_sentence: float
    family_in_terms: float  # The aspect or the opinion has another name from a hint's family.
    same_family: float  # The point's default topic is from a hint's family.
    overall_topic: float  # The topic is the user's one for verdicts on the whole.
    verdict: float  # The point is a verdict on the whole, and the topic is another.
    verdict_in_aspect: float  # The point is such a verdict, and its aspect has a hint's words: "I love the app".
    constant: float


WEIGHTS = Evidence(5.2, 2.1, 0.8, 2.5, 2.8, 2.5, 2.2, 2.4, -0.5, -1.4, -0.5, -3.2)  # From benchmarks/tune_topics.py.
_WEIGHT_VECTOR = np.array(WEIGHTS, np.float32)

MOST_LEARNED_POINTS = 50_000  # Each takes 17 KB.
_EXAMPLE_WORDS = 4  # A hint of so many words is also read as a review.


class TopicSorter:
    """A point's topic depends on nothing outside its own text."""

    def __init__(
        self, topics: TopicSet, embed: Embed, extract: Callable[[list[str]], Iterable[Sequence[Triplet]]]
    ) -> None:
        """`extract` gives the points of texts, with their vectors."""
        self.topics = topics
        hints = [[*name, *hints] for name, hints in zip(_names_as_hints(topics.names), topics.hints, strict=True)]
        self._common = common_part(embed)
        vectors = _hint_vectors([hint for of_topic in hints for hint in of_topic], embed, extract, self._common)
        self._vectors = unit(np.add.reduceat(vectors, np.cumsum([0, *map(len, hints)])[:-1]))
        self._keywords = Keywords(hints)
        families = [{family_of(hint.lower()) for hint in of_topic} for of_topic in hints]
        self._family_keywords = Keywords([name for each in own for name in members_of(each)] for own in families)
        self._by_family: dict[str, list[int]] = {}
        for number, own in enumerate(families):
            for family in own:
                self._by_family.setdefault(family, []).append(number)
        self._overall = self._overall_topic(hints, embed)
        if topics.weights and topics.weight_matrix.shape[1] != learning.feature_count(len(self._common)):
            raise AspectraError("These topics were learned with another model. Learn them again with this one.")

    def sort(self, text: str, points: Sequence[Triplet]) -> list[str | None]:
        """The topic of each of the text's points, which have their vectors."""
        if not points:
            return []
        words = [PointWords.of(text, point) for point in points]
        logits = self.evidence(points, words) @ _WEIGHT_VECTOR
        if self.topics.weights:
            features, sentiments = learning.point_features(text, points, words), [p["sentiment"] for p in points]
            numbers = learning.choose_topics(features, logits, self.topics.weight_matrix, sentiments)
        else:
            numbers = [int(row.argmax()) if row.max() > 0 else None for row in logits]
        return [self.topic_at(number, point) for number, point in zip(numbers, points, strict=True)]

    def topic_at(self, number: int | None, point: Triplet) -> str | None:
        """A verdict on the whole that fits no topic is still such a verdict."""
        if number is None and point.get("topic") == OVERALL:
            return OVERALL if self._overall is None else self.topics.names[self._overall]
        return None if number is None else self.topics.names[number]

    def learned_from(self, reviews: Iterable[tuple[str, Sequence[Triplet], Collection[str]]]) -> TopicSet:
        """These topics with weights, from each review's text, its points with their vectors, and its topics."""
        lessons: list[Any] = []
        count = 0
        for text, points, names in (review for review in reviews if review[1]):
            if (count := count + len(points)) > MOST_LEARNED_POINTS:
                raise AspectraError(
                    f"The first {len(lessons):,} reviews have {MOST_LEARNED_POINTS:,} points, the most that topics "
                    "are learned from. Give a smaller sample."
                )
            words = [PointWords.of(text, point) for point in points]
            features, logits = (
                learning.point_features(text, points, words),
                self.evidence(points, words) @ _WEIGHT_VECTOR,
            )
            lessons.append(learning.Lesson(features, logits, [name in names for name in self.topics]))
        if not any(any(lesson.tagged) for lesson in lessons):
            raise AspectraError("The model finds no point in any tagged review, so there is nothing to learn from.")
        return replace(self.topics, weights=learning.fit_weights(lessons).tobytes())

    def evidence(self, points: Sequence[Triplet], words: Sequence[PointWords]) -> np.ndarray:
        """[points, topics, signs], with the signs in the order of `Evidence`."""
        signs = np.zeros((len(Evidence._fields), len(points), len(self._vectors)), np.float32)
        in_aspect, in_opinion, in_sentence, in_terms, same_family, overall, verdict, of_verdict, constant = signs[3:]
        # A phrase or a sentence has less of the common part than a name has.
        vectors = np.array([point["vectors"][:3] for point in points]) - np.outer([1, 0.5, 0.5], self._common)
        signs[:3] = (unit(vectors) @ self._vectors.T).transpose(1, 0, 2)
        for i, (point, own) in enumerate(zip(points, words, strict=True)):
            for sign, part in zip((in_aspect, in_opinion, in_sentence), own, strict=True):
                for topic, match in self._keywords.matches(part).items():
                    sign[i, topic] = match
            for topic, match in self._family_keywords.matches(own.aspect | own.opinion).items():
                in_terms[i, topic] = match == 1
            for topic in self._by_family.get(family_of(point.get("topic") or ""), ()):
                same_family[i, topic] = 1
            if point.get("topic") == OVERALL:
                verdict[i], of_verdict[i] = 1, in_aspect[i]
        if self._overall is not None:
            overall[:, self._overall], verdict[:, self._overall] = 1, 0
        constant[:] = 1
        return signs.transpose(1, 2, 0)

    def _overall_topic(self, hints: list[list[str]], embed: Embed) -> int | None:
        """Of several, such as "service general" and "hotel general", that whose other hints say so too."""
        matching = (list(filter(may_take_verdicts, map(str.lower, own))) for own in hints)
        if not (said := {i: own for i, own in enumerate(matching) if own}):
            return None
        likeness = self._vectors @ (embed([OVERALL])[0] - self._common)
        return max(said, key=lambda i: (said[i][0] == OVERALL, OVERALL in said[i], len(said[i]), likeness[i]))


def _names_as_hints(names: Sequence[str]) -> list[list[str]]:
    """Of `staff.phone-support` only the last level counts, and `food & drink` is two hints."""
    if 2 * sum(bool(re.search(r"\w\w\s*[.>]\s*[^\W\d]\w", name)) for name in names) > len(names):
        names = [next(filter(stems, reversed(re.split(r"[.>]", name))), name) for name in names]
    parts = (re.split(r" and | or |[&/,]", re.sub(r"[-_.#]+", " ", name)) for name in names)
    return [[part.strip() for part in own if stems(part)] or [name] for name, own in zip(names, parts, strict=True)]


def _hint_vectors(
    hints: list[str], embed: Embed, extract: Callable[[list[str]], Iterable[Sequence[Triplet]]], common: np.ndarray
) -> np.ndarray:
    vectors = unit(embed(hints) - common)
    examples = [i for i, hint in enumerate(hints) if len(hint.split()) >= _EXAMPLE_WORDS]
    for i, points in zip(examples, extract([hints[i] for i in examples]), strict=True):
        if own := [point["vectors"].topic for point in points if point.get("topic") != OVERALL]:
            vectors[i] = unit(vectors[i] + unit(np.mean(own, 0) - common))
    return vectors
