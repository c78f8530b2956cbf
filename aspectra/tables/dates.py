"""Dates as exports have them. The order of day and month is decided for the whole column, and never guessed."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Literal, Self

from dateutil import parser

from aspectra.errors import AspectraError, parameter
from aspectra.tables.cells import cell_text, clip

DateOrder = Literal["dmy", "mdy", "ymd"]
# The day that a cell means in each order in which it can be read. None is the order of a cell that needs none.
_Readings = tuple[tuple[DateOrder | None, date], ...]

_FORMATS: dict[DateOrder, tuple[str, ...]] = {
    "dmy": ("%d %m %Y", "%d %m %y"),
    "mdy": ("%m %d %Y", "%m %d %y"),
    "ymd": ("%y %m %d",),
}
_LONGEST_PHRASE = 150
_TIME = re.compile(r"(?:T|\b)\d\d?:\d\d[\d:.]*\s*(?:[AaPp][Mm])?\s*(?:[A-Z]{1,4}\b)?\s*(?:[+-]\d\d?(?::?\d\d)?)?")
_NUMBER = re.compile(r"\d{1,19}([.,]\d+)?([eE]\+?\d\d?)?")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:T?\d{4}(?:\d\d)?Z?|\.0)?")
_DOT_NET = re.compile(r"/Date\((\d+)(?:[+-]\d{4})?\)/")
_YEAR_FIRST = re.compile(r"(?<![\d/.-])(\d{4})(?:[-/.年년] ?|(?<=^....) )(\d\d?)(?:[-/. 月월] ?(\d\d?)(?!\d)|月?$)")
_THREE_NUMBERS = re.compile(r"(\d\d?)[-/., ]+(\d\d?)[-/., ]+(\d{4}|\d\d)")
_THREE_NUMBERS_IN_A_PHRASE = re.compile(r"(?<![\d/.-])(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?![\d/-]|\.\d)")
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/](\d{4})")
_MONTH = "|".join(name for names in parser.parserinfo.MONTHS for name in names)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_NAMED_MONTH = re.compile(
    rf"\b(?:{_DAY}[-/. ]*(?:of )?(?:{_MONTH})[-/., ]*(?:\d{{4}}|\d\d)"
    rf"|(?:{_MONTH})[-/., ]+(?:{_DAY}[-/., ]+(?:\d{{4}}|\d\d)|\d{{4}})"
    rf"|\d{{4}}[-/. ]+(?:{_MONTH})(?:[-/. ]+{_DAY})?)\b",
    re.IGNORECASE,
)
_SERIALS = range(29_221, 73_051)  # 1980 to 2099, in a spreadsheet's days.
_UNIX_SECONDS = range(315_532_800, 4_102_444_800)  # The same years.
_YEARS = range(1971, 2099)  # Outside are the stand-ins for "no date", such as 1970-01-01 and 9999-12-31.
_PLACEHOLDER_GAP = timedelta(days=3 * 365)


@dataclass
class DateColumn:
    """A column of dates: `add` every cell, `decide`, then `read` any of them."""

    name: str
    order: DateOrder | None = None
    dated: int = 0
    blank: int = 0
    unreadable: int = 0  # Placeholders such as 1970-01-01 among them.
    first_unreadable: str | None = None
    _counts: Counter[_Readings] = field(default_factory=Counter, repr=False)
    _examples: dict[_Readings, tuple[str, str]] = field(default_factory=dict, repr=False)  # A text and its place.
    _placeholders: set[date] = field(default_factory=set, repr=False)

    def __post_init__(self) -> None:
        if self.order not in (None, *_FORMATS):
            raise AspectraError(f"The date order must be dmy, mdy or ymd, not {self.order!r}.")

    @classmethod
    def of(cls, name: str, cells: Iterable[object], order: DateOrder | None = None) -> Self:
        """The decided column of these cells."""
        column = cls(name, order)
        for row, cell in enumerate(cells):
            column.add(cell, f"row {row}")
        column.decide()
        return column

    def add(self, cell: object, place: str = "one row") -> None:
        """Take note of a cell. `place` names it in an error."""
        if text := cell_text(cell):
            readings = _readings(text)
            self._counts[readings] += 1
            self._examples.setdefault(readings, (clip(text), place))
        else:
            self.blank += 1

    def decide(self) -> None:
        """Settle the order of day and month. Refuse a column that leaves it open, contradicts itself or has no date."""
        if needing_order := [readings for readings in self._counts if readings and readings[0][0]]:
            self.order = self._settled_order(needing_order)
        self._placeholders = _lone_new_years({day for readings in self._counts if (day := self._day(readings))})
        self._placeholders -= {self._month_start(readings) for readings in self._counts}
        undated = [readings for readings in self._counts if not self._day(readings)]
        self.unreadable = sum(self._counts[readings] for readings in undated)
        self.dated = self._counts.total() - self.unreadable
        self.first_unreadable = self._examples[undated[0]][0] if undated else None
        if self.unreadable and not self.dated:
            raise AspectraError(
                f"The column {self.name!r} has no dates: expected values such as 2024-07-31 or 31 Jul 2024, "
                f"found {self.first_unreadable!r}."
            )

    def read(self, cell: object) -> date | None:
        """The day as written: a time and its zone are dropped. A Unix time gives its day in UTC."""
        return self._day(_readings(cell_text(cell)))

    def _day(self, readings: _Readings) -> date | None:
        day = next((day for order, day in readings if order in (None, self.order)), None)
        return None if day in self._placeholders else day

    def _month_start(self, readings: _Readings) -> date | None:
        """The day of a cell that has only a month and a year. "January 2025" is no stand-in for a missing date."""
        names_no_day = readings and len(re.findall(r"\d+", self._examples[readings][0])) == 1
        return readings[0][1] if names_no_day and _NAMED_MONTH.search(self._examples[readings][0]) else None

    def _shown(self, readings: _Readings) -> str:
        return "{!r} in {}".format(*self._examples[readings])

    def _settled_order(self, cells: list[_Readings]) -> DateOrder:
        against = {order: next((cell for cell in cells if order not in dict(cell)), None) for order in _FORMATS}
        if self.order:
            if cell := against[self.order]:
                raise AspectraError(
                    f"The date {self._shown(cell)} is not in the order {self.order}, "
                    f"which {parameter('date_order')} names."
                )
            return self.order
        days = {order: [dict(cell)[order] for cell in cells] for order in _FORMATS if not against[order]}
        if not days:
            witnesses = dict.fromkeys(filter(None, (against["dmy"], against["mdy"], against["ymd"])))
            raise AspectraError(
                f"The column {self.name!r} has dates in different orders of day and month: "
                f"{' and '.join(map(self._shown, list(witnesses)[:2]))}. Write them all in one order."
            )
        orders = _plausible_orders(days)
        for position, cell in enumerate(cells):
            if len({days[order][position] for order in orders}) > 1:
                choices = [f"{parameter('date_order', order)} ({days[order][position]:%d %b %Y})" for order in orders]
                raise AspectraError(
                    f"The date {self._shown(cell)} is ambiguous, and no other row of {self.name!r} settles it. "
                    f"Give {' or '.join(choices)}."
                )
        return orders[0]


def is_date(cell: object) -> bool:
    """Whether a cell holds a date in some order of day and month."""
    return bool(_readings(cell_text(cell)))


def _plausible_orders(days: dict[DateOrder, list[date]]) -> list[DateOrder]:
    """Tell 31/07/24 from 24/07/31 by the column's span: days that are read as years scatter over three decades."""
    spans = {order: (max(dates) - min(dates)).days / 365 for order, dates in days.items()}
    year_last: list[DateOrder] = [order for order in days if order != "ymd"]
    if "ymd" not in days or not year_last:
        return list(days)
    span = min(spans[order] for order in year_last)
    if span < spans["ymd"]:
        return year_last
    return ["ymd"] if span > max(10, 3 * spans["ymd"]) else list(days)


