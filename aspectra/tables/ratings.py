"""Ratings as exports have them: numbers, stars, thumbs and words. The scale is decided for the whole column."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple, Self

from aspectra.errors import AspectraError
from aspectra.tables.cells import cell_text, clip

_NUMBER = r"\d{1,3}(?:[.,]\d+)?"
_OUT_OF = re.compile(rf"(?:[a-z]+:? ){{0,3}}({_NUMBER})(?: stars?)? ?(?:/|out of|of|von|sur|de) ?({_NUMBER})(?: \D*)?")
_LABELLED = re.compile(
    rf"(?:(?:rated|rating|scored?|stars?):? ?)?([-+]?{_NUMBER}) ?(?:(%)|[★⭐*]|[-–=:.(]? ?[^\W\d][^\d]*)?"
    rf"|\D+\(({_NUMBER})\)"
)
_EXPONENT = re.compile(rf"{_NUMBER}e[-+]?\d\d?")
_STARS = re.compile(r"([★⭐*]+)(½?)(☆*)")
_NUMBER_WORDS = {word: value for value, word in enumerate(("one", "two", "three", "four", "five"), 1)}
_NUMBER_WORD = re.compile(rf"\b({'|'.join(_NUMBER_WORDS)})\b")
_THUMBS = (
    "false|no|n|down|thumbs down|thumb down|👎|dislike|disliked|bad|negative|not recommended|unsatisfied|unhappy"
    "|dissatisfied|not satisfied|not happy",
    "true|yes|y|up|thumbs up|thumb up|👍|like|liked|good|positive|recommended|satisfied|happy",
)
_FIVE_STEPS = (
    "terrible|awful|very poor|very bad|(very|extremely|completely) (dissatisfied|unsatisfied|unhappy|unlikely)"
    "|not at all (good|satisfied|happy|likely)|not (good|satisfied|happy|likely) at all",
    "poor|bad|negative|below average|(somewhat |fairly |quite |slightly )?(dissatisfied|unsatisfied|unhappy|unlikely)"
    "|(not( so| very| too)?|slightly) (good|satisfied|happy|likely)",
    r"average|fair|ok|okay|neutral|neither \w+ nor \w+|moderately (satisfied|happy|likely)",
    "good|very good|positive|above average|(somewhat |fairly |quite )?(satisfied|happy|likely)",
    "excellent|great|amazing|(very|extremely|completely) (satisfied|happy|likely)",
)
_NOT_RATED = re.compile(r"n/?a|none|null|nan|-+|(un)?offered|unrated|not rated|no rating|star rating unspecified")
_CODES = (-1, 98, 99)  # Surveys write these for "no answer".
_SCALES = (1, 5, 10, 100)
_FEWEST_FOR_A_SCALE = 20


class _Reading(NamedTuple):
    """What a cell can mean. "good" is a thumb up or the fourth of five steps, as the other rows decide."""

    number: float | None = None
    out_of: float | None = None
    thumb: int | None = None
    step: int | None = None


@dataclass
class RatingColumn:
    """A column of ratings: `add` every cell, `decide`, then `read` any of them. A thumb is 0 (down) or 1 (up)."""

    name: str
    low: float = 1
    high: float = 5
    unit: Literal["stars", "points", "thumbs"] = "stars"
    rated: int = 0
    blank: int = 0
    unreadable: int = 0
    first_unreadable: str | None = None
    _counts: Counter[_Reading] = field(default_factory=Counter, repr=False)
    _examples: dict[_Reading, str] = field(default_factory=dict, repr=False)
    _kind: str = field(default="number", repr=False)  # The field of `_Reading` that counts.

    @classmethod
    def of(cls, name: str, cells: Iterable[object]) -> Self:
        """The decided column of these cells."""
        column = cls(name)
        for cell in cells:
            column.add(cell)
        column.decide()
        return column

    def add(self, cell: object) -> None:
        """Take note of a cell."""
        text = cell_text(cell)
        if (reading := _parse(text[:100])) is None:
            self.blank += 1
        else:
            self._counts[reading] += 1
            self._examples.setdefault(reading, clip(text))

    def decide(self) -> None:
        """Settle the scale. Refuse a column that is mostly something else than ratings."""
        self._kind = max(("number", "thumb", "step"), key=lambda kind: self._values(kind).total())
        if self._kind == "thumb":
            self.low, self.high = 0, 1
        elif self._kind == "number":
            self._decide_scale()
        is_binary = self.high == 1 and self._values("number").keys() <= {self.low, self.high}
        self.unit = "thumbs" if is_binary else "stars" if self.high == 5 and self.low >= 0 else "points"
        unread = [reading for reading in self._counts if self._value(reading) is None]
        self.unreadable = sum(self._counts[reading] for reading in unread)
        self.rated = self._counts.total() - self.unreadable
        self.first_unreadable = self._examples[unread[0]] if unread else None
        if self.unreadable > self.rated:
            raise AspectraError(
                f"The column {self.name!r} has no ratings: expected values such as 4, 8.5, '4 out of 5' or "
                f"'thumbs up', found {self.first_unreadable!r}."
            )

    def fits_into(self, whole: "RatingColumn") -> bool:
        """Whether these cells keep their meaning among those of `whole`. A few may just all be low."""
        is_converted = self._values("out_of").total() >= self.rated and whole._kind == self._kind
        return self.high == whole.high or is_converted or self.rated < _FEWEST_FOR_A_SCALE

    def read(self, cell: object) -> float | None:
        """The rating, from `low` to `high`."""
        reading = _parse(cell_text(cell)[:100])
        return None if reading is None else self._value(reading)

    def _values(self, kind: str) -> Counter[float]:
        values: Counter[float] = Counter()
        for reading, count in self._counts.items():
            if (value := getattr(reading, kind)) is not None:
                values[value] += count
        return values

    def _decide_scale(self) -> None:
        counts = self._values("number")
        numbers = Counter({number: count for number, count in counts.items() if number not in _CODES}) or counts
        stated = self._values("out_of")
        if not stated and -5 <= min(counts, default=0) <= -max([2, *counts]):
            self.low, self.high = min(counts), -min(counts)  # Such as -2 to +2.
            return
        if stated:
            self.high = stated.most_common(1)[0][0]
        elif counts.keys() != {1}:  # Those are reviews that were picked for their one star.
            self.high = _scale_of(numbers)
        if self.high == 1:
            self.low = -1 if any(number < 0 for number in counts) else 0
        else:
            # Beside whole stars up to 5, a 0 is how sites write "not rated".
            zero_is_code = not stated and self.high == 5 and 5 in counts and all(n % 1 == 0 for n in counts)
            self.low = 1 if zero_is_code or (self.high <= 5 and not any(0 <= n < 1 for n in counts)) else 0

    def _value(self, reading: _Reading) -> float | None:
        value = getattr(reading, self._kind)
        if value is not None and reading.out_of and reading.out_of != self.high:
            value *= self.high / reading.out_of
        return float(value) if value is not None and self.low <= value <= self.high else None


def _scale_of(numbers: Counter[float]) -> int:
    """The smallest that holds them, but for a slip of the finger in one row of hundreds, or a total."""
    values = sorted(number for number in numbers if number <= _SCALES[-1])
    if len(values) > 2 and numbers[values[-1]] == 1 and values[-2] <= 10 < values[-1]:
        values.pop()
    beyond = {high: sum(numbers[value] for value in values if value > high) for high in _SCALES}
    return next(high for high in _SCALES if 200 * beyond[high] <= numbers.total())


def is_rating(cell: object) -> bool:
    """Whether a cell could be a rating on some scale."""
    return _parse(cell_text(cell)[:100]) not in (None, _Reading())


def _position(text: str, patterns: tuple[str, ...], first: int) -> int | None:
    return next((value for value, pattern in enumerate(patterns, first) if re.fullmatch(pattern, text)), None)


def _float(text: str) -> float:
    return round(float(text.replace(",", ".")), 3)


@lru_cache(maxsize=4096)
def _parse(text: str) -> _Reading | None:
    """None for a cell that says that there is no rating."""
    text = " ".join(re.sub("[\ufe0f\U0001f3fb-\U0001f3ff]", "", text).casefold().replace("_", " ").split())
    if not text or _NOT_RATED.fullmatch(text):
        return None
    if stars := _STARS.fullmatch(text.replace(" ", "")):
        return _Reading(len(stars[1]) + len(stars[2]) / 2, 5 if len(stars[0]) <= 5 else 10)
    if _EXPONENT.fullmatch(text):
        return _Reading(_float(text))
    digits = _NUMBER_WORD.sub(lambda word: str(_NUMBER_WORDS[word[0]]), text)
    if fraction := _OUT_OF.fullmatch(digits):
        number, out_of = map(_float, fraction.groups())
        return _Reading(number, out_of) if number <= out_of > 0 else _Reading()
    if labelled := _LABELLED.fullmatch(digits):
        return _Reading(_float(labelled[1] or labelled[3]), 100 if labelled[2] else None)
    word = re.sub(r" with(out)? comment$", "", text.replace("-", " "))
    return _Reading(thumb=_position(word, _THUMBS, 0), step=_position(word, _FIVE_STEPS, 1))
