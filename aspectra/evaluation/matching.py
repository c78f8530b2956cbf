"""What counts as a match: equal character offsets and, where it applies, equal sentiment."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from aspectra.errors import AspectraError
from aspectra.schema import Label, Sentiment, Span, Triplet

# The gold labels, or the predictions, of each text.
PerText = Sequence[Sequence[Label | Triplet]]
_Gold = TypeVar("_Gold")
_Found = TypeVar("_Found")


class Key(NamedTuple):
    """The part of a label or a prediction that is compared."""

    aspect: Span | None
    opinion: Span | None
    sentiment: Sentiment

    @property
    def pair(self) -> tuple[Span | None, Span | None]:
        return self.aspect, self.opinion


class Counts(NamedTuple):
    correct: int
    predicted: int
    gold: int

    @classmethod
    def total(cls, counts: Iterable["Counts"]) -> "Counts":
        return cls(*map(sum, zip((0, 0, 0), *counts, strict=True)))

    @property
    def scores(self) -> dict[str, float]:
        """Precision, recall and F1. With nothing to divide by, a score is 0."""
        return {
            "precision": self.correct / max(self.predicted, 1),
            "recall": self.correct / max(self.gold, 1),
            "f1": 2 * self.correct / max(self.predicted + self.gold, 1),
        }


# What a score compares of a key, or None for a key that the score does not cover.
View = Callable[[Key], Hashable | None]


def whole_triplet(key: Key) -> Key | None:
    """A label with no opinion is an aspect and its sentiment, not a triplet. One with an implicit aspect is."""
    return key if key.opinion else None


def key_of(triplet: Label | Triplet) -> Key:
    return Key(
        _span(triplet["aspect_start"], triplet["aspect_end"]),
        _span(triplet["opinion_start"], triplet["opinion_end"]),
        triplet["sentiment"],
    )


def triplet_keys(triplets: Iterable[Label | Triplet]) -> set[Key]:
    return set(filter(whole_triplet, map(key_of, triplets)))


def paired(gold: Sequence[_Gold], predicted: Sequence[_Found]) -> list[tuple[_Gold, _Found]]:
    """Each text's labels and predictions."""
    if len(gold) != len(predicted):
        raise AspectraError(f"There are labels for {len(gold)} texts but predictions for {len(predicted)}.")
    return list(zip(gold, predicted, strict=True))


def paired_keys(gold: PerText, predicted: PerText) -> list[tuple[set[Key], set[Key]]]:
    """Each text's gold and predicted keys. A repeated triplet counts once."""
    return [(set(map(key_of, labels)), set(map(key_of, found))) for labels, found in paired(gold, predicted)]


def count_matches(texts: Iterable[tuple[set[Key], set[Key]]], view: View = whole_triplet) -> Counts:
    """The counts over all of `texts`, each a pair from `paired_keys`."""
    correct = predicted = gold = 0
    for gold_keys, predicted_keys in texts:
        wanted, found = set(map(view, gold_keys)) - {None}, set(map(view, predicted_keys)) - {None}
        correct += len(wanted & found)
        predicted += len(found)
        gold += len(wanted)
    return Counts(correct, predicted, gold)


def _span(start: int | None, end: int | None) -> Span | None:
    return None if start is None or end is None else (start, end)
