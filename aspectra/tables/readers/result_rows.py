"""Tables with a row for each triplet or mention: a model's results, and people's labels."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, islice
from typing import Any

from aspectra.errors import AspectraError
from aspectra.schema import OFFSETS
from aspectra.tables.cells import as_text, without_apostrophe
from aspectra.tables.columns import is_text_name, listing
from aspectra.tables.readers.table import SAMPLE_ROWS, Record, Table

_OF_A_RESULT = ("aspect", "opinion", "sentiment", "score", "request", "topic", "column", "drafted_at", *OFFSETS)
_NAMES = {
    "triplets": "triplets",
    "aspect": "(aspect|target)( (term|word|phrase|span|text))?s?",
    "opinion": "opinion( (term|word|phrase|span|text))?s?",
    "sentiment": "sentiments?|polarity",
    "request": "(is )?request[?]?",
    "topic": "topic",
    "drafted_at": "drafted at",
    **{name: name.replace("_", " ") for name in OFFSETS},
}
_NUMBERED = re.compile(rf"({_NAMES['aspect']}|{_NAMES['opinion']}|{_NAMES['sentiment']}) ?\d+")


@dataclass(kw_only=True)
class LabelSheet(Table):
    """It has the columns of a label file, but still a record for each label.

    Which review a row belongs to can depend on its words, so the reader of labels gathers the `rows`.
    """

    rows: Table


def by_review(table: Table) -> Table:
    """Results as a label file, and labels as a `LabelSheet`. Any other table is returned as it is."""
    columns = set(table.columns)
    if "triplets" in columns:
        return table
    others = [name for name in table.columns if name not in (*_OF_A_RESULT, "evidence", "attention")]
    of_reviews = list(dict.fromkeys([*others, "text", "triplets"]))
    if {"row", "score", "aspect", "sentiment", "aspect_start"} <= columns:
        text_column = _indexed_column(table, others)
        remarks = [*table.remarks, "a row for each result"]
        if "opinion" in columns:
            remarks.append("so reviews after the last with a triplet are not counted")
        return replace(
            table,
            columns=of_reviews,
            records=lambda: (_review(rows, others, text_column) for rows in _in_saved_order(table.records())),
            remarks=remarks,
        )
    if all(_matches(key, table.columns) for key in ("text", "aspect", "opinion", "sentiment")):
        text = known_columns(*table.columns)["text"]
        return LabelSheet(
            of_reviews,
            lambda: (record | {"text": record.get(text)} for record in table.records()),
            [*table.remarks, "a row for each label"],
            table.arrow_types,
            rows=table,
        )
    return table


@lru_cache
def known_columns(*names: str) -> dict[str, str]:
    """The name that stands for `text`, `triplets` or each key of a triplet, whatever its case and spacing."""
    columns = {}
    for key in (*_NAMES, "text"):
        matches = _matches(key, names)
        matches = [name for name in matches if _plain(name) == key] or matches
        matches = [name for name in matches if _plain(name) != "sentence"] or matches
        matches = [name for name in matches if not may_be_notes(name)] or matches
        if len(matches) > 1:
            raise AspectraError(f"several columns could be the {key}: {listing(matches)}. Name just one {key!r}")
        if matches:
            columns[key] = matches[0]
    # Beside a column of whole reviews, this one says where in the review a row's terms are.
    if sentences := [name for name in names if _plain(name) == "sentence" and name != columns.get("text")]:
        columns["sentence"] = sentences[0]
    if "triplets" not in columns and (numbered := [name for name in names if _NUMBERED.fullmatch(_plain(name))]):
        raise AspectraError(f"a row holds several triplets, in {listing(numbered)}. Give each triplet a row of its own")
    return columns


def may_be_notes(name: str) -> bool:
    """Whether this name for a column of reviews is also one that annotators give to their remarks."""
    return _plain(name) in ("comment", "comments", "feedback")


def _matches(key: str, names: Iterable[str]) -> list[str]:
    return [
        name for name in names if (is_text_name(name) if key == "text" else re.fullmatch(_NAMES[key], _plain(name)))
    ]


def _plain(name: str) -> str:
    return re.sub(r"[\s_.-]+", " ", str(name)).strip().casefold()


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
    """A spreadsheet program may have saved it with a decimal comma."""
    with suppress(TypeError, ValueError):
        number = float(cell.replace(",", ".") if isinstance(cell, str) else cell)
        return int(number) if number.is_integer() else number
    return cell or None
