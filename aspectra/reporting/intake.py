"""A review as a caller hands it over, checked and made ready to store and to read."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from aspectra.errors import AspectraError
from aspectra.reporting.spans import encodable, spans_of
from aspectra.schema import Sentiment, Span
from aspectra.tables.cells import cell_text, clip
from aspectra.text.plain import PlainText

Reviews = Iterable[Mapping[str, Any] | tuple[str, Sequence[Mapping[str, Any]]]]

# What scrapers leave behind. Any other tag may be the customer's own text, and stays.
_LEFTOVER = re.compile(r"(?P<line_break>(?:<|&lt;)/?(?:br|p) ?/?(?:>|&gt;))|&(?:amp;)*#?\w{1,10};", re.IGNORECASE)
_BETWEEN_CELLS = "\n\n"


class Point(NamedTuple):
    """A term that is not named is "". `spans` index the review's readable text."""

    aspect: str
    opinion: str
    sentiment: Sentiment
    request: bool
    topic: str | None
    score: float
    spans: dict[str, Span]


class Readable(NamedTuple):
    """A review's cells as one text. `cells` has each one's column and start, where there are several."""

    text: str
    cells: list[tuple[str, int]]
    points: list[Point]


def checked_reviews(reviews: Reviews, *columns: str | None) -> Iterator[Mapping[str, Any]]:
    """Each review as a dict that has "text", "triplets" and those of `columns` that are not None."""
    for number, review in enumerate(reviews):
        if isinstance(review, tuple) and len(review) == 2:
            review = {"text": review[0], "triplets": review[1]}
        if not isinstance(review, Mapping):
            raise AspectraError(f"Review {number} is {clip(repr(review))}: expected (text, triplets) or a dict.")
        for column in ("text", "triplets", *filter(None, columns)):
            if column not in review:
                raise AspectraError(f"Review {number} has no {column!r}. It has: {', '.join(map(repr, review))}.")
        triplets = review["triplets"]
        if not isinstance(triplets, Sequence) or not all(isinstance(triplet, Mapping) for triplet in triplets):
            raise AspectraError(f"Review {number} has the triplets {clip(repr(triplets))}: expected a list of dicts.")
        yield review


def readable(text: str | Mapping[str, str], triplets: Sequence[Mapping[str, Any]]) -> Readable:
    """The review without entities, and its points with offsets into that. An aspect never mentioned is no point."""
    cells = dict(text) if isinstance(text, Mapping) else {"": text}
    by_column: dict[str, list[Mapping[str, Any]]] = {column: [] for column in cells}
    for triplet in triplets:
        column = triplet.get("column", "") if len(cells) > 1 else next(iter(cells), "")
        if column not in cells:
            raise AspectraError(f"A triplet has the column {column!r}, but its review has {list(cells)}.")
        if triplet.get("sentiment", "") is not None:
            by_column[column].append(triplet)

    whole, starts, points = "", [], []
    for column, cell in cells.items():
        cell = cell if isinstance(cell, str) else cell_text(cell)
        if cell.strip():
            whole += _BETWEEN_CELLS if whole else ""
            starts.append((cell_text(column), len(whole)))
        spans = [spans_of(cell, triplet) for triplet in by_column[column]]
        # The text is cleaned piece by piece, so that each term's new place is known.
        cuts = sorted({0, len(cell), *(offset for found in spans for span in found.values() for offset in span)})
        moved = {0: len(whole)}
        for start, end in pairwise(cuts if cell.strip() else ()):
            whole += _cleaned(cell[start:end])
            moved[end] = len(whole)
        for triplet, found in zip(by_column[column], spans, strict=True):
            located = {role: (moved.get(start, 0), moved.get(end, 0)) for role, (start, end) in found.items()}
            points.append(_point(triplet, {role: span for role, span in located.items() if span[0] < span[1]}))
    return Readable(whole, starts if len(cells) > 1 else [], points)


def _point(triplet: Mapping[str, Any], spans: dict[str, Span]) -> Point:
    aspect, opinion = (" ".join(_cleaned(cell_text(triplet.get(role))).split()) for role in ("aspect", "opinion"))
    topic = cell_text(triplet["topic"]) if "topic" in triplet else None
    score = 1.0 if triplet.get("score") is None else float(triplet["score"])
    return Point(aspect, opinion, triplet["sentiment"], bool(triplet.get("request")), topic, score, spans)


def _cleaned(text: str) -> str:
    text = encodable(text).replace("\0", "\ufffd")
    return _LEFTOVER.sub(lambda found: "\n" if found["line_break"] else PlainText(found[0]).text, text)
