"""From a user's text and triplets to checked labels, with every offset filled in."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from aspectra.data_scripts.annotations.offsets import countings, trimmed
from aspectra.data_scripts.annotations.placing import (
    Drafted,
    Pair,
    inside,
    likeliest_pairs,
    mentions,
    partner_sentences,
    sentence_places,
)
from aspectra.data_scripts.labels import REQUEST, known_sentiment, labelled
from aspectra.errors import AspectraError
from aspectra.schema import Label, Span
from aspectra.tables.cells import as_text
from aspectra.text.mentions import name_words

_ROLES = ("aspect", "opinion")
_BLANK = re.compile(r"[\s\-\u2010-\u2015\u2212]*")
# Spreadsheets write TRUE and FALSE in their user's language.
_YES = {"true", "yes", "y", "x", "1", "1.0", REQUEST, "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar"}
_NO = {"false", "no", "n", "", "0", "0.0", "falsch", "faux", "falso", "onwaar"}


def require_keys(record: Any, *keys: str) -> None:
    if not isinstance(record, Mapping) or not record.keys() >= set(keys):
        found = f"the keys {list(record)}" if isinstance(record, Mapping) else f"{record!r:.60}"
        raise AspectraError(f"expected an object with the keys {list(keys)}, found {found}")


def checked_label(text: str, triplet: Any) -> Label:
    """`request` and `topic` are in the label only if the triplet has them. "request" serves as a sentiment too."""
    require_keys(triplet, "aspect", "sentiment")
    if as_text(triplet["sentiment"]).strip().casefold() == REQUEST:
        triplet = {**triplet, "sentiment": "negative", "request": True}
    sentiment = known_sentiment(triplet["sentiment"])
    label = labelled(text, *_spans(text, triplet), sentiment)
    if "request" in triplet:
        label["request"] = as_text(triplet["request"]).strip().casefold() in _YES and sentiment == "negative"
    if "topic" in triplet:
        label["topic"] = " ".join(as_text(triplet["topic"]).split()) or None
    return label


def has_unread_request(triplet: Mapping[str, Any], label: Label) -> bool:
    """Whether `request` holds something that did not make the label one. Earlier files may use the name otherwise."""
    return not label.get("request") and as_text(triplet.get("request")).strip().casefold() not in _NO


def is_unnamed(term: object, text: str) -> bool:
    """Whether a term stands for none: it is null, empty, a dash, or a NULL or N/A that the text does not have."""
    if not isinstance(term, str):
        return term is None
    return bool(_BLANK.fullmatch(term)) or (term.strip().casefold() in ("null", "n/a") and term.strip() not in text)


def _spans(text: str, triplet: Mapping[str, Any]) -> Pair:
    drafted = Drafted.read(as_text(triplet.get("drafted_at")))
    within = sentence_places(text, as_text(triplet.get("sentence")).strip(), drafted)
    aspects, opinions = (_candidates(text, triplet, role, within) for role in _ROLES)
    if elsewhere := partner_sentences(text, within, aspects, opinions):
        there = [_candidates(text, triplet, role, elsewhere) for role in _ROLES]
        if all(inside(spans, elsewhere) for spans in there):
            aspects, opinions = there
    pairs = likeliest_pairs(text, aspects, opinions, drafted)
    for role, spans, still_open in zip(_ROLES, (aspects, opinions), zip(*pairs, strict=True), strict=True):
        if len(set(still_open)) > 1:
            starts = ", ".join(str(span[0]) for span in spans[:5] if span)
            raise AspectraError(
                f"the {role} {triplet[role].strip()!r} occurs {len(spans)} times: under `sentence`, give a piece of "
                f"the text that holds only the one you mean, or add {role}_start and {role}_end (it starts at {starts})"
            )
    return pairs[0]


def _candidates(text: str, triplet: Mapping[str, Any], role: str, within: Sequence[Span]) -> Sequence[Span | None]:
    """Each place that the term may stand for."""
    term, start, end = (triplet.get(key) for key in (role, f"{role}_start", f"{role}_end"))
    start, end = (int(n) if isinstance(n, float) and n.is_integer() else n for n in (start, end))  # As pandas writes.
    has_offsets = (start, end) != (None, None)
    if not has_offsets and is_unnamed(term, text):
        return [None]
    if not isinstance(term, str) or not term.strip():
        raise AspectraError(f"the {role} must be a piece of the text, or null with no offsets, not {term!r}")
    if not has_offsets:
        if spans := mentions(text, term.strip(), within):
            return spans
        raise AspectraError(f"the {role} {term.strip()!r} is not in the text")
    if type(start) is type(end) is int and 0 <= start < end and (span := _at_offsets(text, term, start, end)):
        return [trimmed(text, *span)]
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
