"""Where a text mentions an aspect that is given by name."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from operator import contains

from aspectra.schema import Span
from aspectra.text.plain import PARAGRAPH_BREAK, PlainText
from aspectra.text.plurals import plurals
from aspectra.text.words import WORD, word_form

# Word processors have hyphens of their own.
_HYPHENS = str.maketrans({"\u2010": "-", "\u2013": "-", "\u2212": "-"})


def _folded(word: str) -> str:
    return word_form(word).casefold().translate(_HYPHENS).replace("i\u0307", "i")  # "İ" folds to i and a dot.


@lru_cache(maxsize=2**12)
def name_words(name: str) -> tuple[str, ...]:
    """The words that a mention of `name` must have."""
    return tuple(_folded(word[0]) for word in WORD.finditer(PlainText(name).text))


class Mentions:
    """Finds names in one text: whole words, whatever their letter case and the space or markup between them."""

    def __init__(self, text: str) -> None:
        self._plain = PlainText(text)
        self._matches = list(WORD.finditer(self._plain.text))
        self._words = tuple(_folded(word[0]) for word in self._matches)
        self._positions = defaultdict(list)
        for position, word in enumerate(self._words):
            self._positions[word].append(position)

    def find(self, name: str, or_plural: bool = False) -> list[Span]:
        """The offsets of each mention, in text order. `name` has at least one word.

        With `or_plural`, any of its words may be in the plural, as in "wine lists" and "bottles of wine".
        """
        forms = [{word, *plurals(word)} if or_plural else {word} for word in name_words(name)]
        candidates = sorted(i for form in forms[0] for i in self._positions.get(form, ()))
        starts = (i for i in candidates if self._has_words(i, forms))
        return [span for first in starts if (span := self._span(first, len(forms)))]

    def longest(self, names: Collection[tuple[str, ...]], most_words: int) -> Iterator[tuple[tuple[str, ...], Span]]:
        """The mentions of many names, each given as its `name_words`. Of those that overlap, the first and longest."""
        first = 0
        while first < len(self._words):
            candidates = (self._words[first : first + length] for length in range(most_words, 0, -1))
            words = next((words for words in candidates if words in names), ())
            if words and (span := self._span(first, len(words))):
                yield words, span
            first += len(words) or 1

    def _has_words(self, first: int, forms: Sequence[Collection[str]]) -> bool:
        words = self._words[first : first + len(forms)]
        return len(words) == len(forms) and all(map(contains, forms, words))

    def _span(self, first: int, length: int) -> Span | None:
        """The offsets of these words, unless a paragraph ends among them."""
        start, end = self._matches[first].start(), self._matches[first + length - 1].end()
        return None if PARAGRAPH_BREAK in self._plain.text[start:end] else self._plain.original_span(start, end)
