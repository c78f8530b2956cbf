"""The column of dates and the column of ratings, where a file has one that plainly is the review's."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from aspectra.errors import AspectraError
from aspectra.tables.cells import cell_text
from aspectra.tables.dates import DateColumn, is_date
from aspectra.tables.ratings import RatingColumn
from aspectra.tables.readers.table import Record, Table
from aspectra.tables.roles import REPLY, is_question, words_of

_JUDGED_CELLS = 200
_DATE = re.compile(
    r"\b(date|time|datetime|timestamp|ts|day|month|at|when|created|published|posted|submitted|updated|modified|epoch"
    r"|datum|fecha)\b"
)
_NOT_THE_REVIEWS_DATE = re.compile(
    r"\b(birth\w*|dob|born|join\w*|member|registered|account|author|profile|scraped?|crawl\w*|export\w*|fetched|added"
    r"|retrieved|collected|seen|releas\w+|launch\w*|expir\w+|due|solved|closed|assigned|responded|id|version|playtime"
    r"|nanos)\b"
)
# From the best name for the day of a review to the worst. What matches none comes last.
_DATE_RANKS = (
    r"^(?!.*\b(updat|modif|edit|stay|visit|experience|travel|order|purchase))"
    r".*\b(review\w*|submit\w*|submission|creat\w+|publi\w+|post\w*|recorded|written|requested|received)\b",
    r"^(date|time|datetime|date time|timestamp|at|day)( utc)?$",
    r"\b(end|complet\w+|finish\w*)\b",
    r"\b(start|updat\w+|modif\w+|edit\w*)\b",
)
_RATING = re.compile(
    r"\b(ratings?|rated|rate|stars?|score|overall|nps|csat|satisfaction|satisfied|recommend\w*|voted up|thumbs?|grade"
    r"|bewertung|sterne)\b"
)
_NOT_THE_REVIEWS_RATING = re.compile(
    r"\b(average|avg|mean|aggregate|total|count|counts|number|num|n|helpful\w*|useful\w*|votes|weighted|sentiment"
    r"|confidence|captcha|max|best|worst|id|group|content|age|trust)\b|\bratings$"
)
# Words that do not make a rating one of a part, as "food" does in "food rating".
_OF_THE_WHOLE = re.compile(
    r"\b(reviews?|reviewer|user|customer|guest|your|my|comments?|properties|attributes|data|im|label|value|published"
    r"|five|out|of|to|\d+)\b"
)
_RATING_RANKS = (
    r"^(?=.*\b(rating|stars?|overall)\b)(overall|rating|stars?|score| )+$",
    r"^(score|nps|csat|satisfaction|rating|overall|grade|bewertung|sterne| )+$",
    r"\boverall\b",
    r"^(voted up|thumbs?( up)?|(is |would |do )?recommend(ed)?)$|\blikely\b.*\brecommend\b",
)


def find_date_column(table: Table, sample: Sequence[Record]) -> str | None:
    """The day on which a review was written goes before that of a stay or an edit. A reply's is never taken."""
    ranks = {}
    for name, words, cells in _own_columns(table, sample):
        if _NOT_THE_REVIEWS_DATE.search(words) or sum(map(is_date, cells)) < 0.6 * len(cells):
            continue
        # Any id can pass for a Unix time, and any review can mention a day.
        is_bare_date = not cells[0].replace(".", "", 1).isdecimal() and max(map(len, cells)) <= 35
        if _DATE.search(words) or (is_bare_date and not re.search(r"[a-z][.!]$", cells[0])):
            ranks[name] = _rank(words, _DATE_RANKS)
    return _sole_best(ranks, sample, DateColumn.of)


def find_rating_column(table: Table, sample: Sequence[Record]) -> str | None:
    """The rating of the whole goes before that of a part. A product's average and a count of votes are never taken."""
    ranks = {}
    for name, words, cells in _own_columns(table, sample):
        wording = table.questions.get(name, name)
        are_stars = all(re.search(r"[★⭐]|\d stars?$|\d out of \d", cell) and len(cell) < 30 for cell in cells)
        if not (are_stars or _RATING.search(words)):
            continue
        if _NOT_THE_REVIEWS_RATING.search(words) and not is_question(wording):
            continue
        with suppress(AspectraError):
            column = RatingColumn.of(name, cells)
            is_a_probability = column.high == 1 and column.unit != "thumbs"
            is_a_mean = column.high == 5 and 2 * sum(bool((column.read(cell) or 0) % 0.5) for cell in cells) > len(
                cells
            )
            is_a_count = (column.high > 10 and "rating" not in words) or ("thumb" in words and column.unit != "thumbs")
            if column.unreadable <= 0.2 * len(cells) and not (
                is_a_probability or is_a_count or (is_a_mean and "review" not in words)
            ):
                ranks[name] = _rank(" ".join(_OF_THE_WHOLE.sub("", words).split()), _RATING_RANKS)
    return _sole_best(ranks, sample, RatingColumn.of)


def _own_columns(table: Table, sample: Sequence[Record]) -> list[tuple[str, str, list[str]]]:
    """The name, its words and some cells of each filled column that is neither the product's nor the reply's."""
    columns, has_reviews = [], any("review" in words_of(name) for name in table.columns)
    for name in table.columns:
        wording = table.questions.get(name, name)
        words = words_of(wording)
        is_a_reply = REPLY.search(words) or (has_reviews and "response" in words)  # A survey's response is no reply.
        if name in table.outer or (is_a_reply and not is_question(wording)):
            continue
        if cells := [text for record in sample if (text := cell_text(record.get(name)))][:_JUDGED_CELLS]:
            columns.append((name, words, cells))
    return columns


def _rank(words: str, patterns: Sequence[str]) -> int:
    return next((rank for rank, pattern in enumerate(patterns) if re.search(pattern, words)), len(patterns))


def _sole_best(
    ranks: dict[str, int], sample: Sequence[Record], decided: Callable[[str, list[object]], DateColumn | RatingColumn]
) -> str | None:
    """The column of the best rank. Several count as one if they say the same, as a date and its Unix time do."""
    best = [name for name, rank in ranks.items() if rank == min(ranks.values())]
    best = [name for name in best if "review" in words_of(name)] or best
    if len(best) <= 1:
        return best[0] if best else None
    readings = []
    try:
        for name in best:
            cells = [record.get(name) for record in sample]
            readings.append(list(map(decided(name, cells).read, cells)))
    except AspectraError:
        return None
    agreeing = sum(len(set(row)) == 1 for row in zip(*readings, strict=True))
    return best[0] if agreeing >= 0.7 * len(sample) else None
