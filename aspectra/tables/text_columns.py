"""Which columns hold what the customer wrote: all of it, and nothing else."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NoReturn

from aspectra.errors import AspectraError, parameter
from aspectra.tables.cells import clip
from aspectra.tables.contents import Contents
from aspectra.tables.ratings import is_rating
from aspectra.tables.readers.limits import MAX_TEXT_COLUMNS
from aspectra.tables.readers.table import Record, Table
from aspectra.tables.roles import TRANSLATED, Role, asks_for_a_choice, polarity_of, role_of, words_of

_CLEAR_LEAD = 3  # Of columns whose names say nothing, one with this many times the words of the others is the review.
_LISTED = 12
_MOST_OPTIONS = 12
_UNNAMED = (Role.RELATED, Role.FALLBACK, Role.UNKNOWN)
_CATALOGUE = re.compile(r"\b(asin|sku|price|brand|isbn)\b")


@dataclass(eq=False)
class _Column:
    position: int
    name: str
    wording: str  # Its name, or the question that a survey's header gives it.
    role: Role
    contents: Contents


@dataclass
class TextChoice:
    """The columns to read, in the file's order, and other columns of prose that may be the customer's."""

    read: list[str]
    passed_over: list[str]


def find_text_columns(table: Table, sample: Sequence[Record]) -> TextChoice:
    """Judge each column by its name and its cells. Raises `AspectraError` where the choice is not clear."""
    if len(table.columns) == 1:
        return TextChoice(table.columns, [])
    columns = [_judged(table, position, sample) for position in range(len(table.columns))]
    if not sample:
        return TextChoice([column.name for column in columns if column.role is Role.BODY] or table.columns[:1], [])
    candidates = [column for column in columns if column.role is not Role.OTHER and not column.contents.are_replies]
    named = _without_labels([column for column in candidates if _is_body(column) or _is_open_question(column)])
    unnamed = [column for column in _except(candidates, named) if column.role in _UNNAMED and column.contents.is_prose]
    unnamed.sort(key=lambda column: -column.contents.words)
    if named:
        most = max(column.contents.words for column in named)
        rivals = [column for column in unnamed if column.contents.words > _CLEAR_LEAD * most]
        if rivals and not any(column.contents.is_prose or polarity_of(column.wording) for column in named):
            _refuse("several columns could hold the reviews", [*named, *rivals])
        bodies = named
    else:
        bodies = _clear_leader(unnamed, columns)
    headings = [column for column in candidates if column.role is Role.TITLE]
    titles = _titles(headings, bodies)
    if not (chosen := _without_copies([*bodies, *titles], sample)):
        _refuse("no column reads like reviews", columns)
    doubtful = [*unnamed, *(column for column in headings if column.contents.has_words)]
    passed_over = [column for column in _except(doubtful, bodies + titles) if not column.contents.are_choices]
    return TextChoice([column.name for column in columns if column in chosen], [column.name for column in passed_over])


def translations_among(names: Sequence[str]) -> dict[str, str]:
    """For each column that has its translation beside it, as `text` has in `textTranslated`, the latter's name."""
    marked = re.compile(rf"{TRANSLATED.pattern}|\boriginal\b")
    versions: dict[str, list[str]] = {}
    for name in names:
        versions.setdefault(" ".join(marked.sub("", words_of(name)).split()), []).append(name)
    pairs = {}
    for pair in versions.values():
        # "originalText", then "text", then "textTranslated".
        ranks = {name: bool(TRANSLATED.search(words_of(name))) - ("original" in words_of(name)) for name in pair}
        if len(set(ranks.values())) == len(pair) == 2:
            original, translation = sorted(pair, key=ranks.__getitem__)
            pairs[original] = translation
    return pairs


def _except(columns: list[_Column], unwanted: list[_Column]) -> list[_Column]:
    positions = {column.position for column in unwanted}
    return [column for column in columns if column.position not in positions]


def _judged(table: Table, position: int, sample: Sequence[Record]) -> _Column:
    name = table.columns[position]
    wording = table.questions.get(name, name)
    role = Role.OTHER if name in table.outer or name in table.closed else role_of(wording)
    if role is Role.UNKNOWN and name in table.questions:
        role = Role.QUESTION
    return _Column(position, name, wording, role, Contents(record.get(name) for record in sample))


