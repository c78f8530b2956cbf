"""The records in a file or an object, each with its place. The format is told by content."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any
from xml.etree import ElementTree

from aspectra.data_scripts.annotations.rows import label_columns
from aspectra.data_scripts.corpora import formats
from aspectra.errors import AspectraError
from aspectra.tables.cells import as_text, without_apostrophe
from aspectra.tables.readers.formats import open_table
from aspectra.tables.readers.sources import SUFFIXES, Source
from aspectra.tables.readers.table import ReadOptions, Record, Table

# A place, such as "line 3", and the function that reads its record, so that a bad one does not end the file.
Entry = tuple[str, Callable[[], Any]]

_BINARY_TABLES = (b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def file_entries(source: Source, options: ReadOptions) -> Iterator[Entry]:
    with source.open_bytes() as file:
        magic = file.read(4)
    if magic in _BINARY_TABLES:
        return _rows(source, options)
    lines = []
    if magic:
        with source.open_text() as text:
            lines = [line.lstrip("\ufeff") for line in text]
    start, named = "".join(lines).lstrip(), SUFFIXES.get(source.suffix)
    if not start:
        return iter(())
    if start.startswith("<") and (source.suffix == ".xml" or "<sentence" in start):
        return _sentences(start)
    if re.match(r"\[\s*[{\]]", start):
        return _json_list("".join(lines))
    if re.match(r'\{\s*"', start) or named in ("json", "jsonl"):
        return _lines(lines, _json_line)
    if named != "csv" and re.search(r"^.*#### ?(\[|\S+=)", start[:10_000], re.MULTILINE):
        return _lines(lines, _benchmark_line)
    return _rows(source, replace(options, format="csv"))


def object_entries(rows: Any) -> Iterator[Entry]:
    """The rows of a `datasets.Dataset`, a pandas `DataFrame` or a list of dicts."""
    if isinstance(rows, Mapping) or not isinstance(rows, Iterable):
        choice = f" Choose one of {list(rows)}." if isinstance(rows, Mapping) else ""
        raise AspectraError(f"Expected a label file or labelled rows, not a {type(rows).__name__}.{choice}")
    classes = {name: kind.names for name, kind in getattr(rows, "features", {}).items() if hasattr(kind, "names")}
    for number, row in enumerate(
        rows.to_dict("records") if hasattr(rows, "iloc") and hasattr(rows, "to_dict") else rows
    ):
        yield f"row {number}", partial(_with_class_names, row, classes)


def _with_class_names(row: Any, classes: Mapping[str, list[str]]) -> Any:
    named = {name: dict(enumerate(names)).get(row[name]) for name, names in classes.items()}
    return {**row, **named} if named else row


def _lines(lines: list[str], read: Callable[[str], Any]) -> Iterator[Entry]:
    return ((f"line {number}", partial(read, line.strip())) for number, line in enumerate(lines, 1) if line.strip())


def _json_line(line: str) -> Any:
    try:
        return json.loads(line)
    except json.JSONDecodeError as error:
        raise AspectraError(f"expected a JSON object on one line ({error.msg}, column {error.colno})") from None


def _json_list(content: str) -> Iterator[Entry]:
    try:
        records = json.loads(content)
    except json.JSONDecodeError as error:
        raise AspectraError(f"line {error.lineno} is not JSON ({error.msg}, column {error.colno})") from None
    for number, record in enumerate(records, 1):
        name = f" (id {record['id']})" if isinstance(record, dict) and "id" in record else ""
        yield f"item {number}{name}", partial(copy, record)


def _benchmark_line(line: str) -> Any:
    try:
        return formats.aste_v2_line(line) if re.search(r"#### ?\[", line) else formats.aste_v1_line(line)
    except (ValueError, TypeError, LookupError) as error:
        if isinstance(error, AspectraError):
            raise
        raise AspectraError("expected a line like: The soup was cold .####[([1], [3], 'NEG')]") from None


def _sentences(content: str) -> Iterator[Entry]:
    try:
        root = ElementTree.fromstring(content)
    except ElementTree.ParseError as error:
        raise AspectraError(f"this is not well-formed XML ({error})") from None
    for number, sentence in enumerate(root.iter("sentence"), 1):
        name = f" (id {sentence.get('id')})" if "id" in sentence.attrib else ""
        yield f"sentence {number}{name}", partial(formats.semeval_record, sentence)


def _rows(source: Source, options: ReadOptions) -> Iterator[Entry]:
    yield from table_entries(open_table(source, replace(options, fill_merged=True), None))


def table_entries(table: Table) -> Iterator[Entry]:
    label_columns(*table.columns)  # Wrong columns are one fault, not one in each row.
    for place, record in placed_records(table):
        cells = {name: without_apostrophe(as_text(cell)) for name, cell in record.items()}
        yield place, cells.copy


def placed_records(table: Table) -> Iterator[tuple[str, Record]]:
    return ((f"row {number}", record) for number, record in enumerate(table.records(), table.first_row) if record)
