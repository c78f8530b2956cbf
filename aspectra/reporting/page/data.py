"""What the page's script filters and counts: every review and point as columns of numbers, and the reviews' texts.

A column holds positions in a list of names. Position 0 is for a value that is missing or not listed.
"""

import gzip
import json
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from itertools import groupby
from typing import Any

from aspectra.reporting import wording
from aspectra.reporting.ledger import NO_TOPIC, Ledger
from aspectra.reporting.quotes import choose_quotes
from aspectra.reporting.results import Summary, Topic, Trend
from aspectra.reporting.statistics.intervals import net_interval
from aspectra.reporting.summary import QUOTES
from aspectra.reporting.terms import aspect_key
from aspectra.schema import Sentiment

MAX_NAMES = 20_000  # Of aspects, and of groups.
MAX_OPINIONS = 5_000
MAX_TEXT_BYTES = 30_000_000
_FEATURED = 100  # Points have a merit of up to 60 by their sureness. The summary's own quotes come above that.
_QUOTED: tuple[tuple[Sentiment, bool], ...] = (("positive", False), ("negative", False), ("negative", True))
_KIND = "CASE WHEN request THEN 3 WHEN sentiment = 'negative' THEN 2 WHEN sentiment = 'positive' THEN 1 ELSE 0 END"
# Each review's place from 0 to 1 in an even, fixed order, by the golden ratio.
_DRAW = "(id * 2654435769 % 4294967296) / 4294967296.0"


