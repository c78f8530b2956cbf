"""What the classifier gives for an aspect, as plain JSON-ready dicts. Offsets are as in `aspectra.schema`."""

from typing import NotRequired, TypedDict

from aspectra.schema import Sentiment


class WordAttention(TypedDict):
    """One hop's attention to one word. A kind of attention that the model goes without is None."""

    word: str
    start: int
    end: int
    content: float | None
    graph: float | None
    mixed: float


class AspectSentiment(TypedDict):
    """The sentiment of a given aspect. For one that the text does not mention, all but `aspect` is None."""

    aspect: str | None  # None for a triplet whose aspect is not named.
    sentiment: Sentiment | None
    score: float | None
    aspect_start: int | None
    aspect_end: int | None
    probabilities: NotRequired[list[float] | None]  # Of each of `SENTIMENTS`, on request.
    attention: NotRequired[list[list[WordAttention]] | None]  # For each hop, each word of the sentence.
