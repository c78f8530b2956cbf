"""A label from its spans, so that its terms always agree with its offsets."""

from aspectra.evaluation.matching import Span
from aspectra.schema import Label, Sentiment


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
