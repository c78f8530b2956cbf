"""Count what reviews say about each aspect."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict
from typing import Any

from aspectra.errors import AspectraError
from aspectra.reporting.cells import cell_text, clip
from aspectra.reporting.ledger import Ledger
from aspectra.reporting.provenance import Provenance
from aspectra.reporting.results import Aspect, Group, Summary
from aspectra.reporting.statistics import net_interval
from aspectra.reporting.terms import Synonyms, aspect_key, names_by_key
from aspectra.reporting.trends import MIN_COMPLAINTS, Calendar
from aspectra.schema import SENTIMENTS
from aspectra.tables.dates import DateColumn, DateOrder

IMPLICIT = "(no aspect named)"
BLANK = "(blank)"
QUOTES = 3
OPINIONS = 6
SPELLINGS = 8

Reviews = Iterable[Mapping[str, Any] | tuple[str, Sequence[Mapping[str, Any]]]]


def summarize(
    reviews: Reviews,
    *,
    synonyms: Synonyms | None = None,
    group_by: str | None = None,
    date_column: str | None = None,
    date_order: DateOrder | None = None,
    rating_column: str | None = None,
    topics: Iterable[str] | None = None,
    embed: Callable[[list[str]], Any] | None = None,
    provenance: Provenance | None = None,
    top: int | None = None,
    top_groups: int | None = None,
) -> Summary:
    """Group the reviews' triplets by aspect, counting a review once for each aspect.

    Args:
        reviews: `(text, triplets)` pairs, or dicts with "text", "triplets" and any other columns. Read once.
        synonyms: Other terms for an aspect, by the name to show: `{"staff": ["waiter", "server"]}`.
        group_by: The key whose values to compare, such as a branch or a product.
        date_column: The key that holds each review's date.
        date_order: "dmy", "mdy" or "ymd", for dates such as 03/04/2024.
        top: List only so many aspects, the most reviewed.
        top_groups: List only so many groups, the largest.

    >>> summary = summarize(zip(texts, extract(texts)))
    >>> [(aspect.name, aspect.complaints) for aspect in summary.aspects]
    """
    names = names_by_key(synonyms or {})
    dates = DateColumn(date_column or "", date_order)
    if date_column:
        reviews = rows = list(_as_dicts(reviews, date_column))
        dates = DateColumn.of(date_column, (row[date_column] for row in rows), date_order)
    with closing(Ledger()) as ledger:
        for number, review in enumerate(_as_dicts(reviews, group_by, date_column)):
            text, triplets = review["text"], review["triplets"]
            group = (cell_text(review[group_by]) or BLANK) if group_by else None
            day = dates.read(review[date_column]) if date_column else None
            source = review.get("row", number), cell_text(review.get("file")) or None
            ledger.add_review(number, text if triplets else "", *source, group, day.isoformat() if day else None)
            for triplet in triplets:
                spelling = " ".join(cell_text(triplet.get("aspect")).split()) or IMPLICIT
                key = aspect_key(names.get(aspect_key(spelling), spelling))
                ledger.add_mention(number, text, triplet, key, spelling)
        ledger.settle()

        calendar = Calendar(ledger.reviews_by_day()) if dates.dated else None
        groups = ledger.groups(top_groups)
        total, with_triplets, praise, complaints = ledger.totals()
        return Summary(
            reviews=total,
            reviews_with_triplets=with_triplets,
            praise=praise,
            complaints=complaints,
            aspect_count=ledger.count_aspects(),
            aspects=list(_aspects(ledger, top, names, groups, calendar)),
            group_by=group_by,
            group_count=ledger.count_groups(),
            groups=groups,
            date_column=date_column,
            blank_dates=dates.blank,
            unreadable_dates=dates.unreadable,
            first_unreadable_date=dates.first_unreadable,
            timeline=calendar.timeline(ledger.complaints_by_day()) if calendar else None,
        )


def _as_dicts(reviews: Reviews, *columns: str | None) -> Iterator[Mapping[str, Any]]:
    for number, review in enumerate(reviews):
        if isinstance(review, tuple) and len(review) == 2:
            review = {"text": review[0], "triplets": review[1]}
        if not isinstance(review, Mapping):
            raise AspectraError(f"Review {number} is {clip(repr(review))}: expected (text, triplets) or a dict.")
        for column in ("text", "triplets", *filter(None, columns)):
            if column not in review:
                raise AspectraError(f"Review {number} has no {column!r}. It has: {', '.join(map(repr, review))}.")
        triplets = review["triplets"]
        if not isinstance(triplets, Sequence) or not all(isinstance(triplet, Mapping) for triplet in triplets):
            raise AspectraError(f"Review {number} has the triplets {clip(repr(triplets))}: expected a list of dicts.")
        yield review if isinstance(review["text"], str) else _joined(review)


def _joined(review: Mapping[str, Any]) -> dict[str, Any]:
    """A review of several cells as one text."""
    text, starts = "", {}
    for column, cell in review["text"].items():
        starts[column] = len(text)
        text += cell + "\n"
    triplets = [
        {
            key: value + starts[triplet["column"]] if key.endswith(("_start", "_end")) and value is not None else value
            for key, value in triplet.items()
        }
        for triplet in review["triplets"]
    ]
    return {**review, "text": text, "triplets": triplets}


def _aspects(
    ledger: Ledger, top: int | None, names: Mapping[str, str], groups: list[Group], calendar: Calendar | None
) -> Iterator[Aspect]:
    listed = {group.name for group in groups}
    tests = ledger.count_aspects(dated_complaints=MIN_COMPLAINTS)
    for key, mentions, tally in ledger.aspects(top):
        spellings = ledger.spellings(key, SPELLINGS)
        opinions = [opinion for sentiment in SENTIMENTS for opinion in ledger.opinions(key, sentiment, OPINIONS)]
        low, high = net_interval(tally.positive, tally.negative, tally.reviews)
        yield Aspect(
            **asdict(tally),
            name=names.get(key, spellings[0]),
            mentions=mentions,
            net=(tally.positive - tally.negative) / tally.reviews,
            net_low=low,
            net_high=high,
            spellings=spellings,
            opinions=sorted(opinions, key=lambda opinion: -opinion.reviews),
            quotes=[quote for sentiment in SENTIMENTS for quote in ledger.quotes(key, sentiment, QUOTES)],
            groups={group: counts for group, counts in ledger.tallies_by_group(key) if group in listed},
            trend=calendar.trend(ledger.complaints_by_day(key), tests) if calendar else None,
        )
