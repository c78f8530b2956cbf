"""Which reader a file needs."""

import codecs
import re
from dataclasses import replace
from importlib import import_module

from aspectra.errors import AspectraError
from aspectra.tables.readers.delimited import is_table
from aspectra.tables.readers.sources import SUFFIXES, Source
from aspectra.tables.readers.table import Format, ReadOptions, Table

_READERS: dict[Format, tuple[str, str]] = {
    "csv": ("delimited", "read_csv"),
    "text": ("delimited", "read_lines"),
    "json": ("json_records", "read_json"),
    "jsonl": ("json_records", "read_jsonl"),
    "excel": ("workbook", "read_workbook"),
    "parquet": ("parquet", "read_parquet"),
}


def _format_of(source: Source, options: ReadOptions, asked: str | None) -> Format:
    """By content first: exports named .xls are often CSV, and standard input has no name."""
    with source.open_bytes() as file:
        magic = file.read(4)
    if not magic:
        raise AspectraError("there is nothing in it.")
    named = SUFFIXES.get(source.suffix)
    if magic == b"PAR1" or named == "parquet":
        return "parquet"
    if magic in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        return "excel"
    with source.open_text() as file:
        start = file.read(1000).lstrip()
    if re.match(r"<(!doctype|html|table|\?xml)|%PDF-|\{\\rtf", start, re.IGNORECASE):
        raise AspectraError("this is a web page or a document. Save the reviews as CSV or xlsx.")
    if re.match(r'\[\s*(\{\s*["}]|"|\]\s*$)', start) or named == "json":
        return "json"
    if named == "jsonl":
        return "jsonl"
    if re.match(r'\{\s*"', start):
        return "json"
    return "csv" if named in ("csv", "excel") or is_table(source, options, asked) else "text"


def open_table(source: Source, options: ReadOptions, asked: str | None) -> Table:
    """Open a file of any format. `asked`, the name of the text column if the user gave it, helps to find the header."""
    format = options.format or _format_of(source, options, asked)
    module, function = _READERS[format]
    table: Table = getattr(import_module(f"aspectra.tables.readers.{module}"), function)(source, options, asked)
    if format in ("excel", "parquet") or codecs.lookup(source.encoding).name.startswith("utf"):
        return table
    return replace(table, remarks=[*table.remarks, f"encoding {source.encoding}"])
