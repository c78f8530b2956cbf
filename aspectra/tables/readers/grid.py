"""From rows of cells, as CSV files and sheets have them, to a header and records."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice, zip_longest

from aspectra.errors import AspectraError, parameter
from aspectra.tables.columns import distinct_names, is_text_name
from aspectra.tables.readers.limits import check_columns
from aspectra.tables.readers.rows import TOP_ROWS, Row, figure_columns, is_blank, is_figure, reach, usual
from aspectra.tables.readers.surveys import Header, survey_header
from aspectra.tables.readers.table import SAMPLE_ROWS, Record, Table

_SAMPLE_CELLS = 300_000
_SAMPLE_CHARACTERS = 2000  # Of each cell.
_QUESTION = re.compile(r"(What|Why|How|Which|Any|Is there|Please|Tell us)\b.*\?")
_TOTAL = re.compile(r"\s*(grand |sub)?totals?:?\s*", re.IGNORECASE)
_log = logging.getLogger(__name__)


def _is_sentence(cell: object) -> bool:
    """Whether a cell reads like a review. A survey's question is a name."""
    text = cell.strip() if isinstance(cell, str) else ""
    return not text.endswith(("?", ":")) and len(text.split()) > (1 if text.endswith((".", "!")) else 4)


def _is_data(row: Row) -> bool:
    return any(is_figure(cell) or _is_sentence(cell) for cell in row)


def _is_total(row: Row) -> bool:
    if not (isinstance(row[0], str) and _TOTAL.fullmatch(row[0])):
        return False
    filled = [cell for cell in row[1:] if not is_blank(cell)]
    return bool(filled) and all(map(is_figure, filled))


def _is_title(rows: Sequence[Row]) -> bool:
    return len(rows) < 6 and (not any(map(_is_data, rows)) or not reach(rows[-1]))


def names_text(row: Row, asked: str | None) -> bool:
    """Whether a row is made of names, with that of the reviews among them."""
    return any(is_text_name(cell, asked) for cell in row) and not any(map(is_figure, row))


def _names_figures(rows: Sequence[Row], index: int) -> bool:
    """Whether a row has words above most columns of numbers, as only a header has."""
    positions = figure_columns(rows[index + 1 :])
    cells = [cell for position, cell in enumerate(rows[index]) if position in positions]
    return sum(not is_figure(cell) for cell in cells if not is_blank(cell)) > sum(map(is_figure, cells))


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
        if reach(row) >= width > 0 and 2 * (1 + sum(not is_blank(cell) for cell in row[1:])) > width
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
            f"Give its number with {parameter('header_row')}, or {parameter('header_row', 0)} if there is none."
        )
    if reach(row) == 1:  # "Great food" is a review, while "opinion" and "How was it?" are names.
        return first + 1 if re.fullmatch(r"[^\W\d]\w*|[A-Z][^.!?,]{5,150}[?:]", str(row[0]).strip()) else 0
    has_questions = any(_QUESTION.fullmatch(str(cell).strip()) for cell in row) and not any(map(is_figure, row))
    return 0 if _is_data(row) and not has_questions else first + 1


def _sample(rows: Iterator[Row], skipped: int) -> list[Row]:
    sample: list[Row] = []
    cells = 0
    for row in islice(rows, skipped + SAMPLE_ROWS):
        check_columns(len(row))
        sample.append([cell[:_SAMPLE_CHARACTERS] if isinstance(cell, str) else cell for cell in row])
        if (cells := cells + len(row)) > _SAMPLE_CELLS and len(sample) > skipped + TOP_ROWS:
            break
    return sample


def _header(sample: Sequence[Row], header_row: int | None, asked: str | None) -> Header:
    if header := survey_header(sample, header_row):
        return header
    number = find_header(sample, asked) if header_row is None else header_row
    if number and not any(map(reach, sample[number - 1 : number])):
        raise AspectraError(f"row {number} is empty, so it cannot be the header.")
    return Header(number, number, distinct_names(sample[number - 1] if number else [None] * usual(map(len, sample))))


def grid_table(name: str, rows: Callable[[], Iterator[Row]], header_row: int | None, asked: str | None) -> Table:
    """Read the rows below the header. Empty rows keep their place, except those that follow the last data."""
    sample = _sample(rows(), header_row or 0)
    if not any(map(reach, sample)):
        raise AspectraError("there is nothing in it.")
    header = _header(sample, header_row, asked)
    start, columns = header.last, header.names
    named = max(map(reach, sample[header.first - 1 : start])) if start else len(columns)
    table_width = max(named, usual(map(reach, sample)))
    warn_once = cache(_log.warning)

    def records() -> Iterator[Record]:
        empty_rows, warned = 0, False
        for number, row in enumerate(islice(rows(), start, None), start + 1):
            if not (width := reach(row)):
                empty_rows += 1
                continue
            is_beside = empty_rows and not reach(row[:table_width])
            if is_beside or _is_total(row):
                kind = "has cells only to the right of the table" if is_beside else "is a total"
                warn_once(f"{name}: row {number} of the file {kind}, so it is not read.")
                empty_rows += 1
                continue
            if width > len(columns):
                raise AspectraError(
                    f"row {number} of the file has {width} cells, more than the table's {len(columns)}. "
                    "Put quotes around a cell that holds the separator, "
                    f"or give the right {parameter('separator')} or {parameter('header_row')}."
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

    place = f"row {start}" if header.first == start else f"rows {header.first} to {start}"
    remarks = [] if start == 1 else [f"header on {place}" if start else "no header"]
    aliases = {question: column for column, question in header.questions.items()}
    return Table(
        columns,
        records,
        remarks,
        first_row=start + 1,
        questions=header.questions,
        closed=header.closed,
        aliases=aliases,
    )
