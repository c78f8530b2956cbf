"""From rows of cells, as CSV files and sheets have them, to a header and records."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice, zip_longest
from typing import Any

from aspectra.errors import AspectraError
from aspectra.tables.columns import distinct_names, is_text_name
from aspectra.tables.readers.table import SAMPLE_ROWS, Record, Table

Row = Sequence[Any]

TOP_ROWS = 30  # The header is looked for in this many rows.
_FIGURE = re.compile(r"[-+$€£]?\d[\d.,:/TZ+\- ]*%?")  # A number, a date or a time.
_log = logging.getLogger(__name__)


def _is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _is_figure(cell: object) -> bool:
    return bool(_FIGURE.fullmatch(cell.strip())) if isinstance(cell, str) else cell is not None


def _is_sentence(cell: object) -> bool:
    """Whether a cell reads like a review. A survey's question is a name."""
    text = cell.strip() if isinstance(cell, str) else ""
    return not text.endswith(("?", ":")) and len(text.split()) > (1 if text.endswith((".", "!")) else 4)


def _is_data(row: Row) -> bool:
    return any(_is_figure(cell) or _is_sentence(cell) for cell in row)


def _is_title(rows: Sequence[Row]) -> bool:
    return len(rows) < 6 and (not any(map(_is_data, rows)) or not reach(rows[-1]))


def reach(row: Row) -> int:
    """The number of cells up to the last that is filled."""
    return next((position for position in range(len(row), 0, -1) if not _is_blank(row[position - 1])), 0)


def usual(widths: Iterator[int]) -> int:
    """The most frequent width but 0, and of equally frequent ones the greatest."""
    counts = Counter(width for width in widths if width)
    return max(counts, key=lambda width: (counts[width], width), default=0)


def figure_columns(rows: Sequence[Row]) -> set[int]:
    """The positions at which most of the rows have a number or a date."""
    filled = [row for row in rows[: 2 * TOP_ROWS] if reach(row)]
    counts = Counter(position for row in filled for position, cell in enumerate(row) if _is_figure(cell))
    return {position for position, count in counts.items() if 2 * count > len(filled)}


def names_text(row: Row, asked: str | None) -> bool:
    """Whether a row is made of names, with that of the reviews among them."""
    return any(is_text_name(cell, asked) for cell in row) and not any(map(_is_figure, row))


def _names_figures(rows: Sequence[Row], index: int) -> bool:
    """Whether a row has words above most columns of numbers, as only a header has."""
    positions = figure_columns(rows[index + 1 :])
    cells = [cell for position, cell in enumerate(rows[index]) if position in positions]
    return sum(not _is_figure(cell) for cell in cells if not _is_blank(cell)) > sum(map(_is_figure, cells))


def evident_header(rows: Sequence[Row], asked: str | None) -> int | None:
    """The row number, from 1, of a header that its content proves to be one."""
    wide = _wide_rows(rows)
    for index in wide:
        # In a single column, "Comments" could be a review with other reviews above it, rather than a title.
        if names_text(rows[index], asked) and (reach(rows[index]) > 1 or _is_title(rows[:index])):
            return index + 1
    return wide[0] + 1 if wide and _names_figures(rows, wide[0]) else None


def _wide_rows(rows: Sequence[Row]) -> list[int]:
    """The top rows that span the table, as titles and group names do not. A header's first cell may be empty."""
    width = usual(map(reach, rows))
    return [
        index
        for index, row in enumerate(rows[:TOP_ROWS])
        if reach(row) >= width > 0 and 2 * (1 + sum(not _is_blank(cell) for cell in row[1:])) > width
    ]


def find_header(rows: Sequence[Row], asked: str | None) -> int:
    """The header's row number, from 1, or 0 where the file starts with data."""
    if number := evident_header(rows, asked):
        return number
    first = next(index for index, row in enumerate(rows) if reach(row))
    row, wide = rows[first], _wide_rows(rows)
    if wide[:1] != [first]:
        if reach(row) > 1 and names_text(row, asked):
            return first + 1
        if wide and not reach(rows[wide[0] - 1]) and not _is_data(rows[wide[0]]):
            return wide[0] + 1
        raise AspectraError(
            "the first rows differ in width, so the header is not clear. "
            "Give its number with --header-row, or --header-row 0 if there is none."
        )
    if reach(row) == 1:  # "Great food" is a review, while "opinion" and "How was it?" are names.
        return first + 1 if re.fullmatch(r"[^\W\d]\w*|[A-Z][^.!?,]{5,150}[?:]", str(row[0]).strip()) else 0
    return 0 if _is_data(row) else first + 1


def grid_table(name: str, rows: Callable[[], Iterator[Row]], header_row: int | None, asked: str | None) -> Table:
    """Read the rows below the header. Empty rows keep their place, except those that follow the last data."""
    sample = list(islice(rows(), (header_row or 0) + SAMPLE_ROWS))
    if not any(map(reach, sample)):
        raise AspectraError("there is nothing in it.")
    start = find_header(sample, asked) if header_row is None else header_row
    if start and not any(map(reach, sample[start - 1 : start])):
        raise AspectraError(f"row {start} is empty, so it cannot be the header.")
    columns = distinct_names(sample[start - 1] if start else [None] * usual(map(len, sample)))
    named = reach(sample[start - 1]) if start else len(columns)
    warn_once = cache(_log.warning)

    def records() -> Iterator[Record]:
        empty_rows, warned = 0, False
        for number, row in enumerate(islice(rows(), start, None), start + 1):
            if not (width := reach(row)):
                empty_rows += 1
                continue
            if width > len(columns):
                raise AspectraError(
                    f"row {number} of the file has {width} cells, more than the table's {len(columns)}. "
                    "Put quotes around a cell that holds the separator, or give the right --separator or --header-row."
                )
            if len(row) < named and not warned:
                warned = True
                warn_once(
                    f"{name}: row {number} of the file is the first with fewer than {named} cells. "
                    "Missing cells are read as empty: look for a line break outside quotes."
                )
            yield from ({} for _ in range(empty_rows))
            empty_rows = 0
            yield dict(zip_longest(columns, row[: len(columns)]))

    remarks = [] if start == 1 else [f"header on row {start}" if start else "no header"]
    return Table(columns, records, remarks, first_row=start + 1)
