"""The rows that `aspectra extract` and `aspectra classify` give, whatever they are written to."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from aspectra.aspect_schema import AspectSentiment
from aspectra.schema import Triplet
from aspectra.tables.readers.table import Record
from aspectra.tables.reviews import Review, Reviews

Pair = tuple[Review, list[Any]]  # With its triplets, or with the sentiments of its given aspects.


@dataclass
class Layout:
    """A row for each triplet or, with `per_review`, a label file's row for each review."""

    reviews: Reviews | Sequence[Review]
    keep: Sequence[str] = ()
    per_review: bool = False
    evidence: bool = False

    def __post_init__(self) -> None:
        self.triplet_columns = self._result_keys()
        own = ["text", "triplets"] if self.per_review else self.triplet_columns
        # A kept column never takes the place of a result: the user's `score` becomes `input_score`.
        self.kept: dict[str, str] = {}
        for column in self.keep:
            name = column
            while name in ("row", "file", *own, *self.kept.values()) or (name != column and name in self.keep):
                name = f"input_{name}"
            self.kept[column] = name
        has_files = isinstance(self.reviews, Reviews) and self.reviews.survey.has_files
        self._place = ["file", "row"] if has_files else ["row"]
        self.columns = [*self._place, *self.kept.values(), *own]

    def _result_keys(self) -> list[str]:
        return _required_keys(Triplet) + ["evidence"] * self.evidence

    def rows(self, pairs: Iterable[Pair]) -> Iterator[Record]:
        for review, triplets in pairs:
            lead = {column: getattr(review, column) for column in self._place}
            lead |= {name: review.kept[column] for column, name in self.kept.items()}
            if self.per_review:
                yield {**lead, "text": review.text, "triplets": triplets}
            else:
                yield from ({**lead, **triplet} for triplet in triplets)


@dataclass
class AspectLayout(Layout):
    """The same for given aspects. An absent one is no label, so a label file goes without it."""

    explain: bool = False
    skip_absent: bool = False

    def _result_keys(self) -> list[str]:
        return _required_keys(AspectSentiment) + ["attention"] * self.explain

    def rows(self, pairs: Iterable[Pair]) -> Iterator[Record]:
        if self.per_review or self.skip_absent:
            pairs = ((review, _mentioned(results)) for review, results in pairs)
        return super().rows(pairs)


def _required_keys(result: Any) -> list[str]:
    return [key for key in result.__annotations__ if key in result.__required_keys__]


def _mentioned(results: list[Any]) -> list[Any]:
    return [result for result in results if result["sentiment"]]


@dataclass
class Tally:
    """The closing count. `noun` is what a result is called."""

    noun: str = "triplet"
    reviews: int = 0
    empty: int = 0
    with_triplet: int = 0
    triplets: int = 0

    def count(self, pairs: Iterable[Pair]) -> Iterator[Pair]:
        for review, triplets in pairs:
            self.reviews += 1
            self.empty += not review.text.strip()
            found = len(_mentioned(triplets))
            self.with_triplet += bool(found)
            self.triplets += found
            yield review, triplets

    def __str__(self) -> str:
        return (
            f"{self.triplets:,} {self.noun}{'s' * (self.triplets != 1)} from {self.with_triplet:,} of "
            f"{self.reviews:,} review{'s' * (self.reviews != 1)}{f' ({self.empty:,} empty)' if self.empty else ''}."
        )
