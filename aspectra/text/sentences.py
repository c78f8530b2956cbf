"""Sentence boundaries."""

import re
from collections.abc import Iterator

from sentencex import get_sentence_boundaries

from aspectra.text.plain import PARAGRAPH_BREAK, PlainText

# The splitter keeps a quotation whole, and in reviews a quote mark is as often a stray or wraps the whole text.
_QUOTE = re.compile(r"""["“”«»]|(?<!\w)['‘’`]|['‘’`](?!\w)""")


def plain_sentences(plain: PlainText) -> Iterator[tuple[int, int]]:
    """Each sentence's (start, end) in `plain.text`, without the spaces around it."""
    offset = 0
    for paragraph in _QUOTE.sub(" ", plain.text).split(PARAGRAPH_BREAK):
        for sentence in get_sentence_boundaries("en", paragraph):
            start = offset + sentence["start_index"]
            spaced = plain.text[start : offset + sentence["end_index"]]
            if stripped := spaced.strip():
                start += spaced.index(stripped)
                yield start, start + len(stripped)
        offset += len(paragraph) + len(PARAGRAPH_BREAK)


def split_sentences(text: str) -> list[tuple[int, int]]:
    """Each sentence's (start, end) in `text`. A blank line ends a sentence; one line break does not."""
    plain = PlainText(text)
    return [plain.original_span(start, end) for start, end in plain_sentences(plain)]
