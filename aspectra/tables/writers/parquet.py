"""Results as Parquet, with one schema for every part of a run."""

import datetime
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from aspectra.tables.cells import NanosecondTime, as_text
from aspectra.tables.reviews import Reviews
from aspectra.tables.writers.results import Layout, Pair

_GROUP_ROWS = 5000
# One value of these types tells the Arrow type of all.
_SIMPLE = {bool, int, float, datetime.date, datetime.datetime, datetime.time, datetime.timedelta}
_TERMS = dict.fromkeys(("aspect", "opinion", "sentiment"), pa.string())
_WORD = {"word": pa.string(), "start": pa.int64(), "end": pa.int64()}
_WEIGHTS = dict.fromkeys(("content", "graph", "mixed"), pa.float64())
_TYPES = {
    **_TERMS,
    **dict.fromkeys(("file", "text", "topic", "column", "cells", "unread_language"), pa.string()),
    **dict.fromkeys(("row", "aspect_start", "aspect_end", "opinion_start", "opinion_end"), pa.int64()),
    **dict.fromkeys(("score", "threshold"), pa.float64()),
    "request": pa.bool_(),
    "evidence": pa.list_(pa.struct({**_TERMS, "weight": pa.float64()})),
    "attention": pa.list_(pa.list_(pa.struct(_WORD | _WEIGHTS))),
}


def _kept_type(reviews: Reviews, column: str) -> pa.DataType:
    """The type that the inputs declare, or one that holds all of the column's values, or else text."""
    declared = {file.table.arrow_types.get(file.kept[column]) for file in reviews.files}
    if len(declared) == 1 and None not in declared:
        return declared.pop()
    examples = {kind: value for kind, value in reviews.survey.examples.get(column, {}).items() if value is not None}
    largest = abs(examples.get(int, 0))
    if examples.keys() == {int, float} and largest <= 2**53:
        return pa.float64()
    if len(examples) == 1 and examples.keys() <= _SIMPLE and largest < 2**63:
        return pa.scalar(*examples.values()).type
    return pa.string()


def _schema(layout: Layout) -> pa.Schema:
    types = _TYPES | {"triplets": pa.list_(pa.struct({key: _TYPES[key] for key in layout.triplet_columns}))}
    if isinstance(layout.reviews, Reviews):
        types |= {name: _kept_type(layout.reviews, column) for column, name in layout.kept.items()}
    return pa.schema({column: types[column] for column in layout.columns})


def _fitted(value: Any, kind: pa.DataType) -> Any:
    if value is None:
        return None
    if kind == pa.string():
        return as_text(value)
    if isinstance(value, NanosecondTime):
        return value.since_epoch
    if pa.types.is_list(kind) and pa.types.is_nested(kind.value_type):
        return [_fitted(item, kind.value_type) for item in value]
    if pa.types.is_struct(kind):
        return {key.name: _fitted(value.get(key.name), key.type) for key in kind}
    return value


def write_parquet(path: Path, layout: Layout, pairs: Iterable[Pair]) -> None:
    schema, rows = _schema(layout), layout.rows(pairs)
    with pq.ParquetWriter(path, schema) as writer:
        while group := list(islice(rows, _GROUP_ROWS)):
            columns = {
                name: [_fitted(row.get(name), kind) for row in group]
                for name, kind in zip(schema.names, schema.types, strict=True)
            }
            writer.write_table(pa.table(columns, schema=schema))
