"""Soft labels: triplets with their teachers' probabilities, for a student to learn from."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from aspectra.errors import AspectraError
from aspectra.inference import TripletExtractor
from aspectra.schema import SENTIMENTS, Convention, Example, Triplet
from aspectra.text.offsets import overlap

_FLOOR, _KEPT = 0.02, 0.04  # The lowest probability of one teacher's pair, and of a label.

_Terms = tuple[int, int, int, int]  # The offsets of an aspect, (0, 0) if it is not named, and of an opinion.


def label_softly(
    teachers: Sequence[TripletExtractor], texts: Sequence[str], explicit: bool = False
) -> Iterator[Example]:
    """Each text with its teachers' mean opinion. A label has `probabilities`, one for each of `SENTIMENTS`."""
    conventions: set[Convention] = {"explicit" if explicit else teacher.conventions[0] for teacher in teachers}
    if len(conventions) > 1:
        raise AspectraError("Some of the teachers give the complete convention, and others the papers'.")
    [convention] = conventions
    for text, *found in zip(texts, *(each.score_pairs(texts, _FLOOR, explicit) for each in teachers), strict=True):
        labels = consolidate([pair for pairs in found for pair in pairs], len(teachers))
        yield {"text": text, "triplets": labels, "convention": convention}


def consolidate(pairs: Iterable[Triplet], teachers: int) -> list[Any]:
    """One label for each triplet, with the probability of all its wordings.

    A teacher that is sure of a triplet but not of where its opinion ends gives each wording too little to be kept.
    """
    wordings: dict[_Terms, tuple[Triplet, np.ndarray]] = {}
    for pair in sorted(pairs, key=lambda pair: -sum(pair["probabilities"])):
        key = pair["aspect_start"] or 0, pair["aspect_end"] or 0, pair["opinion_start"], pair["opinion_end"]
        wordings.setdefault(key, (pair, np.zeros(len(SENTIMENTS))))[1][:] += pair["probabilities"]
    kept: dict[_Terms, tuple[Triplet, np.ndarray]] = {}
    for key, (pair, total) in sorted(wordings.items(), key=lambda item: -item[1][1].sum()):
        if same := next((other for other in kept if _is_same_triplet(key, other)), None):
            kept[same][1][:] += total
        else:
            kept[key] = pair, total
    return [
        {
            **{name: value for name, value in pair.items() if name != "score"},
            "sentiment": SENTIMENTS[total.argmax()],
            "probabilities": (total / max(total.sum(), teachers)).round(3).tolist(),
        }
        for _, (pair, total) in sorted(kept.items())
        if total.sum() >= _KEPT * teachers
    ]


def _is_same_triplet(one: _Terms, other: _Terms) -> bool:
    aspects_agree = one[:2] == other[:2] or overlap(one[:2], other[:2])
    return aspects_agree and overlap(one[2:], other[2:])


def harden(example: Example) -> Example:
    """The example with the labels that are more likely than not, as plain labels."""
    labels: list[Any] = [dict(label) for label in example["triplets"]]
    return {**example, "triplets": [x for x in labels if max(x.pop("probabilities", [1])) >= 0.5]}


def read_soft_labels(path: str | Path) -> list[Example]:
    """A file that `aspectra label --soft` wrote, or a folder of such files."""
    if Path(path).is_dir():
        if not (files := sorted(Path(path).glob("*.jsonl"))):
            raise AspectraError(f"{path} holds no .jsonl file of soft labels.")
        return [example for file in files for example in read_soft_labels(file)]
    try:
        examples = [json.loads(line) for line in Path(path).read_bytes().splitlines() if line.strip()]
        if all(len(x["probabilities"]) == len(SENTIMENTS) for example in examples for x in example["triplets"]):
            return [{"convention": "explicit"} | example for example in examples]  # Unless a file names another.
    except (ValueError, KeyError, TypeError):
        pass
    raise AspectraError(f"{path} was not written by `aspectra label --soft`. Give other labels with --train_file.")
