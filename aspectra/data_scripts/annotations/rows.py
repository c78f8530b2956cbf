"""Labels in a table: a row for each triplet, or a row for each review with a `triplets` column."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from aspectra.errors import AspectraError
from aspectra.schema import OFFSETS
from aspectra.tables.cells import as_text
from aspectra.tables.columns import is_text_name, listing

WHOLE_TEXT_LABELS = "A label for a whole text cannot be learned from: mark the aspects and opinions in it"

_PARTS = ("aspect", "opinion", "sentiment", *OFFSETS)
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


@lru_cache
def known_columns(*names: str) -> dict[str, str]:
    """The name that stands for `text`, `triplets` or each key of a triplet, whatever its case and spacing."""
    plain = {name: re.sub(r"[\s_.-]+", " ", str(name)).strip().casefold() for name in names}
    found = {key: [name for name in plain if re.fullmatch(pattern, plain[name])] for key, pattern in _NAMES.items()}
    found["text"] = [name for name in plain if is_text_name(name)]
    columns = {}
    for key, matches in found.items():
        matches = [name for name in matches if plain[name] == key] or matches
        matches = [name for name in matches if plain[name] != "sentence"] or matches
        if len(matches) > 1:
            raise AspectraError(f"several columns could be the {key}: {listing(matches)}. Name just one {key!r}")
        if matches:
            columns[key] = matches[0]
    # Beside a column of whole reviews, this one says where in the review a row's terms are.
    if sentences := [name for name in plain if plain[name] == "sentence" and name != columns.get("text")]:
        columns["sentence"] = sentences[0]
    if "triplets" not in columns and (numbered := [name for name in plain if _NUMBERED.fullmatch(plain[name])]):
        raise AspectraError(f"a row holds several triplets, in {listing(numbered)}. Give each triplet a row of its own")
    return columns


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
    """The triplet in a row of cells, or none if they are all empty. An empty or NULL term is implicit."""
    triplet: dict[str, Any] = {key: as_text(row.get(key)).strip() or None for key in _PARTS}
    for role in "aspect", "opinion":
        if triplet[role] in ("NULL", "Null", "null") and triplet[role] not in text:
            triplet[role] = None
    for key in OFFSETS:
        if whole := re.fullmatch(r"(\d+)([.,]0+)?", triplet[key] or ""):
            triplet[key] = int(whole[1])
    if all(value is None for value in triplet.values()):
        return []
    return [triplet | {key: row[key] for key in ("request", "topic", "sentence", "drafted_at") if key in row}]
