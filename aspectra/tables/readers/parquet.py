"""Parquet files in."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from aspectra.errors import AspectraError
from aspectra.tables.cells import NanosecondTime
from aspectra.tables.columns import distinct_names
from aspectra.tables.readers.limits import MAX_CELL_CHARACTERS, check_columns, too_long
from aspectra.tables.readers.nesting import with_nested_reviews
from aspectra.tables.readers.sources import Source
from aspectra.tables.readers.table import ReadOptions, Record, Table

_LARGE_COLUMN = 200_000_000  # Bytes in one row group.
_TIGHTEST_PACKING = 100


@contextmanager
def _opened(source: Source) -> Iterator[pq.ParquetFile]:
    try:
        with source.open_bytes() as file:
            # Without a buffer, a whole row group is read at once. In nanoseconds, the year 9999 would overflow.
            yield pq.ParquetFile(file, buffer_size=1 << 16, pre_buffer=False, coerce_int96_timestamp_unit="us")
    except pa.ArrowException as error:
        raise AspectraError(f"this is not a readable Parquet file ({error}).") from None


def _flat(table: pa.Table) -> pa.Table:
    """With a column `review.text` for the field `text` of a struct `review`."""
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    return table.rename_columns(distinct_names(table.column_names))


def _in_microseconds(kind: pa.DataType) -> pa.DataType:
    """The same type with times that Python can hold."""
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_in_microseconds(field.type)) for field in kind])
    if pa.types.is_map(kind):
        return pa.map_(_in_microseconds(kind.key_type), _in_microseconds(kind.item_type))
    if pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind):
        return pa.large_list(_in_microseconds(kind.value_type))
    if getattr(kind, "unit", None) != "ns":
        return kind
    if pa.types.is_timestamp(kind):
        return pa.timestamp("us", kind.tz)
    return pa.duration("us") if pa.types.is_duration(kind) else pa.time64("us")


def _values(column: pa.ChunkedArray) -> list[Any]:
    try:
        values = column.cast(_in_microseconds(column.type), safe=False).to_pylist()
    except OverflowError:  # A year past 9999.
        return column.cast(pa.string()).to_pylist()
    if not (pa.types.is_timestamp(column.type) and column.type.unit == "ns"):
        return values
    counts = column.cast(pa.int64()).to_pylist()
    return [
        NanosecondTime.of(time, count) if count and count % 1000 else time
        for time, count in zip(values, counts, strict=True)
    ]


def _check_sizes(metadata: pq.FileMetaData) -> None:
    """A page is unpacked whole, and the file states only the sizes of its columns."""
    check_columns(metadata.num_columns)
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        for chunk in map(group.column, range(group.num_columns)):
            size = chunk.total_uncompressed_size
            if size > MAX_CELL_CHARACTERS * chunk.num_values > 0:
                raise too_long(f"a cell of the column {chunk.path_in_schema!r}")
            if size > max(_LARGE_COLUMN, _TIGHTEST_PACKING * chunk.total_compressed_size):
                raise AspectraError(
                    f"the column {chunk.path_in_schema!r} unpacks from {chunk.total_compressed_size:,} bytes to "
                    f"{size:,}; past {_LARGE_COLUMN:,}, the limit is {_TIGHTEST_PACKING} times its size."
                )


def read_parquet(source: Source, options: ReadOptions, asked: str | None) -> Table:
    with _opened(source) as file:
        _check_sizes(file.metadata)
        schema = _flat(pa.Table.from_batches([], file.schema_arrow)).schema

    def records() -> Iterator[Record]:
        with _opened(source) as file:
            for batch in file.iter_batches(1000, use_threads=False):
                columns = map(_values, _flat(pa.Table.from_batches([batch])).columns)
                yield from (dict(zip(schema.names, row, strict=True)) for row in zip(*columns, strict=True))

    table = Table(schema.names, records, arrow_types=dict(zip(schema.names, schema.types, strict=True)))
    return with_nested_reviews(table, options.sheet, asked)
