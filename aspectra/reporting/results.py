"""What a summary holds. `dataclasses.asdict` makes any of it ready for JSON."""

from dataclasses import dataclass
from typing import Literal

from aspectra.schema import Label, Sentiment

Direction = Literal["rising", "falling", "no clear change", "too few reviews"]


@dataclass(frozen=True, slots=True)
class Opinion:
    """An opinion term, in lower case, and the number of reviews that used it."""

    text: str
    sentiment: Sentiment
    reviews: int


@dataclass(frozen=True, slots=True)
class Quote:
    """The part of a review around one triplet, whose offsets index this `text`."""

    text: str
    triplet: Label
    row: int
    file: str | None
    group: str | None
    date: str | None


@dataclass(frozen=True, slots=True)
class Tally:
    """Reviews by their verdict. Each is in one of the four; a mixed one both praises and complains."""

    reviews: int
    positive: int
    neutral: int
    mixed: int
    negative: int

    @property
    def praise(self) -> int:
        return self.positive + self.mixed

    @property
    def complaints(self) -> int:
        return self.negative + self.mixed


@dataclass(frozen=True, slots=True)
class Trend:
    """The share of reviews that complain in the earlier and the later half, and their number in each period."""

    direction: Direction
    earlier: float | None
    later: float | None
    complaints: list[int]


@dataclass(frozen=True, slots=True)
class Aspect(Tally):
    """One aspect under all its spellings. `net` runs from -1 to 1; `net_low` to `net_high` is its 95% interval."""

    name: str
    mentions: int
    net: float
    net_low: float
    net_high: float
    spellings: list[str]
    opinions: list[Opinion]
    quotes: list[Quote]
    groups: dict[str, Tally]
    trend: Trend | None


@dataclass(frozen=True, slots=True)
class Group:
    """The reviews that share a value of the group column, and how many of them praise or complain of anything."""

    name: str
    reviews: int
    praise: int
    complaints: int


@dataclass(frozen=True, slots=True)
class Period:
    name: str
    reviews: int


@dataclass(frozen=True, slots=True)
class Timeline:
    """When the reviews were written. The later half starts on `split`; `trend` is that of complaints of any kind."""

    first: str
    last: str
    split: str | None
    unit: str
    periods: list[Period]
    trend: Trend


@dataclass(frozen=True, slots=True)
class Summary:
    """Aspects and groups come most reviewed first; `aspect_count` and `group_count` include those not listed."""

    reviews: int
    reviews_with_triplets: int
    praise: int
    complaints: int
    aspect_count: int
    aspects: list[Aspect]
    group_by: str | None
    group_count: int
    groups: list[Group]
    date_column: str | None
    blank_dates: int
    unreadable_dates: int
    first_unreadable_date: str | None
    timeline: Timeline | None
