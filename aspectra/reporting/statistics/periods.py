"""The dated reviews, cut into periods that a person can name."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping
from datetime import date, timedelta
from itertools import accumulate, pairwise

from aspectra.reporting.results import Period
from aspectra.reporting.wording import days_named

_MIN_PERIODS, _MAX_PERIODS = 4, 26
_MIN_MEAN_REVIEWS = 15
_DAY = timedelta(1)

# For each unit, finest first: whether a day starts one.
_UNITS: dict[str, Callable[[date], bool]] = {
    "day": lambda day: True,
    "week": lambda day: day.weekday() == 0,
    "month": lambda day: day.day == 1,
    "quarter": lambda day: day.day == 1 and day.month % 3 == 1,
    "year": lambda day: day.day == day.month == 1,
}


class DailyCounts:
    """Counts by ISO date, to be summed over any stretch of days."""

    def __init__(self, by_day: Mapping[str, int]) -> None:
        self.days = sorted(by_day)
        self._before = list(accumulate((by_day[day] for day in self.days), initial=0))
        self.total = self._before[-1]

    def before(self, day: str) -> int:
        return self._before[bisect_left(self.days, day)]

    def within(self, first: str, last: str) -> int:
        return self._before[bisect_right(self.days, last)] - self.before(first)


class Calendar:
    """`periods` are in the finest `unit` that gives few enough to draw, each full enough to compare.

    `finer_periods` are in the next finer unit. `reviews` counts the reviews by ISO date, and is not empty.
    """

    def __init__(self, reviews: Mapping[str, int]) -> None:
        self.reviews = DailyCounts(reviews)
        self.first, self.last = map(date.fromisoformat, (self.reviews.days[0], self.reviews.days[-1]))
        most = min(_MAX_PERIODS, max(_MIN_PERIODS, self.reviews.total // _MIN_MEAN_REVIEWS))
        units = list(_UNITS)
        self.unit = next((unit for unit in units if len(self._starts(unit)) - 1 <= most), "year")
        self.periods = self._periods(self.unit)
        self.finer_periods = self._periods(units[units.index(self.unit) - 1]) if self.unit != "day" else []

    def period(self, first: date, last: date) -> Period:
        days = first.isoformat(), last.isoformat()
        return Period(days_named(first, last), self.reviews.within(*days), *days)

    def cut_at(self, day: str) -> tuple[Period, Period]:
        """All that came before `day`, and all from then on."""
        cut = date.fromisoformat(day)
        first, end = self.first, self.last + _DAY
        if cut.day == 1:  # Whole months read better than days.
            first, end = first.replace(day=1), self._starts("month")[-1]
        return self.period(first, cut - _DAY), self.period(cut, end - _DAY)

    def _periods(self, unit: str) -> list[Period]:
        return [self.period(start, end - _DAY) for start, end in pairwise(self._starts(unit))]

    def _starts(self, unit: str) -> list[date]:
        """The first day of each period that the dates reach into, and of the one after."""
        starts_one, day = _UNITS[unit], self.first
        while not starts_one(day):
            day -= _DAY
        starts = [day]
        while starts[-1] <= self.last:
            if starts_one(day := day + _DAY):
                starts.append(day)
        return starts
