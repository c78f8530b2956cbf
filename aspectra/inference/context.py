"""A point's score, from its own sentence and from the mood of the sentences around it.

The model reads one sentence at a time. But a doubtful complaint among praise is more often mere narration than one
among other complaints, and the same holds for praise.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from aspectra.evaluation.calibration import rescale
from aspectra.schema import Triplet

_SIGNS = {"positive": 1, "negative": -1, "neutral": 0}
_REACH = 5  # Sentences on each side.
_SURE = 0.4  # The raw score from which a point counts towards the mood.


class Scoring(NamedTuple):
    """A score's log odds are `scale` × (the raw log odds + `context_weight` × the agreement) + `shift`.

    The agreement is from -1 to 1, and 0 where no other sentence has praise or a complaint.
    """

    scale: float
    shift: float
    context_weight: float

    def lowest_raw_score(self, threshold: float) -> float:
        """No point with a lower raw score reaches the threshold, or bears on one that does."""
        reach = -self.shift / self.scale - abs(self.context_weight)
        lowest = float(rescale(np.array(threshold - 1e-4), 1 / self.scale, reach))
        return min(lowest, _SURE) if self.context_weight else lowest

    def kept(self, sentences: Sequence[Sequence[Triplet]], threshold: float) -> list[Triplet]:
        """Replaces the raw scores of a text's points, and gives those that reach the threshold."""
        if not (points := [point for own in sentences for point in own]):
            return []
        shifts = self.shift + self.scale * self.context_weight * np.fromiter(_agreements(sentences), float)
        scores = rescale(np.array([point["score"] for point in points]), self.scale, shifts)
        for point, score in zip(points, scores.round(4).tolist(), strict=True):
            point["score"] = score
        return [point for point in points if point["score"] >= threshold]


def _agreements(sentences: Sequence[Sequence[Triplet]]) -> Iterator[float]:
    votes = [[_sign(point) * point["score"] for point in own if point["score"] >= _SURE] for own in sentences]
    for i, points in enumerate(sentences):
        others = [vote for own in (*votes[max(i - _REACH, 0) : i], *votes[i + 1 : i + 1 + _REACH]) for vote in own]
        mood = sum(others) / (1 + sum(map(abs, others)))
        yield from (mood * _sign(point) for point in points)


def _sign(point: Triplet) -> int:
    """Content customers make requests too."""
    return 0 if point.get("request") else _SIGNS[point["sentiment"]]
