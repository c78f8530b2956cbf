"""The corrected texts' candidate points, true and false, vote on the points that are like them.

A neighbour votes with the model's mistake on it, not with its label. So one that the model got right changes nothing,
and it outvotes a lone mistake nearby.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from aspectra.schema import SENTIMENTS, Label, PointVectors, Triplet

# How much the key, and the vectors of the phrase, the topic and the sentence, count in the likeness of two points.
_SHARES = {"key": 0.4, "phrase": 0.4, "topic": 0.1, "sentence": 0.1}
_LEAST_LIKENESS = 0.6  # A neighbour's weight rises from 0 here to 1 at a likeness of 1.
_SHARPNESS = 2
_OWN_WEIGHT = 0.25  # That of the model's own view.


class Outcome(NamedTuple):
    """A candidate in a corrected text, and the label that it stands for. A false one has none."""

    candidate: Triplet
    label: Label | None


class NeighborVotes:
    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        self._outcomes = outcomes
        self._places = _places([candidate["vectors"] for candidate, _ in outcomes])
        self._mistakes = np.array([_belief(label) - _belief(candidate) for candidate, label in outcomes])

    def revise(self, candidates: list[Triplet]) -> list[Triplet]:
        """One text's candidates with the score, sentiment, request and topic that the votes give them."""
        if not candidates:
            return []
        likeness = _places([candidate["vectors"] for candidate in candidates]) @ self._places.T
        weights = ((likeness - _LEAST_LIKENESS) / (1 - _LEAST_LIKENESS)).clip(0, 1) ** _SHARPNESS
        return [self._revised(*each) for each in zip(candidates, weights, strict=True)]

    def _revised(self, candidate: Triplet, weights: np.ndarray) -> Triplet:
        if not len(near := np.flatnonzero(weights)):
            return candidate
        belief = _belief(candidate) + weights[near] @ self._mistakes[near] / (_OWN_WEIGHT + weights.sum())
        revised = candidate.copy()
        revised["sentiment"], revised["score"] = SENTIMENTS[belief.argmax()], round(float(belief.max().clip(0, 1)), 4)
        if "request" in candidate:
            revised["request"] = revised["sentiment"] == "negative" and bool(
                self._vote("request", candidate, near, weights)
            )
        if "topic" in candidate:
            revised["topic"] = self._vote("topic", candidate, near, weights)
        return revised

    def _vote(self, name: str, candidate: Any, near: np.ndarray, weights: np.ndarray) -> Any:
        votes = Counter({candidate[name]: _OWN_WEIGHT})
        for i in near:
            label: Any = self._outcomes[i].label
            if label and label.get(name) is not None:
                votes[label[name]] += weights[i]
        return votes.most_common(1)[0][0]


def _places(vectors: Sequence[PointVectors]) -> np.ndarray:
    """[points, size]: the dot product of two rows is the likeness of their points."""
    parts = {name: np.array([getattr(each, name) for each in vectors], np.float32) for name in _SHARES}
    parts["key"] /= np.linalg.norm(parts["key"], axis=1, keepdims=True).clip(1e-12)
    return np.hstack([parts[name] * share**0.5 for name, share in _SHARES.items()])


def _belief(point: Triplet | Label | None) -> np.ndarray:
    """The chance of each of `SENTIMENTS`. The rest is that of no point."""
    if point is None:
        return np.zeros(len(SENTIMENTS))
    return np.eye(len(SENTIMENTS))[SENTIMENTS.index(point["sentiment"])] * point.get("score", 1.0)
