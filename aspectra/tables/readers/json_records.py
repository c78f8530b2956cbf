"""JSON and JSON Lines. A record is an object or a string; `{"review": {"text": ...}}` has a column `review.text`."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from types import SimpleNamespace
from typing import Any

import ijson

from aspectra.errors import AspectraError
from aspectra.tables.columns import is_text_name, listing
from aspectra.tables.readers.sources import Source
from aspectra.tables.readers.table import SAMPLE_ROWS, ReadOptions, Record, Table


def _flat(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _table(values: Callable[[], Iterator[Any]], remarks: list[str]) -> Table:
    def records() -> Iterator[Record]:
        for row, value in enumerate(values()):
            if isinstance(value, dict):
                yield dict(_flat(value))
            elif isinstance(value, str | None):
                yield {} if value is None else {"text": value}
            else:
                raise AspectraError(f"row {row} is {json.dumps(value)[:40]}. Expected an object or a string.")

    columns = dict.fromkeys(column for record in islice(records(), SAMPLE_ROWS) for column in record)
    return Table(list(columns) or ["text"], records, remarks)


def read_jsonl(source: Source, options: ReadOptions, asked: str | None) -> Table:
    def values() -> Iterator[Any]:
        with source.open_text() as file:
            for number, line in enumerate(file, 1):
                try:
                    if line := line.lstrip("\ufeff").strip():
                        yield json.loads(line, strict=False)
                except json.JSONDecodeError as error:
                    raise AspectraError(
                        f"line {number} is not JSON ({error.msg}, at character {error.colno}). "
                        "If a record takes several lines, give --format json."
                    ) from None

    return _table(values, [])


@contextmanager
def _utf8(source: Source) -> Iterator[Any]:
    """The file in the one encoding that ijson reads."""
    try:
        with source.open_text() as file:
            yield SimpleNamespace(read=lambda size: file.read(size).encode())
    except ijson.JSONError as error:
        raise AspectraError(f"this is not valid JSON ({error}).") from None


def _find_records(source: Source, wanted: str | None, asked: str | None) -> str:
    """The ijson prefix of the records: a list, a list inside an object, or objects that follow one another."""
    text_in: Counter[str] = Counter()
    inside, objects, is_record = None, 0, False
    with _utf8(source) as file:
        for prefix, event, value in ijson.parse(file, multiple_values=True):
            if not prefix and event == "start_array":
                return "item"
            if not prefix and event == "start_map" and (objects := objects + 1) > 1:
                return f"{wanted}.item" if wanted else ""
            if inside is None and event == "start_array":
                inside = prefix
                text_in[inside] = 0
            elif prefix == inside and event == "end_array":
                inside = None
            elif event == "string" and inside is not None:
                text_in[inside] += len(value)
            elif event == "string":
                is_record |= is_text_name(prefix, asked)
    if wanted is not None and wanted not in text_in:
        raise AspectraError(f"there is no list {wanted!r}. The lists are {listing(list(text_in))}.")
    named = [key for key in text_in if is_text_name(key.rpartition(".")[2])]
    if is_record and not wanted and not named:
        return ""
    longest = [key for key, length in text_in.most_common() if 10 * length >= max(text_in.values())]
    candidates = [wanted] if wanted else named or longest
    if not candidates:
        raise AspectraError("this JSON holds no list of reviews. From pandas, save it with orient='records'.")
    if len(candidates) > 1:
        raise AspectraError(f"several lists could hold the reviews. Give --sheet: {listing(candidates)}.")
    return f"{candidates[0]}.item"


def read_json(source: Source, options: ReadOptions, asked: str | None) -> Table:
    prefix = _find_records(source, options.sheet, asked)
    if not prefix and _first_line_is_json(source):
        return read_jsonl(source, options, asked)

    def values() -> Iterator[Any]:
        with _utf8(source) as file:
            yield from ijson.items(file, prefix, multiple_values=True, use_float=True)

    return _table(values, [f"list {prefix.removesuffix('.item')!r}"] if prefix.endswith(".item") else [])


def _first_line_is_json(source: Source) -> bool:
    with source.open_text() as file:
        return file.readline().rstrip().endswith("}")
