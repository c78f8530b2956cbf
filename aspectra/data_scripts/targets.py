"""A label as words of a window, which is what a triplet model learns, or the reason why it cannot be learned."""

from collections.abc import Iterable, Sequence

from aspectra.schema import SENTIMENTS, Convention, Label
from aspectra.text.windows import Window

# The aspect's first and last word, the opinion's first and last word, and the sentiment. An aspect that is not named
# has the opinion's words.
Target = tuple[int, int, int, int, int]


def place_labels(
    labels: Sequence[Label], windows: Iterable[Window], max_span_width: int, convention: Convention = "explicit"
) -> tuple[list[dict[Target, Label]], dict[int, str]]:
    """Each window's labels by their targets, and by its number, why a label is in no window."""
    targets: list[dict[Target, Label]] = []
    causes = dict.fromkeys(range(len(labels)), "terms in different sentences or windows")
    for window in windows:
        targets.append({})
        for i, label in enumerate(labels):
            target = _target(label, window, max_span_width, convention)
            if isinstance(target, tuple):
                targets[-1][target] = label
                causes.pop(i, None)
            elif target is not None and i in causes:
                causes[i] = target
    return targets, causes


def _target(label: Label, window: Window, max_width: int, convention: Convention) -> Target | str | None:
    """The label in the window's words, or why it cannot be learned, or None if it is not in this window."""
    spans = []
    aspect, opinion = (label["aspect_start"], label["aspect_end"]), (label["opinion_start"], label["opinion_end"])
    unnamed = convention == "complete" and label["aspect_start"] is None
    if convention == "complete" and label["opinion_start"] is None:
        return "no opinion in the text"
    for start, end in (opinion,) if unnamed else (aspect, opinion):
        if not isinstance(span := word_span(start, end, window, max_width), tuple):
            return span
        spans.append(span)
    if not unnamed and spans[0] == spans[1]:
        return "an aspect that is its own opinion"
    return (*spans[0], *spans[-1], SENTIMENTS.index(label["sentiment"]))


def word_span(start: int | None, end: int | None, window: Window, max_width: int) -> tuple[int, int] | str | None:
    if start is None or end is None:
        return "no aspect or no opinion in the text"
    if (span := window.locate(start, end)) is None:
        return None
    if span[1] - span[0] >= max_width:
        return f"a term of more than {max_width} words"
    word_start, word_end = window.characters(*span)
    return "a term that is part of a word" if word_start < start or word_end > end else span
