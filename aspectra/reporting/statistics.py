"""How far the counts can be trusted."""

from math import exp, lgamma, sqrt
from statistics import NormalDist

ALPHA = 0.05
_Z = NormalDist().inv_cdf(1 - ALPHA / 2)


def net_interval(positive: int, negative: int, reviews: int) -> tuple[float, float]:
    """The 95% interval of (positive - negative) / reviews.

    This is the adjusted Wald interval for two shares of one sample. It adds one positive and one negative review, which
    keeps it wide where a few reviews all agree.
    """
    total = reviews + 2
    centre = (positive - negative) / total
    margin = _Z * sqrt(((positive + negative + 2) / total - centre**2) / total)
    return max(-1.0, centre - margin), min(1.0, centre + margin)


def fisher_p(hits: int, size: int, other_hits: int, other_size: int) -> float:
    """Fisher's exact test that two samples have the same share of hits: twice the smaller tail."""
    total = hits + other_hits
    ways = _log_choose(size + other_size, total)

    def tail(counts: range) -> float:
        return sum(exp(_log_choose(size, k) + _log_choose(other_size, total - k) - ways) for k in counts)

    return min(1.0, 2 * tail(range(max(0, total - other_size), hits + 1)), 2 * tail(range(hits, min(size, total) + 1)))


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
