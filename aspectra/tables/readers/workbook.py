"""Sheets of Excel and OpenDocument workbooks."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from itertools import islice
from typing import Any
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from aspectra.errors import AspectraError, parameter
from aspectra.tables.columns import listing
from aspectra.tables.readers.grid import grid_table, names_text
from aspectra.tables.readers.rows import TOP_ROWS, Row, reach
from aspectra.tables.readers.sheet_area import without_strays
from aspectra.tables.readers.sources import Source
from aspectra.tables.readers.table import ReadOptions, Table


@contextmanager
def _opened(source: Source, cleaned: bytes | None) -> Iterator[CalamineWorkbook]:
    try:
        with BytesIO(cleaned) if cleaned else source.open_bytes() as file, CalamineWorkbook.from_filelike(file) as book:
            yield book
    except CalamineError as error:
        raise _unreadable(error) from None


def _unreadable(error: Exception) -> AspectraError:
    return AspectraError(f"this is not a readable workbook ({error}). Unpack it if it is a ZIP archive.")


def _measured(source: Source) -> tuple[bytes | None, dict[str, list[str]]]:
    try:
        with source.open_bytes() as file:
            return without_strays(file) if file.read(2) == b"PK" else (None, {})  # The format limits an .xls sheet.
    except (BadZipFile, ExpatError, ParseError, NotImplementedError, RuntimeError) as error:
        raise _unreadable(error) from None


def _value(cell: Any) -> Any:
    """A cell as the sheet shows it: a workbook stores 5 as 5.0."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    return cell.value if isinstance(cell, CellError) else cell


def _rows(book: CalamineWorkbook, name: str, fill_merged: bool = False) -> Iterator[Row]:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=fill_merged)
    except MergedCellsNotSupported:  # OpenDocument.
        yield from _rows(book, name)
        return
    if sheet.start is None:
        return
    merges = {first: last for first, (last, _) in sheet.merged_cell_ranges} if fill_merged else {}
    above: dict[int, tuple[int, Any]] = {}  # For each column, the last row and the value of its latest merged cell.
    for number, cells in enumerate(sheet.iter_rows(preserve_errors=True, empty_as_none=True)):
        row = [] if cells.count(None) == len(cells) else [_value(cell) for cell in cells]
        for position, cell in enumerate(row if merges and reach(row) else ()):
            if last := merges.get((number, sheet.start[1] + position)):
                above[position] = last, cell
            elif position in above and number <= above[position][0]:
                row[position] = above[position][1]
        yield row


def _choose_sheet(book: CalamineWorkbook, wanted: str | None, asked: str | None) -> str:
    """The sheet that the user named, or the only one with data, or the only one with a column of reviews."""
    if wanted is not None:
        if wanted not in book.sheet_names:
            raise AspectraError(f"there is no sheet {wanted!r}. The sheets are {listing(book.sheet_names)}.")
        return wanted
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]
    if len(names) == 1:
        return names[0]
    tops = {name: top for name in names if (top := list(islice(_rows(book, name), TOP_ROWS)))}
    candidates = [name for name, top in tops.items() if any(names_text(row, asked) for row in top)] or list(tops)
    if len(candidates) > 1:
        raise AspectraError(f"several sheets could hold the reviews. Give {parameter('sheet')}: {listing(candidates)}.")
    return (candidates or book.sheet_names)[0]


def read_workbook(source: Source, options: ReadOptions, asked: str | None) -> Table:
    cleaned, strays = _measured(source)
    with _opened(source, cleaned) as book:
        name = _choose_sheet(book, options.sheet, asked)

    def rows() -> Iterator[Row]:
        with _opened(source, cleaned) as book:
            yield from _rows(book, name, options.fill_merged)

    table = grid_table(source.name, rows, options.header_row, asked)
    left_out = [f"without the cells far from the table ({', '.join(strays[name])})"] if name in strays else []
    return replace(table, remarks=[f"sheet {name!r}", *table.remarks, *left_out])
