"""The summary as tables for a terminal."""

from collections.abc import Iterable, Iterator

from rich import box
from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from aspectra.reporting import wording
from aspectra.reporting.results import Aspect, Quote, Summary, Timeline, Topic
from aspectra.reporting.wording import counted, percent, points
from aspectra.tables.cells import clip
from aspectra.tables.writers.terminal import plain

_COLOURS = {"positive": "green", "negative": "red", "neutral": "", "request": "magenta"}
_LISTED = 5


def render_summary(summary: Summary, quotes: bool = False, top: int | None = None) -> Iterator[RenderableType]:
    """What to print with Rich, in order. `top` limits the topics."""
    yield from map(_plain, wording.notes(summary))
    if summary.topic_source != "aspects" or any(topic.impact for topic in summary.topics):
        yield from _topics(summary, summary.topics[:top])
    if summary.no_topic:
        yield from _section(f"{counted(summary.no_topic.reviews, 'review')} {wording.outside_topics(summary)}")
        yield _lines(_about(summary.no_topic))
    if requests := sorted((topic for topic in summary.topics if topic.requests), key=lambda topic: -topic.requests):
        yield from _section("What customers ask for")
        yield _lines(map(_request, requests[:_LISTED]))
    if summary.timeline:
        yield from _section("What changed lately")
        yield _lines(_changes(summary, summary.timeline))
    if summary.groups:
        yield _group_table(summary)
        yield _plain(f"{len(summary.groups):,} of {counted(summary.group_count, 'group')}.", "dim")
    if summary.differences:
        yield from _section("Differences beyond chance")
        yield _lines(map(wording.difference, summary.differences[: 2 * _LISTED]))
    if summary.aspects:
        yield _aspect_table(summary)
        yield _plain(
            f"{len(summary.aspects):,} of {counted(summary.aspect_count, 'aspect')}. A review counts once for each: "
            "positive (+), neutral (=), mixed (±) or negative (−). Net is positive less negative, per 100 reviews.",
            "dim",
        )
    for entry in (summary.aspects if summary.topic_source == "aspects" else summary.topics[:top]) if quotes else ():
        yield from _section(clip(entry.name))
        yield _quotes([*entry.quotes, *(entry.request_quotes if isinstance(entry, Topic) else ())])


def _plain(text: str, style: str = "") -> Text:
    return Text(plain(text).plain, style)


def _section(heading: str) -> Iterator[Text]:
    yield Text()
    yield _plain(heading, "bold")


def _lines(lines: Iterable[str]) -> Table:
    grid = Table.grid(Column(width=2), Column(overflow="fold"))
    for line in lines:
        grid.add_row("", _plain(line))
    return grid


def _table(*columns: Column) -> Table:
    return Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True, padding=(0, 1, 0, 0))


def _figures(*headers: str) -> list[Column]:
    return [Column(header, justify="right", no_wrap=True) for header in headers]


def _topics(summary: Summary, topics: list[Topic]) -> Iterator[RenderableType]:
    noun = wording.topic_noun(summary)
    ratings = summary.ratings if any(topic.impact is not None for topic in summary.topics) else None
    figures = _figures("Complaints", "Share", *(("Impact", "95% range") if ratings else ()), "Praise")
    longest_word = max((len(word) for topic in topics for word in topic.name.split()), default=0)
    name = Column(noun.capitalize(), overflow="fold", min_width=min(longest_word, 16))
    table = _table(name, *figures, Column("Complaints about", overflow="fold"))
    for topic in topics:
        cells = [f"{topic.complaints:,}", percent(topic.complaints / summary.reviews)]
        if ratings:
            impacts = topic.impact, topic.impact_low, topic.impact_high
            value, low, high = ("" if value is None else wording.impact(value, summary) for value in impacts)
            cells += [value, value and f"{low}…{high}"]
        about = ", ".join(clip(term, 30) for term in _complained_of(topic)[:3])
        table.add_row(_plain(clip(topic.name, 30), "bold"), *cells, f"{topic.praise:,}", _plain(about))
    yield from _section("What to fix first")
    yield table
    note = "Counts are of reviews."
    if noun == "topic":
        note = f"{len(topics):,} of {counted(len(summary.topics), noun)}. {note}"
    if ratings and ratings.mean is not None:
        note += (
            f" Impact is the change in the mean rating ({wording.mean_rating(ratings.mean, ratings)}) that goes with "
            "these complaints, given the others in the same reviews. It is an association, not a proven cause."
        )
    yield _plain(note, "dim")


def _complained_of(topic: Topic) -> list[str]:
    """Its aspects with most complaints, and then the words of its complaints."""
    aspects = sorted(topic.aspects.items(), key=lambda entry: -entry[1].complaints)
    named = [name for name, tally in aspects if tally.complaints and name not in (wording.IMPLICIT, topic.name)]
    return named + [opinion.text for opinion in topic.opinions if opinion.sentiment == "negative"]


def _about(topic: Topic) -> Iterator[str]:
    yield "Aspects: " + ", ".join(f"{clip(name, 30)} ({tally.reviews:,})" for name, tally in topic.aspects.items())
    yield "Opinions: " + ", ".join(f"{clip(word.text, 40)} ({word.reviews:,})" for word in topic.opinions[:10])


def _request(topic: Topic) -> str:
    quote = "".join(f": “{quote.text.strip()}”" for quote in topic.request_quotes[:1])
    return f"{clip(topic.name)} ({counted(topic.requests, 'review')}){quote}"


def _changes(summary: Summary, timeline: Timeline) -> Iterator[str]:
    changes = wording.changes(summary)
    for change in changes:
        yield f"{clip(change.topic or 'Any complaint')}, {change.kind}: {change}"
    if not (latest := wording.latest_change(None, timeline.trend)):
        yield "There are too few reviews or complaints to tell."
    elif latest.kind == "no clear change":
        yield f"Any complaint, no clear change: {latest}"
    for aspect in summary.aspects if summary.topic_source != "aspects" else ():
        if aspect.trend and aspect.trend.direction in ("rising", "falling"):
            shares = wording.latest_change(aspect.name, aspect.trend)
            yield f"The aspect {clip(aspect.name)}, {aspect.trend.direction}: {shares}"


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


def _quotes(quotes: list[Quote]) -> Table:
    grid = Table.grid(Column(width=11), Column(overflow="fold"))
    lines = (
        ("request" if quote.triplet.get("request") else quote.triplet["sentiment"], quote.text) for quote in quotes
    )
    for kind, text in dict.fromkeys(lines):
        grid.add_row(Text(f"  {kind}", _COLOURS[kind]), _plain(text.strip()))
    return grid


def _group_table(summary: Summary) -> Table:
    figures = _figures("Reviews", "With praise", "With a complaint", *(["Mean rating"] if summary.ratings else []))
    table = _table(Column(_plain(clip(summary.group_by or ""))), *figures)
    for group in summary.groups:
        cells = [percent(count / group.reviews) for count in (group.praise, group.complaints)]
        if summary.ratings and group.rating is not None:
            cells.append(wording.mean_rating(group.rating, summary.ratings))
        table.add_row(_plain(clip(group.name), "bold"), f"{group.reviews:,}", *cells)
    return table
