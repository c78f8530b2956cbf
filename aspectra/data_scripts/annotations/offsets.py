"""Spans as other tools and hands mark them, brought to Python's offsets."""

from itertools import accumulate

import regex

from aspectra.schema import Span


def countings(text: str) -> list[dict[int, int]]:
    """For each way of counting a text, the Python offset of each count.

    JavaScript counts UTF-16 units, so an emoji twice. Python counts code points. doccano can count what a reader sees
    as one character.
    """
    units = accumulate((1 + (character > "\uffff") for character in text), initial=0)
    seen = accumulate(map(len, regex.findall(r"\X", text)), initial=0)
    return [
        {unit: offset for offset, unit in enumerate(units)},
        {offset: offset for offset in range(len(text) + 1)},
        dict(enumerate(seen)),
    ]


def trimmed(text: str, start: int, end: int) -> Span:
    """The span without the spaces that were marked along."""
    term = text[start:end]
    return end - len(term.lstrip()), start + len(term.rstrip())
