"""A model's points as a workbook to correct. It is a label file as it is, before and after."""

import heapq
import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from aspectra.data_scripts.annotations.placing import Drafted
from aspectra.data_scripts.labels import REQUEST, in_piece
from aspectra.errors import AspectraError
from aspectra.evaluation.matching import key_of
from aspectra.schema import SENTIMENTS, Triplet
from aspectra.tables import Review
from aspectra.tables.writers.results import Layout, Pair
from aspectra.tables.writers.xlsx import SHEET_ROWS, cell_text, new_workbook
from aspectra.text.mentions import name_words
from aspectra.text.offsets import overlap
from aspectra.text.sentences import split_sentences

logger = logging.getLogger(__name__)

LONGEST_TEXT = 16_000  # Characters. Twice as many UTF-16 units still fit in a cell.
CHOICES = (*SENTIMENTS, REQUEST)
_TYPED_IN = ("aspect", "opinion", "topic")
_WIDTHS = {"row": 7, "sentence": 70, "aspect": 20, "opinion": 30, "sentiment": 12, "topic": 20, "score": 7}
_COLORS = {"positive": "#1a7f37", "negative": "#c62828", "neutral": "#8a6d00", REQUEST: "#1558b0"}
_GUIDE = (
    "How to correct the first sheet",
    "Each row is a point: a complaint, praise or a request. The reviews that the model is least sure of come first.",
    "Wrong point: change its cells, or delete its row.",
    "Missed point: fill in an empty row of its review, or insert or copy a row.",
    "Opinion: the fewest words of the sentence that say what is good or bad, such as rude or keeps crashing.",
    "Aspect: the words of the sentence that name the thing. Leave it empty if the thing is not named.",
    "Sentiment: positive, negative, neutral for a lukewarm verdict, or request for a wish.",
    "Topic: your own name for what the point is about, such as wait time. It may stay empty.",
    "If a word occurs twice and the file is refused for it, shorten that row's sentence to the part that you mean.",
    "Whatever stays in the file is learned as right. Delete all rows of the reviews that you have not checked.",
    "Save the file, and run: aspectra data check FILE",
)


class Draft(NamedTuple):
    """A text and the model's points in it. Each of a review's cells gives one: the passage that the model read."""

    review: Review
    text: str
    points: Sequence[Triplet]

    @property
    def doubt(self) -> float:
        """The expected share of wrong points. Two sure ones are counted in, so that one odd word does not lead.

        A text with no point counts as one even guess.
        """
        scores = [point["score"] for point in self.points] or [0.5]
        return sum(1 - score for score in scores) / (len(scores) + 2)


def least_sure(pairs: Iterable[Pair], count: int) -> list[Draft]:
    """The `count` distinct texts with the most doubt, in that order. Not many more than those are ever held."""

    def leaders() -> dict[tuple[str, ...], Draft]:
        return dict(heapq.nlargest(count, held.items(), key=lambda item: item[1].doubt))

    held: dict[tuple[str, ...], Draft] = {}
    for review, points in pairs:
        for cell in review.passages:
            if len(cell.passage) > LONGEST_TEXT:
                logger.warning("The text of %s is too long for a spreadsheet's cell, and is not offered.", review.place)
                continue
            own = [point for point in points if point.get("column", cell.column) == cell.column]
            held.setdefault(name_words(cell.passage), Draft(review, cell.passage, in_piece(own, cell.start, cell.end)))
        if len(held) > 2 * count:
            held = leaders()
    return list(leaders().values())


