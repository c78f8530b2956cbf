"""The reviews and their points in a temporary SQLite file, so that counts are exact and memory stays flat."""

import json
import sqlite3
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple

from aspectra.reporting.intake import Point, Readable
from aspectra.reporting.results import Group, Opinion, Tally
from aspectra.reporting.statistics.impact import Alike
from aspectra.reporting.terms import fold
from aspectra.schema import Sentiment

NO_TOPIC = ""

# `review` has the type of `id`: without it, joins cannot use an index and take quadratic time.
_TABLES = """
CREATE TABLE reviews (id INTEGER PRIMARY KEY, row, file, grp, day, rating);
CREATE TABLE synonym_names (key PRIMARY KEY, name);
CREATE TABLE texts (id INTEGER PRIMARY KEY, text, cells);
CREATE TABLE points (
    review INTEGER, aspect, spelling, folded, opinion, sentiment, request, score, model_topic, topic, sureness,
    aspect_start, aspect_end, opinion_start, opinion_end
);
"""
# A verdict is what one review says of one aspect, or of one topic.
_VERDICTS = """
CREATE INDEX points_by_{kind} ON points ({kind}, sentiment, sureness DESC);
CREATE TABLE {kind}_verdicts AS
    SELECT {kind} AS key, review, grp, day, rating, count(*) AS mentions, max(request) AS asks,
        max(sentiment = 'positive') AS praises, max(sentiment = 'negative') AS complains
    FROM points JOIN reviews ON id = review GROUP BY key, review;
CREATE INDEX {kind}_verdicts_by_key ON {kind}_verdicts (key);
"""
_OVERALL = """
CREATE INDEX points_by_review ON points (review);
CREATE TABLE overall (id INTEGER PRIMARY KEY, grp, day, rating, points INTEGER, praises, complains, asks);
INSERT INTO overall
    SELECT id, grp, day, rating, count(review), total(sentiment = 'positive'), total(sentiment = 'negative'),
        total(request)
    FROM reviews LEFT JOIN points ON id = review GROUP BY id;
"""
# A point is surer if the review's other points and its rating lean the same way. So the guest who was glad not to
# wait, and whom the model misread, is not quoted on waiting.
_SURENESS = """
UPDATE points SET sureness = score + (CASE sentiment WHEN 'positive' THEN 1 WHEN 'negative' THEN -1 ELSE 0 END) * (
    SELECT 0.3 * (praises - complains) / (overall.points + 1)
        + 0.5 * ifnull(max(-0.3, min(0.3, (rating - :low) / (:high - :low) - 0.55)), 0)
    FROM overall WHERE id = review
)
"""
_TALLY = """count(*), sum(praises > complains), sum(praises + complains = 0),
    sum(praises + complains = 2), sum(complains > praises)"""
_GROUP = "count(*), ifnull(sum(praises > 0), 0), ifnull(sum(complains > 0), 0), avg(rating)"


class Counts(NamedTuple):
    """Of one aspect or topic. `complaint_rating` is the mean rating of the reviews that complain about it."""

    tally: Tally
    mentions: int
    requests: int
    complaint_rating: float | None


