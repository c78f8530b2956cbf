"""How far a score would move with another sample of texts."""

from collections.abc import Sequence

import numpy as np

from aspectra.evaluation.matching import Counts, PerText, count_matches, paired_keys


def f1_interval(
    texts: Sequence[Counts], confidence: float = 0.95, resamples: int = 1000, seed: int = 0
) -> tuple[float, float]:
    """The percentile bootstrap interval. Whole texts are drawn, since a text's labels are not independent."""
    counts = np.array(texts, dtype=np.int64).reshape(-1, 3)
    random = np.random.default_rng(seed)
    scores = [Counts(*random.choice(counts, len(counts)).sum(axis=0)).scores["f1"] for _ in range(resamples)]
    low, high = np.quantile(scores, [(1 - confidence) / 2, (1 + confidence) / 2])
    return float(low), float(high)


def triplet_f1_interval(
    gold: PerText, predicted: PerText, confidence: float = 0.95, resamples: int = 1000, seed: int = 0
) -> tuple[float, float]:
    return f1_interval([count_matches([text]) for text in paired_keys(gold, predicted)], confidence, resamples, seed)
