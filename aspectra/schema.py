"""Triplets and labelled examples, as plain JSON-ready dicts.

Offsets index the user's own Python string, end exclusive: `text[aspect_start:aspect_end]` is the aspect.
"""

from typing import TYPE_CHECKING, Literal, NamedTuple, NotRequired, TypedDict

if TYPE_CHECKING:
    from numpy import ndarray

TRIPLET_TASK = "aspect-triplet-extraction"
SENTIMENT_TASK = "aspect-sentiment-classification"

Sentiment = Literal["positive", "negative", "neutral"]

# A sentiment's position here is its class in every checkpoint.
SENTIMENTS: tuple[Sentiment, ...] = ("positive", "negative", "neutral")

# What counts as a triplet. The papers' convention, "explicit", needs a named aspect and an evaluative word. "complete"
# also takes events, requests, and opinions whose aspect is not named.
Convention = Literal["explicit", "complete"]
# For each value of a config's `convention`, those that the model gives, the default first.
CONVENTIONS: dict[str, tuple[Convention, ...]] = {
    "explicit": ("explicit",),
    "complete": ("complete",),
    "both": ("complete", "explicit"),
}

OVERALL = "overall"  # The topic of a verdict on the whole product.

Span = tuple[int, int]  # A term's start and end.
OFFSETS = ("aspect_start", "aspect_end", "opinion_start", "opinion_end")


class Neighbor(TypedDict):
    """A training triplet that the model consulted. The terms are None where a checkpoint was shared without them."""

    aspect: str | None
    opinion: str | None
    sentiment: Sentiment
    weight: float


class PointVectors(NamedTuple):
    """What a point is about. The first three have length 1, and compare with `TripletExtractor.embed` of any text."""

    topic: "ndarray"  # Near the name of its topic.
    phrase: "ndarray"  # Near its aspect and opinion, read as a text of their own.
    sentence: "ndarray"  # Near its sentence.
    key: "ndarray"  # RLI's representation of the pair, which compares with other keys.


class Triplet(TypedDict):
    """What a model found: one point of a review. An aspect that is not named is None, and so are its offsets."""

    aspect: str | None
    opinion: str
    sentiment: Sentiment
    request: NotRequired[bool]  # From a model of the complete convention. A request is negative.
    topic: NotRequired[str | None]  # From a model with topic vectors. None if none of the user's topics fits.
    score: float
    aspect_start: int | None
    aspect_end: int | None
    opinion_start: int
    opinion_end: int
    column: NotRequired[str]  # The cell that the offsets index, where a review has several.
    evidence: NotRequired[list[Neighbor]]
    probabilities: NotRequired[list[float]]  # Of each of `SENTIMENTS`. Only a teacher's pairs have them.
    vectors: NotRequired["PointVectors"]  # On request.


class Label(TypedDict):
    """A gold triplet. An implicit or unlabelled term is None, and so are its offsets."""

    aspect: str | None
    opinion: str | None
    sentiment: Sentiment
    aspect_start: int | None
    aspect_end: int | None
    opinion_start: int | None
    opinion_end: int | None
    request: NotRequired[bool]
    topic: NotRequired[str | None]
    probabilities: NotRequired[list[float]]  # Of each of `SENTIMENTS`, in a soft label.


class Example(TypedDict):
    """A labelled text: one line of a label file, or one row of a corpus."""

    text: str
    triplets: list[Label]
    made_up: NotRequired[bool]  # Set in training, so that the text stays out of a store.
    convention: NotRequired[Convention]  # In training, the output that learns from it. By default the default one.


def convention_for(example: Example, conventions: tuple[Convention, ...]) -> Convention:
    """Which of a model's `conventions` the example belongs to: the one that it names, or else the default."""
    named = example.get("convention", conventions[0])
    return named if named in conventions else conventions[0]
