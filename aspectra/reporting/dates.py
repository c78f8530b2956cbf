"""Dates as exports have them. The order of day and month is never guessed."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from typing import Literal

from dateutil import parser

from aspectra.errors import AspectraError
from aspectra.reporting.cells import cell_text, clip
from aspectra.reporting.wording import written

DateOrder = Literal["dmy", "mdy", "ymd"]

_FORMATS = {"dmy": ("%d %m %Y", "%d %m %y"), "mdy": ("%m %d %Y", "%m %d %y"), "ymd": ("%y %m %d",)}
_TIME = re.compile(r"(?:T|\b)\d\d?:\d\d[\d:.]*\s*(?:[AaPp][Mm])?\s*(?:[A-Z]{1,4}\b)?\s*(?:[+-]\d\d(?::?\d\d)?)?")
_THREE_NUMBERS = re.compile(r"(\d\d?)[-/., ]+(\d\d?)[-/., ]+(\d\d|\d{4})")
_YEAR_FIRST_OR_NAMED_MONTH = re.compile(r"^\d{4}(\D|\d{4}$)|[A-Za-z]{3}")
_YEARS = range(1901, 2100)  # Outside are the stand-ins for "no date", such as 1900-01-01 and 9999-12-31.


@dataclass
class DateColumn:
    """Reads a column's cells one at a time, and counts those that hold no date."""

    name: str
    order: DateOrder | None = None
    dated: int = 0
    blank: int = 0
    unreadable: int = 0
    first_unreadable: str | None = None

    def __post_init__(self) -> None:
        if self.order not in (None, *_FORMATS):
            raise AspectraError(f"The date order must be dmy, mdy or ymd, not {self.order!r}.")

    def read(self, cell: object) -> date | None:
        """The day as written: a time and its zone are dropped."""
        text = cell_text(cell)
        day = _parse(_TIME.sub(" ", clip(text)).strip(" ,"), self.order) if text else None
        if day and day.year in _YEARS:
            self.dated += 1
            return day
        if text:
            self.unreadable += 1
            self.first_unreadable = self.first_unreadable or clip(text)
        else:
            self.blank += 1
        return None

    def check(self) -> None:
        """After the last cell: refuse a column that holds something, but never a date."""
        if self.unreadable and not self.dated:
            raise AspectraError(
                f"The column {self.name!r} has no dates: expected values such as 2024-07-31 or 31 Jul 2024, "
                f"found {self.first_unreadable!r}."
            )


@lru_cache(maxsize=8192)
def _parse(text: str, order: DateOrder | None) -> date | None:
    if numbers := _THREE_NUMBERS.fullmatch(text):
        return _parse_numbers(text, " ".join(numbers.groups()), order)
    if _YEAR_FIRST_OR_NAMED_MONTH.search(text):
        with suppress(ValueError, OverflowError):
            # The parser fills what is missing from a default. Two defaults show whether year and month were written.
            one, other = (parser.parse(text, default=datetime(2000 + n, n, 1), ignoretz=True) for n in (4, 8))
            return one.date() if one == other else None
    return None


def _parse_numbers(text: str, numbers: str, order: DateOrder | None) -> date | None:
    readings = {}
    for name, patterns in _FORMATS.items():
        for pattern in patterns:
            with suppress(ValueError):
                readings[name] = datetime.strptime(numbers, pattern).date()
    if not readings:
        return None
    if order:
        if order not in readings:
            raise AspectraError(f"The date {text!r} is not in the order {order}, which --date-order names.")
        return readings[order]
    if len(set(readings.values())) > 1:
        choices = " or ".join(f"--date-order {name} ({written(day)})" for name, day in readings.items())
        raise AspectraError(f"The date {text!r} is ambiguous. Pass {choices}; in Python, date_order.")
    return next(iter(readings.values()))
