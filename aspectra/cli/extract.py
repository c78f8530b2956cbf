"""`aspectra extract`: reviews in, triplets out."""

from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from aspectra.cli.messages import say
from aspectra.cli.options import InputOptions, ModelOptions, TripletOptions
from aspectra.cli.results import ResultOptions
from aspectra.errors import AspectraError
from aspectra.tables.writers.results import Layout, Pair

if TYPE_CHECKING:
    from aspectra.jobs.cluster import ClusterExtractor


def extract(
    context: typer.Context,
    results: ResultOptions,
    triplets: TripletOptions,
    evidence: Annotated[
        bool, typer.Option("--evidence", help="Add the training triplets that the model consulted.")
    ] = False,
    to_correct: Annotated[
        int | None,
        typer.Option(min=1, help="Write a workbook for correcting so many reviews: those the model is least sure of."),
    ] = None,
    scheduler: Annotated[str | None, typer.Option(help="The address of a Dask scheduler to run on.")] = None,
    *,
    model: ModelOptions,
    files: InputOptions,
) -> None:
    """Find the (aspect, opinion, sentiment) triplets in reviews.

    Prints a table in a terminal and JSON lines in a pipe, or writes the file that -o names.
    """
    is_workbook = (results.output or "").lower().endswith(".xlsx")
    if to_correct and (results.per_review or not is_workbook):
        raise AspectraError("--to-correct writes a workbook of its own. Give -o NAME.xlsx, and no --per-review.")
    if scheduler and model.threads:
        raise AspectraError("A cluster's workers use the threads that they were started with. Leave out --threads.")
    with ExitStack() as stack:
        load = partial(_connect, stack, scheduler, model) if scheduler else None
        extraction = triplets.extraction(model, load, evidence=evidence)
        results.write(context, files, extraction, triplets.files, partial(_draft, to_correct) if to_correct else None)
    if is_workbook and results.per_review:
        say("To correct triplets in a spreadsheet, --to-correct writes a workbook that is made for it.")


def _connect(stack: ExitStack, scheduler: str, model: ModelOptions) -> "ClusterExtractor":
    from aspectra.jobs.cluster import connect, worker_loader

    cluster = stack.enter_context(connect(scheduler, worker_loader(**model.loading)))
    say(f"Connected to {scheduler}. Waiting for a worker to load the model.")
    return cluster


def _draft(count: int, path: Path, layout: Layout, pairs: Iterable[Pair]) -> None:
    from aspectra.data_scripts.annotations.drafts import write_draft

    write_draft(path, layout, (pair for pair in pairs if not pair[0].unread_language), count)
