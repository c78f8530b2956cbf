"""95% intervals."""

from math import sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def net_interval(positive: int, negative: int, reviews: int) -> tuple[float, float]:
    """The 95% interval of (positive - negative) / reviews.

    This is the adjusted Wald interval for two shares of one sample. It adds one positive and one negative review, which
    keeps it wide where a few reviews all agree.
    """
    total = reviews + 2
    centre = (positive - negative) / total
    margin = _Z * sqrt(((positive + negative + 2) / total - centre**2) / total)
    return max(-1.0, centre - margin), min(1.0, centre + margin)


def standard_errors(degrees_of_freedom: float) -> float:
    """Half the width of a 95% interval: Student's t by its series, which is within 1% from 5 degrees on."""
    first, second = (_Z**3 + _Z) / 4, (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96
    return _Z + first / degrees_of_freedom + second / degrees_of_freedom**2
