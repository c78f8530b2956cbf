"""The part of a cell that the customer wrote and the model should read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from aspectra.schema import Span

Polarity = Literal["positive", "negative"]

_LONGEST_PLACEHOLDER = 80
# What an export or a customer puts where there is nothing to say. Matched in lower case, without punctuation.
_PLACEHOLDER = re.compile(
    r"|n a|na|nan|null|nil|none|nothing|undefined|x+|not applicable|blank|empty|deleted|removed"
    r"|no (negative|positive|comment|title|text|review|review text|answer|response|feedback|remark)s?"
    r"( (given|provided|available))?|untitled|no|nope|no thanks?( you)?|nothing (else|more|to add|to say)"
    r"|(one|two|three|four|five|[1-5]) stars?"
    r"|there are no comments available for this review|(this|the) (guest|user|customer) didn t (leave|write) a .*"
)
# Answers to "What did you like?" or "What did you dislike?" that name nothing.
_NOTHING_TO_NAME = re.compile(
    r"(absolutely |really |honestly |there (is|was|s) |there s )?(no|nope|not really|not much|none|nothing)"
    r"( (really|much|at all|so far|yet|special|in particular|else|major|bad|negative|comes to mind|springs to mind"
    r"|(that )?i can think of|to (say|add|report|mention|note|dislike|complain about|complain|improve|change)))*"
    r"|(i have |we had |i had )?no (complaint|issue|problem|con|pro|downside|dislike|suggestion)s?( at all| so far)?"
    r"|(i )?(can t|cannot|cant) think of any(thing)?|(i )?(don t|dont) know|not sure|no idea"
)
_TRANSLATED = re.compile(r"\(Translated by Google\)\s*")
_ORIGINAL = "(Original)"
_APPENDED_REPLY = re.compile(
    r"\n ?((response|reply) from the owner|(owner|developer|management|property)('s)? (response|reply) ?:)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Cell:
    """One of a review's texts. Results have offsets into `text`, of which the model reads `passage`."""

    column: str | None
    text: str
    start: int
    end: int
    polarity: Polarity | None = None  # That of a column of pros or of cons, where a bare "The parking" is a point.

    @classmethod
    def of(cls, column: str | None, text: str, polarity: Polarity | None = None) -> Self:
        reply = _APPENDED_REPLY.search(text) if "\n" in text else None
        start, end = _english_half(text[: reply.start()].rstrip() if reply else text)
        return cls(column, text, start, start if is_placeholder(text[start:end], polarity) else end, polarity)

    @property
    def passage(self) -> str:
        return self.text[self.start : self.end]


def without_repeats(cells: Sequence[Cell], translations: Mapping[str, str]) -> Sequence[Cell]:
    """With nothing to read in a cell that another repeats: its translation, or the body that a title was cut from."""
    if len(cells) == 1:
        return cells
    passages = {cell.column: cell.passage.strip() for cell in cells}
    result = []
    for cell in cells:
        own = passages.pop(cell.column)
        opening = own.rstrip(".… ")
        is_translated = passages.get(translations.get(cell.column or "", ""))
        if is_translated or (not cell.polarity and any(_opens(other, opening) for other in passages.values() if other)):
            cell = replace(cell, end=cell.start)
        passages[cell.column] = cell.passage.strip()
        result.append(cell)
    return result


def _opens(text: str, opening: str) -> bool:
    """Of a few words, only the whole text is a repeat: the title "Great" is a verdict of its own."""
    return text.startswith(opening) and (opening.count(" ") >= 3 or text.rstrip(".… ") == opening)


def is_placeholder(text: str, polarity: Polarity | None = None) -> bool:
    """Whether a cell only says that it is empty, as "N/A" and "No Negative" do."""
    if len(text) > _LONGEST_PLACEHOLDER:
        return text.isspace()
    words = " ".join(re.sub(r"[-–—_.,;:!?/\\'’\"#*()\[\]<>]", " ", text).casefold().split())
    return bool(_PLACEHOLDER.fullmatch(words) or (polarity and _NOTHING_TO_NAME.fullmatch(words)))


def _english_half(text: str) -> Span:
    """Google gives a review twice: the translation before "(Original)", or after the original with no such mark."""
    if not (mark := _TRANSLATED.search(text)):
        return 0, len(text)
    translation = text[mark.end() :].partition(_ORIGINAL)[0].rstrip()
    return (mark.end(), mark.end() + len(translation)) if translation else (0, mark.start())
