"""Sentences that truly hold no triplet.

Every sentence of the benchmarks holds one, so a model trained on them alone finds one everywhere. Other corpora have
sentences with no label, but some of those do praise ("Great laptop!") and would teach the model to miss it.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

from aspectra.schema import Example
from aspectra.text.words import lower_words

_OPINION_SHARE = 0.3  # A word is an opinion word if this share of its uses are in an opinion.
_ASPECT_SHARE = 0.03  # A word may be an aspect if this share of its uses end one,
_COMMON = 8  # or if it has fewer uses than this.


def opinion_free(candidates: Iterable[Example], labelled: Sequence[Example]) -> list[Example]:
    """The candidates with no opinion labelled that also lack an opinion word, or any word that could be an aspect.

    Both kinds of word are learned from `labelled`.
    """
    uses = Counter(word for example in labelled for word in lower_words(example["text"]))
    as_opinion = Counter(word for term in _terms(labelled, "opinion") for word in term)
    as_aspect = Counter(word for term in _terms(labelled, "aspect") for word in term[-1:])

    def is_opinion(word: str) -> bool:
        return as_opinion[word] > _OPINION_SHARE * uses[word]

    def may_be_aspect(word: str) -> bool:
        return as_aspect[word] > _ASPECT_SHARE * uses[word] or (uses[word] < _COMMON and not is_opinion(word))

    kept: list[Example] = []
    for example in candidates:
        words = lower_words(example["text"])
        unlabelled = not any(label["opinion"] for label in example["triplets"])
        if unlabelled and not (any(map(is_opinion, words)) and any(map(may_be_aspect, words))):
            kept.append({"text": example["text"], "triplets": []})
    return kept


def _terms(examples: Sequence[Example], kind: Literal["aspect", "opinion"]) -> Iterable[list[str]]:
    for example in examples:
        for term in dict.fromkeys(label[kind] for label in example["triplets"]):
            yield lower_words(term or "")
