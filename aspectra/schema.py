"""Triplets and labelled examples, as plain JSON-ready dicts.

Offsets index the user's own Python string, end exclusive: `text[aspect_start:aspect_end]` is the aspect.
"""

from typing import Literal, NotRequired, TypedDict

Sentiment = Literal["positive", "negative", "neutral"]

# A sentiment's position here is its class in every checkpoint.
SENTIMENTS: tuple[Sentiment, ...] = ("positive", "negative", "neutral")


class Neighbor(TypedDict):
    """A training triplet that the model consulted. The terms are None where a checkpoint was shared without them."""

    aspect: str | None
    opinion: str | None
    sentiment: Sentiment
    weight: float


class Triplet(TypedDict):
    """What a model found."""

    aspect: str
    opinion: str
    sentiment: Sentiment
    score: float
    aspect_start: int
    aspect_end: int
    opinion_start: int
    opinion_end: int
    evidence: NotRequired[list[Neighbor]]
    probabilities: NotRequired[list[float]]  # Of each of `SENTIMENTS`. Only a teacher's pairs have them.


class Label(TypedDict):
    """A gold triplet. An implicit or unlabelled term is None, and so are its offsets."""

    aspect: str | None
    opinion: str | None
    sentiment: Sentiment
    aspect_start: int | None
    aspect_end: int | None
    opinion_start: int | None
    opinion_end: int | None
    probabilities: NotRequired[list[float]]  # Of each of `SENTIMENTS`, in a soft label.


class Example(TypedDict):
    """A labelled text: one line of a label file, or one row of a corpus."""

    text: str
    triplets: list[Label]
    made_up: NotRequired[bool]  # Set by augmentation, so that the text stays out of a store.
