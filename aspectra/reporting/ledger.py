"""The reviews and their triplets in a temporary SQLite file, so that counts are exact and memory stays flat."""

import sqlite3
from collections.abc import Iterator, Mapping
from typing import Any

from aspectra.reporting.cells import encodable
from aspectra.reporting.excerpts import excerpt
from aspectra.reporting.results import Group, Opinion, Quote, Tally
from aspectra.reporting.spans import spans_of
from aspectra.reporting.terms import fold
from aspectra.schema import Sentiment

# `review` has the type of `id`: without it, joins cannot use an index and take quadratic time.
_TABLES = """
CREATE TABLE reviews (id INTEGER PRIMARY KEY, row, file, grp, day, text);
CREATE TABLE mentions (
    key, review INTEGER, spelling, folded, opinion, sentiment, score,
    aspect_start, aspect_end, opinion_start, opinion_end
);
"""
# A verdict is what one review says of one aspect; an overall is what it says of any.
_VERDICTS = """
CREATE INDEX mentions_by_key ON mentions (key, sentiment);
CREATE TABLE verdicts AS
    SELECT key, review, grp, day, count(*) AS mentions,
        max(sentiment = 'positive') AS praises, max(sentiment = 'negative') AS complains
    FROM mentions JOIN reviews ON id = review GROUP BY key, review;
CREATE INDEX verdicts_by_key ON verdicts (key);
CREATE INDEX verdicts_by_review ON verdicts (review);
CREATE TABLE overall AS
    SELECT reviews.grp, reviews.day, count(key) > 0 AS found,
        ifnull(max(praises), 0) AS praises, ifnull(max(complains), 0) AS complains
    FROM reviews LEFT JOIN verdicts ON id = review GROUP BY id;
"""
_TALLY = """count(*), sum(praises > complains), sum(praises + complains = 0),
    sum(praises + complains = 2), sum(complains > praises)"""


class Ledger:
    """Add every review and mention, call `settle`, then ask. An aspect goes by its key."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("")  # SQLite deletes a file with no name, however the process ends.
        self._db.executescript(_TABLES)

    def close(self) -> None:
        self._db.close()

    def add_review(
        self, number: int, text: str, row: int, file: str | None, group: str | None, day: str | None
    ) -> None:
        self._db.execute("INSERT INTO reviews VALUES (?,?,?,?,?,?)", (number, row, file, group, day, encodable(text)))

    def add_mention(self, number: int, text: str, triplet: Mapping[str, Any], key: str, spelling: str) -> None:
        spans = spans_of(text, triplet)
        terms = spelling, fold(spelling), fold(encodable(triplet.get("opinion") or ""))
        offsets = (offset for role in ("aspect", "opinion") for offset in spans.get(role, (None, None)))
        values = key, number, *terms, triplet["sentiment"], float(triplet.get("score") or 1), *offsets
        self._db.execute("INSERT INTO mentions VALUES (?,?,?,?,?,?,?,?,?,?,?)", values)

    def settle(self) -> None:
        self._db.executescript(_VERDICTS)

    def totals(self) -> tuple[int, ...]:
        """The reviews: all, those with a triplet, those with praise and those with a complaint."""
        query = "SELECT count(*), total(found), total(praises), total(complains) FROM overall"
        return tuple(map(int, self._db.execute(query).fetchone()))

    def count_aspects(self, dated_complaints: int = 0) -> int:
        """The aspects that have at least that many complaints with a date."""
        query = "SELECT count(*) FROM (SELECT 1 FROM verdicts GROUP BY key HAVING sum(complains AND day NOT NULL) >= ?)"
        return self._db.execute(query, (dated_complaints,)).fetchone()[0]

    def count_groups(self) -> int:
        return self._db.execute("SELECT count(DISTINCT grp) FROM overall").fetchone()[0]

    def groups(self, limit: int | None) -> list[Group]:
        query = """SELECT grp, count(*), sum(praises), sum(complains) FROM overall WHERE grp NOT NULL
            GROUP BY grp ORDER BY 2 DESC, grp LIMIT ifnull(?, -1)"""
        return [Group(*row) for row in self._db.execute(query, (limit,))]

    def aspects(self, limit: int | None) -> Iterator[tuple[str, int, Tally]]:
        """Each aspect's key, mentions and tally, most reviewed first."""
        query = f"""SELECT key, sum(mentions), {_TALLY} FROM verdicts
            GROUP BY key ORDER BY 3 DESC, sum(complains) DESC, key LIMIT ifnull(?, -1)"""
        return ((key, mentions, Tally(*counts)) for key, mentions, *counts in self._db.execute(query, (limit,)))

    def reviews_by_day(self) -> dict[str, int]:
        return dict(self._db.execute("SELECT day, count(*) FROM overall WHERE day NOT NULL GROUP BY day"))

    def complaints_by_day(self, key: str | None = None) -> dict[str, int]:
        """The reviews that complain of one aspect, or of any."""
        rows = "overall WHERE" if key is None else "verdicts WHERE key = :key AND"
        query = f"SELECT day, count(*) FROM {rows} complains AND day NOT NULL GROUP BY day"
        return dict(self._db.execute(query, {"key": key}))

    def tallies_by_group(self, key: str) -> Iterator[tuple[str, Tally]]:
        query = f"SELECT grp, {_TALLY} FROM verdicts WHERE key = ? AND grp NOT NULL GROUP BY grp ORDER BY 2 DESC, grp"
        return ((group, Tally(*counts)) for group, *counts in self._db.execute(query, (key,)))

    def spellings(self, key: str, limit: int) -> list[str]:
        """The commonest forms, case aside, each in its commonest case."""
        query = """SELECT spelling, max(uses) FROM (
                SELECT spelling, folded, count(*) AS uses FROM mentions WHERE key = ?
                GROUP BY spelling ORDER BY spelling DESC
            ) GROUP BY folded ORDER BY sum(uses) DESC, folded LIMIT ?"""
        return [spelling for spelling, _ in self._db.execute(query, (key, limit))]

    def opinions(self, key: str, sentiment: Sentiment, limit: int) -> list[Opinion]:
        query = """SELECT opinion, sentiment, count(DISTINCT review) FROM mentions
            WHERE key = ? AND sentiment = ? AND opinion != ''
            GROUP BY opinion ORDER BY 3 DESC, max(score) DESC, opinion LIMIT ?"""
        return [Opinion(*row) for row in self._db.execute(query, (key, sentiment, limit))]

    def quotes(self, key: str, sentiment: Sentiment, limit: int) -> list[Quote]:
        """The surest mention of each opinion, commonest opinion first, then the next surest. No text comes twice."""
        query = """SELECT review, aspect_start, aspect_end, opinion_start, opinion_end FROM mentions
            WHERE key = ? AND sentiment = ?
            ORDER BY row_number() OVER (PARTITION BY opinion ORDER BY score DESC, review),
                count(*) OVER (PARTITION BY opinion) DESC, score DESC, review"""
        quotes: dict[str, Quote] = {}
        seen = set()
        for number, *offsets in self._db.execute(query, (key, sentiment)):
            if len(quotes) == limit:
                break
            if number in seen:
                continue
            seen.add(number)
            review = self._db.execute("SELECT text, row, file, grp, day FROM reviews WHERE id = ?", (number,))
            text, *source = review.fetchone()
            if text not in quotes:
                spans = {"aspect": tuple(offsets[:2]), "opinion": tuple(offsets[2:])}
                located = {role: span for role, span in spans.items() if None not in span}
                quotes[text] = Quote(*excerpt(text, sentiment, located), *source)
        return list(quotes.values())
