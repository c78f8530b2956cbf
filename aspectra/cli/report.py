"""`aspectra report`: reviews in, one HTML page out."""

from pathlib import Path
from typing import Annotated

import typer

from aspectra.cli.messages import say
from aspectra.cli.options import InputOptions, ModelOptions, TripletOptions
from aspectra.cli.summary import SummaryOptions
from aspectra.errors import AspectraError
from aspectra.tables import atomic_output


def report(
    context: typer.Context,
    output: Annotated[Path, typer.Option("--output", "-o", help="The HTML file to write.")] = Path("report.html"),
    title: Annotated[str | None, typer.Option(help="The page's heading.")] = None,
    texts: Annotated[bool, typer.Option(help="Whether the page holds the reviews' texts.")] = True,
    *,
    counting: SummaryOptions,
    triplets: TripletOptions,
    model: ModelOptions,
    files: InputOptions,
) -> None:
    """Write an HTML report of what reviews praise and complain about.

    Takes reviews, or what `extract` or `classify` saved with --per-review, which needs no model. The page works
    offline.
    """
    from aspectra.reporting.page import MAX_ASPECTS, MAX_GROUPS, render_report
    from aspectra.reporting.wording import notes

    reviews = files.open(by_review=True)
    with atomic_output(output, counting.files(reviews, triplets)) as path:
        if output.suffix.lower() not in (".html", ".htm"):
            raise AspectraError(f"A report is a web page: expected an output that ends in .html, found {output}.")
        result = counting.summarize(context, reviews, triplets, model, top=MAX_ASPECTS, top_groups=MAX_GROUPS)
        sources = [Path(file.source.name).name for file in reviews.files]
        page = render_report(result, sources, title, texts=texts)
        path.write_bytes(page.encode())
    say(" ".join(notes(result)))
    say(f"Wrote {output}. {page.contents}{' --no-texts leaves the texts out.' if texts and result.reviews else ''}")