def write_draft(path: Path, layout: Layout, pairs: Iterable[Pair], count: int) -> None:
    """Write the `count` texts that the model is least sure of: a row for each point, and each sentence with none."""
    drafts = least_sure(pairs, count)
    places = [column for column in ("file", "row") if column in layout.columns]
    # Whatever a kept column is called, it is never read back as a part of a label.
    kept = {f"input_{column}": column for column in layout.kept}
    columns = [*places, "sentence", "aspect", "opinion", "sentiment", "topic", "score", *kept, "drafted_at", "text"]
    with new_workbook(path) as book:
        sheet, line = _add_sheet(book, columns), 0
        shades = [
            [book.add_format(_look(column) | shade) for column in columns] for shade in ({}, {"bg_color": "#eef2f7"})
        ]
        for number, draft in enumerate(drafts):
            shared = {column: getattr(draft.review, column) for column in places} | {"text": draft.text}
            shared |= {name: draft.review.kept[column] for name, column in kept.items()}
            for row in _rows(draft):
                if (line := line + 1) > SHEET_ROWS:
                    raise AspectraError(f"Only {number:,} of these reviews fit in a sheet. Ask for fewer.")
                for position, (column, look) in enumerate(zip(columns, shades[number % 2], strict=True)):
                    value = (shared | row).get(column)
                    if value is None:
                        sheet.write_blank(line, position, None, look)
                    elif column in ("row", "score"):
                        sheet.write_number(line, position, value, look)
                    else:
                        sheet.write_string(line, position, cell_text(value, column, draft.review.place), look)
        guide = book.add_worksheet("how to correct")
        guide.write_string(0, 0, _GUIDE[0], book.add_format({"bold": True}))
        guide.write_column(2, 0, _GUIDE[1:])


def _rows(draft: Draft) -> Iterator[dict[str, Any]]:
    """At least one row has no point, so that a text stays in the file when its wrong points are deleted."""
    text, sentences = draft.text, split_sentences(draft.text)
    rows: list[tuple[Drafted, dict[str, Any]]] = []
    for point in sorted(draft.points, key=lambda point: point["opinion_start"]):
        terms = key_of(point).pair
        start, end = min(span[0] for span in terms if span), max(span[1] for span in terms if span)
        around = [(start, end), *(span for span in sentences if overlap(span, (start, end)))]
        cells = {key: point.get(key) for key in (*_TYPED_IN, "score")}
        cells["sentiment"] = REQUEST if point.get("request") else point["sentiment"]
        rows.append((Drafted((min(around)[0], max(end for _, end in around)), *terms), cells))
    starts = [point["opinion_start"] for point in draft.points]
    silent = [span for span in sentences if not any(span[0] <= start < span[1] for start in starts)]
    rows += [(Drafted(span), {}) for span in silent]
    for place, cells in sorted(rows, key=lambda row: row[0].sentence or ()):
        yield {"sentence": text[slice(*place.sentence or ())], "drafted_at": str(place), **cells}
    if not silent:
        yield {}


def _look(column: str) -> dict[str, Any]:
    look: dict[str, Any] = {"valign": "top", "text_wrap": column in ("sentence", *_TYPED_IN)}
    if column in _TYPED_IN:
        look["num_format"] = "@"  # Or Excel makes a date of "10/10".
    if column not in ("sentence", "sentiment", *_TYPED_IN):
        look["font_color"] = "#767676"
    return look | ({"num_format": "0.00"} if column == "score" else {})


def _add_sheet(book: Workbook, columns: list[str]) -> Worksheet:
    sheet, bold = book.add_worksheet("points"), book.add_format({"bold": True, "bottom": 1})
    sheet.freeze_panes(1, 0)
    for position, column in enumerate(columns):
        look, hidden = book.add_format(_look(column)), {"hidden": column == "drafted_at"}
        sheet.set_column(position, position, _WIDTHS.get(column, 18), look, hidden)
        sheet.write_string(0, position, cell_text(column, column, "the header"), bold)
    sentiments = 1, columns.index("sentiment"), SHEET_ROWS, columns.index("sentiment")
    sheet.data_validation(*sentiments, {"validate": "list", "source": list(CHOICES)})
    for choice, color in _COLORS.items():
        look = book.add_format({"font_color": color})
        sheet.conditional_format(
            *sentiments, {"type": "cell", "criteria": "==", "value": f'"{choice}"', "format": look}
        )
    return sheet
