"""Finds the words of hints in a text. Vectors miss what the model never saw, such as a product's own terms."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from aspectra.schema import Triplet

_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"(?<=\w{3})(ies|ied|ily|ing|ed|es|ly)$|(?<=\w\w)(?<![su])s$")
_LAST_LETTER = re.compile(r"(?<=\w{3})[ey]$|(?<=\w\w([a-z]))\1$")
_STEM_LETTERS, _LONG_STEM_LETTERS = 6, 8
# Unrelated words start with these, such as "customer" and "customization".
_SHARED_START = re.compile(
    "access|applic|commun|compan|compet|contra|conver|custom|genera|instru|intern|organi|person|proces|produc|transp"
)
_OWN_MEANING = {"parking", "booking", "rating", "setting", "training", "evening", "care", "news"}
_EMPTY_WORDS = """a an the of and or to for in on at with is are was were be been it its my our your i we you they me
    this that not no very too s t"""
_EMPTY = frozenset(_EMPTY_WORDS.split())
_CONTEXT = 150  # The most characters on each side of an opinion that count as its sentence.
_SENTENCE_END = re.compile(r"[.!?](?!\w)|\n")


def stems(text: str) -> frozenset[str]:
    """Of the words that carry meaning, cut so that "crash", "crashes" and "crashing" are equal."""
    return frozenset(map(_stem, set(_WORD.findall(text.lower())) - _EMPTY))


@lru_cache(maxsize=2**13)
def words_with_stems(term: str) -> tuple[tuple[str, str], ...]:
    """Of a lower-case term, in order."""
    return tuple((word, _stem(word)) for word in _WORD.findall(term) if word not in _EMPTY)


class PointWords(NamedTuple):
    """The stems in each part of a point."""

    aspect: frozenset[str]
    opinion: frozenset[str]
    sentence: frozenset[str]

    @classmethod
    def of(cls, text: str, point: Triplet) -> "PointWords":
        start, end = point["opinion_start"], point["opinion_end"]
        before = _SENTENCE_END.split(text[max(start - _CONTEXT, 0) : start])[-1]
        after = _SENTENCE_END.split(text[end : end + _CONTEXT], maxsplit=1)[0]
        return cls(stems(point["aspect"] or ""), stems(point["opinion"]), stems(before + text[start:end] + after))


class Keywords:
    """The hints of each topic, by their stems."""

    def __init__(self, hints: Iterable[Iterable[str]]) -> None:
        self._hints: dict[str, list[tuple[int, frozenset[str]]]] = defaultdict(list)
        for topic, of_topic in enumerate(hints):
            for hint in set(map(stems, of_topic)):
                for stem in hint:
                    self._hints[stem].append((topic, hint))

    def matches(self, text: frozenset[str]) -> dict[int, float]:
        """By topic number: 1 if the stems hold a whole hint, else the square of the largest share of one."""
        best: dict[int, float] = {}
        for stem in text:
            for topic, hint in self._hints.get(stem, ()):
                best[topic] = max(best.get(topic, 0), (len(hint & text) / len(hint)) ** 2)
        return best


@lru_cache(maxsize=2**14)
def _stem(word: str) -> str:
    letters = _LONG_STEM_LETTERS if _SHARED_START.match(word) else _STEM_LETTERS
    return word if word in _OWN_MEANING else _LAST_LETTER.sub("", _ENDING.sub("", word))[:letters]
