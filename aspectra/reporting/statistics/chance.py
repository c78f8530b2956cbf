"""Which of many comparisons are beyond chance, with under a 5% risk of any false alarm among them all.

A comparison sets one part of the reviews against the rest. Its evidence is a likelihood ratio: how much likelier the
part's count is if its odds differ as expected than if reviews fall into the part by chance. By chance the count is
hypergeometric, so the risk of each possible count is known exactly. The bar is the lowest evidence for which the risks
of all the counts that would clear it add up to `RISK`. Unlike Bonferroni's even split, this spends little risk on
topics too rare ever to clear the bar, or so common that a real change is plain.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np

RISK = 0.048  # A bound. Comparisons overlap, so the true risk is somewhat lower.
_LEAST_EVIDENCE = log(5)

# The odds ratios to look for, each with its weight.
Expectation = tuple[tuple[float, float], ...]
MORE: Expectation = ((1.3, 0.02), (2, 0.08), (3.2, 0.75), (8, 0.12), (50, 0.03))
FEWER: Expectation = tuple((1 / odds, weight) for odds, weight in MORE)
FAR_MORE: Expectation = ((3.2, 0.5), (8, 0.4), (50, 0.1))


class Split(NamedTuple):
    """`hits` of the `size` reviews in one part, where all `reviews` have `all_hits`."""

    hits: int
    size: int
    all_hits: int
    reviews: int

    @property
    def share(self) -> float:
        return self.hits / self.size

    @property
    def rest(self) -> float:
        """The share outside the part."""
        return (self.all_hits - self.hits) / (self.reviews - self.size)

    @property
    def deviance(self) -> float:
        """The G statistic: how badly one share fits both the part and the rest. It is over 4 once in 20 by chance."""
        rest = self.all_hits - self.hits, self.reviews - self.size
        return 2 * (_fit(self.hits, self.size) + _fit(*rest) - _fit(self.all_hits, self.reviews))


class Comparison(NamedTuple):
    """One with a greater `priority` needs less evidence."""

    split: Split
    expectation: Expectation
    priority: float = 1


def beyond_chance(comparisons: Sequence[Comparison]) -> list[bool]:
    if not comparisons:
        return []
    reviews = max(comparison.split.reviews for comparison in comparisons)
    log_factorials = np.concatenate(([0], np.log(np.arange(1, reviews + 1)).cumsum()))
    alike = defaultdict(list)  # Comparisons that differ only in their hits have the same risks.
    for position, (split, expectation, priority) in enumerate(comparisons):
        alike[split._replace(hits=0), expectation, priority].append(position)
    observed, possible, risks = np.empty(len(comparisons)), [], []
    for (split, expectation, priority), positions in alike.items():
        counts, log_chances = _by_chance(split, log_factorials)
        evidence = _evidence(counts, log_chances, expectation)
        evidence = np.where(evidence > _LEAST_EVIDENCE, evidence + log(priority), -np.inf)
        observed[positions] = evidence[[comparisons[position].split.hits - counts[0] for position in positions]]
        matters = (evidence > -np.inf) & (log_chances > -30)
        possible.append(evidence[matters])
        risks.append(len(positions) * np.exp(log_chances[matters]))
    evidence = np.concatenate(possible)
    strongest_first = np.argsort(-evidence)
    too_risky = evidence[strongest_first][np.concatenate(risks)[strongest_first].cumsum() > RISK]
    bar = too_risky[0] if too_risky.size else -np.inf
    return (observed > bar).tolist()


def _by_chance(split: Split, log_factorials: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each count that the part could have, and the log of its hypergeometric probability."""
    _, size, all_hits, reviews = split
    counts = np.arange(max(0, size + all_hits - reviews), min(size, all_hits) + 1)
    cells = counts, size - counts, all_hits - counts, reviews - size - all_hits + counts
    ways = -np.sum([log_factorials[cell] for cell in cells], axis=0)
    return counts, ways - _log_sum(ways)


def _evidence(counts: np.ndarray, log_chances: np.ndarray, expectation: Expectation) -> np.ndarray:
    """The log likelihood ratio of each count, with Fisher's noncentral distributions as the alternatives."""
    log_odds, log_weights = np.log(expectation).T[:, :, None]
    tilts = log_odds * counts
    return _log_sum((log_weights + tilts - _log_sum(tilts + log_chances)[:, None]).T)


def _log_sum(logs: np.ndarray) -> np.ndarray:
    top = logs.max(axis=-1)
    return top + np.log(np.exp(logs - top[..., None]).sum(axis=-1))


def _fit(hits: int, size: int) -> float:
    return sum(count * log(count / size) for count in (hits, size - hits) if count)
