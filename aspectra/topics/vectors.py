"""Comparing meanings."""

from collections.abc import Callable

import numpy as np

from aspectra.topics.families import general_names

Embed = Callable[[list[str]], np.ndarray]  # From texts to unit vectors [texts, size].


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.sqrt(np.square(vectors).sum(-1, keepdims=True)).clip(1e-12)


def common_part(embed: Embed) -> np.ndarray:
    """What all topic names share. Without it, a vague name is no longer near every other."""
    return embed(general_names()[::2]).mean(0)
