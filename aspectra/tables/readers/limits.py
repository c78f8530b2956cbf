"""How large an input may be. Each limit is checked before the memory is spent."""

from collections.abc import Iterator
from typing import IO

from aspectra.errors import AspectraError

MAX_COLUMNS = 16_384  # As in Excel.
MAX_TEXT_COLUMNS = 200  # Of those that are found without being named.
MAX_CELL_CHARACTERS = 10_000_000  # Also of a line of text, and of a whole row of CSV.
MAX_SHEET_CELLS = 50_000_000  # Rows times columns, filled or not.
MAX_UNPACKED_BYTES = 2 << 30  # Of a workbook.


def too_long(what: str, advice: str = "") -> AspectraError:
    return AspectraError(f"{what} is longer than the limit of {MAX_CELL_CHARACTERS:,} characters. {advice}".strip())


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise AspectraError(f"there are {count:,} columns or more; the limit is {MAX_COLUMNS:,}. Export fewer.")


def bounded_lines(file: IO[str]) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_CELL_CHARACTERS + 1), ""), 1):
        if len(line) > MAX_CELL_CHARACTERS:
            raise too_long(f"line {number:,}")
        yield line
