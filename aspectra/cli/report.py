"""`aspectra report`: reviews in, one HTML page out."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from aspectra.cli import options
from aspectra.cli import reviews as reading
from aspectra.cli.summary import DateColumn, DateOrder, GroupBy, Synonyms, summarize_reviews
from aspectra.errors import AspectraError
from aspectra.tables import ReadOptions, atomic_output, open_reviews


def report(
    inputs: reading.Inputs = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="The HTML file to write.")] = Path("report.html"),
    text_column: reading.TextColumn = None,
    group_by: GroupBy = None,
    date_column: DateColumn = None,
    date_order: DateOrder = None,
    synonyms: Synonyms = None,
    title: Annotated[str | None, typer.Option(help="The page's heading.")] = None,
    model: options.Model = "default",
    threshold: options.Threshold = None,
    batch_size: options.BatchSize = None,
    device: options.Device = None,
    backend: options.Backend = "auto",
    input_format: reading.InputFormat = None,
    encoding: reading.Encoding = None,
    separator: reading.Separator = None,
    quotes: reading.Quotes = None,
    header_row: reading.HeaderRow = None,
    sheet: reading.Sheet = None,
) -> None:
    """Write an HTML report of what reviews praise and complain about.

    Takes reviews, or the saved output of `extract --per-review`, which needs no model. The page works offline.
    """
    from aspectra.reporting.page import MAX_ASPECTS, MAX_GROUPS, render_report
    from aspectra.reporting.wording import coverage, undated

    names = reading.inputs_or_stdin(inputs)
    how = ReadOptions(input_format, encoding, separator, quotes, header_row, sheet)
    reviews = open_reviews(names, text_column, [column for column in (group_by, date_column) if column], how)
    load = partial(reading.load_extractor, model, device, backend)
    settings = {"group_by": group_by, "top": MAX_ASPECTS, "top_groups": MAX_GROUPS}
    with atomic_output(output, [*names, *([str(synonyms)] if synonyms else [])]) as path:
        if output.suffix.lower() not in (".html", ".htm"):
            raise AspectraError(f"A report is a web page: expected an output that ends in .html, found {output}.")
        result = summarize_reviews(reviews, load, threshold, batch_size, synonyms, date_column, date_order, **settings)
        sources = [Path(file.source.name).name for file in reviews.files]
        path.write_bytes(render_report(result, sources, title).encode())
    reading.say(" ".join(filter(None, (coverage(result), undated(result), f"Wrote {output}"))))
