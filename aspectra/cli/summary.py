"""`aspectra summary`: what reviews say about each aspect, in the terminal. `aspectra report` shares its first half."""

import json
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from aspectra.cli import options
from aspectra.cli import reviews as reading
from aspectra.tables import ReadOptions, Reviews, open_reviews

if TYPE_CHECKING:
    from aspectra.reporting import Summary

GroupBy = Annotated[str | None, typer.Option(help="A column whose values to compare, such as a branch or a product.")]
DateColumn = Annotated[str | None, typer.Option(help="A column of dates, to see whether complaints are growing.")]
DateOrder = Annotated[
    Literal["dmy", "mdy", "ymd"] | None, typer.Option(help="The order of day, month and year in dates like 03/04/2024.")
]
Synonyms = Annotated[Path | None, typer.Option(help="A text file with lines such as 'staff: waiter, server'.")]

_TABLE_ROWS = 20


def summary(
    inputs: reading.Inputs = None,
    text_column: reading.TextColumn = None,
    group_by: GroupBy = None,
    date_column: DateColumn = None,
    date_order: DateOrder = None,
    synonyms: Synonyms = None,
    top: Annotated[
        int | None, typer.Option(min=1, help=f"The aspects and groups to list. Default: {_TABLE_ROWS}; as JSON, all.")
    ] = None,
    examples: Annotated[bool, typer.Option("--examples", help="Add quotes for each aspect.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object, with everything.")] = False,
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
    """Count what reviews say about each aspect.

    Takes reviews, or the saved output of `extract --per-review`, which needs no model.
    """
    from rich.console import Console

    from aspectra.reporting.terminal import render_summary

    how = ReadOptions(input_format, encoding, separator, quotes, header_row, sheet)
    columns = [column for column in (group_by, date_column) if column]
    reviews = open_reviews(reading.inputs_or_stdin(inputs), text_column, columns, how)
    top = top or (None if as_json else _TABLE_ROWS)
    load = partial(reading.load_extractor, model, device, backend)
    result = summarize_reviews(
        reviews,
        load,
        threshold,
        batch_size,
        synonyms,
        date_column,
        date_order,
        group_by=group_by,
        top=top,
        top_groups=top,
    )
    if as_json:
        print(json.dumps(asdict(result)))
    else:
        Console().print(*render_summary(result, examples), sep="\n")


def summarize_reviews(
    reviews: Reviews,
    load: Callable[[], reading.Extractor],
    threshold: float | None,
    batch_size: int | None,
    synonyms: Path | None,
    date_column: str | None,
    date_order: DateOrder,
    **settings: Any,
) -> "Summary":
    """Summarise the reviews' saved triplets, or else the model's. `settings` are for `summarize`."""
    from aspectra.reporting import read_synonyms, summarize

    if date_column:  # A pass of its own, so that a bad date stops the run before the model starts.
        date_order = reviews.dates(date_column, date_order).order

    def rows() -> Iterator[dict[str, Any]]:
        saved = 0
        pairs = reading.with_triplets(reviews, load, use_saved=True, threshold=threshold, batch_size=batch_size)
        with closing(pairs):
            for review, triplets in pairs:
                if review.triplets is not None:
                    saved += 1
                    triplets = [triplet for triplet in triplets if triplet["score"] >= (threshold or 0)]
                yield {"row": review.row, "file": review.file, **review.kept, "text": review.text, "triplets": triplets}
        if saved:
            reading.say(f"Used the triplets saved with {saved:,} of the reviews, and no model for those.")

    names = read_synonyms(synonyms) if synonyms else None
    return summarize(rows(), synonyms=names, date_column=date_column, date_order=date_order, **settings)
