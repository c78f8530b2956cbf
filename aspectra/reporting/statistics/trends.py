"""What changed lately? The latest reviews against all before them, and each past period against all the others."""

from collections.abc import Hashable, Iterator, Mapping
from datetime import date, timedelta
from typing import NamedTuple, TypeVar

from aspectra.reporting.results import Direction, Period, Spike, Trend
from aspectra.reporting.statistics.chance import FAR_MORE, FEWER, MORE, Comparison, Split, beyond_chance
from aspectra.reporting.statistics.periods import Calendar, DailyCounts

MIN_COMPLAINTS = 5
MIN_REVIEWS = 20  # In each of the periods that are compared.
LATEST_REVIEWS = 250  # So many show the tripling of an uncommon complaint, one of 3%, about nine times in ten.

# How the risk of a false alarm is shared out. A rise in the latest period has the priority 1.
_OTHER_LENGTHS = 0.05
_FALLS = 0.04
_SPIKES = 0.004
_UNCOMMON = 0.03
_EXPECTATIONS = {"rising": MORE, "falling": FEWER, "spike": FAR_MORE}
_PLAIN = 4  # A deviance that chance gives once in twenty.

Key = TypeVar("Key", bound=Hashable)


class Series(NamedTuple):
    """The reviews that complain about one thing, by ISO date. One of low `priority` needs more evidence."""

    by_day: Mapping[str, int]
    priority: float = 1


class _Question(NamedTuple):
    """Whether complaints rose or fell in a period that runs to the last review, or spiked in a past one."""

    change: str
    period: Period
    priority: float


def find_trends(calendar: Calendar, series: Mapping[Key, Series]) -> dict[Key, Trend]:
    """The trend of each series. They are judged together, so that chance seldom raises an alarm for any."""
    questions = list(_questions(calendar))
    complaints = {key: DailyCounts(one.by_day) for key, one in series.items()}
    asked = [
        (key, question)
        for key in series
        for question in questions
        if complaints[key].total >= MIN_COMPLAINTS and (question.change != "spike" or series[key].priority >= 1)
    ]
    comparisons = [_comparison(calendar, complaints[key], question, series[key].priority) for key, question in asked]
    alarms: dict[Key, list[_Question]] = {key: [] for key in series}
    for (key, question), is_beyond_chance in zip(asked, beyond_chance(comparisons), strict=True):
        if is_beyond_chance:
            alarms[key].append(question)
    # Where nothing changed, the shares are given for a period near the latest that is easier to name.
    tested = [question.period for question in questions if question.change == "rising"]
    latest = (
        next((p for p in tested[1:2] if abs(p.reviews / tested[0].reviews - 1) <= 0.2), tested[0]) if tested else None
    )
    return {key: _trend(calendar, complaints[key], latest, alarms[key]) for key in series}


def untested(calendar: Calendar, complaints: DailyCounts) -> Trend:
    return Trend("too few reviews", None, None, _by_period(calendar, complaints), None, None, False, [])


def _questions(calendar: Calendar) -> Iterator[_Question]:
    """The latest period comes first."""
    for position, cut in enumerate(_cuts(calendar)):
        _, period = calendar.cut_at(cut)
        yield _Question("rising", period, _OTHER_LENGTHS if position else 1)
        yield _Question("falling", period, _FALLS)
    reviews = calendar.reviews
    past = [
        period
        for period in calendar.periods + calendar.finer_periods
        if period.reviews >= MIN_COMPLAINTS
        and MIN_REVIEWS <= reviews.before(period.first) <= reviews.total - period.reviews - MIN_REVIEWS
    ]
    yield from (_Question("spike", period, _SPIKES) for period in past)


def _comparison(calendar: Calendar, complaints: DailyCounts, question: _Question, priority: float) -> Comparison:
    # A change in a rare complaint matters less and seldom shows in so few reviews. Its risk is better spent on others.
    commonness = complaints.total / calendar.reviews.total / _UNCOMMON
    priority *= min(question.priority, max(_OTHER_LENGTHS, commonness**3))
    return Comparison(_split(calendar, complaints, question.period), _EXPECTATIONS[question.change], priority)


def _cuts(calendar: Calendar) -> list[str]:
    """The days on which a change may have begun: that of the latest period, then those of shorter and longer ones."""
    reviews = calendar.reviews
    # The last day or two of a longer export are seldom typical, however many reviews they hold.
    is_long = (calendar.last - calendar.first).days >= 28
    last_cut = (calendar.last - timedelta(6 if is_long else 0)).isoformat()
    round_days = [period.first for period in calendar.periods + calendar.finer_periods]
    sizes = {
        day: size
        for day in (*round_days, *reviews.days)
        if day <= last_cut
        and MIN_REVIEWS <= (size := reviews.total - reviews.before(day)) <= reviews.total - MIN_REVIEWS
    }
    if not sizes:
        return []

    def nearest(target: float, slack: float) -> str:
        """The roundest day that leaves about `target` reviews."""
        error = min(abs(size - target) for size in sizes.values()) + slack * target
        return next(day for day, size in sizes.items() if abs(size - target) <= error)

    latest = min(LATEST_REVIEWS, reviews.total / 3)
    others = (latest * 2.0**step for step in (0, -1, -2, *range(1, 20)))
    cuts = [nearest(latest, 0), *(nearest(size, 0.15) for size in others if size <= 0.7 * reviews.total)]
    return list(dict.fromkeys(cuts))


