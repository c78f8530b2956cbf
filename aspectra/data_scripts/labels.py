"""A label from its spans, so that its terms always agree with its offsets."""

from collections.abc import Iterable
from typing import Any

from aspectra.errors import AspectraError
from aspectra.schema import OFFSETS, SENTIMENTS, Label, Sentiment, Span

REQUEST = "request"  # Where people choose a sentiment, this stands for a negative point that is a request.

_SENTIMENTS: dict[str, Sentiment] = {name: sentiment for sentiment in SENTIMENTS for name in (sentiment, sentiment[:3])}


def sentiment_named(name: object) -> Sentiment | None:
    """`POS`, `pos` and `Positive` alike."""
    return _SENTIMENTS.get(name.strip().lower()) if isinstance(name, str) else None


def known_sentiment(name: object) -> Sentiment:
    if sentiment := sentiment_named(name):
        return sentiment
    raise AspectraError(f"the sentiment {name!r} is not one of {', '.join(SENTIMENTS)}")


def in_piece(labels: Iterable[Any], start: int, end: int) -> list[Any]:
    """The labels or points that lie in `text[start:end]`, with offsets into that."""
    located = ((label, {key: label[key] for key in OFFSETS if label[key] is not None}) for label in labels)
    return [
        label | {key: offset - start for key, offset in offsets.items()}
        for label, offsets in located
        if all(start <= offset <= end for offset in offsets.values())
    ]


def labelled(text: str, aspect: Span | None, opinion: Span | None, sentiment: Sentiment) -> Label:
    """The label with these character spans of `text`. None is an implicit or unlabelled term."""
    aspect_start, aspect_end = aspect or (None, None)
    opinion_start, opinion_end = opinion or (None, None)
    return Label(
        aspect=text[aspect_start:aspect_end] if aspect else None,
        opinion=text[opinion_start:opinion_end] if opinion else None,
        sentiment=sentiment,
        aspect_start=aspect_start,
        aspect_end=aspect_end,
        opinion_start=opinion_start,
        opinion_end=opinion_end,
    )
