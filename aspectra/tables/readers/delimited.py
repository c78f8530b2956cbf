"""CSV, TSV and plain text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import IO, Any

from aspectra.errors import AspectraError, parameter
from aspectra.tables.readers.grid import evident_header, grid_table, names_text
from aspectra.tables.readers.limits import MAX_CELL_CHARACTERS, bounded_lines, too_long
from aspectra.tables.readers.rows import TOP_ROWS, Row, figure_columns, usual
from aspectra.tables.readers.sources import Source
from aspectra.tables.readers.surveys import survey_header
from aspectra.tables.readers.table import ReadOptions, Record, Table

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\uffff"  # Not a character, so no text has it.
_EXCEL_HINT = re.compile(r"sep=([^\s\"]|\t)(?=[\r\n])")
_SAMPLE_CHARACTERS = 1 << 16
_QUOTE_ADVICE = f"Mend the quotes, or give {parameter('quotes', False)} if they are part of the text."


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quotes: bool
    spaced: bool = False  # A space follows each separator.

    def reader(self, lines: Iterable[str], strict: bool = True) -> Iterator[list[str]]:
        csv.field_size_limit(2**31 - 1)
        quoting: Any = csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE
        return csv.reader(lines, delimiter=self.separator, quoting=quoting, skipinitialspace=self.spaced, strict=strict)

    def split(self, sample: str) -> list[Row]:
        return list(self.reader(io.StringIO(sample, newline=""), strict=False))


def _find_separator(sample: str) -> str:
    """The one that CleverCSV scores highest, and of equal ones the most usual."""
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    dialects = {separator: SimpleDialect(separator, '"', "") for separator in _SEPARATORS}
    sample = sample[:_SAMPLE_CHARACTERS].replace("\0", " ")  # It takes neither a huge cell nor a NUL.
    scores = ConsistencyDetector().compute_consistency_scores(sample, list(dialects.values()))
    return max(dialects, key=lambda separator: scores[dialects[separator]].Q or 0)


def _dialect_with(separator: str, sample: str, quotes: bool | None) -> _Dialect:
    spaced = [not re.search(rf"{re.escape(separator)}\S", line) for line in sample.splitlines() if separator in line]
    dialect = _Dialect(
        separator, quotes is not False, separator in ",;" and 2 * sum(spaced) > len(spaced) and spaced[0]
    )
    return replace(dialect, quotes=False) if quotes is None and _has_stray_quotes(sample, dialect) else dialect


def _has_stray_quotes(sample: str, dialect: _Dialect) -> bool:
    """Whether the quotes break the rules of CSV, while each line is a whole row, as in a database's dump."""
    try:
        for _ in dialect.reader(io.StringIO(sample, newline="")):
            pass
    except csv.Error as error:
        cut_by_sampling = len(sample) >= _SAMPLE_CHARACTERS and "end of data" in str(error)
        widths = {len(row) for row in replace(dialect, quotes=False).split(sample) if row}
        return len(widths) == 1 and not cut_by_sampling
    return False


def _is_one_column(sample: str, dialect: _Dialect, asked: str | None) -> bool:
    """Whether the separators are only the reviews' own punctuation."""
    rows = [row for row in dialect.split(sample) if row]
    if any(len(row) > 1 and names_text(row, asked) for row in rows[:TOP_ROWS]):
        return False
    if (header := survey_header(rows, None)) and len(header.names) > 1:
        return False
    width = usual(map(len, rows))
    if width <= 1:
        return True
    if figure_columns(rows):
        return False
    even = sum(len(row) == width for row in rows)
    if dialect.spaced:
        return not (even == len(rows) > 2 and all(cell.isidentifier() for cell in rows[0]))
    return names_text(rows[0], asked) or 2 * even <= len(rows)


def _dialect_of(sample: str, options: ReadOptions, asked: str | None) -> _Dialect:
    if given := options.separator:
        separator = {"tab": "\t", "\\t": "\t", "none": _NO_SEPARATOR}.get(given, given)
        if len(separator) > 1 or separator in '"\r\n':
            raise AspectraError(f"{parameter('separator')} is {given!r}. Give one character, 'tab' or 'none'.")
        return _dialect_with(separator, sample, options.quotes)
    hint = _EXCEL_HINT.match(sample)
    dialect = _dialect_with(hint[1] if hint else _find_separator(sample), sample, options.quotes)
    return _dialect_with(_NO_SEPARATOR, sample, options.quotes) if _is_one_column(sample, dialect, asked) else dialect


def _sample(source: Source) -> str:
    with source.open_text() as file:
        return file.read(_SAMPLE_CHARACTERS) + file.readline(3 * _SAMPLE_CHARACTERS)


def read_csv(source: Source, options: ReadOptions, asked: str | None) -> Table:
    sample = _sample(source)
    dialect, has_hint = _dialect_of(sample, options, asked), bool(_EXCEL_HINT.match(sample))

    def rows() -> Iterator[Row]:
        number = length = 0

        def lines(file: IO[str]) -> Iterator[str]:
            nonlocal length
            for line in bounded_lines(file):
                if (length := length + len(line)) > MAX_CELL_CHARACTERS:
                    raise too_long(f"row {number + 1} of the file", "Look for a quote that is not closed.")
                yield line

        with source.open_text() as file:
            try:
                for number, row in enumerate(dialect.reader(lines(file)), 1):
                    length = 0
                    if options.quotes is None and _swallows_rows(row, dialect):
                        raise AspectraError(
                            f"a quote in row {number} of the file encloses what look like further rows. "
                            f"{_QUOTE_ADVICE} If it is one cell, give {parameter('quotes', True)}."
                        )
                    yield [] if has_hint and number == 1 else row
            except csv.Error:
                raise AspectraError(
                    f"a quote in row {number + 1} of the file is not closed at the end of its cell. {_QUOTE_ADVICE}"
                ) from None

    table = grid_table(source.name, rows, options.header_row, asked)
    return table if dialect.quotes else replace(table, remarks=[*table.remarks, "quotes read as text"])


def _swallows_rows(row: Row, dialect: _Dialect) -> bool:
    """Whether a cell of a TSV file runs from one review's stray quote to another's, as in `"Great` ... `15"`."""
    return dialect.separator == "\t" and any("\n" in cell and cell.count("\t") >= max(len(row) - 1, 1) for cell in row)


def read_lines(source: Source, options: ReadOptions, asked: str | None) -> Table:
    def records() -> Iterator[Record]:
        with source.open_text() as file:
            empty_lines = 0  # They keep their place, unless they follow the last review.
            for line in bounded_lines(file):
                if line.isspace():
                    empty_lines += 1
                    continue
                yield from ({"text": ""} for _ in range(empty_lines))
                empty_lines = 0
                yield {"text": line.rstrip("\r\n")}

    return Table(["text"], records, ["a review a line"])


def is_table(source: Source, options: ReadOptions, asked: str | None) -> bool:
    """Whether text whose name does not tell is a table, such as Excel's "Unicode Text", or a review a line."""
    if options.separator or options.header_row:
        return True
    sample = _sample(source)
    dialect = _dialect_of(sample, options, asked)
    rows = dialect.split(sample)
    if dialect.separator == _NO_SEPARATOR:
        return bool(rows) and names_text(rows[0], asked)
    return bool(evident_header(rows, asked) or (dialect.separator == "\t" and figure_columns(rows)))
