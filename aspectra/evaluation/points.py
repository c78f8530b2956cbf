"""Scores of points: one to one, with the same sentiment and spans that overlap.

A long opinion such as "logs me out every day" has many fair wordings, so exact offsets say little about it.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import cast

import numpy as np

from aspectra.evaluation.matching import Counts, Key, PerText, key_of, paired
from aspectra.schema import Label, Span, Triplet

Point = Label | Triplet

# The points that each score covers, on both sides. A request is negative, and so a complaint too.
KINDS: dict[str, Callable[[Point], bool]] = {
    "point": lambda point: True,
    "point_with_aspect": lambda point: True,
    "complaint": lambda point: point["sentiment"] == "negative",
    "praise": lambda point: point["sentiment"] == "positive",
    "request": lambda point: bool(point.get("request")),
}


def score_points(gold: PerText, predicted: PerText) -> dict[str, float]:
    """`point_precision`, `point_recall`, `point_f1`, and the same for the rest of `KINDS`, from 0 to 1."""
    return {
        f"{kind}_{measure}": score
        for kind in KINDS
        for measure, score in Counts.total(count_points(gold, predicted, kind)).scores.items()
    }


def count_points(gold: PerText, predicted: PerText, kind: str = "point") -> list[Counts]:
    """Each text's right, predicted and gold points of one of `KINDS`."""
    counts = []
    for labels, found in paired(gold, predicted):
        wanted, keys = _distinct(labels, kind), _distinct(found, kind)
        counts.append(Counts(sum(_hits(wanted, keys)), len(keys), len(wanted)))
    return counts


def point_hits(gold: PerText, predicted: PerText, kind: str = "point") -> tuple[np.ndarray, np.ndarray]:
    """Each predicted point's score, and whether it is right.

    The surest point is matched first, so leaving out those under a threshold changes no other point's hit.
    """
    pairs: list[tuple[float, bool]] = []
    for labels, found in paired(gold, predicted):
        keys = _distinct(found, kind)
        pairs += zip(keys.values(), _hits(_distinct(labels, kind), keys), strict=True)
    scores, hits = np.array(pairs, float).reshape(-1, 2).T
    return scores, hits


def _distinct(points: Sequence[Point], kind: str) -> dict[Key, float]:
    """The points' keys and scores, surest first. Points that share an opinion count once, unless aspects count."""
    scores: dict[Key, float] = {}
    for point in sorted(filter(KINDS[kind], points), key=_score, reverse=True):
        if (key := key_of(point)).opinion:
            scores.setdefault(key if kind == "point_with_aspect" else key._replace(aspect=None), _score(point))
    return scores


def _score(point: Point) -> float:
    return cast(Triplet, point).get("score", 1.0)


def _hits(gold: Iterable[Key], predicted: Iterable[Key]) -> list[bool]:
    """Each prediction takes the gold point, of those still free, that it overlaps best."""
    free, hits = list(gold), []
    for key in predicted:
        fits = {other: fit for other in free if (fit := _fit(key, other))}
        if fits:
            free.remove(max(fits, key=fits.__getitem__))
        hits.append(bool(fits))
    return hits


def _fit(a: Key, b: Key) -> float:
    return (a.sentiment == b.sentiment) * _shared(a.opinion, b.opinion) * _shared(a.aspect, b.aspect)


def _shared(a: Span | None, b: Span | None) -> float:
    """The share of two spans' characters that are in both. Two missing spans agree."""
    if a is None or b is None:
        return float(a is b)
    return max(min(a[1], b[1]) - max(a[0], b[0]), 0) / (max(a[1], b[1]) - min(a[0], b[0]))
