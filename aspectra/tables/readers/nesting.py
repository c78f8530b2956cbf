"""Objects inside objects become columns, and a list of reviews inside each record becomes rows."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from aspectra.errors import AspectraError, parameter
from aspectra.tables.columns import listing
from aspectra.tables.readers.limits import check_columns
from aspectra.tables.readers.table import SAMPLE_ROWS, SEARCHED_ROWS, Record, Table
from aspectra.tables.roles import REPLY, Role, polarity_of, role_of, words_of

_ID = re.compile(r"(?!(?i:q|qid|question)_?\d+$)(.*\d.*|\S{16,})")
_REVIEWS = re.compile(r"\b(reviews?|feedbacks?|testimonials?)$")
_ATTACHMENTS = re.compile(r"\b(photos?|images?|media|videos?|attachments?|tags|questions|triplets|evidence)$")
_JUDGED_ITEMS = 200


def is_keyed(value: Mapping[str, Any]) -> bool:
    """Whether an object's keys are the ids of its records, or of lists of them, rather than names of fields."""
    entries = list(islice(value.items(), 20))
    return bool(entries) and all(isinstance(item, dict | list) and _ID.fullmatch(key) for key, item in entries)


def keyed_record(key: str, value: Any) -> Record:
    """An entry of a keyed object, with its id in the column `key`."""
    if isinstance(value, dict) and not is_keyed(value):
        return {"key": key, **value}
    return {"key": key, "reviews" if isinstance(value, dict | list) else "text": value}


def flat(record: Record, prefix: str = "") -> Record:
    """`{"review": {"text": ...}}` has a column `review.text`."""
    columns = {}
    for key, value in record.items():
        if not isinstance(value, dict):
            columns[prefix + key] = value
        elif is_keyed(value) and key != "cells":
            columns[prefix + key] = [keyed_record(*entry) for entry in value.items()]
        else:
            columns |= flat(value, f"{prefix}{key}.")
    return columns


def columns_of(records: Iterable[Record]) -> list[str]:
    columns: dict[str, Any] = {}
    for record in islice(records, SEARCHED_ROWS):
        if not record.keys() <= columns.keys():
            columns |= dict.fromkeys(record)
            check_columns(len(columns))
    return list(columns)


def has_review_text(items: Iterable[Any]) -> bool:
    """Whether some record has a field that is named and filled as a review's text, at whatever depth."""
    records = [flat(item) for item in islice(items, _JUDGED_ITEMS) if isinstance(item, dict)]
    return bool(_filled_bodies(records) or _lists_of_reviews(records))


def with_nested_reviews(table: Table, wanted: str | None, asked: str | None) -> Table:
    """A row for each review in the records' lists, with the outer fields beside it. `wanted` names the list."""
    records = islice(table.records(), SAMPLE_ROWS)
    sample = [{name: cell for name, cell in record.items() if name not in table.outer} for record in records]
    if wanted is not None:
        lists = [name for name in table.columns if any(isinstance(record.get(name), list) for record in sample)]
        if wanted not in lists:
            raise AspectraError(f"there is no list {wanted!r}. The lists are {listing(lists)}.")
        lists = [wanted]
    elif "triplets" in table.columns or any(isinstance(record.get(asked or ""), str) for record in sample):
        return table
    else:
        lists = _lists_of_reviews(sample)
        if not asked and _has_own_text(sample):
            lists = [name for name in lists if _REVIEWS.search(words_of(name))]
        lists = [name for name in lists if (asked or "").startswith((f"{name}.", f"{name}[]"))] or lists
        lists = [name for name in lists if _REVIEWS.search(words_of(name))] or lists
    if len(lists) > 1:
        raise AspectraError(f"several lists could hold the reviews. Give {parameter('sheet')}: {listing(lists)}.")
    return with_nested_reviews(_unnested(table, lists[0]), None, asked) if lists else table


def _filled_bodies(records: Sequence[Record]) -> set[str]:
    names = {name for record in records for name, cell in record.items() if isinstance(cell, str) and " " in cell}
    return {name for name in names if role_of(name) is Role.BODY}


def _has_own_text(records: Sequence[Record]) -> bool:
    """As a review with a thread of comments has, or a support ticket, whose comments include the agents'."""
    return bool(_filled_bodies(records)) or any({"subject", "description"} <= record.keys() for record in records)


def _lists_of_reviews(records: Sequence[Record]) -> list[str]:
    items: dict[str, list[Any]] = {}
    for record in records:
        for name, cell in record.items():
            if isinstance(cell, list) and len(items.setdefault(name, [])) < _JUDGED_ITEMS:
                items[name] += cell[:_JUDGED_ITEMS]
    return [name for name, found in items.items() if _holds_reviews(name, found)]


def _holds_reviews(name: str, items: list[Any]) -> bool:
    words = words_of(name)
    if not items or REPLY.search(words) or _ATTACHMENTS.search(words) or polarity_of(name):
        return False
    is_named = _REVIEWS.search(words) or words.endswith("comments")
    return bool(is_named and any(isinstance(item, dict | str) for item in items)) or has_review_text(items)


def _inner_records(cell: Any) -> list[Record]:
    items = [item for item in (cell if isinstance(cell, list) else []) if item is not None]
    # Google Play gives one review's parts as a list: [{"userComment": {...}}, {"developerComment": {...}}].
    parts = [{key for key, part in item.items() if isinstance(part, dict)} for item in items if isinstance(item, dict)]
    records = [flat(item) if isinstance(item, dict) else {"text": item} for item in items]
    if len(set().union(*parts)) == len(items) > 1 and all(len(keys) == 1 for keys in parts):
        return [{name: value for record in records for name, value in record.items() if value is not None}]
    return records


def _unnested(table: Table, list_name: str) -> Table:
    def pairs() -> Iterator[tuple[Record, Record]]:
        return ((outer, inner) for outer in table.records() for inner in _inner_records(outer.get(list_name)))

    inner_columns = columns_of(inner for _, inner in pairs())
    taken, outer_names = set(inner_columns), {}
    for column in table.columns:
        name = column
        while name in taken or (name != column and name in table.columns):
            name = f"parent.{name}"
        if column != list_name:
            outer_names[column] = name

    def records() -> Iterator[Record]:
        for outer, inner in pairs():
            yield {name: outer.get(column) for column, name in outer_names.items()} | inner

    return replace(
        table,
        columns=[*outer_names.values(), *inner_columns],
        records=records,
        remarks=[*table.remarks, f"list {list_name!r} in each record"],
        arrow_types={outer_names[name]: kind for name, kind in table.arrow_types.items() if name in outer_names},
        outer=set(outer_names.values()),
        aliases={f"{list_name}{mark}.{name}": name for name in inner_columns for mark in ("", "[]")},
    )


def table_of(records: Callable[[], Iterator[Record]], remarks: list[str]) -> Table:
    """The table of flat records that need not all have the same fields."""
    return Table(columns_of(records()) or ["text"], records, remarks)