class Ledger:
    """Add every review, read the dates and ratings, assign the topics, and call `count_verdicts`. Then ask."""

    def __init__(self, synonym_names: Mapping[str, str]) -> None:
        """`synonym_names` has the user's own name for some of the aspects' keys."""
        self._connect()
        self._db.executescript(_TABLES)
        self._db.executemany("INSERT INTO synonym_names VALUES (?, ?)", synonym_names.items())

    def _connect(self) -> None:
        # SQLite deletes a file with no name, however the process ends.
        self._db = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._db.close)
        self.aspects, self.topics = Verdicts(self._db, "aspect"), Verdicts(self._db, "topic")

    def __getstate__(self) -> bytes:
        return self._db.serialize()

    def __setstate__(self, database: bytes) -> None:
        self._connect()
        self._db.deserialize(database)

    def query(self, sql: str, *values: object) -> sqlite3.Cursor:
        return self._db.execute(sql, values)

    def add_review(self, number: int, review: Readable, *columns: object) -> None:
        """`columns` are its row, file, group, date cell and rating cell."""
        self.query("INSERT INTO reviews VALUES (?,?,?,?,?,?)", number, *columns)
        self.query("INSERT INTO texts VALUES (?,?,?)", number, review.text, json.dumps(review.cells))

    def add_point(self, number: int, point: Point, aspect_key: str, spelling: str) -> None:
        terms = aspect_key, spelling, fold(spelling), fold(point.opinion)
        offsets = (offset for role in ("aspect", "opinion") for offset in point.spans.get(role, (None, None)))
        values = number, *terms, point.sentiment, point.request, point.score, point.topic, *offsets
        self.query("INSERT INTO points VALUES (?,?,?,?,?,?,?,?,?,NULL,NULL,?,?,?,?)", *values)

    def read_cells(self, column: Literal["day", "rating"], read: Callable[[str], Any]) -> None:
        """Replace each cell of the column by its value."""
        self._db.create_function("read", 1, read)
        self.query(f"UPDATE reviews SET {column} = read({column})")

    def model_topics(self) -> set[str]:
        """The topic names that points came with. `NO_TOPIC` is among them if some came with the topic None."""
        return {name for (name,) in self.query("SELECT DISTINCT model_topic FROM points WHERE model_topic NOT NULL")}

    def has_unsorted_points(self) -> bool:
        """Whether some point fits none of the user's topics. A label among a model's points may just lack one."""
        query = "SELECT 1 FROM points WHERE model_topic = ? AND (score < 1 OR (SELECT min(score) FROM points) = 1)"
        return bool(self.query(query, NO_TOPIC).fetchone())

    def drop_partial_topics(self) -> None:
        """If some points came from a model without topics, all count as such. Or each topic would seem to be new."""
        if self.query("SELECT 1 FROM points WHERE model_topic IS NULL").fetchone():
            self.query("UPDATE points SET model_topic = NULL WHERE model_topic NOT NULL")

    def assign_topics(self, topic_of: Callable[[str | None, str, str, str], str]) -> None:
        """`topic_of` takes the topic that a point came with, its aspect's key, and its folded aspect and opinion."""
        self._db.create_function("topic_of", 4, topic_of)
        self.query("UPDATE points SET topic = topic_of(model_topic, aspect, folded, opinion)")

    def sample_points(self, limit: int) -> Iterator[tuple[int, str, str, str, bool]]:
        """At most so many points with a topic: review, topic, aspect and opinion, and whether it is a complaint.

        The reviews come in a fixed shuffled order, so a sample covers all parts of a large file.
        """
        query = """SELECT review, model_topic, folded, opinion, sentiment = 'negative' FROM points
            WHERE model_topic != '' ORDER BY review * 2654435761 % 4294967296, rowid LIMIT ?"""
        return self.query(query, limit)

    def leading_aspects(self, limit: int) -> set[str]:
        """The keys of the aspects with most complaints, and of those with most reviews."""
        query = "SELECT aspect FROM points {} GROUP BY aspect ORDER BY count(DISTINCT review) DESC, aspect LIMIT ?"
        return {
            key for only in ("", "WHERE sentiment = 'negative'") for (key,) in self.query(query.format(only), limit)
        }

    def count_verdicts(self, lowest_rating: float, highest_rating: float) -> None:
        self._db.executescript(_OVERALL)
        self._db.execute(_SURENESS, {"low": lowest_rating, "high": highest_rating})
        self._db.executescript(_VERDICTS.format(kind="aspect") + _VERDICTS.format(kind="topic"))

    def everyone(self) -> Group:
        return Group("", *self.query(f"SELECT {_GROUP} FROM overall").fetchone())

    def count_reviews(self, having: Literal["points", "asks"]) -> int:
        return self.query(f"SELECT count(*) FROM overall WHERE {having}").fetchone()[0]

    def count_groups(self) -> int:
        return self.query("SELECT count(DISTINCT grp) FROM overall").fetchone()[0]

    def groups(self, limit: int | None) -> list[Group]:
        query = (
            f"SELECT grp, {_GROUP} FROM overall WHERE grp NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ifnull(?, -1)"
        )
        return [Group(*row) for row in self.query(query, limit)]

    def reviews_by_day(self, complaining: bool = False) -> dict[str, int]:
        query = "SELECT day, count(*) FROM overall WHERE day NOT NULL AND complains >= ? GROUP BY day"
        return dict(self.query(query, complaining))

    def rated_reviews(self, numbers: dict[str, int]) -> Iterator[Alike]:
        """The rated reviews, by which of the numbered topics they complain about."""
        self._db.create_function("topic_number", 1, numbers.get)
        query = """SELECT topics, count(*), total(rating), total(rating * rating) FROM (
                SELECT rating, (
                    SELECT group_concat(DISTINCT topic_number(topic)) FROM points
                    WHERE review = id AND sentiment = 'negative'
                ) AS topics FROM reviews WHERE rating NOT NULL
            ) GROUP BY topics"""
        return (Alike(json.loads(f"[{topics or ''}]"), *sums) for topics, *sums in self.query(query))

    def aspect_name(self, key: str) -> str:
        """The user's name for it, or else its commonest spelling."""
        named = self.query("SELECT name FROM synonym_names WHERE key = ?", key).fetchone()
        return (named or self.aspects.spellings(key, 1))[0]

    def aspects_of(self, topic: str, limit: int) -> Iterator[tuple[str, Tally]]:
        """The keys of a topic's most reviewed aspects, each with its tally within the topic."""
        query = f"""SELECT aspect, {_TALLY} FROM (
                SELECT aspect, max(sentiment = 'positive') AS praises, max(sentiment = 'negative') AS complains
                FROM points WHERE topic = ? GROUP BY aspect, review
            ) GROUP BY aspect ORDER BY 2 DESC, sum(complains) DESC, aspect LIMIT ?"""
        return _tallies(self.query(query, topic, limit))

    def model_topics_of(self, topic: str, limit: int) -> list[str]:
        query = """SELECT model_topic FROM points WHERE topic = ? AND model_topic NOT IN (topic, '')
            GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT ?"""
        return [name for (name,) in self.query(query, topic, limit)]


