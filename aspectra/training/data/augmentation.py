"""Kinds of sentence that reviewers write and the corpora lack, made from the corpora's own."""

import random
import re
import string
from collections.abc import Sequence
from typing import Any

from aspectra.schema import OFFSETS, Example

_COPULA = re.compile(r"\b(?:is|are|was|were) $")
_OPPOSITE = {"positive": "negative", "negative": "positive"}
_CONTRASTS = (" but ", ", but ", ", but ", ", although ", ", while ", ", though ")
_SHORT = 60  # Characters, of a sentence that may become a clause.


def add_owners(examples: Sequence[Example], rate: float, seed: int) -> list[Example]:
    """The same examples. A share `rate` of those that have "the ASPECT" get "the OWNER's ASPECT".

    The corpora have so few that a model takes the owner into the aspect, which then no longer groups with "pool".
    """
    if not rate:
        return list(examples)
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


def mix_case(examples: Sequence[Example], rate: float, seed: int) -> list[Example]:
    """The same examples, a share `rate` of them in lower case, in capitals, or with each word capitalised."""
    draw = random.Random(seed)
    changed = []
    for example in examples:
        if draw.random() < rate and example["text"].isascii():  # Other letters can change their length.
            recase = draw.choice((str.lower, str.lower, str.upper, string.capwords))
            if len(text := recase(example["text"])) == len(example["text"]):
                example = {**example, **_with_text(text, example["triplets"])}
        changed.append(example)
    return changed


def negations_and_contrasts(examples: Sequence[Example], count: int, seed: int) -> list[Example]:
    """Up to `count` new examples: "X is not good" from "X is good", and "A but B" from two of opposite sentiment."""
    draw = random.Random(seed)
    simple = [e for e in examples if len(e["triplets"]) == 1 and e["triplets"][0]["sentiment"] in _OPPOSITE]
    negatable = [example for example in simple if _is_negatable(example)]
    negated = [_negate(example, draw) for example in draw.choices(negatable, k=count // 2)] if negatable else []
    short = [example for example in simple + negated[: len(negatable) // 2] if len(example["text"]) <= _SHORT]
    sides = [[example for example in short if example["triplets"][0]["sentiment"] == side] for side in _OPPOSITE]
    pairs = (draw.sample([draw.choice(side) for side in sides], 2) for _ in range(count // 2 if all(sides) else 0))
    made = negated + [_contrast(first, second, draw.choice(_CONTRASTS)) for first, second in pairs]
    return [{**example, "made_up": True} for example in made]


def _is_negatable(example: Example) -> bool:
    [label] = example["triplets"]
    start, opinion = label["opinion_start"], label["opinion"] or ""
    plain = opinion.isalpha() and opinion != "not" and "probabilities" not in label
    return plain and _COPULA.search(example["text"][:start]) is not None and " but " not in example["text"]


def _negate(example: Example, draw: random.Random) -> Example:
    [label] = example["triplets"]
    start, negation = (
        label["opinion_start"] or 0,
        draw.choice(("not ", "not ", "never ", "never ", "not very ", "n't ")),
    )
    if negation == "n't ":  # It joins the verb, and the two are one word.
        longer = _insert(example, start - 1, "n't")
        start = example["text"].rfind(" ", 0, start - 1) + 1
    else:
        longer = _insert(example, start, negation)
    flipped: Any = {**longer["triplets"][0], "opinion_start": start, "sentiment": _OPPOSITE[label["sentiment"]]}
    return _with_text(longer["text"], [flipped])


def _contrast(first: Example, second: Example, joint: str) -> Example:
    ends = (label[name] or 0 for label in first["triplets"] for name in ("aspect_end", "opinion_end"))
    opening = first["text"][: max(len(first["text"].rstrip(" .!")), *ends)]
    moved = _insert(second, 0, opening + joint)
    return {"text": moved["text"], "triplets": first["triplets"] + moved["triplets"]}


def _with_text(text: str, labels: Sequence[Any]) -> Example:
    """The labels, with their terms read anew from `text`."""
    labels = [dict(label) for label in labels]
    for label in labels:
        for term in "aspect", "opinion":
            if label[term] is not None:
                label[term] = text[label[f"{term}_start"] : label[f"{term}_end"]]
    return {"text": text, "triplets": labels}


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
        label.update({name: label[name] + len(words) for name in OFFSETS if _moves(name, label[name], place)})
    return {**example, "text": example["text"][:place] + words + example["text"][place:], "triplets": labels}


def _moves(name: str, offset: int | None, place: int) -> bool:
    return offset is not None and (offset >= place if name.endswith("start") else offset > place)
