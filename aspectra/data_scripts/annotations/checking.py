"""From a user's text and triplets to checked labels, with every offset filled in."""

import re
from collections.abc import Mapping
from typing import Any

from aspectra.data_scripts.annotations.offsets import countings, trimmed
from aspectra.data_scripts.labels import known_sentiment, labelled
from aspectra.errors import AspectraError
from aspectra.schema import Label, Span
from aspectra.tables.cells import as_text
from aspectra.text.mentions import Mentions, name_words

# Spreadsheets write TRUE and FALSE in their user's language.
_YES = {"true", "yes", "y", "x", "1", "1.0", "request", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar"}
_NO = {"false", "no", "n", "", "0", "0.0", "falsch", "faux", "falso", "onwaar"}


def require_keys(record: Any, *keys: str) -> None:
    if not isinstance(record, Mapping) or not record.keys() >= set(keys):
        found = f"the keys {list(record)}" if isinstance(record, Mapping) else f"{record!r:.60}"
        raise AspectraError(f"expected an object with the keys {list(keys)}, found {found}")


def checked_label(text: str, triplet: Any) -> Label:
    require_keys(triplet, "aspect", "sentiment")
    sentiment = known_sentiment(triplet["sentiment"])
    label = labelled(text, _span(text, triplet, "aspect"), _span(text, triplet, "opinion"), sentiment)
    if "request" in triplet:
        label["request"] = _is_request(triplet["request"])
        if label["request"] and sentiment != "negative":
            raise AspectraError(f"a request counts as negative, but this one is {sentiment}: change one of the two")
    if "topic" in triplet:
        label["topic"] = " ".join(as_text(triplet["topic"]).split()) or None
    return label


def _is_request(value: Any) -> bool:
    if (answer := as_text(value).strip().casefold()) not in _YES | _NO:
        raise AspectraError(f"request must be true or false, yes or no, or empty, not {value!r:.60}")
    return answer in _YES


def _span(text: str, triplet: Mapping[str, Any], role: str) -> Span | None:
    term, start, end = (triplet.get(key) for key in (role, f"{role}_start", f"{role}_end"))
    start, end = (int(n) if isinstance(n, float) and n.is_integer() else n for n in (start, end))  # As pandas writes.
    has_offsets = (start, end) != (None, None)
    if term is None and not has_offsets:
        return None
    if not isinstance(term, str) or not term.strip():
        raise AspectraError(f"the {role} must be a piece of the text, or null with no offsets, not {term!r}")
    if not has_offsets:
        return _only_mention(text, term.strip(), role)
    if type(start) is type(end) is int and 0 <= start < end and (span := _at_offsets(text, term, start, end)):
        return trimmed(text, *span)
    if not (type(start) is type(end) is int and 0 <= start < end <= len(text)):
        raise AspectraError(
            f"{role}_start and {role}_end must be rising integers from 0 to {len(text)}, not {start!r} and {end!r}"
        )
    raise AspectraError(
        f"the {role} is {term!r}, but text[{start}:{end}] is {text[start:end]!r}: mend the offsets or delete them"
    )


def _at_offsets(text: str, term: str, start: int, end: int) -> Span | None:
    """Where the offsets lead to the term's words, however they were counted."""
    if end <= len(text) and text[start:end] == term:
        return start, end
    spans = ((counting[start], counting[end]) for counting in countings(text) if counting.keys() >= {start, end})
    return next((span for span in spans if name_words(text[slice(*span)]) == name_words(term) != ()), None)


def _only_mention(text: str, term: str, role: str) -> Span:
    """The term as typed, else with other case, spacing or quotes, else inside a word ("rice" in "price")."""

    def found(pattern: str) -> list[Span]:
        return [(match.start(), match.start() + len(term)) for match in re.finditer(pattern, text)]

    mentions = (
        found(rf"(?<!\w)(?={re.escape(term)}(?!\w))")
        or (name_words(term) and Mentions(text).find(term))
        or found(f"(?={re.escape(term)})")
    )
    if not mentions:
        raise AspectraError(f"the {role} {term!r} is not in the text")
    if len(mentions) > 1:
        starts = ", ".join(str(start) for start, _ in mentions[:5])
        raise AspectraError(
            f"the {role} {term!r} occurs {len(mentions)} times: add {role}_start and {role}_end (it starts at {starts})"
        )
    return mentions[0]
