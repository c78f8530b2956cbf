"""How alike a text's points are to the corrected texts' points."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aspectra.schema import Triplet
from aspectra.text.words import WORD, word_form
from aspectra.topics.vectors import unit

_REVERSING = frozenset(("not", "no", "never", "too"))  # "Too spicy" and "not spicy" say nothing of "spicy".
_EMPTY_WORDS = """
    a an the and or but of to in on at for with from by as is are was were be been am has have had do does did it its
    this that i me my we us our you your he she his her they them their so very really quite more most
"""
_IGNORED = _REVERSING.union(_EMPTY_WORDS.split())

_Word = tuple[str, frozenset[str]]  # A word of an opinion, and the reversing words that the opinion has.


class Likeness(NamedTuple):
    """Cosines, [points, stored points]. The first four are of the fields of `PointVectors`."""

    topic: np.ndarray
    phrase: np.ndarray
    sentence: np.ndarray
    key: np.ndarray
    text: np.ndarray  # Of the whole texts, which is low between two domains.
    words: np.ndarray  # Of the opinions' sets of words.


class PointIndex:
    """The points of some texts. Each text has at least one."""

    def __init__(self, texts: Sequence[Sequence[Triplet]]) -> None:
        points = [point for of_text in texts for point in of_text]
        self._vectors = _vectors(points)
        self._texts = np.array([_text_vector(of_text) for of_text in texts])
        self._text_of = np.repeat(np.arange(len(texts)), [len(of_text) for of_text in texts])
        words = [_opinion_words(point) for point in points]
        self._word_counts = np.array([len(each) for each in words])
        self._points_with: dict[_Word, list[int]] = defaultdict(list)
        for number, of_point in enumerate(words):
            for word in of_point:
                self._points_with[word].append(number)

    def likeness(self, points: Sequence[Triplet]) -> Likeness:
        """`points` are all those of one text."""
        topic, phrase, sentence, key = (a @ b.T for a, b in zip(_vectors(points), self._vectors, strict=True))
        text = np.broadcast_to((self._texts @ _text_vector(points))[self._text_of], key.shape)
        shared = np.zeros_like(key)
        for row, words in zip(shared, map(_opinion_words, points), strict=True):
            for word in words:
                row[self._points_with.get(word, [])] += 1
            row /= np.sqrt(len(words) * self._word_counts)
        return Likeness(topic, phrase, sentence, key, text, shared)


def _vectors(points: Sequence[Triplet]) -> list[np.ndarray]:
    """For each field of `PointVectors`, unit vectors [points, size]."""
    return [unit(np.array(field, np.float32)) for field in zip(*(point["vectors"] for point in points), strict=True)]


def _text_vector(points: Sequence[Triplet]) -> np.ndarray:
    return unit(np.asarray(np.sum([point["vectors"].sentence for point in points], 0, np.float32)))


def _opinion_words(point: Triplet) -> set[_Word]:
    """The words that carry its meaning. There is at least one."""
    words = {part for word in WORD.finditer(point["opinion"]) for part in word_form(word[0]).lower().split()}
    meaningful = {word for word in words - _IGNORED if word.isalnum()} or {point["opinion"].lower()}
    return {(word, _REVERSING & words) for word in meaningful}
