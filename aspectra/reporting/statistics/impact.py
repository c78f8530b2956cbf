"""What each topic's complaints cost in rating, given the other complaints in the same reviews.

The rating is regressed on one indicator for each topic: whether the review complains about it. A topic's impact is its
coefficient times the share of rated reviews that complain about it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from aspectra.reporting.statistics.intervals import standard_errors

_MIN_SPARE_REVIEWS = 5  # Beyond one for each coefficient.
_RIDGE = 0.01  # Topics that always come together share their effect, and get a wide interval.
_BLOCK = 2048


class Alike(NamedTuple):
    """The rated reviews that complain about just these topics: their number, and the sums of ratings and of squares."""

    topics: Sequence[int]
    reviews: int
    total: float
    squares: float


class Impact(NamedTuple):
    value: float
    low: float
    high: float


def estimate_impacts(reviews: Callable[[], Iterable[Alike]], topics: int) -> list[Impact] | None:
    """The impact of each of the topics 0, 1, ..., or None if too few reviews are rated. `reviews` is called twice."""
    gram, moments = np.zeros((topics + 1, topics + 1)), np.zeros(topics + 1)
    for design, counts, totals, _ in _blocks(reviews(), topics):
        gram += design.T @ (design * counts[:, None])
        moments += design.T @ totals
    rated, complaints = gram[-1, -1], gram.diagonal()[:-1]
    spare = rated - np.count_nonzero(complaints) - 1
    if spare < _MIN_SPARE_REVIEWS:
        return None
    inverse = np.linalg.inv(gram + _RIDGE * np.diag([*np.ones(topics), 0]))
    effects = inverse @ moments

    squared_error, robust = 0.0, np.zeros(topics + 1)
    for design, counts, totals, squares in _blocks(reviews(), topics):
        fitted, influence = design @ effects, design @ inverse
        errors = np.maximum(0, squares - 2 * fitted * totals + counts * fitted**2)
        leverage = np.minimum((influence * design).sum(axis=1), 0.9)
        squared_error += errors.sum()
        robust += errors / (1 - leverage) @ influence**2
    # Ratings spread unevenly, which the robust variance (HC2) allows for; but a rare topic's can be small by luck.
    variances = np.maximum(robust, squared_error / spare * inverse.diagonal())[:-1]

    shares = complaints / rated
    values = effects[:-1] * shares
    margins = standard_errors(spare) * np.sqrt(
        shares**2 * variances + effects[:-1] ** 2 * shares * (1 - shares) / rated
    )
    rounded = np.round([values, values - margins, values + margins], 9).T + 0.0  # Adding 0 turns -0.0 into 0.0.
    return [Impact(*row) for row in rounded.tolist()]


def _blocks(reviews: Iterable[Alike], topics: int) -> Iterator[tuple[np.ndarray, ...]]:
    """The design matrix, whose last column is the intercept, and the three sums, a few rows at a time."""
    rows = iter(reviews)
    while block := list(islice(rows, _BLOCK)):
        design = np.zeros((len(block), topics + 1))
        for row, alike in zip(design, block, strict=True):
            row[[*alike.topics, -1]] = 1
        yield design, *np.array([alike[1:] for alike in block], float).T
