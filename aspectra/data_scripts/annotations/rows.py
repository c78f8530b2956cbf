"""Labels in a table: a row for each triplet, or a row for each review with a `triplets` column."""

import json
import re
from collections.abc import Mapping
from typing import Any

from aspectra.data_scripts.annotations.checking import is_unnamed
from aspectra.errors import AspectraError
from aspectra.schema import OFFSETS
from aspectra.tables.cells import as_text
from aspectra.tables.columns import listing
from aspectra.tables.readers.result_rows import known_columns

WHOLE_TEXT_LABELS = "A label for a whole text cannot be learned from: mark the aspects and opinions in it"

_PARTS = ("aspect", "opinion", "sentiment", *OFFSETS)


def label_columns(*names: str) -> dict[str, str]:
    """`known_columns` of a record, which must have a text and its labels."""
    if "text" in names and "triplets" in names:
        return {"text": "text", "triplets": "triplets"}
    columns = known_columns(*names)
    if not (columns.keys() >= {"text", "triplets"} or columns.keys() >= {"text", "aspect", "sentiment"}):
        is_draft = "text" not in columns and {"row", "score"} <= set(names)
        advice = ". For labels, run `aspectra extract` or `classify` with --per-review" if is_draft else ""
        if "text" in columns and ("sentiment" in columns or "label" in names):
            advice = f". {WHOLE_TEXT_LABELS}"
        raise AspectraError(
            "expected text and triplets, or text, aspect, opinion and sentiment; "
            f"found the keys {listing(list(map(str, names)))}{advice}"
        )
    return columns


def listed_triplets(value: Any) -> list[Any]:
    """A `triplets` cell: a list, its JSON as a sheet holds it, or the dict of lists that `datasets` can make of it."""
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except ValueError as error:
            raise AspectraError(f'"triplets" must be a JSON list, such as [] ({error})') from None
    if isinstance(value, Mapping) and value and all(isinstance(column, list) for column in value.values()):
        value = [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True)]
    value = value.tolist() if hasattr(value, "tolist") else value
    if not isinstance(value, list):
        raise AspectraError(f'"triplets" must be a list, not {value!r:.60}')
    return value


def by_cell(cells: Any, triplets: list[Any]) -> list[tuple[str, list[Any]]]:
    """Each cell and its triplets, if `extract` read the review from several columns. Their offsets index the cell."""
    columns = {triplet.get("column") for triplet in triplets if isinstance(triplet, Mapping)} - {None}
    if not (cells and columns):
        return []
    cells = json.loads(cells) if isinstance(cells, str) else cells
    texts = {name: text for name, text in cells.items() if text}
    if any(triplet.get("column") not in texts for triplet in triplets):
        raise AspectraError(f"each triplet of this review needs a `column`, out of {listing(list(texts))}")
    return [(text, [triplet for triplet in triplets if triplet["column"] == name]) for name, text in texts.items()]


def row_triplets(row: Mapping[str, Any], text: str) -> list[dict[str, Any]]:
    """The triplet in a row of cells, or none if they are all empty."""
    triplet: dict[str, Any] = {key: as_text(row.get(key)).strip() or None for key in _PARTS}
    for role in "aspect", "opinion":
        if triplet[f"{role}_start"] is None and is_unnamed(triplet[role], text):
            triplet[role] = None
    for key in OFFSETS:
        if whole := re.fullmatch(r"(\d+)([.,]0+)?", triplet[key] or ""):
            triplet[key] = int(whole[1])
    if all(value is None for value in triplet.values()):
        return []
    if "drafted_at" in row:  # A draft offers `request` as a sentiment, so any other choice says that it is none.
        triplet["request"] = False
    return [triplet | {key: row[key] for key in ("request", "topic", "sentence", "drafted_at") if key in row}]
