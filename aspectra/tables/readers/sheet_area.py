"""Measure a workbook's sheets before they are loaded, since the reader holds every cell of a sheet's rectangle.

One stray cell in the last row makes a rectangle of a million rows. Such cells are cut out, and named to the user.
"""

import io
import re
import struct
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import PurePosixPath
from typing import IO, NamedTuple
from xml.etree import ElementTree
from xml.parsers import expat

from xlsxwriter.utility import xl_rowcol_to_cell

from aspectra.errors import AspectraError
from aspectra.tables.readers.limits import MAX_CELL_CHARACTERS, MAX_SHEET_CELLS, MAX_UNPACKED_BYTES, too_long

_STRAY_CELLS = 10  # At most so many cells are strays, beyond a gap of at least:
_GAP_ROWS, _GAP_COLUMNS = 1000, 50
_SMALL_SHEET = 2_000_000  # A rectangle of more cells must have at least one in so many filled:
_SPARSEST = 100
_END_TAG = re.compile(rb"(</([\w-]+:)?(c|table-cell)\s*>)?")
_XLSB_DIMENSIONS = re.compile(rb"\x94\x01\x10(.{16})", re.DOTALL)


class _Cell(NamedTuple):
    """A filled cell, from row 0 and column 0, and its bytes. OpenDocument repeats one over `rows` and `columns`."""

    sheet: str
    row: int
    column: int
    rows: int
    columns: int
    start: int
    end: int = 0


@dataclass
class _Extent:
    """How many cells end in each row and each column of a sheet."""

    rows: Counter[int] = field(default_factory=Counter)
    columns: Counter[int] = field(default_factory=Counter)

    def add(self, cell: _Cell) -> None:
        self.rows[cell.row + cell.rows - 1] += cell.rows * cell.columns
        self.columns[cell.column + cell.columns - 1] += cell.rows * cell.columns

    def corner(self) -> tuple[int, int]:
        """The last row and column, but for strays."""
        return _last(self.rows, _GAP_ROWS), _last(self.columns, _GAP_COLUMNS)


def _last(counts: Counter[int], gap: int) -> int:
    positions, beyond = sorted(counts, reverse=True), 0
    last = positions[0]
    for position, before in pairwise(positions):
        if (beyond := beyond + counts[position]) > _STRAY_CELLS:
            break
        if position - before > gap:
            last = before
    return last


class _Scanner:
    """Calls `found` with each filled cell of a sheet of .xlsx, or of all the sheets of .ods."""

    def __init__(self, sheet: str, found: Callable[[_Cell], None]) -> None:
        self._sheet, self._found = sheet, found
        self._row, self._rows, self._next_row, self._next_column = 0, 1, 0, 0
        self._cell: _Cell | None = None
        self._is_filled, self._item_start = False, 0
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end

    def scan(self, file: IO[bytes]) -> None:
        position = 0
        while block := file.read(1 << 20):
            self._parser.Parse(block)
            if (position := position + len(block)) - self._item_start > MAX_CELL_CHARACTERS + len(block):
                raise too_long("a cell")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag in ("v", "is"):
            self._is_filled = True
        elif tag in ("c", "table-cell", "covered-table-cell"):
            row, column = _position(attributes["r"]) if "r" in attributes else (self._row, self._next_column)
            columns = int(attributes.get("table:number-columns-repeated", 1))
            self._item_start, self._next_column = self._parser.CurrentByteIndex, column + columns
            self._cell = _Cell(self._sheet, row, column, self._rows, columns, self._item_start)
            self._is_filled = "office:value-type" in attributes
        elif tag in ("row", "table-row"):
            self._row = int(attributes["r"]) - 1 if "r" in attributes else self._next_row
            self._rows = int(attributes.get("table:number-rows-repeated", 1))
            self._next_row, self._next_column = self._row + self._rows, 0
        elif tag == "table":
            self._sheet, self._next_row = attributes.get("table:name", ""), 0
        if not self._cell and tag not in ("r", "t"):  # Those are the runs of one shared string.
            self._item_start = self._parser.CurrentByteIndex

    def _end(self, tag: str) -> None:
        if self._cell and tag.rpartition(":")[2] in ("c", "table-cell", "covered-table-cell"):
            if self._is_filled:
                self._found(_Cell(*self._cell[:-1], self._parser.CurrentByteIndex))
            self._cell = None


