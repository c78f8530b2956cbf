"""What every reader takes and gives."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

Format = Literal["csv", "excel", "json", "jsonl", "parquet", "text"]
Record = dict[str, Any]

# The columns, the header and the text column are judged on this many rows.
SAMPLE_ROWS = 1000
# A column that those rows leave empty, or that they lack in JSON, is looked for in this many.
SEARCHED_ROWS = 100_000


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. What is None is worked out from the file."""

    format: Format | None = None
    encoding: str | None = None
    separator: str | None = None  # One character, "tab", or "none" for a single column.
    quotes: bool | None = None  # Whether double quotes enclose cells.
    header_row: int | None = None  # From 1; 0 for no header.
    sheet: str | None = None  # A workbook's sheet, or the key of a JSON file's list.
    fill_merged: bool = False  # Whether a workbook's merged cell gives its value to each of its rows.
    by_review: bool = False  # Whether saved results with a row for each triplet are gathered into their reviews.


@dataclass
class Table:
    """An opened file. Each call of `records` streams it from its first data row."""

    columns: list[str]
    records: Callable[[], Iterator[Record]]
    remarks: list[str] = field(default_factory=list)  # What was worked out and is worth telling the user.
    arrow_types: dict[str, Any] = field(default_factory=dict)  # Where the file declares them.
    first_row: int = 1  # The number of the first data row, as a spreadsheet shows it.
    outer: Collection[str] = ()  # The fields of the record that a review is nested in, such as its product.
    questions: dict[str, str] = field(default_factory=dict)  # A survey's wording of a column such as "Q2".
    closed: Collection[str] = ()  # The columns that a survey's header marks as choices among options.
    aliases: dict[str, str] = field(default_factory=dict)  # Other names for columns, such as "reviews.text" for "text".
