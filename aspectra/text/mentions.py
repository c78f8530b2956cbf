"""Where a text mentions an aspect that is given by name."""

from collections import defaultdict
from functools import lru_cache

from aspectra.text.plain import PARAGRAPH_BREAK, PlainText
from aspectra.text.words import WORD, word_form


@lru_cache(maxsize=2**12)
def name_words(name: str) -> tuple[str, ...]:
    """The words that a mention of `name` must have."""
    return tuple(word_form(word[0]).casefold() for word in WORD.finditer(PlainText(name).text))


class Mentions:
    """Finds names in one text: whole words, whatever their letter case and the space or markup between them."""

    def __init__(self, text: str) -> None:
        self._plain = PlainText(text)
        self._matches = list(WORD.finditer(self._plain.text))
        self._words = tuple(word_form(word[0]).casefold() for word in self._matches)
        self._positions = defaultdict(list)
        for position, word in enumerate(self._words):
            self._positions[word].append(position)

    def find(self, name: str) -> list[tuple[int, int]]:
        """The offsets of each mention, in text order. `name` has at least one word."""
        words, spans = name_words(name), []
        for first in self._positions.get(words[0], ()):
            if self._words[first : first + len(words)] == words:
                start, end = self._matches[first].start(), self._matches[first + len(words) - 1].end()
                if PARAGRAPH_BREAK not in self._plain.text[start:end]:
                    spans.append(self._plain.original_span(start, end))
        return spans
