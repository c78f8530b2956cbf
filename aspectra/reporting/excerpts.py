"""The part of a long review that is worth quoting."""

import re
from typing import Any, cast

from aspectra.schema import Label, Sentiment

CONTEXT = 100
_LONGEST_TERM = 100
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|\s*\n\s*")


def excerpt(text: str, sentiment: Sentiment, spans: dict[str, tuple[int, int]]) -> tuple[str, Label]:
    """The text around the spans, with "…" for what is left out, and their triplet with offsets into that."""
    spans = {role: (start, min(end, start + _LONGEST_TERM)) for role, (start, end) in spans.items()}
    windows: list[tuple[int, int]] = []
    for start, end in sorted(spans.values()) or [(0, 0)]:
        left, right = _reach_left(text, start), _reach_right(text, end)
        if windows and left <= windows[-1][1] + CONTEXT:
            previous = windows.pop()
            left, right = min(left, previous[0]), max(right, previous[1])
        windows.append((left, right))

    quote = ""
    label: dict[str, Any] = dict.fromkeys(Label.__annotations__) | {"sentiment": sentiment}
    for left, right in windows:
        quote += " … " if quote else "… " if left else ""
        shift = len(quote) - left
        quote += text[left:right]
        for role, (start, end) in spans.items():
            if left <= start and end <= right:
                label |= {role: text[start:end], f"{role}_start": start + shift, f"{role}_end": end + shift}
    return quote + (" …" if text[right:].strip() else ""), cast(Label, label)


def _reach_left(text: str, start: int) -> int:
    """The earliest start within reach: of the text, else of a sentence, else of a word."""
    limit = start - CONTEXT
    if limit <= 0:
        return 0
    sentence = _SENTENCE_BREAK.search(text, limit, start)
    return sentence.end() if sentence else max(limit, text.find(" ", limit, start) + 1)


def _reach_right(text: str, end: int) -> int:
    """The latest end within reach: of the text, else of a sentence, else of a word."""
    limit = end + CONTEXT
    if limit >= len(text):
        return len(text)
    ends = [found.start() for found in _SENTENCE_BREAK.finditer(text, end, limit)]
    space = text.rfind(" ", end, limit)
    return ends[-1] if ends else space if space >= 0 else limit
