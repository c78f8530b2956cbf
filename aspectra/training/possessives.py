"""Owners before aspects, as in "the hotel's pool".

The corpora have so few that a model takes the owner into the aspect, which then no longer groups with "pool".
"""

import random
import re
from collections.abc import Sequence
from typing import Any

from aspectra.schema import Example

_OFFSETS = ("aspect_start", "aspect_end", "opinion_start", "opinion_end")


def add_owners(examples: Sequence[Example], rate: float, seed: int) -> list[Example]:
    """The same examples. A share `rate` of those that have "the ASPECT" get "the OWNER's ASPECT"."""
    draw = random.Random(seed)
    aspects = {label["aspect"] for example in examples for label in example["triplets"]}
    owners = sorted(aspect for aspect in aspects if aspect and re.fullmatch("[a-z]+[a-rt-z]", aspect))
    changed = []
    for example in examples:
        places = _after_the(example)
        if owners and places and draw.random() < rate:
            example = _insert(example, draw.choice(places), f"{draw.choice(owners)}'s ")
        changed.append(example)
    return changed


def _after_the(example: Example) -> list[int]:
    """The starts of the aspects that follow "the", and are not inside another term."""
    labels: list[Any] = example["triplets"]
    spans = [(label[f"{term}_start"], label[f"{term}_end"]) for label in labels for term in ("aspect", "opinion")]
    return [
        place
        for label in labels
        if (place := label["aspect_start"]) and example["text"][:place].lower().split()[-1:] == ["the"]
        if not any(start is not None and start < place < end for start, end in spans)
    ]


def _insert(example: Example, place: int, words: str) -> Example:
    labels: list[Any] = [dict(label) for label in example["triplets"]]
    for label in labels:
        label.update({name: label[name] + len(words) for name in _OFFSETS if (label[name] or 0) >= place})
    return {"text": example["text"][:place] + words + example["text"][place:], "triplets": labels}
