"""A value of any input format, in the forms that outputs can hold."""

import base64
import datetime
import json
import math
import re
from typing import Any, Self

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?")


class NanosecondTime(datetime.datetime):
    """A time from Parquet that is finer than the microseconds of a `datetime`."""

    since_epoch: int

    @classmethod
    def of(cls, time: datetime.datetime, since_epoch: int) -> Self:
        precise = cls.combine(time.date(), time.timetz())
        precise.since_epoch = since_epoch
        return precise

    def isoformat(self, sep: str = "T", timespec: str = "auto") -> str:
        text = super().isoformat(sep, "seconds")
        return f"{text[:19]}.{self.since_epoch % 10**9:09}{text[19:]}"


def _jsonable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)


def as_text(value: Any) -> str:
    """A value as a cell's text. Half an emoji, which JSON can hold and UTF-8 cannot, is spelled as its escape."""
    value = _jsonable(value)
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="backslashreplace").decode()


def csv_cell(value: Any) -> str:
    """A spreadsheet runs text such as `=1+1` unless an apostrophe leads it."""
    text = as_text(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def without_apostrophe(cell: str) -> str:
    """A cell's text as it was before `csv_cell`."""
    return cell[1:] if csv_cell(cell[1:]) == cell else cell


def cell_text(value: object) -> str:
    """A cell without its padding. None, and the NaN, NaT and NA of a data frame, are blank.

    Half an emoji, which an export cut in two, becomes "?".
    """
    text = str(value).strip()
    is_missing = not isinstance(value, str) and text in ("None", "nan", "NaT", "<NA>")
    return "" if is_missing else text.encode(errors="replace").decode()


def clip(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
