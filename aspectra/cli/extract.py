"""`aspectra extract`: reviews in, triplets out."""

from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from typing import Annotated

import typer

from aspectra.cli import options, writing
from aspectra.cli import reviews as reading
from aspectra.cli.reviews import Extractor, say
from aspectra.tables import ReadOptions
from aspectra.tables.writers.results import Layout, Tally


def extract(
    inputs: reading.Inputs = None,
    text: writing.Texts = None,
    output: writing.Output = None,
    text_column: reading.TextColumn = None,
    keep: writing.Keep = None,
    per_review: Annotated[
        bool, typer.Option("--per-review", help="Write a label file: a row for each review, with its triplets.")
    ] = False,
    evidence: Annotated[
        bool, typer.Option("--evidence", help="Add the training triplets that the model consulted.")
    ] = False,
    resume: writing.Resume = True,
    scheduler: Annotated[str | None, typer.Option(help="The address of a Dask scheduler to run on.")] = None,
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
    """Find the (aspect, opinion, sentiment) triplets in reviews.

    Prints a table in a terminal and JSON lines in a pipe, or writes the file that -o names.
    """
    kept, how = reading.column_names(keep), ReadOptions(input_format, encoding, separator, quotes, header_row, sheet)
    reviews, names = writing.given_reviews(inputs, text, text_column, kept, how)
    settings = {"threshold": threshold, "evidence": evidence, "batch_size": batch_size}
    with ExitStack() as stack:
        load = cache(partial(_extractor, stack, scheduler, model, device, backend))
        layout = Layout(reviews, kept, per_review, evidence)
        writing.write_results(layout, Tally(), load, settings, names, output, resume)


def _extractor(stack: ExitStack, scheduler: str | None, model: str, device: str | None, backend: str) -> Extractor:
    if scheduler is None:
        return reading.load_extractor(model, device, backend)
    from aspectra.inference import TripletExtractor
    from aspectra.jobs.cluster import connect

    if model != "default" and Path(model).exists():
        model = str(Path(model).resolve())  # Workers have their own working folder.
    cluster = stack.enter_context(connect(scheduler, partial(TripletExtractor.load, model, device, backend)))
    say(f"Connected to {scheduler}. Waiting for a worker to load the model.")
    return cluster
