"""How far a score would move with another sample of texts."""

from collections.abc import Sequence

import numpy as np

from aspectra.evaluation.matching import Counts, PerText
from aspectra.evaluation.scores import count_triplets

FEW_TEXTS = 30


def f1_interval(
    texts: Sequence[Counts], confidence: float = 0.95, resamples: int = 1000, seed: int = 0
) -> tuple[float, float]:
    """The percentile bootstrap interval. Whole texts are drawn, since a text's labels are not independent."""
    return _middle(_resampled_f1(texts, resamples, seed), confidence)


def triplet_f1_interval(
    gold: PerText, predicted: PerText, confidence: float = 0.95, resamples: int = 1000, seed: int = 0
) -> tuple[float, float]:
    return f1_interval(count_triplets(gold, predicted), confidence, resamples, seed)


def describe_score(after: Sequence[Counts], before: Sequence[Counts] | None = None) -> str:
    """A dev score in words, with what its texts can tell: its interval, and that of its change since `before`.

    A few texts may all be right, or all be better, by luck, which resampling them alone cannot show. So a text with
    one right label and a text with one wrong label are drawn along with them.
    """
    right, wrong = Counts(1, 1, 1), Counts(0, 1, 1)
    drawn = _resampled_f1([*after, right, wrong])
    score, earlier = Counts.total(after).scores["f1"], Counts.total(before or ()).scores["f1"]
    low, high = _middle(drawn)
    line = f"{score:.4f}{f' (before: {earlier:.4f})' if before else ''}, 95% interval {low:.2f} to {high:.2f}"
    line += f" from {len(after):,} text{'s' * (len(after) != 1)}."
    if not before:
        return line
    low, high = _middle(drawn - _resampled_f1([*before, wrong, right]))  # One seed, so both draw the same texts.
    verdict = (
        "better than before"
        if low > 0
        else "worse than before"
        if high < 0
        else "these texts cannot tell which is better"
    )
    return f"{line} The change is between {low:+.2f} and {high:+.2f}: {verdict}."


def _resampled_f1(texts: Sequence[Counts], resamples: int = 1000, seed: int = 0) -> np.ndarray:
    counts = np.array(texts, dtype=np.int64).reshape(-1, 3)
    random = np.random.default_rng(seed)
    return np.array([Counts(*random.choice(counts, len(counts)).sum(axis=0)).scores["f1"] for _ in range(resamples)])


def _middle(scores: np.ndarray, confidence: float = 0.95) -> tuple[float, float]:
    low, high = np.quantile(scores, [(1 - confidence) / 2, (1 + confidence) / 2])
    return float(low), float(high)
