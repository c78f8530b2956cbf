"""From a user's text and triplets to checked labels, with every offset filled in."""

import re
from collections.abc import Mapping
from typing import Any

from aspectra.data_scripts.labels import known_sentiment, labelled
from aspectra.errors import AspectraError
from aspectra.evaluation.matching import Span
from aspectra.schema import Label


def require_keys(record: Any, *keys: str) -> None:
    if not isinstance(record, Mapping) or not record.keys() >= set(keys):
        found = f"the keys {list(record)}" if isinstance(record, Mapping) else f"{record!r:.60}"
        raise AspectraError(f"expected an object with the keys {list(keys)}, found {found}")


def checked_label(text: str, triplet: Any) -> Label:
    require_keys(triplet, "aspect", "sentiment")
    sentiment = known_sentiment(triplet["sentiment"])
    return labelled(text, _span(text, triplet, "aspect"), _span(text, triplet, "opinion"), sentiment)


def _span(text: str, triplet: Mapping[str, Any], role: str) -> Span | None:
    term, start, end = (triplet.get(key) for key in (role, f"{role}_start", f"{role}_end"))
    start, end = (int(n) if isinstance(n, float) and n.is_integer() else n for n in (start, end))  # As pandas writes.
    has_offsets = (start, end) != (None, None)
    if term is None and not has_offsets:
        return None
    if not isinstance(term, str) or not term.strip():
        raise AspectraError(f"the {role} must be a piece of the text, or null with no offsets, not {term!r}")
    if not has_offsets:
        return _only_mention(text, term, role)
    if not (type(start) is type(end) is int and 0 <= start < end <= len(text)):
        raise AspectraError(
            f"{role}_start and {role}_end must be rising integers from 0 to {len(text)}, not {start!r} and {end!r}"
        )
    if text[start:end] != term:
        raise AspectraError(
            f"the {role} is {term!r}, but text[{start}:{end}] is {text[start:end]!r}: mend the offsets or delete them"
        )
    return start, end


def _only_mention(text: str, term: str, role: str) -> Span:
    """A mention inside a word ("rice" in "price") counts only where no mention stands on its own."""
    pattern = re.escape(term)
    mentions = list(re.finditer(rf"(?<!\w)(?={pattern}(?!\w))", text)) or list(re.finditer(f"(?={pattern})", text))
    if not mentions:
        raise AspectraError(f"the {role} {term!r} is not in the text (case and spacing must match)")
    if len(mentions) > 1:
        starts = ", ".join(str(mention.start()) for mention in mentions[:5])
        raise AspectraError(
            f"the {role} {term!r} occurs {len(mentions)} times: add {role}_start and {role}_end (it starts at {starts})"
        )
    return mentions[0].start(), mentions[0].start() + len(term)
