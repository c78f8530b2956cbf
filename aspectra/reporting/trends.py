"""Is it getting worse? Periods to draw, and a test of the earlier half of the reviews against the later."""

from collections import Counter
from collections.abc import Callable, Mapping
from datetime import date, timedelta
from itertools import accumulate

from aspectra.reporting.results import Direction, Period, Timeline, Trend
from aspectra.reporting.statistics import ALPHA, fisher_p
from aspectra.reporting.wording import written

MIN_COMPLAINTS = 10
MIN_HALF = 20
_MIN_PERIODS, _MAX_PERIODS = 4, 26
_MIN_MEAN_REVIEWS = 15

# For each unit, finest first: the name of the period that a day is in.
_UNITS: dict[str, Callable[[date], str]] = {
    "day": written,
    "week": lambda day: written(day - timedelta(day.weekday())),
    "month": lambda day: f"{day:%b %Y}",
    "quarter": lambda day: f"Q{(day.month + 2) // 3} {day.year}",
    "year": lambda day: str(day.year),
}


class Calendar:
    """The dated reviews, cut into periods and into halves. `reviews` counts them by ISO date, and is not empty."""

    def __init__(self, reviews: Mapping[str, int]) -> None:
        self.days = sorted(reviews)
        self.unit, self.names = _choose_periods([date.fromisoformat(day) for day in self.days], sum(reviews.values()))
        self.period_of = {day: _UNITS[self.unit](date.fromisoformat(day)) for day in self.days}
        self.periods = list(map(Period, self.names, self._by_period(reviews)))

        # A day is never divided, so the halves are the most even that a cut between two days gives.
        *before, total = accumulate((reviews[day] for day in self.days), initial=0)
        self.earlier, self.split = min(zip(before, self.days, strict=True), key=lambda cut: abs(2 * cut[0] - total))
        self.later = total - self.earlier

    def timeline(self, complaints: Mapping[str, int]) -> Timeline:
        split = self.split if self.earlier else None
        return Timeline(self.days[0], self.days[-1], split, self.unit, self.periods, self.trend(complaints, tests=1))

    def trend(self, complaints: Mapping[str, int], tests: int) -> Trend:
        """The trend of `complaints`, counted by ISO date. The more `tests` are made, the more evidence each needs."""
        by_period = self._by_period(complaints)
        if sum(by_period) < MIN_COMPLAINTS or min(self.earlier, self.later) < MIN_HALF:
            return Trend("too few reviews", None, None, by_period)
        before = sum(count for day, count in complaints.items() if day < self.split)
        after = sum(by_period) - before
        earlier, later = before / self.earlier, after / self.later
        direction: Direction = "no clear change"
        if fisher_p(before, self.earlier, after, self.later) < ALPHA / tests:
            direction = "rising" if later > earlier else "falling"
        return Trend(direction, earlier, later, by_period)

    def _by_period(self, by_day: Mapping[str, int]) -> list[int]:
        counts: Counter[str] = Counter()
        for day, count in by_day.items():
            counts[self.period_of[day]] += count
        return [counts[name] for name in self.names]


def _choose_periods(days: list[date], reviews: int) -> tuple[str, list[str]]:
    """The finest unit whose periods are few enough to draw and full enough to compare, and those periods' names."""
    every_day = [days[0] + timedelta(n) for n in range((days[-1] - days[0]).days + 1)]
    for unit, name_of in _UNITS.items():
        names = list(dict.fromkeys(map(name_of, every_day)))
        if len(names) <= min(_MAX_PERIODS, max(_MIN_PERIODS, reviews // _MIN_MEAN_REVIEWS)):
            return unit, names
    return "year", names