def _position(reference: str) -> tuple[int, int]:
    letters, column = reference.rstrip("0123456789"), 0
    for letter in letters.upper():
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(reference[len(letters) :]) - 1, column - 1


def _check_area(sheet: str, rows: int, columns: int, filled: int) -> None:
    limit = min(MAX_SHEET_CELLS, max(_SMALL_SHEET, _SPARSEST * filled))
    if rows * columns > limit:
        sparse = f" for a sheet with {filled:,} filled" if limit < MAX_SHEET_CELLS else ""
        raise AspectraError(
            f"sheet {sheet!r} spans {rows:,} rows and {columns:,} columns; the limit is {limit:,} cells{sparse}. "
            "Delete the cells outside the table, or save it as CSV."
        )


def _sheet_names(archive: zipfile.ZipFile) -> dict[str, str]:
    """The name of each sheet of .xlsx, by the name of its file."""
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= set(archive.namelist()):
        return {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    files = {link.get("Id"): PurePosixPath(link.get("Target", "")).name for link in links}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    return {files[key]: sheet.get("name", "") for sheet in sheets for key in sheet.attrib.values() if key in files}


def _strays_in(archive: zipfile.ZipFile, part: str, sheet: str) -> list[_Cell]:
    extents: defaultdict[str, _Extent] = defaultdict(_Extent)
    with archive.open(part) as file:
        _Scanner(sheet, lambda cell: extents[cell.sheet].add(cell)).scan(file)
    corners = {name: extent.corner() for name, extent in extents.items()}
    for name, (row, column) in corners.items():
        _check_area(name, row + 1, column + 1, extents[name].rows.total())
    strays: list[_Cell] = []

    def note(cell: _Cell) -> None:
        if cell.row > corners[cell.sheet][0] or cell.column > corners[cell.sheet][1]:
            strays.append(cell)

    if any(corners[name] != (max(extent.rows), max(extent.columns)) for name, extent in extents.items()):
        with archive.open(part) as file:
            _Scanner(sheet, note).scan(file)
    return strays


def _without(content: bytes, cells: list[_Cell]) -> bytes:
    for cell in reversed(cells):
        end_tag = _END_TAG.match(content, cell.end)
        content = content[: cell.start] + content[end_tag.end() if end_tag else cell.end :]
    return content


def without_strays(file: IO[bytes]) -> tuple[bytes | None, dict[str, list[str]]]:
    """A copy of a zipped workbook without its stray cells, if it has any, and those of each sheet, such as "Z9000".

    Raises `AspectraError` for a workbook that is past a limit.
    """
    with zipfile.ZipFile(file) as archive:
        if (size := sum(part.file_size for part in archive.infolist())) > MAX_UNPACKED_BYTES:
            raise AspectraError(f"it unpacks to {size:,} bytes; the limit is {MAX_UNPACKED_BYTES:,}. Save it as CSV.")
        names, strays = _sheet_names(archive), {}
        for part in archive.namelist():
            path = PurePosixPath(part)
            if path.suffix == ".xml" and (path.name in names or path.stem.lower() in ("content", "sharedstrings")):
                strays[part] = _strays_in(archive, part, names.get(path.name, ""))
            elif path.match("worksheets/*.bin"):  # .xlsb states its rectangle near its start.
                with archive.open(part) as sheet:
                    if stated := _XLSB_DIMENSIONS.search(sheet.read(4096)):
                        top, bottom, left, right = struct.unpack("<4I", stated[1])
                        _check_area(path.stem, bottom - top + 1, right - left + 1, archive.getinfo(part).file_size)
        if not any(strays.values()):
            return None, {}
        copy, references = io.BytesIO(), defaultdict(list)
        with zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as cleaned:
            for part in archive.namelist():
                cleaned.writestr(part, _without(archive.read(part), strays.get(part, [])))
                for cell in strays.get(part, []):
                    references[cell.sheet].append(xl_rowcol_to_cell(cell.row, cell.column))
        return copy.getvalue(), references
