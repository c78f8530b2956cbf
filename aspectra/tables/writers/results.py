"""The rows that `aspectra extract` and `aspectra classify` give, whatever they are written to."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from aspectra.aspect_schema import AspectSentiment
from aspectra.schema import Triplet
from aspectra.tables.readers.table import Record
from aspectra.tables.reviews import Review, Reviews

Pair = tuple[Review, list[Any]]  # With its triplets, or with the sentiments of its given aspects.

# These say something of a saved review when it is read again, so no kept column takes their names.
_SAVED_WITH_A_REVIEW = ("text", "triplets", "cells", "threshold", "unread_language")


@dataclass
class Layout:
    """A row for each triplet or, with `per_review`, a label file's row for each review.

    A row may lack one of the `columns`, which is then empty.
    """

    result_type: ClassVar[Any] = Triplet

    reviews: Reviews | Sequence[Review]
    keep: Sequence[str] = ()
    per_review: bool = False
    optional: Sequence[str] = ()  # Those of a result's optional keys that the model gives, such as "topic".
    threshold: float | None = None  # The score that the results were cut at.
    checks_language: bool = False

    def __post_init__(self) -> None:
        survey = self.reviews.survey if isinstance(self.reviews, Reviews) else None
        self._has_cells = bool(survey and survey.has_columns)
        required = self.result_type.__required_keys__
        # A model's own keys come last, so that the other columns are in the same places for every model.
        self.triplet_columns = [key for key in self.result_type.__annotations__ if key in required]
        self.triplet_columns += [*self.optional, *["column"] * self._has_cells]
        own = self._review_columns() if self.per_review else self._result_columns()
        taken = ("row", "file", *(_SAVED_WITH_A_REVIEW if self.per_review else own))
        self.kept = free_names(self.keep, taken)
        self._place = ["file", "row"] if survey and survey.has_files else ["row"]
        self.columns = [*self._place, *self.kept.values(), *own]

    def _review_columns(self) -> list[str]:
        optional = {"cells": self._has_cells, "threshold": self.threshold is not None}
        return ["text", "triplets", *filter(optional.get, optional), *["unread_language"] * self.checks_language]

    def _result_columns(self) -> list[str]:
        return self.triplet_columns

    def rows(self, pairs: Iterable[Pair]) -> Iterator[Record]:
        for review, triplets in pairs:
            lead = {column: getattr(review, column) for column in self._place}
            lead |= {name: review.kept[column] for column, name in self.kept.items()}
            unread = {"unread_language": review.unread_language} if review.unread_language else {}
            if not self.per_review:
                yield from ({**lead, **triplet, **unread} for triplet in triplets)
                continue
            row = {**lead, "text": review.text, "triplets": triplets}
            if len(review.cells) > 1:
                row["cells"] = {cell.column: cell.text for cell in review.cells}
            if self.threshold is not None:
                row["threshold"] = self.threshold
            yield row | unread


@dataclass
class AspectLayout(Layout):
    """The same for given aspects. An absent one is no label, so a label file goes without it."""

    result_type = AspectSentiment

    skip_absent: bool = False

    def _result_columns(self) -> list[str]:
        return self.triplet_columns + ["unread_language"] * (self.checks_language and not self.skip_absent)

    def rows(self, pairs: Iterable[Pair]) -> Iterator[Record]:
        if self.per_review or self.skip_absent:
            pairs = ((review, mentioned(results)) for review, results in pairs)
        return super().rows(pairs)


def free_names(names: Collection[str], taken: Collection[str]) -> dict[str, str]:
    """A distinct name for each of the user's, so that none takes a result's place: `score` becomes `input_score`."""
    free: dict[str, str] = {}
    for given in dict.fromkeys(names):
        name = given
        while name in taken or name in free.values() or (name != given and name in names):
            name = f"input_{name}"
        free[given] = name
    return free


def mentioned(results: list[Any]) -> list[Any]:
    """Without the given aspects that a review does not mention."""
    return [result for result in results if result["sentiment"]]
