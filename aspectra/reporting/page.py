"""The summary as one HTML file that needs nothing else."""

from base64 import b64encode
from collections.abc import Sequence
from datetime import date
from hashlib import sha256
from operator import attrgetter

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from aspectra.reporting import trends, wording
from aspectra.reporting.cells import clip, encodable
from aspectra.reporting.highlighting import highlight
from aspectra.reporting.results import Aspect, Summary
from aspectra.reporting.summary import OPINIONS, QUOTES, SPELLINGS

MAX_ASPECTS = 2000
MAX_GROUPS = 30
_TABLE_BYTES = 7_000_000
_CHART_BARS = 8
_MIN_REVIEWS = 10  # A share of fewer reviews is neither drawn nor shaded.


def render_report(
    summary: Summary, sources: Sequence[str] = (), title: str | None = None, *, texts: bool = True
) -> str:
    """The report's HTML. `sources` are the names of the input files, for its heading."""
    environment = _environment(summary)
    row_of = environment.get_template("aspect.html")
    rows, size = [], 0
    for number, aspect in enumerate(summary.aspects[:MAX_ASPECTS]):
        row = encodable(row_of.render(aspect=aspect, number=number))
        size += len(row.encode())
        if size > _TABLE_BYTES:
            break
        rows.append(Markup(row))

    aspects = summary.aspects[: len(rows)]
    script = environment.get_template("report.js").render()
    page = environment.get_template("report.html").render(
        title=title or "What customers say",
        sources=sources,
        rows=rows,
        numbers={aspect.name: number for number, aspect in enumerate(aspects)},
        complaints=_leaders(aspects, "complaints"),
        praise=_leaders(aspects, "praise"),
        rising=_moving(aspects, "rising"),
        falling=_moving(aspects, "falling"),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    return encodable(page)


def _leaders(aspects: list[Aspect], count: str) -> list[Aspect]:
    return sorted(filter(attrgetter(count), aspects), key=attrgetter(count), reverse=True)[:_CHART_BARS]


def _moving(aspects: list[Aspect], direction: str) -> list[Aspect]:
    """The aspects whose complaints go in that direction, the largest change first."""
    changes = [
        (abs((aspect.trend.later or 0) - (aspect.trend.earlier or 0)), aspect)
        for aspect in aspects
        if aspect.trend and aspect.trend.direction == direction
    ]
    return [aspect for _, aspect in sorted(changes, key=lambda change: -change[0])]


def _environment(summary: Summary) -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        clip=clip,
        percent=wording.percent,
        points=wording.points,
        counted=wording.counted,
        number="{:,}".format,
        width="{:.1%}".format,
        day=lambda iso: wording.written(date.fromisoformat(iso)),
    )
    environment.globals.update(
        summary=summary,
        groups=summary.groups[:MAX_GROUPS],
        coverage=wording.coverage(summary),
        undated=wording.undated(summary),
        highlight=highlight,
        zip=zip,
        MIN_REVIEWS=_MIN_REVIEWS,
        MIN_COMPLAINTS=trends.MIN_COMPLAINTS,
        MIN_HALF=trends.MIN_HALF,
        OPINIONS=OPINIONS,
        QUOTES=QUOTES,
        SPELLINGS=SPELLINGS,
    )
    return environment


def contents(summary: Summary, texts: bool = True) -> str:
    """What the file holds, for someone about to share it."""
    return "The file holds whole reviews: share it as you would share them." if texts else "The file holds no reviews."
