"""Count what reviews say about each topic and each aspect."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache, partial
from typing import Any

from aspectra.reporting.intake import Reviews, checked_reviews, readable
from aspectra.reporting.ledger import NO_TOPIC, Counts, Ledger, Verdicts
from aspectra.reporting.provenance import Provenance
from aspectra.reporting.quotes import choose_quotes
from aspectra.reporting.results import Aspect, Difference, Ratings, Summary, Tally, Timeline, Topic, TopicSource, Trend
from aspectra.reporting.statistics.differences import find_differences
from aspectra.reporting.statistics.impact import Impact, estimate_impacts
from aspectra.reporting.statistics.intervals import net_interval
from aspectra.reporting.statistics.periods import Calendar, DailyCounts
from aspectra.reporting.statistics.trends import Series, find_trends, untested
from aspectra.reporting.terms import Synonyms, aspect_key, names_by_key
from aspectra.reporting.topics import assign_topics
from aspectra.reporting.wording import BLANK, IMPLICIT, UNSORTED, is_fixable
from aspectra.schema import SENTIMENTS
from aspectra.tables.cells import cell_text
from aspectra.tables.dates import DateColumn, DateOrder
from aspectra.tables.ratings import RatingColumn
from aspectra.topics.vectors import Embed
from aspectra.topics.verdicts import is_on_the_whole

QUOTES = 3
OPINIONS = 6
SPELLINGS = 8
TOPIC_ASPECTS = 10
TESTED = 100  # The topics, the aspects and the groups that get statistics: so many of each.
_ASPECT_PRIORITY = 0.02  # An aspect's trend mostly repeats its topic's, so it may take little of the risk.


def summarize(
    reviews: Reviews,
    *,
    synonyms: Synonyms | None = None,
    group_by: str | None = None,
    date_column: str | None = None,
    date_order: DateOrder | None = None,
    rating_column: str | None = None,
    topics: Iterable[str] | None = None,
    embed: Embed | None = None,
    provenance: Provenance | None = None,
    top: int | None = None,
    top_groups: int | None = None,
) -> Summary:
    """Group the reviews' triplets by topic and by aspect, counting a review once for each.

    Args:
        reviews: `(text, triplets)` pairs, or dicts with "text", "triplets" and any other columns. Read once. A text
            of several cells is a dict by column, and each of its triplets has `column`.
        synonyms: Other terms for an aspect, by the name to show: `{"staff": ["waiter", "server"]}`.
        group_by: The key whose values to compare, such as a branch or a product.
        date_column: The key that holds each review's date.
        date_order: "dmy", "mdy" or "ymd", for dates such as 03/04/2024.
        rating_column: The key that holds each review's rating.
        topics: The topic names that the extractor was given, if any. Without them, near-equal topics are merged.
        embed: Gives the unit vectors of texts, for that merging. By default the bundled model does.
        provenance: What to say about the input. It is read after the last review.
        top: List only so many aspects, the most reviewed.
        top_groups: List only so many groups, the largest.

    >>> summary = summarize(zip(texts, extract(texts)))
    >>> [(topic.name, topic.complaints) for topic in summary.topics]
    """
    names = names_by_key(synonyms or {})
    dates, ratings = DateColumn(date_column or "", date_order), RatingColumn(rating_column or "")
    ledger = Ledger(names)
    for number, review in enumerate(checked_reviews(reviews, group_by, date_column, rating_column)):
        row = review.get("row", number)
        group = (cell_text(review[group_by]) or BLANK) if group_by else None
        day, rating = (cell_text(review[column]) if column else None for column in (date_column, rating_column))
        if date_column:
            dates.add(day, f"row {row}")
        if rating_column:
            ratings.add(rating)
        text = readable(review["text"], review["triplets"])
        source = row if isinstance(row, int) else cell_text(row), cell_text(review.get("file")) or None
        ledger.add_review(number, text, *source, group, day, rating)
        for point in text.points:
            spelling = point.aspect or IMPLICIT
            ledger.add_point(number, point, aspect_key(names.get(aspect_key(spelling), spelling)), spelling)
    if date_column:
        dates.decide()
        ledger.read_cells("day", lambda cell: (day := dates.read(cell)) and day.isoformat())
    if rating_column:
        ratings.decide()
        ledger.read_cells("rating", ratings.read)
    if topics is None:
        ledger.drop_partial_topics()
    topic_source = assign_topics(ledger, topics is not None, embed)
    ledger.count_verdicts(ratings.low, ratings.high)

    analysis = Analysis(ledger, topic_source, top_groups)
    everyone = ledger.everyone()
    scale = ratings.unit, ratings.low, ratings.high, everyone.rating, ratings.rated, everyone.reviews - ratings.rated
    return Summary(
        reviews=everyone.reviews,
        reviews_with_triplets=ledger.count_reviews("points"),
        praise=everyone.praise,
        complaints=everyone.complaints,
        requests=ledger.count_reviews("asks"),
        topic_source=topic_source,
        topics=list(map(analysis.topic, analysis.ranked_topics())),
        no_topic=analysis.topic(NO_TOPIC) if NO_TOPIC in analysis.topics and topic_source != "aspects" else None,
        aspect_count=len(ledger.aspects),
        aspects=[analysis.aspect(key, counts) for key, counts in ledger.aspects.counts(top)],
        group_by=group_by,
        group_count=ledger.count_groups(),
        groups=analysis.groups,
        differences=analysis.differences(),
        date_column=date_column,
        blank_dates=dates.blank,
        unreadable_dates=dates.unreadable,
        first_unreadable_date=dates.first_unreadable,
        timeline=analysis.timeline(),
        ratings=Ratings(rating_column, *scale, ratings.unreadable, ratings.first_unreadable) if rating_column else None,
        provenance=provenance or Provenance(),
        ledger=ledger,
    )


@dataclass
class Analysis:
    """Turns a counted ledger into the parts of a summary. Topics and aspects go by their keys."""

    ledger: Ledger
    topic_source: TopicSource
    top_groups: int | None

    def __post_init__(self) -> None:
        self.topics = dict(self.ledger.topics.counts())
        self._aspect_name = lru_cache(1024)(self.ledger.aspect_name)  # The commonest aspects are in every topic.
        self.groups = self.ledger.groups(self.top_groups)
        self._group_names = {group.name for group in self.groups}
        self._calendar = Calendar(by_day) if (by_day := self.ledger.reviews_by_day()) else None

    def ranked_topics(self) -> list[str]:
        """What can be fixed comes first: by impact, or else by complaints."""

        def rank(key: str) -> tuple[bool, bool, float, int]:
            impact, complaints = self._impacts.get(key), self.topics[key].tally.complaints
            return not is_fixable(self._topic_name(key)), not complaints, impact.value if impact else 0, -complaints

        return sorted(self._named_topics, key=rank)

    def aspect(self, key: str, counts: Counts) -> Aspect:
        trend = self._trend(self.ledger.aspects, key)
        return Aspect(**self._entry(self.ledger.aspects, key, counts), name=self._aspect_name(key), trend=trend)

    def topic(self, key: str) -> Topic:
        ledger, counts = self.ledger, self.topics[key]
        impact, low, high = self._impacts.get(key, (None, None, None))
        requests = choose_quotes(ledger, ledger.topics, key, "negative", QUOTES, True) if counts.requests else []
        return Topic(
            **self._entry(ledger.topics, key, counts),
            name=self._topic_name(key),
            trend=self._trend(ledger.topics, key),
            impact=impact,
            impact_low=low,
            impact_high=high,
            complaint_rating=counts.complaint_rating,
            aspects={self._aspect_name(aspect): tally for aspect, tally in ledger.aspects_of(key, TOPIC_ASPECTS)},
            request_quotes=[choice.quote for choice in requests],
            hints=ledger.model_topics_of(key, SPELLINGS),
        )

    def timeline(self) -> Timeline | None:
        if not (calendar := self._calendar):
            return None
        trend = self._trends[None]
        split = trend.later_period.first if trend.later_period else None
        return Timeline(str(calendar.first), str(calendar.last), split, calendar.unit, calendar.periods, trend)

    def differences(self) -> list[Difference]:
        if not (groups := self.ledger.groups(TESTED)):
            return []
        topics: dict[str, tuple[Tally, dict[str, Tally]]] = {}
        for key in self._named_topics[:TESTED]:
            if is_fixable(name := self._topic_name(key)):
                topics[name] = self.topics[key].tally, self._by_group(self.ledger.topics, key, {g.name for g in groups})
        return find_differences(groups, self.ledger.everyone(), topics)

    @cached_property
    def _named_topics(self) -> list[str]:
        return [key for key in self.topics if key != NO_TOPIC]

    @cached_property
    def _impacts(self) -> dict[str, Impact]:
        """A verdict on the whole is the rating in words, and no cause of it, so it stays out of the regression."""
        if self.ledger.everyone().rating is None:
            return {}
        causes = {key: counts for key, counts in self.topics.items() if not is_on_the_whole(self._topic_name(key))}
        complained_of = (key for key in self.ledger.topics.most_complained_of(TESTED) if key in causes)
        keys = [key for key in complained_of if causes[key].complaint_rating is not None]
        numbers = {key: number for number, key in enumerate(keys)}
        impacts = estimate_impacts(partial(self.ledger.rated_reviews, numbers), len(keys))
        if impacts is None:
            return {}
        unblamed = {key: Impact(0.0, 0.0, 0.0) for key, counts in causes.items() if not counts.tally.complaints}
        return unblamed | dict(zip(keys, impacts, strict=True))

    @cached_property
    def _trends(self) -> dict[tuple[str, str] | None, Trend]:
        assert self._calendar
        topics, aspects = self.ledger.topics, self.ledger.aspects
        series: dict[tuple[str, str] | None, Series] = {None: Series(self.ledger.reviews_by_day(complaining=True))}
        for verdicts, priority in ((topics, 1), (aspects, _ASPECT_PRIORITY)):
            for key in verdicts.most_complained_of(TESTED):
                series.setdefault(self._series(verdicts, key), Series(verdicts.complaints_by_day(key), priority))
        return find_trends(self._calendar, series)

    def _series(self, verdicts: Verdicts, key: str) -> tuple[str, str]:
        """An aspect that stands in for a topic has one trend, not two."""
        return "aspect" if self.topic_source == "aspects" else verdicts.kind, key

    def _trend(self, verdicts: Verdicts, key: str) -> Trend | None:
        if not self._calendar:
            return None
        tested = self._trends.get(self._series(verdicts, key))
        return tested or untested(self._calendar, DailyCounts(verdicts.complaints_by_day(key)))

    def _topic_name(self, key: str) -> str:
        return UNSORTED if key == NO_TOPIC else self._aspect_name(key) if self.topic_source == "aspects" else key

    def _by_group(self, verdicts: Verdicts, key: str, listed: set[str]) -> dict[str, Tally]:
        return {group: tally for group, tally in verdicts.by_group(key) if group in listed} if listed else {}

    def _entry(self, verdicts: Verdicts, key: str, counts: Counts) -> dict[str, Any]:
        """The fields that aspects and topics share."""
        tally = counts.tally
        opinions = [opinion for sentiment in SENTIMENTS for opinion in verdicts.opinions(key, sentiment, OPINIONS)]
        choices = (choose_quotes(self.ledger, verdicts, key, sentiment, QUOTES) for sentiment in SENTIMENTS)
        low, high = net_interval(tally.positive, tally.negative, tally.reviews)
        return asdict(tally) | {
            "mentions": counts.mentions,
            "requests": counts.requests,
            "net": (tally.positive - tally.negative) / tally.reviews,
            "net_low": low,
            "net_high": high,
            "spellings": verdicts.spellings(key, SPELLINGS),
            "opinions": sorted(opinions, key=lambda opinion: -opinion.reviews),
            "quotes": [choice.quote for chosen in choices for choice in chosen],
            "groups": self._by_group(verdicts, key, self._group_names),
        }
