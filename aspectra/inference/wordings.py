"""Points of the complete convention, each from all its wordings.

"logs me out", "logs me out every day" and "me out every day" are one complaint. The model shares its belief among
them, so no one of them scores as high as the complaint deserves.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from aspectra.inference.batching import Arrays
from aspectra.inference.decoding import NEGATIVE, Candidate
from aspectra.schema import Span

_FLOOR = 0.02  # A pair that is less likely adds nothing.
_FURTHER_ASPECT = 0.4  # What an opinion's second aspect needs, as in "food and service were great".


class _Pair(NamedTuple):
    row: int
    number: int
    aspect: Span | None
    opinion: Span
    chance: float
    chances: list[float]  # Of each sentiment.
    request: float


def read_points(output: Arrays, lowest: float) -> list[Candidate]:
    """The points of a batch whose raw score is at least `lowest`. An opinion has either named aspects or none."""
    chances = output["scores"].sum(1)
    order = np.lexsort((-chances, output["pairs"][:, 0]))
    order = order[chances[order] >= _FLOOR]
    columns = order, output["pairs"][order], chances[order], output["scores"][order], output["requests"][order]
    pairs = (
        _Pair(row, number, None if (a, b) == (c, d) else (a, b), (c, d), *rest)
        for number, (row, a, b, c, d), *rest in zip(*(column.tolist() for column in columns), strict=True)
    )
    return [
        point
        for _, of_row in groupby(pairs, lambda pair: pair.row)
        for wordings in _overlapping(list(of_row), "opinion")
        for point in _points(wordings)
        if point.score >= lowest
    ]


def _overlapping(pairs: list[_Pair], term: str) -> list[list[_Pair]]:
    """Pairs, likeliest first, in groups whose `term` overlaps that of the group's first."""
    groups: dict[Span, list[_Pair]] = {}
    for pair in pairs:
        span = getattr(pair, term)
        groups.setdefault(next((lead for lead in groups if _share_a_word(lead, span)), span), []).append(pair)
    return list(groups.values())


def _points(wordings: list[_Pair]) -> Iterator[Candidate]:
    """One opinion's points, with raw scores."""
    totals = [sum(column) for column in zip(*(pair.chances for pair in wordings), strict=True)]
    label = totals.index(max(totals))
    opinion = wordings[0].opinion
    unnamed = [pair for pair in wordings if pair.aspect is None]
    named = [pair for pair in wordings if pair.aspect and not _share_a_word(pair.aspect, opinion)]
    aspects = sorted(_overlapping(named, "aspect"), key=_chance, reverse=True)
    if not aspects or _chance(unnamed) >= _chance(named):
        aspects = []
    further = [group for group in aspects[1:] if _chance(group) >= _FURTHER_ASPECT]
    total = totals[label] - sum(pair.chances[label] for group in further for pair in group)
    request = label == NEGATIVE and sum(pair.chance * (pair.request - 0.5) for pair in wordings) >= 0
    lead = aspects[0][0] if aspects else (unnamed or wordings)[0]
    yield Candidate(lead.row, lead.number, lead.aspect if aspects else None, opinion, label, _capped(total), request)
    for first, *rest in further:
        chance = min(total, sum(pair.chances[label] for pair in (first, *rest)))
        yield Candidate(first.row, first.number, first.aspect, opinion, label, _capped(chance), request)


def _capped(total: float) -> float:
    """Wordings are scored one by one, so their sum can pass 1. This bends it to stay below, and keeps its order."""
    return total / (1 + total**4) ** 0.25


def _chance(pairs: list[_Pair]) -> float:
    return sum(pair.chance for pair in pairs)


def _share_a_word(a: Span, b: Span) -> bool:
    """These spans are first and last words, not offsets."""
    return a[0] <= b[1] and b[0] <= a[1]