def _lone_new_years(days: set[date]) -> set[date]:
    """Turns of the year, such as 2000-01-01, that lie years outside all other dates: a program's "no date"."""
    turns = {day for day in days if (day.month, day.day) in ((1, 1), (12, 31))}
    if not (others := days - turns):
        return set()
    first, last = min(others) - _PLACEHOLDER_GAP, max(others) + _PLACEHOLDER_GAP
    return {day for day in turns if not first <= day <= last}


def _readings(text: str) -> _Readings:
    return _parse(_TIME.sub(" ", text).strip(" ,")) if len(text) <= _LONGEST_PHRASE else ()


@lru_cache(maxsize=8192)
def _parse(text: str) -> _Readings:
    readings: dict[DateOrder | None, date] = {}
    with suppress(ValueError, OverflowError):
        if day := _evident_day(text):
            readings[None] = day
    if not readings and (numbers := _THREE_NUMBERS.fullmatch(text) or _THREE_NUMBERS_IN_A_PHRASE.search(text)):
        for order, patterns in _FORMATS.items():
            for pattern in patterns:
                with suppress(ValueError):
                    readings[order] = datetime.strptime(" ".join(numbers.groups()), pattern).date()
    # 01/01/70 is a placeholder in whichever order.
    return tuple((order, day) for order, day in readings.items() if day.year in _YEARS)


def _evident_day(text: str) -> date | None:
    """The day of a text that can be read in only one way."""
    if parts := _COMPACT.fullmatch(text) or _YEAR_FIRST.search(text):
        return date(int(parts[1]), int(parts[2]), int(parts[3] or 1))
    if _NUMBER.fullmatch(text):
        return _day_of_number(float(text.replace(",", ".")))
    if parts := _DOT_NET.fullmatch(text):
        return _day_of_number(float(parts[1]))
    if parts := _MONTH_AND_YEAR.fullmatch(text):
        return date(int(parts[2]), int(parts[1]), 1)
    if phrase := _NAMED_MONTH.search(text):
        return parser.parse(phrase[0], default=datetime(2000, 1, 1)).date()
    return None


def _day_of_number(number: float) -> date | None:
    if int(number) in _SERIALS:
        return date(1899, 12, 30) + timedelta(days=int(number))
    for per_second in (1, 10**3, 10**6, 10**9):
        if (seconds := int(number / per_second)) in _UNIX_SECONDS:
            return date(1970, 1, 1) + timedelta(seconds=seconds)
    return None