class Verdicts:
    """What can be asked alike of aspects and of topics. Each goes by its key."""

    def __init__(self, database: sqlite3.Connection, kind: Literal["aspect", "topic"]) -> None:
        self._db, self.kind, self._table = database, kind, f"{kind}_verdicts"

    def __len__(self) -> int:
        return self._db.execute(f"SELECT count(DISTINCT key) FROM {self._table}").fetchone()[0]

    def counts(self, limit: int | None = None) -> Iterator[tuple[str, Counts]]:
        """Most reviewed first."""
        query = f"""SELECT key, sum(mentions), sum(asks), avg(CASE WHEN complains THEN rating END), {_TALLY}
            FROM {self._table} GROUP BY key ORDER BY 5 DESC, sum(complains) DESC, key LIMIT ifnull(?, -1)"""
        rows = self._db.execute(query, (limit,))
        return ((key, Counts(Tally(*tally), mentions, asks, rating)) for key, mentions, asks, rating, *tally in rows)

    def most_complained_of(self, limit: int) -> list[str]:
        query = f"SELECT key FROM {self._table} WHERE complains GROUP BY key ORDER BY count(*) DESC, key LIMIT ?"
        return [key for (key,) in self._db.execute(query, (limit,))]

    def complaints_by_day(self, key: str) -> dict[str, int]:
        query = f"SELECT day, count(*) FROM {self._table} WHERE key = ? AND complains AND day NOT NULL GROUP BY day"
        return dict(self._db.execute(query, (key,)))

    def by_group(self, key: str) -> Iterator[tuple[str, Tally]]:
        query = f"SELECT grp, {_TALLY} FROM {self._table} WHERE key = ? AND grp NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1"
        return _tallies(self._db.execute(query, (key,)))

    def spellings(self, key: str, limit: int) -> list[str]:
        """The commonest forms of its aspects, case aside, each in its commonest case."""
        query = f"""SELECT spelling, max(uses) FROM (
                SELECT spelling, folded, count(*) AS uses FROM points WHERE {self.kind} = ?
                GROUP BY spelling ORDER BY spelling DESC
            ) GROUP BY folded ORDER BY sum(uses) DESC, folded LIMIT ?"""
        return [spelling for spelling, _ in self._db.execute(query, (key, limit))]

    def opinions(self, key: str, sentiment: Sentiment, limit: int) -> list[Opinion]:
        query = f"""SELECT opinion, sentiment, count(DISTINCT review) FROM points
            WHERE {self.kind} = ? AND sentiment = ? AND opinion != ''
            GROUP BY opinion ORDER BY 3 DESC, max(score) DESC, opinion LIMIT ?"""
        return [Opinion(*row) for row in self._db.execute(query, (key, sentiment, limit))]


def _tallies(rows: Iterable[tuple[Any, ...]]) -> Iterator[tuple[str, Tally]]:
    return ((name, Tally(*counts)) for name, *counts in rows)
