"""Results as JSON Lines, JSON, CSV and TSV, and the choice of a writer for an output's name."""

import csv
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import IO, Any

from aspectra.errors import AspectraError
from aspectra.tables.cells import as_text, csv_cell
from aspectra.tables.writers.escapes import escaped_json
from aspectra.tables.writers.results import Layout, Pair

Writer = Callable[[Path, Layout, Iterable[Pair]], None]

PARTITION_REVIEWS = 100_000
_SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx", ".parquet")


def write_json_lines(file: IO[bytes], layout: Layout, pairs: Iterable[Pair]) -> None:
    for row in layout.rows(pairs):
        file.write(_json_line(row) + b"\n")
    file.flush()


def _json_line(row: dict[str, Any]) -> bytes:
    return escaped_json(as_text(row)).encode()


def _write_jsonl(path: Path, layout: Layout, pairs: Iterable[Pair]) -> None:
    with path.open("wb") as file:
        write_json_lines(file, layout, pairs)


def _write_json(path: Path, layout: Layout, pairs: Iterable[Pair]) -> None:
    with path.open("wb") as file:
        file.write(b"[")
        for position, row in enumerate(layout.rows(pairs)):
            file.write((b",\n" if position else b"\n") + _json_line(row))
        file.write(b"\n]\n")


def _write_csv(path: Path, layout: Layout, pairs: Iterable[Pair], separator: str = ",") -> None:
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        writer.writerow(map(csv_cell, layout.columns))
        writer.writerows([csv_cell(row.get(column)) for column in layout.columns] for row in layout.rows(pairs))


def _write_parts(write: Writer, suffix: str, folder: Path, layout: Layout, pairs: Iterable[Pair]) -> None:
    folder.mkdir()
    for number, partition in enumerate(_partitions(pairs)):
        write(folder / f"part-{number:05}{suffix}", layout, partition)


def _partitions(pairs: Iterable[Pair]) -> Iterator[Iterator[Pair]]:
    """Each input's reviews, in runs of at most `PARTITION_REVIEWS`."""
    for _, of_file in groupby(pairs, lambda pair: pair[0].file):
        for _, partition in groupby(enumerate(of_file), lambda item: item[0] // PARTITION_REVIEWS):
            yield (pair for _, pair in partition)


def names_folder(output: str) -> bool:
    return output.endswith(("/", "\\")) or Path(output).is_dir()


def check_output_name(output: str) -> None:
    if not names_folder(output) and Path(output).suffix.lower() not in _SUFFIXES:
        raise AspectraError(
            f"{output}: an output's name ends in .jsonl, .json, .csv, .tsv, .xlsx or .parquet, or in / for a folder."
        )


def writer_for(output: str, layout: Layout) -> Writer:
    """By the output's extension. A folder gets a part for each partition, as JSON Lines if it has no extension."""
    check_output_name(output)
    suffix = Path(output).suffix.lower()
    writers: dict[str, Writer] = {
        ".jsonl": _write_jsonl,
        ".ndjson": _write_jsonl,
        ".json": _write_json,
        ".csv": _write_csv,
        ".tsv": partial(_write_csv, separator="\t"),
    }
    if suffix == ".xlsx":
        from aspectra.tables.writers.xlsx import check_cells, write_xlsx

        check_cells(layout)
        writers[suffix] = write_xlsx
    elif suffix == ".parquet":
        from aspectra.tables.writers.parquet import write_parquet

        writers[suffix] = write_parquet
    if names_folder(output):
        suffix = suffix if suffix in writers else ".jsonl"
        return partial(_write_parts, writers[suffix], suffix)
    return writers[suffix]
