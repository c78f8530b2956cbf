"""Figures and sentences that the terminal and the page share."""

from datetime import date, timedelta
from typing import NamedTuple

from aspectra.reporting.results import Difference, Period, Ratings, Summary, Topic, Trend
from aspectra.topics.verdicts import is_on_the_whole

IMPLICIT = "(no aspect named)"
UNSORTED = "(no topic)"
BLANK = "(blank)"


class Change(NamedTuple):
    """A trend's finding: the share of reviews that complain in `period`, against `usual` in `usual_period`.

    Without a `topic` it is about any complaint. A spike has no `usual_period`: it is set against all other times.
    """

    topic: str | None
    kind: str
    share: float
    period: Period
    usual: float
    usual_period: Period | None

    def __str__(self) -> str:
        usual = f"in {self.usual_period.name}" if self.usual_period else "at other times"
        return f"{percent(self.share)} of reviews in {self.period.name}, against {percent(self.usual)} {usual}"


def is_fixable(topic: str) -> bool:
    """Whether a topic names something to act on."""
    return topic not in (IMPLICIT, UNSORTED) and not is_on_the_whole(topic)


def to_fix(summary: Summary) -> list[Topic]:
    return [topic for topic in summary.topics if topic.complaints and is_fixable(topic.name)]


def topic_noun(summary: Summary) -> str:
    return "aspect" if summary.topic_source == "aspects" else "topic"


def outside_topics(summary: Summary) -> str:
    """What the reviews of `no_topic` did."""
    return f"made a point that fits none of {'your' if summary.topic_source == 'named' else 'the'} topics"


def percent(share: float) -> str:
    """Never rounds some down to 0%, or most up to 100%."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.995 <= share < 1:
        return ">99%"
    return f"{share:.1%}".replace(".0%", "%") if share < 0.1 else f"{share:.0%}"


def signed(value: float, digits: int = 0) -> str:
    text = f"{value:+.{digits}f}"
    return text.replace("-", "−") if float(text) else text[1:]


def points(net: float) -> str:
    """Net sentiment from −100 to +100."""
    return signed(100 * net)


def impact_format(summary: Summary) -> tuple[float, int, str]:
    """An impact's factor, digits and unit. With thumbs, it is in percentage points of thumbs up."""
    ratings = summary.ratings
    assert ratings
    is_thumbs = ratings.unit == "thumbs"
    factor = 100 / (ratings.high - ratings.low) if is_thumbs else 1
    largest = factor * max((abs(topic.impact or 0) for topic in summary.topics), default=0)
    return factor, 1 if largest >= 2 else 2 if largest >= 0.1 else 3, "points" if is_thumbs else ratings.unit


def impact(value: float, summary: Summary) -> str:
    factor, digits, _ = impact_format(summary)
    return signed(factor * value, digits)


def mean_rating(mean: float, ratings: Ratings) -> str:
    if ratings.unit == "thumbs":
        return f"{percent((mean - ratings.low) / (ratings.high - ratings.low))} thumbs up"
    return f"{mean:.2f} of {ratings.high:g}"


def written(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def days_named(first: date, last: date) -> str:
    """As briefly as the days allow: "2024", "Oct–Dec 2024", "3–9 Jun 2024"."""
    start = [str(first.day), f"{first:%b}", str(first.year)]
    end = [str(last.day), f"{last:%b}", str(last.year)]
    if first.day == 1 == (last + timedelta(1)).day:
        whole = 2 if (first.month, last.month) == (1, 12) else 1
        start, end = start[whole:], end[whole:]
    for part in reversed(end):
        if start[-1] != part:
            break
        start.pop()
        if not start:
            return " ".join(end)
    return f"{' '.join(start)}{' – ' if start[1:] else '–'}{' '.join(end)}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def direction(trend: Trend) -> str:
    """A trend in a word or three."""
    if trend.spikes and trend.direction == "no clear change":
        return "past spike"
    return "new" if trend.new else trend.direction


def latest_change(topic: str | None, trend: Trend) -> Change | None:
    if trend.later is None or trend.earlier is None or not trend.later_period:
        return None
    kind = "new" if trend.new else trend.direction
    return Change(topic, kind, trend.later, trend.later_period, trend.earlier, trend.earlier_period)


def changes(summary: Summary) -> list[Change]:
    """What changed beyond chance: rises, then spikes, then falls, each the largest first."""
    trends = [(topic.name, topic.trend) for topic in (*summary.topics, summary.no_topic) if topic and topic.trend]
    found = []
    for name, trend in [*trends, (None, summary.timeline.trend)] if summary.timeline else ():
        if trend.direction in ("rising", "falling") and (change := latest_change(name, trend)):
            found.append(change)
        found += [Change(name, "past spike", spike.share, spike.period, spike.usual, None) for spike in trend.spikes]

    def order(change: Change) -> tuple[int, bool, float]:
        is_general = not (change.topic and is_fixable(change.topic))
        return {"past spike": 1, "falling": 2}.get(change.kind, 0), is_general, -abs(change.share - change.usual)

    return sorted(found, key=order)


def difference(found: Difference) -> str:
    verb = "complain about" if found.measure == "complaints" else "praise"
    return (
        f"{found.group}: {percent(found.share)} of reviews {verb} {found.topic or 'something'}, "
        f"against {percent(found.others)} elsewhere"
    )


def coverage(summary: Summary) -> str:
    if not summary.reviews:
        return "There are no reviews to count."
    found, reviews = summary.reviews_with_triplets, summary.reviews
    return f"An opinion was found in {found:,} of {counted(reviews, 'review')} ({percent(found / reviews)})."


def undated(summary: Summary) -> str:
    """What trends leave out, or "" if nothing."""
    parts = []
    if summary.blank_dates:
        parts.append(f"{counted(summary.blank_dates, 'review')} with no date")
    if summary.unreadable_dates:
        example = repr(summary.first_unreadable_date)
        parts.append(f"{counted(summary.unreadable_dates, 'review')} with an unreadable date, such as {example}")
    return f"Trends leave out {' and '.join(parts)}." if parts else ""


def _unrated(ratings: Ratings) -> str:
    if not ratings.unrated:
        return ""
    unread = f" Of those, {ratings.unreadable:,} have a value that is no rating, such as {ratings.first_unreadable!r}."
    left = f"The cost in rating leaves out {counted(ratings.unrated, 'unrated review')}."
    return left + unread if ratings.unreadable else left


def left_out(summary: Summary) -> list[str]:
    """What all the figures, or some, leave out: a sentence each."""
    repeats, languages, ratings = summary.provenance.repeats, summary.provenance.languages, summary.ratings
    by_language = ", ".join(f"{name} {count:,}" for name, count in sorted(languages.items(), key=lambda pair: -pair[1]))
    sentences = (
        repeats and f"Left out {counted(repeats, 'repeat')} of other reviews.",
        languages and f"Left out {counted(sum(languages.values()), 'review')} in other languages ({by_language}).",
        undated(summary),
        ratings and _unrated(ratings),
    )
    return [sentence for sentence in sentences if isinstance(sentence, str) and sentence]


def notes(summary: Summary) -> list[str]:
    """What was found and what was left out, a sentence each."""
    return [coverage(summary), *left_out(summary)]


def accuracy(summary: Summary) -> str:
    if not (measured := summary.provenance.accuracy):
        return "A model reads the reviews. It misses some points and misreads others; how many is not known here."
    return (
        f"Of 100 complaints that the model finds, about {100 * measured.precision:.0f} are right, and it finds about "
        f"{100 * measured.recall:.0f} of every 100 there are. That was measured on {measured.data}."
    )