def _is_body(column: _Column) -> bool:
    contents = column.contents
    if column.role is Role.RELATED:
        return contents.is_prose and (contents.has_voice or contents.are_sentences)
    return column.role is Role.BODY and (contents.has_words or contents.is_empty)


def _is_open_question(column: _Column) -> bool:
    contents = column.contents
    if column.role is not Role.QUESTION or not contents.has_words or all(map(is_rating, contents.distinct)):
        return False
    if contents.are_sentences and not contents.are_names:
        return True
    if asks_for_a_choice(column.wording):
        return len(contents.distinct) >= _MOST_OPTIONS and contents.has_voice and not contents.are_choices
    if polarity_of(column.wording):
        return not contents.are_choices or contents.has_voice or not contents.are_names
    is_phrases = contents.words >= 1.5 * len(contents.distinct) and not contents.are_names
    return is_phrases and (contents.has_voice or not contents.are_choices)


def _without_labels(columns: list[_Column]) -> list[_Column]:
    """Beside a column of sentences, a `feedback` of "Positive" or "checked" is a label. An empty one is unused."""
    texts = [column for column in columns if polarity_of(column.wording) or not column.contents.are_labels]
    return texts if any(column.contents.cells for column in texts) else columns


def _clear_leader(ranked: list[_Column], columns: list[_Column]) -> list[_Column]:
    leaders = [column for column in ranked if column.contents.words * _CLEAR_LEAD >= ranked[0].contents.words]
    if len(ranked) > 1 and ranked[0].role is Role.FALLBACK:  # A description can be far longer than the review.
        leaders += [column for column in _except(ranked, leaders) if column.contents.has_voice]
    if len(leaders) > 1:
        _refuse("several columns could hold the reviews", sorted(leaders, key=attrgetter("position")))
    is_description = leaders and "desc" in words_of(leaders[0].name)
    if is_description and any(_CATALOGUE.search(words_of(column.name)) for column in columns):
        _refuse(f"{leaders[0].name!r} could describe the product, and no other column reads like reviews", columns)
    return leaders


def _titles(columns: list[_Column], bodies: list[_Column]) -> list[_Column]:
    """Those that head a review. A product's title is a name, or the same for many reviews."""
    reviews = max((len(body.contents.distinct) for body in bodies), default=0)
    titles = []
    for column in columns:
        contents = column.contents
        is_repeated = 2 * len(contents.distinct) <= reviews
        is_one_for_all = len(contents.distinct) == 1 and reviews > 1 and len(contents.cells) > 1
        is_a_name = contents.are_names or contents.are_models or (is_repeated and not contents.has_voice)
        is_a_product = is_a_name or is_one_for_all or (reviews and contents.are_blurbs)
        if contents.has_words and ("review" in words_of(column.name) or not is_a_product):
            titles.append(column)
    reviews_own = [column for column in titles if "review" in words_of(column.name)]
    return reviews_own or titles


def _without_copies(columns: list[_Column], sample: Sequence[Record]) -> list[_Column]:
    """Of two columns with the same text, or of which one is the other cut short, the fuller."""
    kept: list[_Column] = []
    for column in sorted(columns, key=lambda column: -column.contents.words):
        if polarity_of(column.wording) or not any(_is_copy(column.name, other.name, sample) for other in kept):
            kept.append(column)
        if len(kept) > MAX_TEXT_COLUMNS:
            _refuse(f"more columns read like reviews than the limit of {MAX_TEXT_COLUMNS}", columns)
    return kept


def _is_copy(name: str, other: str, sample: Sequence[Record]) -> bool:
    pairs = ((record[name], record.get(other) or "") for record in sample if record.get(name))
    return all(words_of(str(cell)) in words_of(str(fuller)) for cell, fuller in pairs)


def _refuse(cause: str, columns: list[_Column]) -> NoReturn:
    wordiest = sorted(columns, key=lambda column: -column.contents.words)[:_LISTED]
    shown = [
        f"{clip(column.name)!r} ({clip(' '.join(column.contents.cells[0].split()), 40)!r})"
        if column.contents.cells
        else repr(clip(column.name))
        for column in columns
        if column in wordiest
    ]
    more = f" and {len(columns) - _LISTED:,} more" if len(columns) > _LISTED else ""
    raise AspectraError(f"{cause}. Give {parameter('text_column')} for each one to read: {', '.join(shown)}{more}.")
