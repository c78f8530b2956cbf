"""Windows: the stretches of a text that a model reads, in training and at inference alike."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, chain
from math import inf

import numpy as np
from tokenizers import Tokenizer

from aspectra.text.parsing import Heads, Parser
from aspectra.text.plain import PlainText
from aspectra.text.sentences import plain_sentences
from aspectra.text.words import WORD, content_key, word_form

# Each word's token ids. This is all that a model sees of a window.
Words = tuple[tuple[int, ...], ...]


@dataclass(frozen=True, slots=True)
class Window:
    """A sentence, or one of the overlapping parts of a long one."""

    words: Words
    spans: Sequence[tuple[int, int]]  # Each word's offsets in the original text.
    core: tuple[float, float]  # It answers for the triplets centred in this range of offsets.
    sentence_key: str  # The `content_key` of the whole sentence.
    heads: Heads = ()  # Its dependency tree, for a model that reads one.

    @property
    def opens_sentence(self) -> bool:
        return self.core[0] == -inf

    def characters(self, first: int, last: int) -> tuple[int, int]:
        """The offsets of the words from `first` to `last`."""
        return self.spans[first][0], self.spans[last][1]

    def locate(self, start: int, end: int) -> tuple[int, int] | None:
        """The first and last word that these offsets touch, or None if they are not inside the window."""
        first = bisect_right(self.spans, start, key=lambda span: span[1])
        last = bisect_left(self.spans, end, key=lambda span: span[0]) - 1
        inside = self.spans[0][0] <= start and end <= self.spans[-1][1]
        return (first, last) if inside and first <= last else None


class WindowEncoder:
    """Cuts texts into windows of at most `max_tokens` tokens, and packs windows into a model's input."""

    def __init__(self, tokenizer: Tokenizer, max_tokens: int, parser: Parser | None = None) -> None:
        self._parser = parser
        self._tokenizer = copy(tokenizer)  # Its owner may switch padding on at any time.
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        probe = self._tokenizer.encode("a")
        text_positions = [i for i, special in enumerate(probe.special_tokens_mask) if not special]
        self._opening, self._closing = probe.ids[: text_positions[0]], probe.ids[text_positions[-1] + 1 :]
        self.room = max_tokens - len(self._opening) - len(self._closing)
        self._tokens = lru_cache(maxsize=2**15)(self._tokenize)
        self._not = self._tokenize("not")

    def __reduce__(self) -> tuple[type, tuple[Tokenizer, int, Parser | None]]:
        return WindowEncoder, (self._tokenizer, self.room + len(self._opening) + len(self._closing), self._parser)

    def _tokenize(self, word: str) -> tuple[int, ...]:
        # The space marks the start of a word for byte-level tokenizers.
        return tuple(self._tokenizer.encode(" " + word_form(word), add_special_tokens=False).ids)

    def read(self, texts: Iterable[str]) -> dict[str, list[Window]]:
        """The windows of each distinct text, with their trees if there is a parser."""
        windows = {text: list(self.windows(text)) for text in dict.fromkeys(texts)}
        if self._parser is None:
            return windows
        forms = [_forms(text, window) for text, of_text in windows.items() for window in of_text]
        distinct = dict.fromkeys(forms)
        trees = map(dict(zip(distinct, self._parser(distinct), strict=True)).__getitem__, forms)
        return {text: [replace(window, heads=next(trees)) for window in of_text] for text, of_text in windows.items()}

    def windows(self, text: str) -> Iterator[Window]:
        """The windows of each sentence that has a letter or a digit, in text order."""
        plain = PlainText(text)
        widest = max(self.room // 4, 1)
        for start, end in plain_sentences(plain):
            if not (key := content_key(plain.text[start:end])):
                continue
            matches = list(WORD.finditer(plain.text, start, end))
            words = tuple([self._tokens(word[0]) for word in matches])
            spans = plain.original_spans([word.span() for word in matches])
            if not all(words) or max(map(len, words), default=0) > widest:
                words, spans = _in_pieces(words, spans, widest)
            if words:
                yield from self._cut(words, spans, key)

    def _cut(self, words: Words, spans: list[tuple[int, int]], key: str) -> Iterator[Window]:
        """Neighbouring windows share half of their tokens, and each answers for its side of the shared part."""
        bounds = [0, *accumulate(map(len, words))]
        first, core_start = 0, -inf
        while (stop := bisect_right(bounds, bounds[first] + self.room) - 1) < len(words):
            following = max(bisect_left(bounds, bounds[stop] - self.room // 2), first + 1)
            core_end = spans[(following + stop) // 2][0]
            yield Window(words[first:stop], spans[first:stop], (core_start, core_end), key)
            first, core_start = following, core_end
        yield Window(words[first:], spans[first:], (core_start, inf), key)

    def _head(self, word: tuple[int, ...]) -> int:
        """A word's first token, but the "not" of "isn't", so that "isn't good" starts where "not good" does."""
        return len(word) - len(self._not) if word[-len(self._not) :] == self._not else 0

    def pack(self, batch: Sequence[Words], trees: Sequence[Heads] = ()) -> dict[str, np.ndarray]:
        """`input_ids` and `attention_mask` [batch, tokens]; `word_tokens` [batch, words], padded with -1.

        `word_tokens` holds the position of the token that stands for each word. With `trees`, `heads` has the same
        shape, and holds each word's head.
        """
        rows = [[*self._opening, *chain.from_iterable(words), *self._closing] for words in batch]
        input_ids = np.zeros((len(batch), max(map(len, rows))), np.int64)
        attention_mask = np.zeros_like(input_ids)
        word_tokens = np.full((len(batch), max(map(len, batch))), -1, np.int64)
        for i, (row, words) in enumerate(zip(rows, batch, strict=True)):
            input_ids[i, : len(row)] = row
            attention_mask[i, : len(row)] = 1
            starts = accumulate(map(len, words[:-1]), initial=len(self._opening))
            word_tokens[i, : len(words)] = [start + self._head(word) for start, word in zip(starts, words, strict=True)]
        packed = {"input_ids": input_ids, "attention_mask": attention_mask, "word_tokens": word_tokens}
        if any(trees):
            packed["heads"] = np.full_like(word_tokens, -1)
            packed["heads"][word_tokens >= 0] = [*chain.from_iterable(trees)]
        return packed


def _in_pieces(words: Words, spans: list[tuple[int, int]], widest: int) -> tuple[Words, list[tuple[int, int]]]:
    """An endless word is read in pieces, each with the offsets of the whole. A word with no token has none."""
    pieces = [(i, start) for i, word in enumerate(words) for start in range(0, len(word), widest)]
    return tuple(words[i][start : start + widest] for i, start in pieces), [spans[i] for i, _ in pieces]


def _forms(text: str, window: Window) -> tuple[str, ...]:
    return tuple(word_form(PlainText(text[start:end]).text) for start, end in window.spans)


def count_tokens(words: Words) -> int:
    return sum(map(len, words))