class PageData:
    """Without `texts`, nothing that a customer wrote is given but the aspects' names."""

    def __init__(self, summary: Summary, ledger: Ledger, texts: bool) -> None:
        self.summary, self.ledger, self.has_texts = summary, ledger, texts
        listed = [*summary.topics, *filter(None, [summary.no_topic])]
        self.topics = {self._key(topic): topic for topic in listed}
        self.featured = dict(self._featured()) if texts else {}

    def counts(self) -> str:
        summary, ledger = self.summary, self.ledger
        aspects = dict(ledger.aspects.counts(MAX_NAMES))
        opinions = self._commonest("opinion", "points", MAX_OPINIONS if self.has_texts else 0, at_least=2)
        groups = self._commonest("grp", "reviews", MAX_NAMES)
        files = self._commonest("file", "reviews", MAX_NAMES if self.has_texts else 0)
        days, ratings = (sorted(self._commonest(column, "reviews", -1)) for column in ("day", "rating"))
        trends = {aspect_key(aspect.name): aspect.trend for aspect in summary.aspects}
        names = {
            "topic": [topic.name for topic in self.topics.values()],
            "aspect": list(map(ledger.aspect_name, aspects)),
            "opinion": opinions,
            "group": groups,
            "file": files,
            "day": days,
            "rating": ratings,
        }
        merits = ledger.query("SELECT rowid, max(0, min(60, cast(40 * sureness AS INTEGER))) FROM points ORDER BY 1")
        intervals = (net_interval(tally.positive, tally.negative, tally.reviews) for tally, *_ in aspects.values())
        return _packed(
            {
                "names": {kind: [None, *values] for kind, values in names.items()},
                "topics": [None, *map(_verdicts, self.topics.values())],
                "netRanges": [None, *([round(100 * low), round(100 * high)] for low, high in intervals)],
                "aspectDirections": [None, *(_direction(trends.get(key)) for key in aspects)],
                "reviews": {
                    "group": self._positions("grp", "reviews", groups),
                    "file": self._positions("file", "reviews", files),
                    "day": self._positions("day", "reviews", days),
                    "rating": self._positions("rating", "reviews", ratings),
                    "points": self._column("points", "overall"),
                },
                "points": {
                    "topic": self._positions("topic", "points", self.topics),
                    "aspect": self._positions("aspect", "points", aspects),
                    "opinion": self._positions("opinion", "points", opinions),
                    "kind": self._column(_KIND, "points"),
                    "merit": [self.featured.get(point, merit) for point, merit in merits],
                },
                **_findings(summary),
            }
        )

    def texts(self, room: int) -> tuple[str, int]:
        """The texts in at most `room` characters, and their number: all, or an even sample and those quoted."""
        size = self.ledger.query("SELECT total(length(cast(text AS BLOB))) FROM texts").fetchone()[0]
        share = min(1, MAX_TEXT_BYTES / max(size, 1))
        quoted = self.featured
        while True:
            reviews = list(self._sample(share, quoted))
            packed = _packed(reviews)
            if len(packed) <= room or not reviews:
                return packed, len(reviews)
            share *= 0.95 * room / len(packed)
            if share < 1e-4:  # The quoted reviews alone are too long.
                quoted = {}

    def quoted_texts(self) -> str:
        return _packed(list(self._sample(0, self.featured)))

    def _sample(self, share: float, quoted: Iterable[int]) -> Iterator[list[Any]]:
        """Each review's number, row, text and cells, and then four offsets for each of its points."""
        query = f"""SELECT id, row, text, cells, review NOT NULL, ifnull(aspect_start, 0), ifnull(aspect_end, 0),
                ifnull(opinion_start, 0), ifnull(opinion_end, 0)
            FROM reviews JOIN texts USING (id) LEFT JOIN points ON review = id
            WHERE {_DRAW} < ? OR id IN (SELECT review FROM points WHERE rowid IN (SELECT value FROM json_each(?)))
            ORDER BY id, points.rowid"""
        rows = self.ledger.query(query, share, json.dumps(list(quoted)))
        for (number, row, text, cells), points in groupby(rows, lambda columns: columns[:4]):
            yield [number, row, text, json.loads(cells), *(n for point in points if point[4] for n in point[5:])]

    def _key(self, topic: Topic) -> str:
        if topic is self.summary.no_topic:
            return NO_TOPIC
        return aspect_key(topic.name) if self.summary.topic_source == "aspects" else topic.name

    def _featured(self) -> Iterator[tuple[int, int]]:
        for key in self.topics:
            for sentiment, requests in _QUOTED:
                chosen = choose_quotes(self.ledger, self.ledger.topics, key, sentiment, QUOTES, requests)
                yield from ((choice.point, _FEATURED - rank) for rank, choice in enumerate(chosen))

    def _commonest(self, column: str, table: str, limit: int, at_least: int = 1) -> list[Any]:
        query = f"""SELECT {column} FROM {table} WHERE {column} != '' GROUP BY 1 HAVING count(*) >= ?
            ORDER BY count(*) DESC, 1 LIMIT ?"""
        return [value for (value,) in self.ledger.query(query, at_least, limit)]

    def _column(self, expression: str, table: str) -> list[Any]:
        return [value for (value,) in self.ledger.query(f"SELECT {expression} FROM {table} ORDER BY rowid")]

    def _positions(self, column: str, table: str, values: Iterable[Any]) -> list[int]:
        positions = {value: position for position, value in enumerate(values, 1)}
        rows = self.ledger.query(f"SELECT {column} FROM {table} ORDER BY rowid")
        return [positions.get(value, 0) for (value,) in rows]


def _direction(trend: Trend | None) -> str:
    return wording.direction(trend) if trend else ""


def _verdicts(topic: Topic) -> dict[str, Any]:
    impact = None if topic.impact is None else [topic.impact, topic.impact_low, topic.impact_high]
    return {"fixable": wording.is_fixable(topic.name), "impact": impact, "direction": _direction(topic.trend)}


def _findings(summary: Summary) -> dict[str, Any]:
    ratings, timeline = summary.ratings, summary.timeline
    latest = wording.latest_change(None, timeline.trend) if timeline else None
    return {
        "noun": wording.topic_noun(summary),
        "noTopic": summary.no_topic and summary.no_topic.name,
        "noTopicMeaning": wording.outside_topics(summary),
        "noAspect": wording.IMPLICIT,
        "groupBy": summary.group_by,
        "differences": summary.differences,
        "scale": ratings and ratings.rated and asdict(ratings) | {"impactFormat": wording.impact_format(summary)},
        "unit": timeline and timeline.unit,
        "periods": timeline.periods if timeline else [],
        "latest": latest and latest._asdict(),
        "changes": [change._asdict() for change in wording.changes(summary)],
    }


def _packed(content: Mapping[str, Any] | list[Any]) -> str:
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"), default=asdict)
    return b64encode(gzip.compress(text.encode(errors="replace"), compresslevel=6, mtime=0)).decode()
