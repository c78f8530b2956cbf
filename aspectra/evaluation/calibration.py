"""Whether scores mean what they say: of the triplets that score 0.8, eight in ten should be right."""

from collections.abc import Sequence

import numpy as np

from aspectra.evaluation.matching import PerText, key_of, triplet_keys
from aspectra.schema import Triplet

_BINS = 10


def scores_and_hits(gold: PerText, predicted: Sequence[Sequence[Triplet]]) -> tuple[np.ndarray, np.ndarray]:
    """Each prediction's score, and whether it is exactly right."""
    pairs = [
        (triplet["score"], key_of(triplet) in wanted)
        for wanted, found in zip(map(triplet_keys, gold), predicted, strict=True)
        for triplet in found
    ]
    scores, hits = np.array(pairs, float).reshape(-1, 2).T
    return scores, hits


def calibration_error(scores: np.ndarray, hits: np.ndarray) -> float:
    """The gap between the mean score and the share that is right, averaged over ten equal bins by their sizes."""
    bins = np.minimum(scores * _BINS, _BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, scores - hits)).sum() / max(len(scores), 1))


def log_odds(scores: np.ndarray) -> np.ndarray:
    scores = scores.clip(1e-6, 1 - 1e-6)
    return np.log(scores / (1 - scores))


def rescale(scores: np.ndarray, scale: float, shift: float | np.ndarray) -> np.ndarray:
    """Platt scaling. With a scale of 1 and no shift, the scores stay as they are."""
    return scores if scale == 1 and not np.any(shift) else 1 / (1 + np.exp(-scale * log_odds(scores) - shift))


def fit_rescaling(scores: np.ndarray, hits: np.ndarray) -> tuple[float, float]:
    """The scale and shift under which the hits are most likely, by Newton's method with a slight pull towards 0."""
    features, weights = np.stack([log_odds(scores), np.ones_like(scores)], 1), np.zeros(2)
    for _ in range(25):
        fitted = rescale(scores, *weights)
        curvature = features.T @ (features * (fitted * (1 - fitted))[:, None]) + np.eye(2)
        weights += np.linalg.solve(curvature, features.T @ (hits - fitted) - weights)
    return round(float(weights[0]), 4), round(float(weights[1]), 4)
