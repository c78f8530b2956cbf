"""Results as an Excel workbook."""

import datetime
import math
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import XlsxFileError
from xlsxwriter.worksheet import Worksheet

from aspectra.errors import AspectraError
from aspectra.tables.cells import as_text
from aspectra.tables.writers.results import Layout, Pair

SHEET_ROWS = 1_048_575  # Below the header.
_CELL_LENGTH = 32_767  # In UTF-16 units.
_DATE_FORMATS = {datetime.date: "yyyy-mm-dd", datetime.datetime: "yyyy-mm-dd hh:mm:ss"}


def cell_text(value: Any, column: str, place: str) -> str:
    text = as_text(value)
    if len(text.encode("utf-16-le")) > 2 * _CELL_LENGTH:
        raise AspectraError(
            f"Column {column!r} of {place} is longer than the {_CELL_LENGTH:,} characters of an Excel cell. "
            "Write .jsonl, .csv or .parquet."
        )
    return text


def check_cells(layout: Layout) -> None:
    """Refuse, before the model runs, an input that has a cell too long to be written."""
    for review in layout.reviews if layout.per_review or layout.keep else ():
        for column, value in (*review.kept.items(), ("text", review.text if layout.per_review else "")):
            cell_text(value, column, review.place)


def _is_exact_number(value: Any) -> bool:
    """Excel keeps 15 digits, so a longer id is written as text."""
    return math.isfinite(value) if isinstance(value, float) else isinstance(value, int) and abs(value) < 10**15


def _add_sheet(book: Workbook, columns: list[str]) -> Worksheet:
    number = len(book.worksheets()) + 1
    sheet, bold = book.add_worksheet("results" if number == 1 else f"results {number}"), book.add_format({"bold": True})
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, len(columns) - 1, 18)
    for position, column in enumerate(columns):
        sheet.write_string(0, position, as_text(column), bold)
    return sheet


@contextmanager
def new_workbook(path: Path) -> Iterator[Workbook]:
    """A workbook whose rows are written in order, and not held in memory."""
    # Named after `atomic_output`'s path, so that it is cleared away with that after a kill.
    with tempfile.TemporaryDirectory(prefix=f"{path.stem}-", suffix=".tmp", dir=path.parent) as scratch:
        try:
            with Workbook(path, {"constant_memory": True, "tmpdir": scratch}) as book:
                yield book
        except XlsxFileError as error:
            raise AspectraError(f"The workbook could not be written: {error}") from None


def write_xlsx(path: Path, layout: Layout, pairs: Iterable[Pair]) -> None:
    """Text is never a formula or a link. Rows past a sheet's limit go on to another sheet."""
    with new_workbook(path) as book:
        _fill(book, layout, pairs)


def _fill(book: Workbook, layout: Layout, pairs: Iterable[Pair]) -> None:
    dates = {kind: book.add_format({"num_format": pattern}) for kind, pattern in _DATE_FORMATS.items()}
    sheet, line = _add_sheet(book, layout.columns), 0
    for row in layout.rows(pairs):
        if line == SHEET_ROWS:
            sheet, line = _add_sheet(book, layout.columns), 0
        line += 1
        for position, column in enumerate(layout.columns):
            value: Any = row.get(column)
            if _is_exact_number(value):
                sheet.write(line, position, value)
            elif type(value) in dates and value.year > 1900 and getattr(value, "tzinfo", None) is None:
                sheet.write_datetime(line, position, value, dates[type(value)])
            elif text := cell_text(value, column, f"row {row['row']}"):
                sheet.write_string(line, position, text)
