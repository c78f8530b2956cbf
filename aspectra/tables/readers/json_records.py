"""JSON and JSON Lines. A record is an object or a string."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Any

import ijson

from aspectra.errors import AspectraError, parameter
from aspectra.tables.columns import is_text_name, listing
from aspectra.tables.readers.limits import MAX_CELL_CHARACTERS, bounded_lines, too_long
from aspectra.tables.readers.nesting import (
    flat,
    has_review_text,
    is_keyed,
    keyed_record,
    table_of,
    with_nested_reviews,
)
from aspectra.tables.readers.sources import Source
from aspectra.tables.readers.table import ReadOptions, Record, Table

_PARSER = {"multiple_values": True, "use_float": True, "buf_size": 1 << 18}
_QUOTE = re.compile(r'(?<!\\)"')
_OUTLINE_ITEMS = 200  # Of each list and object.


def _table(values: Callable[[], Iterator[Any]], remarks: list[str], outer: Record | None = None) -> Table:
    def records() -> Iterator[Record]:
        for row, value in enumerate(values()):
            if not isinstance(value, dict | str | None):
                raise AspectraError(f"row {row} is {json.dumps(value)[:40]}. Expected an object or a string.")
            record = flat(value) if isinstance(value, dict) else {} if value is None else {"text": value}
            yield record | beside if beside else record

    beside: Record = {}
    table = table_of(records, remarks)
    beside = {f"parent.{name}" if name in table.columns else name: value for name, value in (outer or {}).items()}
    return replace(table, columns=[*table.columns, *beside], outer=set(beside))


def read_jsonl(source: Source, options: ReadOptions, asked: str | None) -> Table:
    def values() -> Iterator[Any]:
        with source.open_text() as file:
            for number, line in enumerate(bounded_lines(file), 1):
                try:
                    if line := line.lstrip("\ufeff").strip():
                        yield json.loads(line, strict=False)
                except json.JSONDecodeError as error:
                    raise AspectraError(
                        f"line {number} is not JSON ({error.msg}, at character {error.colno}). "
                        f"If a record takes several lines, give {parameter('format', 'json')}."
                    ) from None

    return with_nested_reviews(_table(values, []), options.sheet, asked)


class _Utf8:
    """A file in the one encoding that ijson reads. It refuses a string that the parser would hold without end."""

    def __init__(self, file: IO[str]) -> None:
        self._file, self._since_quote = file, 0

    def read(self, size: int) -> bytes:
        text = self._file.read(size)
        self._since_quote = 0 if _QUOTE.search(text, 1) else self._since_quote + len(text)
        if self._since_quote > MAX_CELL_CHARACTERS:
            raise too_long("a value")
        return text.encode()


@contextmanager
def _opened(source: Source) -> Iterator[_Utf8]:
    try:
        with source.open_text() as file:
            yield _Utf8(file)
    except ijson.JSONError as error:
        raise AspectraError(f"this is not valid JSON ({error}).") from None


def _outline(events: Iterator[tuple[str, Any]], event: str, value: Any) -> Any:
    """The value that starts with this event, with only the first items of each list and object."""
    if event not in ("start_map", "start_array"):
        return value
    items = {}
    for position, (inner, key) in enumerate(events):
        if inner in ("end_map", "end_array"):
            break
        item = _outline(events, *next(events)) if inner == "map_key" else _outline(events, inner, key)
        if position < _OUTLINE_ITEMS:
            items[key if inner == "map_key" else position] = item
    return items if event == "start_map" else list(items.values())


def _collections(value: Record, path: str = "") -> Iterator[tuple[str, Any]]:
    """The lists and keyed objects inside an object, by their ijson prefix."""
    if _is_collection(value, path):
        yield path, value
        return
    for key, item in value.items():
        if isinstance(item, list):
            yield f"{path}.{key}" if path else key, item
        elif isinstance(item, dict):
            yield from _collections(item, f"{path}.{key}" if path else key)


def _is_collection(value: Record, path: str) -> bool:
    items = list(value.values())
    if not items or all(map(_is_pandas_column, items)):
        return False
    if all(isinstance(item, str) for item in items):  # {"r1": "The tea was hot", "r2": ...}
        return is_keyed(dict.fromkeys(value, items)) and not (path and _is_pandas_column(value))
    # Keys such as "alice" and "bob" are ids too, if each has a review.
    are_alike = len(items) > 1 and all(isinstance(item, dict) and has_review_text([item]) for item in items)
    return is_keyed(value) or (are_alike and not any(map(is_text_name, value)))


def _is_pandas_column(value: Any) -> bool:
    if not isinstance(value, dict) or "0" not in value:
        return False
    return all(key.isdecimal() and not isinstance(item, dict) for key, item in value.items())


def _items(collection: Any) -> list[Any]:
    return [keyed_record(*entry) for entry in collection.items()] if isinstance(collection, dict) else collection


def _choose(document: Record, collections: dict[str, Any], asked: str | None) -> str | None:
    """The collection with the reviews, or None where the document is itself one review."""
    named = [path for path, items in collections.items() if items and is_text_name(path.rpartition(".")[2])]
    is_record = any(isinstance(value, str) and is_text_name(key, asked) for key, value in document.items())
    if is_record and not named:
        return None
    with_text = [path for path, collection in collections.items() if has_review_text(_items(collection))]
    sizes = {path: len(json.dumps(collection)) for path, collection in collections.items()}
    largest = [path for path in sorted(sizes, key=lambda path: -sizes[path]) if 10 * sizes[path] >= max(sizes.values())]
    empty = [path for path in collections if is_text_name(path.rpartition(".")[2])]
    if not (candidates := named or with_text or empty or largest):
        if has_review_text([document]) and not any(map(_is_pandas_column, document.values())):
            return None
        raise AspectraError("this JSON holds no list of reviews. From pandas, save it with orient='records'.")
    if len(candidates) > 1:
        raise AspectraError(f"several lists could hold the reviews. Give {parameter('sheet')}: {listing(candidates)}.")
    return candidates[0]


def read_json(source: Source, options: ReadOptions, asked: str | None) -> Table:
    """A list, objects that follow one another, or one object with the records in a list or keyed by id."""

    def values(prefix: str, keyed: bool = False) -> Iterator[Any]:
        with _opened(source) as file:
            if keyed:
                yield from (keyed_record(*entry) for entry in ijson.kvitems(file, prefix, **_PARSER))
            else:
                yield from ijson.items(file, prefix, **_PARSER)

    with _opened(source) as file:
        events = ijson.basic_parse(file, **_PARSER)
        start = next(events)
        document = None if start[0] == "start_array" else _outline(events, *start)
        is_alone = isinstance(document, dict) and next(events, None) is None
    if start[0] == "start_array":
        return with_nested_reviews(_table(lambda: values("item"), []), options.sheet, asked)
    collections = dict(_collections(document)) if is_alone and document else {}
    path = options.sheet if options.sheet in collections else None
    if is_alone and document and path is None:
        path = _choose(document, collections, asked) if options.sheet is None or len(collections) == 1 else None
    if path is None:
        if _first_line_is_json(source):
            return read_jsonl(source, options, asked)
        return with_nested_reviews(_table(lambda: values(""), []), options.sheet, asked)
    keyed = isinstance(collections[path], dict)
    outer = {name: value for name, value in flat(document or {}).items() if not isinstance(value, list)}
    outer = {name: value for name, value in outer.items() if path and not name.startswith(f"{path}.")}
    remarks = [f"list {path!r}"] if path else []
    table = _table(lambda: values(path if keyed else f"{path}.item", keyed), remarks, outer)
    return with_nested_reviews(table, None if options.sheet == path else options.sheet, asked)


def _first_line_is_json(source: Source) -> bool:
    with source.open_text() as file:
        return file.readline(MAX_CELL_CHARACTERS).rstrip().endswith("}")
