"""From a model's scored pairs to triplets in the user's text."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from aspectra.evaluation.calibration import rescale
from aspectra.inference.batching import Arrays
from aspectra.schema import SENTIMENTS, Span, Triplet
from aspectra.text.offsets import overlap
from aspectra.text.windows import Window

Rescaling = tuple[float, float]  # The scale and shift of a calibration.

NEGATIVE = SENTIMENTS.index("negative")


class Candidate(NamedTuple):
    """A triplet as first and last words of a window."""

    row: int  # In its batch.
    pair: int  # Its place in the model's output.
    aspect: Span | None
    opinion: Span
    label: int
    score: float
    request: bool = False


def read_pairs(output: Arrays, threshold: float, rescaling: Rescaling, complete: bool = False) -> list[Candidate]:
    """The pairs of a batch whose best sentiment scores at least `threshold`, each on its own."""
    scores = rescale(output["scores"].max(1).astype(np.float64), *rescaling).round(4)
    labels = output["scores"].argmax(1)
    candidates = []
    for i in np.flatnonzero(scores >= threshold).tolist():
        row, a, b, c, d = output["pairs"][i].tolist()
        aspect, label = None if (a, b) == (c, d) else (a, b), int(labels[i])
        if aspect or complete:
            request = complete and label == NEGATIVE and bool(output["requests"][i] >= 0.5)
            candidates.append(Candidate(row, i, aspect, (c, d), label, float(scores[i]), request))
    return candidates


def place(candidate: Candidate, details: dict[str, Any], window: Window, text: str) -> Triplet | None:
    """The candidate at its offsets in `text`, or None if an overlapping window sees more of its context."""
    opinion_start, opinion_end = window.characters(*candidate.opinion)
    start, end = window.characters(*(candidate.aspect or candidate.opinion))
    if not window.core[0] <= (min(start, opinion_start) + max(end, opinion_end)) / 2 < window.core[1]:
        return None
    named = candidate.aspect is not None
    triplet: Any = {
        "aspect": text[start:end] if named else None,
        "opinion": text[opinion_start:opinion_end],
        "sentiment": SENTIMENTS[candidate.label],
        **{name: details[name] for name in ("request", "topic") if name in details},
        "score": candidate.score,
        "aspect_start": start if named else None,
        "aspect_end": end if named else None,
        "opinion_start": opinion_start,
        "opinion_end": opinion_end,
        **details,
    }
    if details.get("topic", "") is None:
        triplet["topic"] = " ".join(triplet["aspect"].lower().split())
    if "evidence" in details:  # Copies of a sentence share their details.
        triplet["evidence"] = [dict(neighbor) for neighbor in details["evidence"]]
    return triplet


def drop_duplicates(triplets: Iterable[Triplet]) -> list[Triplet]:
    """Of triplets whose aspects overlap and whose opinions overlap too, keep the best. Returns them in text order.

    Triplets that share only an aspect, or only an opinion, all stay. An aspect that is not named overlaps any other,
    since an opinion has either named aspects or none.
    """
    kept: list[Triplet] = []
    aspects_at: dict[int, list[Span | None]] = {}  # For each character of a kept opinion, its aspects.
    for triplet in sorted(triplets, key=lambda triplet: (-triplet["score"], _position(triplet))):
        opinion, aspect = range(triplet["opinion_start"], triplet["opinion_end"]), _aspect(triplet)
        others = (other for i in aspects_at.keys() & opinion for other in aspects_at[i])
        if not any(not (aspect and other) or overlap(aspect, other) for other in others):
            kept.append(triplet)
            for i in opinion:
                aspects_at.setdefault(i, []).append(aspect)
    return in_text_order(kept)


def in_text_order(triplets: Iterable[Triplet]) -> list[Triplet]:
    return sorted(triplets, key=_position)


def _aspect(triplet: Triplet) -> Span | None:
    start, end = triplet["aspect_start"], triplet["aspect_end"]
    return None if start is None or end is None else (start, end)


def _position(triplet: Triplet) -> tuple[int, int, int, int]:
    start, end = _aspect(triplet) or (triplet["opinion_start"], triplet["opinion_end"])
    return start, triplet["opinion_start"], end, triplet["opinion_end"]
