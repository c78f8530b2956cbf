"""Which points to quote, and how much of their reviews."""

import re
from collections import Counter
from typing import Any, NamedTuple, cast

from aspectra.reporting.ledger import Ledger, Verdicts
from aspectra.reporting.results import Quote
from aspectra.schema import Label, Sentiment, Span

CONTEXT = 100
_LONGEST_TERM = 100
_CANDIDATES = 300
_FINALISTS = 20  # Those whose reviews are read.
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|\s*\n\s*|(?<=[a-z][.!?])(?=[A-Z])")
_WORD = re.compile(r"\w{3,}")
_FILLERS = set(
    _WORD.findall(
        "the and was were are not too very for had has have that this with but they you your our its all any out did "
        "didn don doesn wasn isn can been from really just about even there than"
    )
)
_LABEL_KEYS = ("aspect", "opinion", "sentiment", "aspect_start", "aspect_end", "opinion_start", "opinion_end")


class Choice(NamedTuple):
    """A quote, and the number of its point in the ledger."""

    point: int
    quote: Quote


class _Candidate(NamedTuple):
    point: int
    opinion: str
    merit: float


def choose_quotes(
    ledger: Ledger, verdicts: Verdicts, key: str, sentiment: Sentiment, limit: int, requests: bool = False
) -> list[Choice]:
    """Sure points in the words that most reviews use, each with another opinion while there is one.

    No text comes twice. With `requests`, only requests are quoted. Without, they come last.
    """
    query = f"""SELECT rowid, sureness - request, opinion, iif(aspect_start IS NULL, '', folded) FROM points
        WHERE {verdicts.kind} = ? AND sentiment = ? AND request >= ? AND ifnull(opinion_start, aspect_start) NOT NULL
        ORDER BY sureness DESC LIMIT ?"""
    surest = ledger.query(query, key, sentiment, requests, _CANDIDATES).fetchall()
    typicality = _typicality([f"{opinion} {aspect}" for _, _, opinion, aspect in surest])
    stems = [word[:5] for word in _WORD.findall(key.lower())]  # A quote that names its topic explains itself.
    candidates = [
        _Candidate(
            point, opinion, sureness + 0.4 * typical + 0.1 * any(stem in f"{opinion} {aspect}" for stem in stems)
        )
        for (point, sureness, opinion, aspect), typical in zip(surest, typicality, strict=True)
    ]
    finalists = _varied(candidates, per_opinion=4)[:_FINALISTS]
    quotes = {point: _quote(ledger, point) for point, _, _ in finalists}
    finalists = [one._replace(merit=one.merit + 0.2 * _readability(quotes[one.point].text)) for one in finalists]
    by_text: dict[str, Choice] = {}
    for point, _, _ in _varied(finalists, per_opinion=1):
        by_text.setdefault(quotes[point].text, Choice(point, quotes[point]))
    return list(by_text.values())[:limit]


def _typicality(phrases: list[str]) -> list[float]:
    """From 0 to 1: how common each phrase's two commonest words are among all the phrases."""
    words = [set(_WORD.findall(phrase)) - _FILLERS for phrase in phrases]
    uses = Counter(word for own in words for word in own)
    commonness = [sum(sorted(uses[word] ** 0.5 for word in own)[-2:]) for own in words]
    commonest = max(commonness, default=0) or 1
    return [value / commonest for value in commonness]


def _varied(candidates: list[_Candidate], per_opinion: int) -> list[_Candidate]:
    """By merit, but an opinion that has come `per_opinion` times waits until the others have had their turn."""
    repeats: Counter[str] = Counter()
    turns = []
    for candidate in sorted(candidates, key=lambda candidate: -candidate.merit):
        turns.append((repeats[candidate.opinion] // per_opinion, candidate))
        repeats[candidate.opinion] += 1
    return [candidate for _, candidate in sorted(turns, key=lambda turn: turn[0])]


def _quote(ledger: Ledger, point: int) -> Quote:
    query = """SELECT text, sentiment, request, aspect_start, aspect_end, opinion_start, opinion_end,
            row, file, grp, day, rating
        FROM points JOIN reviews ON reviews.id = review JOIN texts ON texts.id = review WHERE points.rowid = ?"""
    text, sentiment, request, *columns = ledger.query(query, point).fetchone()
    spans = {"aspect": tuple(columns[:2]), "opinion": tuple(columns[2:4])}
    sentence, label = excerpt(text, sentiment, {role: span for role, span in spans.items() if None not in span})
    label["request"] = bool(request)
    return Quote(sentence, label, *columns[4:])


def _readability(quote: str) -> float:
    """1 for a whole sentence that is long enough to say something and short enough to take in at a glance."""
    return min(1, len(quote) / 50, 120 / len(quote)) - ("…" in quote)


def excerpt(text: str, sentiment: Sentiment, spans: dict[str, Span]) -> tuple[str, Label]:
    """The sentence of the spans, with "…" where it is cut, and their triplet with offsets into that."""
    spans = {role: (start, min(end, start + _LONGEST_TERM)) for role, (start, end) in spans.items()}
    windows: list[Span] = []
    for start, end in sorted(spans.values()):
        left, right = _sentence_start(text, start), _sentence_end(text, end)
        if windows and left <= windows[-1][1] + CONTEXT:
            previous = windows.pop()
            left, right = min(left, previous[0]), max(right, previous[1])
        windows.append((left, right))

    quote = ""
    label: dict[str, Any] = dict.fromkeys(_LABEL_KEYS) | {"sentiment": sentiment}
    for left, right in windows:
        quote += " … " if quote else "" if _starts_sentence(text, left) else "… "
        shift = len(quote) - left
        quote += text[left:right]
        for role, (start, end) in spans.items():
            if left <= start and end <= right:
                label |= {role: text[start:end], f"{role}_start": start + shift, f"{role}_end": end + shift}
    is_whole = right == len(text) or _SENTENCE_BREAK.match(text, right)
    return quote + ("" if is_whole else " …"), cast(Label, label)


def _starts_sentence(text: str, position: int) -> bool:
    return position == 0 or position in _sentence_starts(text, position)


def _sentence_starts(text: str, position: int) -> list[int]:
    """Those within `CONTEXT` up to `position`."""
    breaks = _SENTENCE_BREAK.finditer(text, max(0, position - CONTEXT), position + 1)
    return [found.end() for found in breaks if found.end() <= position]


def _sentence_start(text: str, start: int) -> int:
    """Of the sentence at `start`, or of the earliest word within `CONTEXT`."""
    limit = max(0, start - CONTEXT)
    if starts := _sentence_starts(text, start):
        return starts[-1]
    return limit and max(limit, text.find(" ", limit, start) + 1)


def _sentence_end(text: str, end: int) -> int:
    """Of the sentence at `end`, or of the last word within `CONTEXT`."""
    limit = end + CONTEXT
    if found := _SENTENCE_BREAK.search(text, end, limit):
        return found.start()
    return len(text) if limit >= len(text) else max(end, text.rfind(" ", end, limit))