def _trend(calendar: Calendar, complaints: DailyCounts, latest: Period | None, alarms: list[_Question]) -> Trend:
    if complaints.total < MIN_COMPLAINTS or not latest:
        return untested(calendar, complaints)
    spikes = _spikes(calendar, complaints, [period for change, period, _ in alarms if change == "spike"])
    lasting = [
        alarm
        for alarm in sorted(alarms, key=lambda alarm: alarm.period.reviews)
        if alarm.change != "spike" and _holds_without(spikes, calendar, complaints, alarm)
    ]
    direction: Direction = "no clear change"
    cut = latest.first
    if lasting:  # If complaints rose and then fell, the fall is the news.
        direction = "rising" if lasting[0].change == "rising" else "falling"
        cut = _onset(calendar, complaints, [alarm.period for alarm in lasting if alarm.change == direction], direction)
    earlier, later = calendar.cut_at(cut)
    split = _split(calendar, complaints, later)
    is_new = direction == "rising" and split.all_hits - split.hits <= split.hits / 10 and split.rest < split.share / 20
    return Trend(direction, split.rest, split.share, _by_period(calendar, complaints), earlier, later, is_new, spikes)


def _onset(calendar: Calendar, complaints: DailyCounts, found: list[Period], direction: str) -> str:
    """The day that best separates before from after. The start of a charted period wins a close call."""

    def fit(day: str) -> float:
        split = _split(calendar, complaints, calendar.cut_at(day)[1])
        return split.deviance + _PLAIN * (day in charted) if _change(split) == direction else 0

    reviews = calendar.reviews
    fewest, most = max(MIN_REVIEWS, found[0].reviews / 2), min(reviews.total - MIN_REVIEWS, found[-1].reviews * 2)
    charted = [
        day for period in calendar.periods if fewest <= reviews.total - reviews.before(day := period.first) <= most
    ]
    return max([*charted, *(period.first for period in found)], key=fit)


def _spikes(calendar: Calendar, complaints: DailyCounts, high: list[Period]) -> list[Spike]:
    """Those of the `high` periods that stand far above both what came before and what came after."""
    reviews = calendar.reviews
    peaks: list[Period] = []
    for period in sorted(high, key=lambda period: -_split(calendar, complaints, period).deviance):
        split = _split(calendar, complaints, period)
        hits_before, before = complaints.before(period.first), reviews.before(period.first)
        after = (split.all_hits - hits_before - split.hits) / (split.reviews - before - split.size)
        overlaps = any(peak.first <= period.last and period.first <= peak.last for peak in peaks)
        if split.share >= 2.5 * max(hits_before / before, after) and not overlaps:
            peaks.append(period)
    joined: list[Period] = []
    for peak in sorted(peaks, key=lambda period: period.first):
        first = date.fromisoformat(peak.first)
        if joined and (first - date.fromisoformat(joined[-1].last)).days == 1:
            first = date.fromisoformat(joined.pop().first)
        joined.append(calendar.period(first, date.fromisoformat(peak.last)))
    return [Spike(period, (split := _split(calendar, complaints, period)).share, split.rest) for period in joined]


def _holds_without(spikes: list[Spike], calendar: Calendar, complaints: DailyCounts, alarm: _Question) -> bool:
    """A spike that is over makes no rise of the period that it lies in, and no fall of those after it."""
    if not spikes:
        return True
    hits, size, all_hits, reviews = _split(calendar, complaints, alarm.period)
    for spike in spikes:
        first, last = spike.period.first, spike.period.last
        all_hits, reviews = all_hits - complaints.within(first, last), reviews - spike.period.reviews
        if (start := max(first, alarm.period.first)) <= last:
            hits, size = hits - complaints.within(start, last), size - calendar.reviews.within(start, last)
    split = Split(hits, size, all_hits, reviews)
    return 0 < size < reviews and _change(split) == alarm.change and split.deviance > 2 * _PLAIN


def _change(split: Split) -> str:
    return "rising" if split.share > split.rest else "falling"


def _split(calendar: Calendar, complaints: DailyCounts, period: Period) -> Split:
    return Split(complaints.within(period.first, period.last), period.reviews, complaints.total, calendar.reviews.total)


def _by_period(calendar: Calendar, complaints: DailyCounts) -> list[int]:
    return [complaints.within(period.first, period.last) for period in calendar.periods]
