"""The threshold of a fine-tuned triplet model. Its old one loses much recall where the new labels are harder."""

from typing import Any


def reset_threshold(config: Any) -> None:
    """Raw scores and a middling threshold, to choose the epoch with."""
    config.threshold = 0.3
    if hasattr(config, "score_scale"):
        config.score_scale, config.score_shift = 1.0, 0.0


def threshold_for(f1: float) -> float:
    """A triplet raises F1 if its chance of being right is over half of F1. A search would overfit a small dev set."""
    return round(min(max(f1 / 2, 0.2), 0.5), 2)
