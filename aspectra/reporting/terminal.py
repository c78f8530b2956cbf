"""The summary as tables for a terminal."""

import re
from collections.abc import Iterator

from rich import box
from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from aspectra.reporting.cells import clip
from aspectra.reporting.results import Aspect, Summary, Trend
from aspectra.reporting.wording import counted, coverage, percent, points, undated

# Control codes, and the marks that reverse the direction of a line.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_COLOURS = {"positive": "green", "negative": "red", "neutral": ""}


def render_summary(summary: Summary, quotes: bool = False) -> Iterator[RenderableType]:
    """What to print with Rich, in order."""
    yield _plain(coverage(summary))
    if summary.aspects:
        yield _aspect_table(summary)
        yield _plain(
            f"{len(summary.aspects):,} of {counted(summary.aspect_count, 'aspect')}. A review counts once for each: "
            "positive (+), neutral (=), mixed (±) or negative (−). Net is positive less negative, per 100 reviews.",
            "dim",
        )
    if summary.groups:
        yield _group_table(summary)
        yield _plain(f"{len(summary.groups):,} of {counted(summary.group_count, 'group')}.", "dim")
    if summary.timeline:
        yield Text()
        yield _plain(f"Reviews with a complaint, earlier half to later: {_change(summary.timeline.trend)}", "bold")
        for aspect in summary.aspects:
            if aspect.trend and aspect.trend.direction != "too few reviews":
                yield _plain(f"  {clip(aspect.name)}: {_change(aspect.trend)}")
    if note := undated(summary):
        yield _plain(note)
    for aspect in summary.aspects if quotes else ():
        yield Text()
        yield _plain(clip(aspect.name), "bold")
        yield _quotes(aspect)


def _plain(text: str, style: str = "") -> Text:
    """Text that neither Rich nor the terminal will act on."""
    return Text(_CONTROLS.sub(" ", text), style)


def _table(*columns: Column) -> Table:
    return Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True, padding=(0, 1, 0, 0))


def _figures(*headers: str) -> list[Column]:
    return [Column(header, justify="right", no_wrap=True) for header in headers]


def _aspect_table(summary: Summary) -> Table:
    figures = _figures("Reviews", "Mentions", "+", "=", "±", "−", "Net", "95% range")
    table = _table(Column("Aspect", overflow="fold"), *figures, Column("Top opinions", overflow="fold"))
    for aspect in summary.aspects:
        counts = aspect.reviews, aspect.mentions, aspect.positive, aspect.neutral, aspect.mixed, aspect.negative
        table.add_row(
            _plain(clip(aspect.name, 30), "bold"),
            *(f"{count:,}" for count in counts),
            Text(points(aspect.net), "green" if aspect.net_low > 0 else "red" if aspect.net_high < 0 else ""),
            f"{points(aspect.net_low)}…{points(aspect.net_high)}",
            _opinions(aspect),
        )
    return table


def _opinions(aspect: Aspect) -> Text:
    return Text(", ").join(_plain(clip(word.text, 30), _COLOURS[word.sentiment]) for word in aspect.opinions[:3])


def _quotes(aspect: Aspect) -> Table:
    grid = Table.grid(Column(width=10), Column(overflow="fold"))
    for quote in aspect.quotes:
        sentiment = quote.triplet["sentiment"]
        grid.add_row(Text(f"  {sentiment}", _COLOURS[sentiment]), _plain(quote.text.strip()))
    return grid


def _group_table(summary: Summary) -> Table:
    table = _table(
        Column(_plain(clip(summary.group_by or ""))), *_figures("Reviews", "With praise", "With a complaint")
    )
    for group in summary.groups:
        shares = (percent(count / group.reviews) for count in (group.praise, group.complaints))
        table.add_row(_plain(clip(group.name), "bold"), f"{group.reviews:,}", *shares)
    return table


def _change(trend: Trend) -> str:
    if trend.earlier is None or trend.later is None:
        return trend.direction
    return f"{percent(trend.earlier)} to {percent(trend.later)}, {trend.direction}"
