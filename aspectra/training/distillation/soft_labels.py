"""Soft labels: triplets with their teachers' probabilities, for a student to learn from."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from aspectra.errors import AspectraError
from aspectra.inference import TripletExtractor
from aspectra.schema import SENTIMENTS, Example, Triplet

_FLOOR, _KEPT = 0.02, 0.04  # The lowest probability of one teacher's pair, and of a label.


def label_softly(teachers: Sequence[TripletExtractor], texts: Sequence[str]) -> Iterator[Example]:
    """Each text with its teachers' mean opinion. A label has `probabilities`, one for each of `SENTIMENTS`."""
    for text, *found in zip(texts, *(teacher.score_pairs(texts, _FLOOR) for teacher in teachers), strict=True):
        yield {"text": text, "triplets": consolidate([pair for pairs in found for pair in pairs], len(teachers))}


def consolidate(pairs: Iterable[Triplet], teachers: int) -> list[Any]:
    """One label for each triplet, with the probability of all its wordings.

    A teacher that is sure of a triplet but not of where its opinion ends gives each wording too little to be kept.
    """
    wordings: dict[tuple[int, int, int, int], tuple[Triplet, np.ndarray]] = {}
    for pair in pairs:
        key = pair["aspect_start"], pair["aspect_end"], pair["opinion_start"], pair["opinion_end"]
        wordings.setdefault(key, (pair, np.zeros(len(SENTIMENTS))))[1][:] += pair["probabilities"]
    kept: dict[tuple[int, int, int, int], tuple[Triplet, np.ndarray]] = {}
    for key, (pair, total) in sorted(wordings.items(), key=lambda item: -item[1][1].sum()):
        a, b, c, d = key
        if same := next((k for k in kept if a < k[1] and k[0] < b and c < k[3] and k[2] < d), None):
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


def harden(example: Example) -> Example:
    """The example with the labels that are more likely than not, as plain labels."""
    labels: list[Any] = [dict(label) for label in example["triplets"]]
    return {"text": example["text"], "triplets": [x for x in labels if max(x.pop("probabilities", [1])) >= 0.5]}


def read_soft_labels(path: str | Path) -> list[Example]:
    """A file that `aspectra label --soft` wrote, or a folder of such files."""
    if Path(path).is_dir():
        if not (files := sorted(Path(path).glob("*.jsonl"))):
            raise AspectraError(f"{path} holds no .jsonl file of soft labels.")
        return [example for file in files for example in read_soft_labels(file)]
    try:
        examples = [json.loads(line) for line in Path(path).read_bytes().splitlines() if line.strip()]
        if all(len(x["probabilities"]) == len(SENTIMENTS) for example in examples for x in example["triplets"]):
            return examples
    except (ValueError, KeyError, TypeError):
        pass
    raise AspectraError(f"{path} was not written by `aspectra label --soft`. Give other labels with --train_file.")
