"""Finds corrected texts, and their sentences, wherever they recur."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from aspectra.schema import Span, Triplet
from aspectra.text.offsets import overlap
from aspectra.text.plain import PlainText
from aspectra.text.sentences import plain_sentences
from aspectra.text.words import WORD, word_form


class _Passage(NamedTuple):
    """A text or one of its sentences."""

    words: Sequence[Span]  # Their offsets in the text.
    key: tuple[str, ...]  # Equal for copies that differ only in case, spacing, markup or closing stops.

    def holds(self, start: int | None, end: int | None) -> bool:
        return start is not None and end is not None and overlap((start, end), (self.words[0][0], self.words[-1][1]))


class CorrectedPassages:
    """The points of `corrected` texts. Where two of them share a sentence, the later one decides for other texts."""

    def __init__(self, corrected: Iterable[tuple[str, list[Triplet]]]) -> None:
        self._texts: dict[str, list[Triplet]] = {}
        self._passages: dict[tuple[str, ...], tuple[_Passage, list[Triplet]]] = {}
        for text, points in corrected:
            self._texts[text] = points
            for passage in _passages(text):
                own = [point for point in points if passage.holds(point["opinion_start"], point["opinion_end"])]
                self._passages[passage.key] = passage, own

    def replace(self, text: str, found: list[Triplet]) -> list[Triplet]:
        """The points `found` in `text`, with the corrected ones in place of them in each corrected passage."""
        if text in self._texts:
            return [point.copy() for point in self._texts[text]]
        passages = _passages(text)
        if passages and passages[0].key in self._passages:
            return self._points_in(passages[0], text)
        known = [sentence for sentence in passages[1:] if sentence.key in self._passages]
        starts = [sentence.words[0][0] for sentence in known]

        def is_corrected(start: int, end: int) -> bool:
            return (i := bisect_left(starts, end)) > 0 and known[i - 1].holds(start, end)

        kept = [point for point in found if not is_corrected(point["opinion_start"], point["opinion_end"])]
        return kept + [point for sentence in known for point in self._points_in(sentence, text)]

    def _points_in(self, passage: _Passage, text: str) -> list[Triplet]:
        """An aspect that was named in another sentence is not named in this one."""
        source, points = self._passages[passage.key]
        moved: list[Any] = [point.copy() for point in points]
        for point in moved:
            for term in "aspect", "opinion":
                offsets = point[f"{term}_start"], point[f"{term}_end"]
                start, end = _moved(offsets, source, passage) if source.holds(*offsets) else (None, None)
                point.update({term: end and text[start:end], f"{term}_start": start, f"{term}_end": end})
        return moved


def _passages(text: str) -> list[_Passage]:
    """The whole text, and then each of its sentences. A text with no word has none."""
    plain = PlainText(text)
    sentences = [words for span in plain_sentences(plain) if (words := list(WORD.finditer(plain.text, *span)))]
    passages = []
    for words in [[word for sentence in sentences for word in sentence], *sentences] if sentences else ():
        forms = [word_form(word[0]).casefold() for word in words]
        while len(forms) > 1 and forms[-1] in (".", "!"):
            forms.pop()
        passages.append(_Passage([plain.original_span(*word.span()) for word in words], tuple(forms)))
    return passages


def _moved(span: Span, source: _Passage, target: _Passage) -> Span:
    """The same words in a copy of the passage. A part of a word stays one, where the copy spells the word alike."""
    final = min(len(source.words), len(target.words)) - 1
    first = min(bisect_right(source.words, span[0], key=lambda word: word[1]), final)
    last = max(min(bisect_left(source.words, span[1], key=lambda word: word[0]) - 1, final), first)

    def inset(word: int, characters: int) -> int:
        (start, end), (new_start, new_end) = source.words[word], target.words[word]
        return characters if end - start == new_end - new_start and 0 < characters < end - start else 0

    return (
        target.words[first][0] + inset(first, span[0] - source.words[first][0]),
        target.words[last][1] - inset(last, source.words[last][1] - span[1]),
    )
