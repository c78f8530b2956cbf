"""Aspects in unlabelled sentences, for a teacher to classify: the terms that labelled corpora take for aspects."""

from collections import Counter
from collections.abc import Collection, Iterable

from aspectra.schema import Example
from aspectra.text.mentions import Mentions, name_words

# A term such as "it" or "use" is labelled now and then, but most of its mentions are no aspect.
_LEAST_LABELS, _LEAST_SHARE = 2, 0.25
_MOST_WORDS = 4

Term = tuple[str, ...]


def aspect_lexicon(examples: Iterable[Example]) -> set[Term]:
    """The terms that are labelled as aspects in a fair share of their mentions."""
    labelled, texts = Counter[Term](), []
    for example in examples:
        aspects = {(label["aspect_start"], label["aspect"]) for label in example["triplets"]}
        labelled.update(name_words(aspect) for _, aspect in aspects if aspect)
        texts.append(example["text"])
    terms = {term for term, count in labelled.items() if count >= _LEAST_LABELS}
    mentioned = Counter(term for text in texts for term, _ in Mentions(text).longest(terms, _MOST_WORDS))
    return {term for term, count in mentioned.items() if labelled[term] >= _LEAST_SHARE * count}


def known_aspects(text: str, lexicon: Collection[Term]) -> list[dict[str, int]]:
    """The lexicon's terms in `text`, as the classifier takes them."""
    return [{"start": start, "end": end} for _, (start, end) in Mentions(text).longest(lexicon, _MOST_WORDS)]
