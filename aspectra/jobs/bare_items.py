"""Things that are merely named in a column of pros or cons. There, a bare "The parking" is praise or a complaint."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from aspectra.schema import Sentiment, Span, Triplet

_MAX_WORDS = 6
_SENTENCE = re.compile(r"(?:[^.!?;\r\n•]|\.(?=\w))+")
_ITEM = re.compile(r"(?P<article>(?:(?:and|or|the|their|its|our|an?|no) +)*)\w(?:[^,]*[\w%])?", re.IGNORECASE)
_WORD = re.compile(r"\w+(?:['’]\w+)?")
# With one of these, a sentence says more than a name, or names nothing: it is for the model to judge.
_NOT_IN_A_NAME = re.compile(
    r"i|we|you|he|she|it|they|me|us|them|this|that|there|(i|we|you|it|they|that|there)['’]\w+|\w+n['’]t"
    r"|am|is|are|was|were|be|been|has|have|had|do|does|did|can|cannot|could|will|would|should|not|never|but|if"
    r"|nothing|none|any|anything|complaints?|issues?|problems?|negatives?|positives?|pros?|cons?|comments?"
    r"|see|show|read|above|below|same|thanks?|yes|ok|okay|fine|etc|overall|otherwise|however|honestly|really|https?|www|br",
    re.IGNORECASE,
)


class BareItem(NamedTuple):
    phrase: Span  # "The parking"
    name: Span  # "parking"


def bare_items(text: str) -> Iterator[BareItem]:
    """The items of each sentence that is only a name, or a list of names."""
    for sentence in _SENTENCE.finditer(text):
        items = list(_ITEM.finditer(text, *sentence.span()))
        words = [_WORD.findall(item[0]) for item in items]
        if all(len(of_item) <= _MAX_WORDS and not any(map(_NOT_IN_A_NAME.fullmatch, of_item)) for of_item in words):
            for item in items:
                if re.search(r"[^\W\d_]{2}", text[item.end("article") : item.end()]):
                    yield BareItem(item.span(), (item.end("article"), item.end()))


def as_sentence(text: str, item: BareItem, sentiment: Sentiment) -> str:
    """What the item and its column say together, for a model to find the topic in."""
    return f"The {text[slice(*item.name)]} was {'good' if sentiment == 'positive' else 'bad'}."


def lies_in(item: BareItem, result: Mapping[str, Any]) -> bool:
    """Whether a result's aspect or opinion overlaps the item."""
    start, end = item.phrase
    terms = (term for term in ("aspect", "opinion") if result.get(term))
    return any(result[f"{term}_start"] < end and start < result[f"{term}_end"] for term in terms)


def as_triplet(text: str, item: BareItem, sentiment: Sentiment) -> Triplet:
    """Its score is 1, as the customer chose the column."""
    return Triplet(
        aspect=text[slice(*item.name)],
        opinion=text[slice(*item.phrase)],
        sentiment=sentiment,
        score=1.0,
        aspect_start=item.name[0],
        aspect_end=item.name[1],
        opinion_start=item.phrase[0],
        opinion_end=item.phrase[1],
    )
