"""Sentence boundaries."""

from collections.abc import Iterator

import regex
from sentencex import get_sentence_boundaries

from aspectra.text.plain import PARAGRAPH_BREAK, PlainText

# The splitter keeps whatever is in quotes or brackets whole, and in reviews those are as often strays or smileys. So it
# sees none of them, nor the inside of a short aside in mid-sentence, as in "the pizza (wow!) was great".
_ASIDE = regex.compile(r"(?<![:;-])\([^()\n]{0,60}(?<![:;-])\)(?! ?\p{Lu})")
_ENCLOSING = regex.compile(r"""(?!(?<=\w)['‘’`]\w)["'`\p{Ps}\p{Pe}\p{Pi}\p{Pf}]""")


def plain_sentences(plain: PlainText) -> Iterator[tuple[int, int]]:
    """Each sentence's (start, end) in `plain.text`, without the spaces around it."""
    offset = 0
    masked = _ENCLOSING.sub(" ", _ASIDE.sub(lambda aside: "x" * len(aside[0]), plain.text))
    for paragraph in masked.split(PARAGRAPH_BREAK):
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
