"""A point's score, from its own sentence and from the mood of the sentences around it.

The model reads one sentence at a time. But a doubtful complaint among praise is more often mere narration than one
among other complaints, and the same holds for praise.
"""

from collections.abc import Iterator, Sequence
from math import exp, log
from typing import NamedTuple

from aspectra.schema import Triplet

_SIGNS = {"positive": 1, "negative": -1, "neutral": 0}
_REACH = 5  # Sentences on each side.
_SURE = 0.4  # The raw score from which a point counts towards the mood.
_EDGE = 1e-6


class Scoring(NamedTuple):
    """A score's log odds are `scale` × (the raw log odds + `context_weight` × the agreement) + `shift`.

    The agreement is from -1 to 1, and 0 where no other sentence has praise or a complaint.
    """

    scale: float
    shift: float
    context_weight: float

    def lowest_raw_score(self, threshold: float) -> float:
        """No point with a lower raw score reaches the threshold, or bears on one that does."""
        lowest = _chance((_log_odds(threshold - 1e-4) - self.shift) / self.scale - abs(self.context_weight))
        return min(lowest, _SURE) if self.context_weight else lowest

    def kept(self, sentences: Sequence[Sequence[Triplet]], threshold: float) -> Iterator[Triplet]:
        """Replaces the raw scores of a text's points, and gives those that reach the threshold."""
        votes = [[_sign(point) * point["score"] for point in own if point["score"] >= _SURE] for own in sentences]
        for i, points in enumerate(sentences):
            others = [vote for own in (*votes[max(i - _REACH, 0) : i], *votes[i + 1 : i + 1 + _REACH]) for vote in own]
            mood = sum(others) / (1 + sum(map(abs, others)))
            for point in points:
                raw = _log_odds(point["score"]) + self.context_weight * mood * _sign(point)
                point["score"] = round(_chance(self.scale * raw + self.shift), 4)
                if point["score"] >= threshold:
                    yield point


def _sign(point: Triplet) -> int:
    """Content customers make requests too."""
    return 0 if point.get("request") else _SIGNS[point["sentiment"]]


def _log_odds(chance: float) -> float:
    chance = min(max(chance, _EDGE), 1 - _EDGE)
    return log(chance / (1 - chance))


def _chance(log_odds: float) -> float:
    return 1 / (1 + exp(min(-log_odds, 700)))
