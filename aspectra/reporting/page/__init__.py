"""The summary as one HTML file that needs nothing else."""

from base64 import b64encode
from collections.abc import Sequence
from datetime import date
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from aspectra.reporting import wording
from aspectra.reporting.highlighting import highlight, highlight_style
from aspectra.reporting.page.data import PageData
from aspectra.reporting.results import Summary
from aspectra.reporting.spans import encodable
from aspectra.reporting.statistics import trends
from aspectra.tables.cells import clip

# The `top` and `top_groups` of a summary that is made for the page. Its script counts the others for itself.
MAX_ASPECTS = 200
MAX_GROUPS = 30
_DATA_BYTES = 24_000_000
_LEAST_TEXT_BYTES = 2_000_000
_SLOW_TEXT_BYTES = 3_000_000  # With more, the page starts on a copy of just the quoted reviews.
_QUOTED_BYTES = 500_000
# They are joined into one script, in this order.
_SCRIPTS = (
    *("counting", "address", "figures", "marking", "takeaway", "parts"),
    *("overview", "rankings", "changes", "groups", "aspects", "reviews", "filters", "start"),
)


class Page(str):
    """A report's HTML. `contents` says what it holds, for someone about to share it."""

    contents: str


def render_report(
    summary: Summary, sources: Sequence[str] = (), title: str | None = None, *, texts: bool = True
) -> Page:
    """The report's HTML. `sources` are the names of the input files, for its heading.

    The page holds the reviews themselves, unless `texts` is False.
    """
    counts, packed_texts, quoted, held = "", "", "", 0
    if (ledger := vars(summary)["ledger"]) is not None and summary.reviews_with_triplets:
        data = PageData(summary, ledger, texts)
        counts = data.counts()
        if texts:
            packed_texts, held = data.texts(max(_DATA_BYTES - len(counts), _LEAST_TEXT_BYTES))
        if len(packed_texts) > _SLOW_TEXT_BYTES and len(few := data.quoted_texts()) < _QUOTED_BYTES:
            quoted = few
    script = "".join((files(__package__) / f"scripts/{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS)
    contents = _contents(held, summary.reviews)
    template = _environment().get_template("report.html")
    html = template.render(
        summary=summary,
        title=title or "What customers say",
        sources=sources,
        texts=texts,
        contents=contents,
        packed_counts=Markup(counts),
        packed_texts=Markup(packed_texts),
        packed_quoted=Markup(quoted),
        text_count=held,
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    page = Page(encodable(html))
    page.contents = contents
    return page


def _contents(held: int, reviews: int) -> str:
    if not held:
        return "This file holds counts and the names of topics and aspects, but no review's text."
    if held == reviews:
        return "This file holds whole reviews: share it as you would share them."
    return (
        f"This file holds a sample of {held:,} whole reviews out of {reviews:,}: share it as you would share them. "
        "Counts cover all the reviews, but search covers only the sample."
    )


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        clip=clip,
        percent=wording.percent,
        counted=wording.counted,
        number="{:,}".format,
        day=lambda iso: wording.written(date.fromisoformat(iso)),
    )
    environment.globals.update(
        wording=wording, trends=trends, highlight=highlight, highlight_style=Markup(highlight_style())
    )
    return environment
