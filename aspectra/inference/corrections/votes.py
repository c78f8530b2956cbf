"""The corrected texts' candidate points, true and false, vote on the points that are like them.

A neighbour votes with the model's mistake on it, not with its label. So neighbours that the model got right change
little, and they outvote a lone mistake among them. The constants were chosen on the dev reviews of new domains.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from aspectra.inference.corrections.likeness import PointIndex
from aspectra.schema import SENTIMENTS, Label, Triplet

# The weights of the model's own view, beside those of the neighbours.
_OWN_WEIGHT, _OWN_TOPIC_WEIGHT = 1.5, 0.3


class Outcome(NamedTuple):
    """A candidate in a corrected text, and the label that it stands for. A false one has none."""

    candidate: Triplet
    label: Label | None


class NeighborVotes:
    """`texts` holds the outcomes of each corrected text that has any."""

    def __init__(self, texts: Sequence[Sequence[Outcome]]) -> None:
        self._outcomes: list[Any] = [outcome for outcomes in texts for outcome in outcomes]
        self._index = PointIndex([[candidate for candidate, _ in outcomes] for outcomes in texts])
        self._sentiments = _sentiments([candidate for candidate, _ in self._outcomes])
        self._mistakes = np.array([_belief(label) - _belief(candidate) for candidate, label in self._outcomes])

    def revise(self, candidates: list[Triplet]) -> list[Triplet]:
        """One text's candidates, with the score, sentiment, request and topic that the votes give them."""
        if not candidates:
            return []
        like, said = self._index.likeness(candidates), _sentiments(candidates)
        same_domain = _rising(like.text, 0.65, 0.8)
        as_points = 0.4 * like.key + 0.3 * like.phrase + 0.3 * like.sentence
        as_topics = 0.4 * like.topic + 0.4 * like.phrase + 0.2 * like.sentence
        # "The curry was cold" has nearly the vectors of "The curry was spicy". So only a neighbour that shares the
        # opinion's words can change a sentiment. The others vote, weakly, on whether the model's sentiment is right.
        close = 8 * _rising(as_points, 0.6, 1) * like.words**2
        loose = _rising(as_points, 0.5, 1) ** 2 * same_domain * (said[:, None] == self._sentiments)
        on_topics = _rising(as_topics, 0.7, 1) ** 2 * same_domain + _rising(as_topics, 0.9, 1)

        shifts = close @ self._mistakes + np.eye(len(SENTIMENTS))[said] * (loose @ self._mistakes)
        shifts /= _OWN_WEIGHT + (close + loose).sum(1, keepdims=True)
        revised = [candidate.copy() for candidate in candidates]
        for point, shift, request_weights, topic_weights in zip(revised, shifts, close, on_topics, strict=True):
            if shift.any():
                belief = _belief(point) + shift
                point["sentiment"], point["score"] = (
                    SENTIMENTS[belief.argmax()],
                    round(float(belief.max().clip(0, 1)), 4),
                )
            if "request" in point:
                is_request = self._vote(point, "request", request_weights, _OWN_WEIGHT)
                point["request"] = is_request and point["sentiment"] == "negative"
            if "topic" in point:
                point["topic"] = self._vote(point, "topic", topic_weights, _OWN_TOPIC_WEIGHT)
        return revised

    def _vote(self, point: Any, key: str, weights: np.ndarray, own_weight: float) -> Any:
        """A neighbour speaks for its label's value if that is the point's own, or if the user changed it."""
        votes = defaultdict(float, {point[key]: own_weight})
        for i in np.flatnonzero(weights).tolist():
            candidate, label = self._outcomes[i]
            if label and (value := label.get(key)) is not None and (value == point[key] or value != candidate[key]):
                votes[value] += weights[i]
        return max(votes, key=votes.__getitem__)


def _rising(likeness: np.ndarray, start: float, end: float) -> np.ndarray:
    """0 up to `start`, and 1 from `end` on."""
    return ((likeness - start) / (end - start)).clip(0, 1)


def _sentiments(points: Sequence[Triplet]) -> np.ndarray:
    return np.array([SENTIMENTS.index(point["sentiment"]) for point in points])


def _belief(point: Any) -> np.ndarray:
    """The chance that a candidate or a label gives each of `SENTIMENTS`. None gives zeros."""
    belief = np.zeros(len(SENTIMENTS))
    if point is not None:
        belief[SENTIMENTS.index(point["sentiment"])] = point.get("score", 1.0)
    return belief
