"""CSV, TSV and plain text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from aspectra.errors import AspectraError
from aspectra.tables.grid import TOP_ROWS, Row, evident_header, figure_columns, grid_table, names_text, usual
from aspectra.tables.sources import Source
from aspectra.tables.table import ReadOptions, Record, Table

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\uffff"  # Not a character, so no text has it.
_SAMPLE_CHARACTERS = 1 << 16
_QUOTE_ADVICE = "Mend the quotes, or give --no-quotes if they are part of the text."


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quotes: bool
    spaced: bool = False  # A space follows each separator.

    def reader(self, lines: Iterable[str], strict: bool = True) -> Iterator[list[str]]:
        csv.field_size_limit(2**31 - 1)
        quoting = csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE
        return csv.reader(lines, delimiter=self.separator, quoting=quoting, skipinitialspace=self.spaced, strict=strict)

    def split(self, sample: str) -> list[Row]:
        return list(self.reader(io.StringIO(sample, newline=""), strict=False))


def _sniff(sample: str, separators: str, quotes: bool | None) -> _Dialect:
    """The dialect that CleverCSV scores highest, and of equal ones the most usual."""
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    marks = ['"', ""] if quotes is None else ['"' if quotes else ""]
    candidates = [SimpleDialect(separator, mark, "") for separator in separators for mark in marks]
    scores = ConsistencyDetector().compute_consistency_scores(sample.replace("\0", " "), candidates)
    best = max(candidates, key=lambda candidate: scores[candidate].Q or 0)
    separator = str(best.delimiter)
    spaced = [not re.search(rf"{re.escape(separator)}\S", line) for line in sample.splitlines() if separator in line]
    return _Dialect(separator, bool(best.quotechar), separator in ",;" and 2 * sum(spaced) > len(spaced) and spaced[0])


def _is_one_column(sample: str, dialect: _Dialect, asked: str | None) -> bool:
    """Whether the separators are only the reviews' own punctuation."""
    rows = [row for row in dialect.split(sample) if row]
    if any(len(row) > 1 and names_text(row, asked) for row in rows[:TOP_ROWS]):
        return False
    if usual(map(len, rows)) <= 1:
        return True
    return not figure_columns(rows) and (dialect.spaced or names_text(rows[0], asked))


def _dialect_of(sample: str, options: ReadOptions, asked: str | None) -> _Dialect:
    declared = re.match(r'"?sep=(.)"?[\r\n]', sample)  # Excel's hint. It is passed over as a title.
    given = options.separator or (declared[1] if declared else "")
    separator = {"tab": "\t", "\\t": "\t", "none": _NO_SEPARATOR}.get(given, given)
    if len(separator) > 1 or separator in ('"', "\r", "\n"):
        raise AspectraError(f"--separator is {given!r}. Give one character, 'tab' or 'none'.")
    dialect = _sniff(sample, separator or _SEPARATORS, options.quotes)
    if not separator and _is_one_column(sample, dialect, asked):
        # A file that is not quoted has lines with a quote that nothing could have opened or closed.
        bare = re.search(r'^[^"\r\n]+"[^\r\n]|^"[^"\r\n]*"[^"\r\n]', re.sub(r'(?m)^"([^"]|"")*"\r?$', "", sample), re.M)
        return _Dialect(_NO_SEPARATOR, not bare if options.quotes is None else options.quotes)
    return dialect


def _sample(source: Source) -> str:
    with source.open_text() as file:
        return "".join(file.readlines(_SAMPLE_CHARACTERS))[: 4 * _SAMPLE_CHARACTERS]


def read_csv(source: Source, options: ReadOptions, asked: str | None) -> Table:
    dialect = _dialect_of(_sample(source), options, asked)

    def rows() -> Iterator[Row]:
        with source.open_text() as file:
            number = 0
            try:
                for number, row in enumerate(dialect.reader(file), 1):
                    if options.quotes is None and _swallows_rows(row, dialect):
                        raise AspectraError(
                            f"a quote in row {number} of the file encloses what look like further rows. "
                            f"{_QUOTE_ADVICE} If it is one cell, give --quotes."
                        )
                    yield row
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
            yield from ({"text": line.rstrip("\r\n")} for line in file)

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
