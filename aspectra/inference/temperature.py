"""Temperature scaling (Guo et al. 2017), which makes the classifier's score the chance that its answer is right."""

import numpy as np

_CANDIDATES = np.geomspace(0.1, 10, 461)  # Each is 1% above the last.


def with_temperature(probabilities: np.ndarray, temperature: float) -> np.ndarray:
    """Probabilities [aspects, sentiments], flatter above 1 and sharper below. The likeliest sentiment stays so."""
    if temperature == 1:
        return probabilities
    powers = probabilities.astype(np.float64) ** (1 / temperature)
    return powers / powers.sum(-1, keepdims=True)


def fit_temperature(probabilities: np.ndarray, gold: np.ndarray) -> float:
    """The temperature under which the `gold` classes [aspects] are most likely."""
    rows, probabilities = np.arange(len(gold)), probabilities.clip(1e-12)
    best = max(_CANDIDATES, key=lambda value: np.log(with_temperature(probabilities, value)[rows, gold]).sum())
    return round(float(best), 2)
