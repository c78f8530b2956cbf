"""Rows of cells, as CSV files and sheets have them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

Row = Sequence[Any]

TOP_ROWS = 30  # The header is looked for in this many rows.
_FIGURE = re.compile(r"[-+$€£]?\d[\d.,:/TZ+\- ]*%?")  # A number, a date or a time.


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def is_figure(cell: object) -> bool:
    return bool(_FIGURE.fullmatch(cell.strip())) if isinstance(cell, str) else cell is not None


def reach(row: Row) -> int:
    """The number of cells up to the last that is filled."""
    return next((position for position in range(len(row), 0, -1) if not is_blank(row[position - 1])), 0)


def usual(widths: Iterator[int]) -> int:
    """The most frequent width but 0, and of equally frequent ones the greatest."""
    counts = Counter(width for width in widths if width)
    return max(counts, key=lambda width: (counts[width], width), default=0)


def figure_columns(rows: Sequence[Row]) -> set[int]:
    """The positions at which most of the rows have a number or a date."""
    filled = [row for row in rows[: 2 * TOP_ROWS] if reach(row)]
    counts = Counter(position for row in filled for position, cell in enumerate(row) if is_figure(cell))
    return {position for position, count in counts.items() if 2 * count > len(filled)}
