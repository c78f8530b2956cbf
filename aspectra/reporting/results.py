"""What a summary holds. `dataclasses.asdict` makes any of it ready for JSON. Dates are ISO dates."""

from dataclasses import InitVar, dataclass
from typing import Any, Literal

from aspectra.reporting.provenance import Provenance
from aspectra.schema import Label, Sentiment

Direction = Literal["rising", "falling", "no clear change", "too few reviews"]
TopicSource = Literal["found", "named", "aspects"]


@dataclass(frozen=True, slots=True)
class Opinion:
    """An opinion term, in lower case, and the number of reviews that used it."""

    text: str
    sentiment: Sentiment
    reviews: int


@dataclass(frozen=True, slots=True)
class Quote:
    """The sentence around one triplet, whose offsets index this `text`."""

    text: str
    triplet: Label
    row: int
    file: str | None
    group: str | None
    date: str | None
    rating: float | None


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
class Period:
    """A stretch of days, from `first` to `last`, and the number of reviews written in it."""

    name: str
    reviews: int
    first: str
    last: str


@dataclass(frozen=True, slots=True)
class Spike:
    """A past period in which `share` of the reviews complained, against `usual` in all the others."""

    period: Period
    share: float
    usual: float


@dataclass(frozen=True, slots=True)
class Trend:
    """The share of reviews that complain in `earlier_period` and in `later_period`, which runs to the last review.

    `complaints` counts them for each period of the timeline. `new` marks a rise from next to nothing.
    """

    direction: Direction
    earlier: float | None
    later: float | None
    complaints: list[int]
    earlier_period: Period | None
    later_period: Period | None
    new: bool
    spikes: list[Spike]


@dataclass(frozen=True, slots=True)
class Aspect(Tally):
    """One aspect under all its spellings. `net` runs from -1 to 1; `net_low` to `net_high` is its 95% interval."""

    name: str
    mentions: int
    requests: int  # The reviews that ask for something. They are among the complaints.
    net: float
    net_low: float
    net_high: float
    spellings: list[str]
    opinions: list[Opinion]
    quotes: list[Quote]
    groups: dict[str, Tally]
    trend: Trend | None


@dataclass(frozen=True, slots=True)
class Topic(Aspect):
    """One topic. `impact` is the change in the mean rating that its complaints account for, with a 95% interval."""

    impact: float | None
    impact_low: float | None
    impact_high: float | None
    complaint_rating: float | None  # The mean rating of the reviews that complain about it.
    aspects: dict[str, Tally]
    request_quotes: list[Quote]
    hints: list[str]  # The model's own topic names that were merged into this one.


@dataclass(frozen=True, slots=True)
class Group:
    """The reviews that share a value of the group column, and how many of them praise or complain of anything."""

    name: str
    reviews: int
    praise: int
    complaints: int
    rating: float | None


@dataclass(frozen=True, slots=True)
class Difference:
    """A group whose `share` of reviews differs beyond chance from that of all `others`. No `topic` means any."""

    group: str
    topic: str | None
    measure: Literal["complaints", "praise"]
    share: float
    others: float


@dataclass(frozen=True, slots=True)
class Timeline:
    """When the reviews were written. `trend` is that of complaints of any kind, which is cut at `split`."""

    first: str
    last: str
    split: str | None
    unit: str
    periods: list[Period]
    trend: Trend


@dataclass(frozen=True, slots=True)
class Ratings:
    """The rating column: its scale, its mean, and how many reviews have no rating that can be read."""

    column: str
    unit: str
    low: float
    high: float
    mean: float | None
    rated: int
    unrated: int
    unreadable: int = 0  # Of the unrated reviews, those whose cell is not blank.
    first_unreadable: str | None = None


@dataclass(frozen=True)
class Summary:
    """Topics come in the order in which to fix them, then `overall`. Aspects and groups come most reviewed first.

    `aspect_count` and `group_count` include those not listed. `no_topic` holds the points that fit
    none of the user's topics.
    """

    reviews: int
    reviews_with_triplets: int
    praise: int
    complaints: int
    requests: int
    topic_source: TopicSource
    topics: list[Topic]
    no_topic: Topic | None
    aspect_count: int
    aspects: list[Aspect]
    group_by: str | None
    group_count: int
    groups: list[Group]
    differences: list[Difference]
    date_column: str | None
    blank_dates: int
    unreadable_dates: int
    first_unreadable_date: str | None
    timeline: Timeline | None
    ratings: Ratings | None
    provenance: Provenance
    # The `Ledger` of the reviews themselves, for the report. It is no field, so that `asdict` leaves it out.
    ledger: InitVar[Any] = None

    def __post_init__(self, ledger: Any) -> None:
        object.__setattr__(self, "ledger", ledger)
