"""Each wrong or missed triplet, with the kind of mistake."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypedDict

from aspectra.evaluation.matching import Key, PerText, key_of, paired_keys, whole_triplet
from aspectra.schema import Example, Label, Span, Triplet
from aspectra.text.offsets import overlap

KINDS = ("sentiment", "boundary", "unnamed", "pairing", "spurious", "missed")


class Mistake(TypedDict):
    """`row` is the text's position, from 0. A near miss has both a gold and a predicted triplet."""

    row: int
    kind: str
    text: str
    gold: Label | Triplet | None
    predicted: Label | Triplet | None


def _intersect(first: Span | None, second: Span | None) -> bool:
    return first == second or overlap(first, second)


# In order: a closer match is made first.
_NEAR_MISSES: dict[str, Callable[[Key, Key], bool]] = {
    "sentiment": lambda gold, found: gold.pair == found.pair,
    "boundary": lambda gold, found: _intersect(gold.aspect, found.aspect) and _intersect(gold.opinion, found.opinion),
    "unnamed": lambda gold, found: bool(gold.aspect) != bool(found.aspect) and _intersect(gold.opinion, found.opinion),
}


def find_mistakes(examples: Sequence[Example], predicted: PerText) -> Iterator[Mistake]:
    """Every triplet that counts against `triplet_precision` or `triplet_recall` appears in exactly one mistake."""
    texts = paired_keys([example["triplets"] for example in examples], predicted)
    for row, (example, triplets, (gold_keys, found_keys)) in enumerate(zip(examples, predicted, texts, strict=True)):
        missed, wrong = _unmatched(example["triplets"], found_keys), _unmatched(triplets, gold_keys)
        for kind, gold, found in classify(list(missed), list(wrong), gold_keys):
            yield Mistake(
                row=row,
                kind=kind,
                text=example["text"],
                gold=missed[gold] if gold else None,
                predicted=wrong[found] if found else None,
            )


def _unmatched(triplets: Sequence[Label | Triplet], others: set[Key]) -> dict[Key, Label | Triplet]:
    return {key: triplet for triplet in triplets if whole_triplet(key := key_of(triplet)) and key not in others}


def classify(missed: list[Key], wrong: list[Key], gold_keys: set[Key]) -> Iterator[tuple[str, Key | None, Key | None]]:
    """The kind, the gold key and the predicted key of each mistake in one text."""
    for kind, is_near in _NEAR_MISSES.items():
        for found in wrong.copy():
            if gold := next((key for key in missed if is_near(key, found)), None):
                missed.remove(gold)
                wrong.remove(found)
                yield kind, gold, found
    aspects, opinions = {key.aspect for key in gold_keys}, {key.opinion for key in gold_keys}
    pairs = {key.pair for key in gold_keys}
    for found in wrong:
        mispaired = found.aspect in aspects and found.opinion in opinions and found.pair not in pairs
        yield "pairing" if mispaired else "spurious", None, found
    for gold in missed:
        yield "missed", gold, None
