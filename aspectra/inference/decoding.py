"""From a model's scored pairs to triplets in the user's text."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from aspectra.evaluation.calibration import rescale
from aspectra.inference.batching import Arrays
from aspectra.schema import SENTIMENTS, Triplet
from aspectra.text.windows import Window


class Candidate(NamedTuple):
    """A triplet as first and last words of a window."""

    aspect: tuple[int, int]
    opinion: tuple[int, int]
    label: int
    score: float
    probabilities: list[float]
    neighbors: tuple[tuple[int, int, float], ...]  # Each one's row in the store, label and weight.


def read_candidates(
    output: Arrays, rows: int, threshold: float, evidence: bool, rescaling: tuple[float, float] = (1, 0)
) -> list[list[Candidate]]:
    """For each row of a batch, the pairs whose best sentiment scores at least `threshold`."""
    scores = rescale(output["scores"].max(1).astype(np.float64), *rescaling).round(4)
    labels = output["scores"].argmax(1)
    candidates: list[list[Candidate]] = [[] for _ in range(rows)]
    for i in np.flatnonzero(scores >= threshold):
        row, *bounds = output["pairs"][i].tolist()
        if bounds[:2] == bounds[2:]:
            continue
        columns = ("neighbors", "neighbor_labels", "neighbor_weights") if evidence and "neighbors" in output else ()
        neighbors = tuple(zip(*(output[column][i].tolist() for column in columns), strict=True))
        candidates[row].append(
            Candidate(
                tuple(bounds[:2]),
                tuple(bounds[2:]),
                int(labels[i]),
                float(scores[i]),
                output["scores"][i].tolist(),
                neighbors,
            )
        )
    return candidates


def place(candidate: Candidate, window: Window, text: str) -> Triplet | None:
    """The candidate at its offsets in `text`, or None if an overlapping window sees more of its context."""
    aspect_start, aspect_end = window.characters(*candidate.aspect)
    opinion_start, opinion_end = window.characters(*candidate.opinion)
    centre = (min(aspect_start, opinion_start) + max(aspect_end, opinion_end)) / 2
    if not window.core[0] <= centre < window.core[1]:
        return None
    return {
        "aspect": text[aspect_start:aspect_end],
        "opinion": text[opinion_start:opinion_end],
        "sentiment": SENTIMENTS[candidate.label],
        "score": candidate.score,
        "aspect_start": aspect_start,
        "aspect_end": aspect_end,
        "opinion_start": opinion_start,
        "opinion_end": opinion_end,
    }


def drop_duplicates(triplets: Iterable[Triplet]) -> list[Triplet]:
    """Of triplets whose aspects overlap and whose opinions overlap too, keep the best. Returns them in text order.

    Triplets that share only an aspect, or only an opinion, all stay.
    """
    kept: list[Triplet] = []
    opinions_at: dict[int, list[tuple[int, int]]] = {}  # For each character of a kept aspect, its opinions.
    for triplet in sorted(triplets, key=lambda triplet: (-triplet["score"], _position(triplet))):
        aspect = range(triplet["aspect_start"], triplet["aspect_end"])
        start, end = triplet["opinion_start"], triplet["opinion_end"]
        if not any(start < other[1] and other[0] < end for i in aspect for other in opinions_at.get(i, ())):
            kept.append(triplet)
            for i in aspect:
                opinions_at.setdefault(i, []).append((start, end))
    return sorted(kept, key=_position)


def _position(triplet: Triplet) -> tuple[int, int, int, int]:
    return triplet["aspect_start"], triplet["opinion_start"], triplet["aspect_end"], triplet["opinion_end"]
