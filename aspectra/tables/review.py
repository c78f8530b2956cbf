"""One review: a row, with the cells that the customer wrote."""

import json
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from aspectra.errors import AspectraError, NotTextError
from aspectra.schema import Triplet
from aspectra.tables.passages import Cell, Polarity
from aspectra.tables.readers.table import Record
from aspectra.tables.roles import polarity_of

_BETWEEN_CELLS = "\n\n"


@dataclass(frozen=True, slots=True)
class Review:
    """A data row. An empty cell or row is a review whose text is empty."""

    text: str  # Its one cell, or its filled cells with an empty line between them.
    row: int  # From 0, among the data rows of its file.
    file: str | None = None  # None where there is one input.
    kept: dict[str, Any] = field(default_factory=dict)  # By the names that were asked for.
    triplets: list[Triplet] | None = None  # Those saved with it, in a label file.
    cells: tuple[Cell, ...] = field(default=(), compare=False, repr=False)  # One for each text column.
    record: Record = field(default_factory=dict, compare=False, repr=False)  # The whole row.
    unread_language: str | None = None  # Its language, where the model does not read that.

    def __post_init__(self) -> None:
        if not self.cells:
            object.__setattr__(self, "cells", (Cell.of(None, self.text),))

    @classmethod
    def of(cls, cells: Sequence[Cell], row: int, *details: Any, **named_details: Any) -> Self:
        """The review that these cells make up. The other arguments are those of `Review`."""
        text = _BETWEEN_CELLS.join(cell.text for cell in cells if cell.text)
        return cls(text, row, *details, **{"cells": tuple(cells), **named_details})

    @property
    def place(self) -> str:
        return place_of(self.row, self.file)

    @property
    def passages(self) -> list[Cell]:
        """The cells that have something for the model to read."""
        return [cell for cell in self.cells if cell.start < cell.end]

    def cell(self, column: str | None) -> Cell:
        """The cell that a result's `column` names. A result without one indexes the first. Raises `KeyError`."""
        return self.cells[0] if column is None else {cell.column: cell for cell in self.cells}[column]

    def offset(self, column: str | None) -> int:
        """Where that cell starts in `text`."""
        before = self.cells[: self.cells.index(self.cell(column))]
        return sum(len(cell.text) + len(_BETWEEN_CELLS) for cell in before if cell.text)


def place_of(row: int, file: str | None) -> str:
    return f"row {row}" + (f" of {file}" if file else "")


def is_missing(value: object) -> bool:
    """pandas writes an empty cell as NaN."""
    return value is None or (isinstance(value, float) and math.isnan(value))


def read_cell(value: object, row: int, column: str, polarity: Polarity | None) -> Cell:
    """A value in a text column of a file or a frame. A spreadsheet makes a number or a date of "10" or "10/10"."""
    if polarity and isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = "\n".join(value)  # Pros and cons can come as lists.
    text = "" if is_missing(value) else value
    if not isinstance(text, str) and isinstance(text, Collection):
        raise NotTextError(f"row {row} has {type(text).__name__} in column {column!r}. Expected text.")
    return Cell.of(column, str(text), polarity)


def cells_of_saved(record: Mapping[str, Any]) -> tuple[Cell, ...]:
    """The `cells` of a saved review with several columns: an object, its JSON, or columns such as `cells.pros`."""
    texts = record.get("cells")
    if isinstance(texts, str) and texts.lstrip().startswith("{"):
        try:
            texts = json.loads(texts)
        except ValueError as error:
            raise AspectraError(f"the cells {texts!r:.60} are not a JSON object ({error}).") from None
    if not isinstance(texts, Mapping):
        texts = {name.removeprefix("cells."): text for name, text in record.items() if name.startswith("cells.")}
    return tuple(Cell.of(name, text, polarity_of(name)) for name, text in texts.items() if isinstance(text, str))
