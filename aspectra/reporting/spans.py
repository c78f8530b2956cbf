"""Where a triplet's terms are in its text."""

from collections.abc import Mapping
from typing import Any

from aspectra.errors import AspectraError
from aspectra.schema import SENTIMENTS
from aspectra.tables.cells import clip


def spans_of(text: str, triplet: Mapping[str, Any]) -> dict[str, tuple[int, int]]:
    """The offsets of the "aspect" and the "opinion", where the triplet has them. They must fit `text`."""
    if not isinstance(triplet, Mapping) or triplet.get("sentiment") not in SENTIMENTS:
        raise AspectraError(f"Expected a triplet with a sentiment among {SENTIMENTS}, found {clip(repr(triplet))}.")
    spans = {}
    for role in ("aspect", "opinion"):
        term, start, end = triplet.get(role), triplet.get(f"{role}_start"), triplet.get(f"{role}_end")
        if term and start is not None and end is not None:
            if not 0 <= start < end <= len(text) or text[start:end] != term:
                raise AspectraError(f"The {role} {clip(term)!r} is not at {start}:{end} of {clip(text)!r}.")
            spans[role] = start, end
    return spans


def encodable(text: str) -> str:
    """`text` with a "?" for each half of an emoji that an export cut in two, so that offsets still hold."""
    return text.encode(errors="replace").decode()
