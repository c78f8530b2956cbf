"""The headers of two or three rows that survey tools write."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from aspectra.tables.columns import distinct_names
from aspectra.tables.passages import is_placeholder
from aspectra.tables.readers.rows import TOP_ROWS, Row, figure_columns, is_figure
from aspectra.tables.roles import words_of

_IMPORT_ID = re.compile(r'\{\s*"ImportId"\s*:\s*"([^"]*)"')
_QUESTION_ID = re.compile(r"(Q|QID|V)\d+([._]\w+)*")
_OPEN, _CLOSED = "Open-Ended Response", "Response"


@dataclass
class Header:
    """The rows above the data, from `first` to `last`, numbered from 1. Both are 0 where there are none."""

    first: int
    last: int
    names: list[str]
    questions: dict[str, str] = field(default_factory=dict)
    closed: set[str] = field(default_factory=set)


def survey_header(rows: Sequence[Row], given: int | None) -> Header | None:
    """The header of a Qualtrics or SurveyMonkey export, which starts on the row `given` if the user named one."""
    texts = [["" if cell is None else str(cell).strip() for cell in row] for row in rows[: (given or 0) + TOP_ROWS]]
    for first in range(len(texts) - 1) if given is None else [given - 1]:
        if not 0 <= first < len(texts) - 1 or not any(texts[first]):
            continue
        if any(map(is_figure, texts[first])) and given is None:  # A title, or data.
            continue
        if header := _names_and_questions(texts, first) or _questions_and_options(texts, first):
            return header
    return None


def _names_and_questions(rows: list[list[str]], first: int) -> Header | None:
    """As from Qualtrics: names such as "Q2", then the questions, then, in CSV, each column's `ImportId`."""
    names, below = distinct_names(rows[first]), rows[first + 1]
    for last in (first + 1, first + 2):
        ids = [_IMPORT_ID.match(cell) for row in rows[last : last + 1] for cell in row]
        if 2 * sum(map(bool, ids)) > len(ids):
            by_name = {name: match[1] for name, match in zip(names, ids, strict=False) if match}
            has_texts = any(value.endswith("_TEXT") for value in by_name.values())
            closed = {name for name, value in by_name.items() if has_texts and re.fullmatch(r"QID\d+", value)}
            questions = dict(zip(names, below, strict=False)) if last > first + 1 else {}
            return Header(first + 1, last + 1, names, {name: text for name, text in questions.items() if text}, closed)
    if len(below) != len(names) or any(map(is_placeholder, below)) or any(map(is_figure, below)):
        return None
    if any(sum(map(bool, row)) >= len(names) for row in rows[:first]):  # Further down, these are rows of data.
        return None
    numbered = [text for name, text in zip(rows[first], below, strict=True) if _QUESTION_ID.fullmatch(name)]
    are_asked = 2 * sum(text.endswith(("?", ":")) for text in numbered) > max(len(numbered), 2)
    is_spelled_out = any(words_of(name) == words_of(text) for name, text in zip(rows[first], below, strict=True))
    if are_asked or (numbered and is_spelled_out) or ((numbered or is_spelled_out) and _heads_figures(rows, first + 1)):
        return Header(first + 1, first + 2, names, dict(zip(names, below, strict=True)))
    return None


def _heads_figures(rows: list[list[str]], index: int) -> bool:
    """Whether a row has a phrase above a column of numbers or dates. A missing answer is a word, such as "N/A"."""
    return any(" " in cell for position in figure_columns(rows[index + 1 :]) for cell in rows[index][position:][:1])


def _questions_and_options(rows: list[list[str]], first: int) -> Header | None:
    """As from SurveyMonkey: each question above the first of its columns, then each column's option or kind."""
    pairs = list(zip_longest(rows[first], rows[first + 1], fillvalue=""))
    has_id = bool(pairs[0][0]) and not pairs[0][1] and 0 in figure_columns(rows[first + 2 :])
    has_options = any(option and not question for question, option in pairs)
    kinds = {option for question, option in pairs if question}
    if _OPEN not in kinds and not (has_id and (_CLOSED in kinds or (has_options and "id" in words_of(pairs[0][0])))):
        return None
    wordings, question = [], ""
    for own, option in pairs:
        question = own or question
        wordings.append(own if option in ("", _OPEN, _CLOSED) else f"{question} - {option}")
    header = Header(first + 1, first + 2, distinct_names(wordings))
    for position, (name, (_, option)) in enumerate(zip(header.names, pairs, strict=True)):
        answers = {cell for row in rows[first + 2 :] for cell in row[position : position + 1] if cell}
        if option == _CLOSED or answers == {option}:
            header.closed.add(name)
        elif option:
            header.questions[name] = name
    return header
