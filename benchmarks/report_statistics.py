"""How often the report's statistics are right, on simulated reviews.

python benchmarks/report_statistics.py [RUNS]
"""

import sys
from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta

import numpy as np

from aspectra.reporting.results import Trend
from aspectra.reporting.statistics.impact import Alike, estimate_impacts
from aspectra.reporting.statistics.periods import Calendar
from aspectra.reporting.statistics.trends import Series, find_trends

# The shares of reviews that complain about each of 20 topics. The first is the one that changes.
UNEVEN = [0.03, *(0.2 / rank for rank in range(1, 20))]
EVEN = [0.03] * 20


def simulated_trends(
    seed: int, shares: Sequence[float], reviews: int = 2800, days: int = 1095, changed: slice = slice(0), to: float = 0
) -> list[Trend]:
    """The trend of each topic, then of any complaint. In the `changed` reviews, the first topic has the share `to`."""
    draw = np.random.default_rng(seed)
    dates = np.array([str(date(2010, 1, 1) + timedelta(int(n))) for n in np.sort(draw.integers(days, size=reviews))])
    chances = np.tile(shares, (reviews, 1))
    chances[changed, 0] = to
    complains = draw.random(chances.shape) < chances
    series = [Series(Counter(dates[column].tolist())) for column in (*complains.T, complains.any(axis=1))]
    return list(find_trends(Calendar(Counter(dates.tolist())), dict(enumerate(series))).values())


def is_alarm(trend: Trend) -> bool:
    return trend.direction in ("rising", "falling") or bool(trend.spikes)


def simulated_impacts(seed: int, reviews: int) -> tuple[np.ndarray, np.ndarray]:
    """The true impacts of six topics, and each one's estimate, low and high. Ratings are whole stars.

    The second topic costs nothing, but comes with the first seven times in ten.
    """
    draw = np.random.default_rng(seed)
    effects = np.array([-1.5, 0, -0.3, -1, -0.6, 0])
    shares = np.array([0.1, 0.1 * 0.7 + 0.9 * 0.1, 0.3, 0.02, 0.15, 0.05])
    complains = draw.random((reviews, len(shares))) < shares
    complains[:, 1] = draw.random(reviews) < np.where(complains[:, 0], 0.7, 0.1)
    stars = 1 + draw.binomial(4, (3.5 + complains @ effects) / 4)
    rows = [Alike(np.flatnonzero(row).tolist(), 1, star, star**2) for row, star in zip(complains, stars, strict=True)]
    return effects * shares, np.array(estimate_impacts(lambda: rows, len(shares)))


def main(runs: int) -> None:
    def report(name: str, outcomes: list[bool]) -> None:
        print(f"{name}: {np.mean(outcomes):.1%} of {len(outcomes)}", flush=True)

    seeds, latest = range(runs), slice(-250, None)
    for name, shares, reviews in (
        ("20 topics from 1% to 20%", UNEVEN, 2800),
        ("20 topics from 1% to 20%", UNEVEN, 1000),
        ("20 topics, all at 3%", EVEN, 2800),
    ):
        print(f"{reviews:,} reviews, {name}")
        tripled = (simulated_trends(seed, shares, reviews, changed=latest, to=0.09)[0] for seed in seeds)
        report("  A tripling from 3% in the last 250 is found", [trend.direction == "rising" for trend in tripled])
        steady = (simulated_trends(runs + seed, shares, reviews) for seed in seeds)
        report("  Without a change, any alarm", [any(map(is_alarm, trends)) for trends in steady])
    spiked = (simulated_trends(seed, UNEVEN, changed=slice(1400, 1480), to=0.25)[0] for seed in seeds)
    report("A month at 25% for 3% is a spike", [bool(trend.spikes) for trend in spiked])
    for reviews in (200, 2000):
        results = [simulated_impacts(seed, reviews) for seed in seeds]
        covered = [(found[:, 1] <= true) & (true <= found[:, 2]) for true, found in results]
        report(f"{reviews:,} rated reviews, the interval holds the true impact", np.ravel(covered).tolist())
        bias = np.abs(np.mean([found[:, 0] - true for true, found in results], axis=0)).max()
        print(f"  The largest mean error of a topic: {bias:.4f} stars")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500)
