"""A table with a row for each triplet or mention, read as one with a row for each review."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby, islice
from typing import Any

from aspectra.errors import AspectraError
from aspectra.schema import OFFSETS
from aspectra.tables.cells import as_text, without_apostrophe
from aspectra.tables.columns import is_text_name
from aspectra.tables.readers.table import SAMPLE_ROWS, Record, Table

_OF_A_RESULT = ("aspect", "opinion", "sentiment", "score", "request", "topic", "column", "drafted_at", *OFFSETS)


def by_review(table: Table) -> Table:
    """The table as a label file, if it is one of results or of labels. Any other is returned as it is."""
    columns = set(table.columns)
    grouped: Callable[[Iterable[Record]], Iterator[list[Record]]]
    others = [name for name in table.columns if name not in (*_OF_A_RESULT, "evidence", "attention")]
    if "triplets" in columns or not {"aspect", "sentiment"} <= columns:
        return table
    if {"row", "score", "aspect_start"} <= columns:
        text_column, grouped = _indexed_column(table, others), _in_saved_order
        remarks = ["a row for each result"]
        if "opinion" in columns:
            remarks.append("so reviews after the last with a triplet are not counted")
    elif "opinion" in columns and (named := [name for name in others if is_text_name(name)]):
        text_column = min(named, key=lambda name: name == "sentence")  # Beside whole texts, that places a label.
        grouped, remarks = partial(_by_text, text_column=text_column), ["a row for each label"]
    else:
        return table
    return replace(
        table,
        columns=list(dict.fromkeys([*others, "text", "triplets"])),
        records=lambda: (_review(rows, others, text_column) for rows in grouped(table.records())),
        remarks=[*table.remarks, *remarks],
    )


def _in_saved_order(records: Iterable[Record]) -> Iterator[list[Record]]:
    """A review without a result has no row. The shares of all reviews cannot be told without those."""
    for _, of_file in groupby(records, lambda record: record.get("file")):
        for expected, (row, rows) in enumerate(groupby(of_file, lambda record: _number(record.get("row")))):
            if row != expected:
                raise AspectraError(
                    f"this file has a row for each result, and none for review {expected}, so its counts would be "
                    "wrong. Use the reviews themselves, or save their results with a row for each review."
                )
            yield list(rows)


def _by_text(records: Iterable[Record], text_column: str) -> Iterator[list[Record]]:
    """People sort the labels that they correct, so a text's rows can be anywhere. One without a text goes above."""
    reviews: dict[str, list[Record]] = {}
    text = ""
    for record in records:
        text = as_text(record.get(text_column)).strip() or text
        reviews.setdefault(text, []).append(record)
    return iter(reviews.values())


def _indexed_column(table: Table, candidates: Sequence[str]) -> str | None:
    """The kept column that the offsets index, if there is one."""
    results = ((record, _result(record)) for record in islice(table.records(), SAMPLE_ROWS))
    located = [(record, result) for record, result in results if result.get("aspect_end") or result.get("opinion_end")]
    fitting = (name for name in candidates if all(_fits(result, _text(row.get(name))) for row, result in located))
    return next(fitting, None) if located and "column" not in table.columns else None


def _fits(result: Record, text: str) -> bool:
    spans = {term: (result.get(f"{term}_start"), result.get(f"{term}_end")) for term in ("aspect", "opinion")}
    whole = {term: span for term, span in spans.items() if all(type(offset) is int for offset in span)}
    return all(text[start:end] == result[term] for term, (start, end) in whole.items())


def _review(rows: Sequence[Record], others: Sequence[str], text_column: str | None) -> Record:
    review = {name: rows[0].get(name) for name in others}
    results = [result for result in map(_result, rows) if _is_filled_in(result)]
    if cells := {result["column"]: _text(review.get(result["column"])) for result in results if result.get("column")}:
        review["cells"] = cells
    if type(row := _number(review.get("row"))) is int:
        review["row"] = row
    return review | {"text": _text(review.get(text_column)) if text_column else "", "triplets": results}


def _result(record: Record) -> Record:
    """Its values as they were before they became cells."""
    numbers = {key: _number(record[key]) for key in ("score", *OFFSETS) if key in record}
    return {key: _text(record[key]) or None for key in (*_OF_A_RESULT, "sentence") if key in record} | numbers


def _is_filled_in(result: Record) -> bool:
    """Not the row of a review with no label, nor that of an aspect that is not mentioned."""
    return bool(result["sentiment"] or ("opinion" in result and (result["aspect"] or result["opinion"])))


def _text(cell: Any) -> str:
    return without_apostrophe(as_text(cell))


def _number(cell: Any) -> Any:
    with suppress(TypeError, ValueError):
        return int(number) if (number := float(cell)).is_integer() else number
    return cell or None
