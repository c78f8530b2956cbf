"""Things that are merely named in a column of pros or cons. There, a bare "The parking" is praise or a complaint."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from aspectra.evaluation.matching import key_of
from aspectra.schema import OVERALL, Sentiment, Span, Triplet
from aspectra.text.offsets import overlap

_MAX_WORDS = 6
_SENTENCE = re.compile(r"(?:[^.!?;\r\n•]|\.(?=\w))+")
_ITEM = re.compile(r"(?P<article>(?:(?:and|or|the|their|its|our|an?|no) +)*)\w(?:[^,]*[\w%])?", re.IGNORECASE)
_WORD = re.compile(r"\w+(?:['’]\w+)?")
# With one of these, a sentence says more than a name, or names nothing: it is for the model to judge.
_NOT_IN_A_NAME = re.compile(
    r"i|we|you|he|she|it|they|me|us|them|this|that|there|(i|we|you|it|they|that|there)['’]\w+|\w+n['’]t"
    r"|am|is|are|was|were|be|been|has|have|had|do|does|did|can|cannot|could|will|would|should|not|never|but|if"
    r"|nothing|none|zero|zilch|any|anything|complaints?|issues?|problems?|negatives?|positives?|pros?|cons?|comments?"
    r"|see|show|read|above|below|same|thanks?|yes|ok|okay|fine|etc|overall|otherwise|however|honestly|really|https?|www|br",
    re.IGNORECASE,
)


class BareItem(NamedTuple):
    phrase: Span  # "The parking"
    name: Span  # "parking"
    sentiment: Sentiment  # That of its column.


def bare_items(text: str, sentiment: Sentiment) -> Iterator[BareItem]:
    """The items of each sentence that is only a name, or a list of names."""
    for sentence in _SENTENCE.finditer(text):
        items = list(_ITEM.finditer(text, *sentence.span()))
        words = [_WORD.findall(item[0]) for item in items]
        if all(len(of_item) <= _MAX_WORDS and not any(map(_NOT_IN_A_NAME.fullmatch, of_item)) for of_item in words):
            for item in items:
                if re.search(r"[^\W\d_]{2}", text[item.end("article") : item.end()]):
                    yield BareItem(item.span(), (item.end("article"), item.end()), sentiment)


def as_sentence(text: str, item: BareItem) -> str:
    """What the item and its column say together, for a model to read."""
    return f"The {text[slice(*item.name)]} was {'good' if item.sentiment == 'positive' else 'bad'}."


def lies_in(item: BareItem, result: Mapping[str, Any]) -> bool:
    """Whether a result's aspect or opinion overlaps the item."""
    terms = (term for term in ("aspect", "opinion") if result.get(term))
    return any(overlap(item.phrase, (result[f"{term}_start"], result[f"{term}_end"])) for term in terms)


def is_judged(item: BareItem, found: Sequence[Triplet], in_sentence: Sequence[Triplet]) -> bool:
    """Whether the item has a sentiment in its own words, so that what the model `found` in it stands.

    A model that knows unnamed aspects takes a lone noun for an opinion, and guesses its sentiment. A real opinion, such
    as "All good" under cons, shows in that the model finds it `in_sentence` too, against the sentence's own verdict.
    """
    judgements = [triplet for triplet in found if triplet["sentiment"] != "neutral"]
    if not judgements:
        return False
    if any(one["aspect"] or one.get("request") or one.get("topic") == OVERALL for one in judgements):
        return True
    if all(one["sentiment"] == item.sentiment for one in judgements):
        return item.name == item.phrase or any(one["opinion_start"] < item.name[0] for one in judgements)
    is_a_thing = item.name != item.phrase or any(one.get("topic") != OVERALL for one in in_sentence)
    return not is_a_thing or any(one["sentiment"] != item.sentiment for one in in_sentence)


def by_column(triplet: Triplet, items: Sequence[BareItem]) -> Triplet:
    """A corrected point that only names an item is praise or a complaint by its column, wherever it was corrected."""
    if triplet["sentiment"] != "neutral" and not triplet.get("request"):
        aspect, opinion = key_of(triplet).pair
        for item in items:
            if aspect == item.name and opinion in (item.phrase, item.name):
                return {**triplet, "sentiment": item.sentiment}
    return triplet


def as_triplet(text: str, item: BareItem) -> Triplet:
    """Its score is 1, as the customer chose the column."""
    return Triplet(
        aspect=text[slice(*item.name)],
        opinion=text[slice(*item.phrase)],
        sentiment=item.sentiment,
        score=1.0,
        aspect_start=item.name[0],
        aspect_end=item.name[1],
        opinion_start=item.phrase[0],
        opinion_end=item.phrase[1],
    )
