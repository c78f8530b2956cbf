"""`aspectra extract`: reviews in, triplets out."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

import typer

from aspectra.cli import options
from aspectra.cli import reviews as reading
from aspectra.cli.reviews import Extractor, say, with_triplets
from aspectra.errors import AspectraError
from aspectra.tables import ReadOptions, Review, Reviews, atomic_output, open_reviews
from aspectra.tables.journal import open_journal
from aspectra.tables.results import Layout, Pair, Tally
from aspectra.tables.writers import names_folder, write_json_lines, writer_for


def extract(
    inputs: reading.Inputs = None,
    text: Annotated[list[str] | None, typer.Option(help="A review, in place of files. Can be repeated.")] = None,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", help="A .jsonl, .json, .csv, .tsv, .xlsx or .parquet file, or a folder/."),
    ] = None,
    text_column: reading.TextColumn = None,
    keep: Annotated[list[str] | None, typer.Option(help="Columns to carry over, such as id,stars.")] = None,
    per_review: Annotated[
        bool, typer.Option("--per-review", help="Write a label file: a row for each review, with its triplets.")
    ] = False,
    evidence: Annotated[
        bool, typer.Option("--evidence", help="Add the training triplets that the model consulted.")
    ] = False,
    resume: Annotated[
        bool, typer.Option("--resume/--restart", help="Continue an unfinished run with this output, or discard it.")
    ] = True,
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
    if text and (inputs or keep or text_column):
        raise AspectraError("--text takes the place of files, and has no columns. Give one or the other.")
    names, kept = [] if text else reading.inputs_or_stdin(inputs), reading.column_names(keep)
    how = ReadOptions(input_format, encoding, separator, quotes, header_row, sheet)
    reviews = (
        [Review(one, row) for row, one in enumerate(text)] if text else open_reviews(names, text_column, kept, how)
    )
    layout, tally = Layout(reviews, kept, per_review, evidence), Tally()
    for column, name in layout.kept.items():
        if name != column:
            say(f"Column {column!r} is kept as {name!r}, since the results use its name.")

    output = None if output == "-" else output
    settings: dict[str, Any] = {"threshold": threshold, "evidence": evidence, "batch_size": batch_size}
    with ExitStack() as stack:
        load = cache(partial(_extractor, stack, scheduler, model, device, backend))
        write: Callable[[Layout, Iterable[Pair]], None] = _print
        publishing = stack.enter_context(ExitStack())
        if output:
            writer = writer_for(output, layout)
            write = partial(writer, publishing.enter_context(atomic_output(output, names, names_folder(output))))
        if output and isinstance(reviews, Reviews):
            pairs = stack.enter_context(_resumable(reviews, load, settings, output, resume))
        else:
            pairs = stack.enter_context(closing(with_triplets(reviews, load, **settings)))
        write(layout, tally.count(pairs))
        publishing.close()  # Before the journal goes: the rename fails if, say, Excel has the older file open.
    if output or not (text and tally.triplets):
        say(f"{tally} Wrote {output}" if output else str(tally))


def _extractor(stack: ExitStack, scheduler: str | None, model: str, device: str | None, backend: str) -> Extractor:
    if scheduler is None:
        return reading.load_extractor(model, device, backend)
    from aspectra.cluster import connect
    from aspectra.inference import TripletExtractor

    if model != "default" and Path(model).exists():
        model = str(Path(model).resolve())  # Workers have their own working folder.
    cluster = stack.enter_context(connect(scheduler, partial(TripletExtractor.load, model, device, backend)))
    say(f"Connected to {scheduler}. Waiting for a worker to load the model.")
    return cluster


@contextmanager
def _resumable(
    reviews: Reviews, load: Callable[[], Extractor], settings: dict[str, Any], output: str, resume: bool
) -> Iterator[Iterator[Pair]]:
    """Bring the output's journal to its end, then pair all of it with the reviews."""
    run = {"reviews": reviews.survey.digest, "model": load().fingerprint}
    run |= {name: settings[name] for name in ("threshold", "evidence")}
    with open_journal(output, run, resume) as journal:
        if journal.done:
            say(f"Resuming after {journal.done:,} of {reviews.survey.count:,} reviews.")
        try:
            with closing(with_triplets(reviews, load, skip=journal.done, **settings)) as remaining:
                for _, triplets in remaining:
                    journal.append(triplets)
        except KeyboardInterrupt:
            say(f"Stopped after {journal.done:,} reviews. The same command goes on from there.")
            raise
        yield zip(reviews, journal, strict=True)


def _print(layout: Layout, pairs: Iterable[Pair]) -> None:
    if sys.stdout.isatty() and not layout.per_review:
        from aspectra.tables.terminal import print_table

        print_table(layout, pairs)
    else:
        write_json_lines(sys.stdout.buffer, layout, pairs)
