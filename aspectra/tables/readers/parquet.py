"""Parquet files in."""

from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.parquet as pq

from aspectra.errors import AspectraError
from aspectra.tables.columns import distinct_names
from aspectra.tables.readers.sources import Source
from aspectra.tables.readers.table import ReadOptions, Record, Table


@contextmanager
def _opened(source: Source) -> Iterator[pq.ParquetFile]:
    try:
        with source.open_bytes() as file:
            # Without a buffer, a whole row group is read at once.
            yield pq.ParquetFile(file, buffer_size=1 << 16, pre_buffer=False)
    except pa.ArrowException as error:
        raise AspectraError(f"this is not a readable Parquet file ({error}).") from None


def _flat(table: pa.Table) -> pa.Table:
    """With a column `review.text` for the field `text` of a struct `review`."""
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    return table.rename_columns(distinct_names(table.column_names))


def read_parquet(source: Source, options: ReadOptions, asked: str | None) -> Table:
    with _opened(source) as file:
        schema = _flat(pa.Table.from_batches([], file.schema_arrow)).schema

    def records() -> Iterator[Record]:
        with _opened(source) as file:
            for batch in file.iter_batches(1000, use_threads=False):
                yield from _flat(pa.Table.from_batches([batch])).to_pylist()

    return Table(schema.names, records, arrow_types=dict(zip(schema.names, schema.types, strict=True)))
