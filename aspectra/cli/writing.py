"""What `extract` and `classify` share: reviews through a model and into an output, in a run that can be resumed."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import Annotated, Any

import typer

from aspectra.cli.reviews import Extractor, inputs_or_stdin, say, with_triplets
from aspectra.errors import AspectraError
from aspectra.jobs.journal import open_journal
from aspectra.tables import ReadOptions, Review, Reviews, atomic_output, open_reviews
from aspectra.tables.writers.formats import names_folder, write_json_lines, writer_for
from aspectra.tables.writers.results import Layout, Pair, Tally

Texts = Annotated[list[str] | None, typer.Option(help="A review, in place of files. Can be repeated.")]
Output = Annotated[
    str | None,
    typer.Option("--output", "-o", help="A .jsonl, .json, .csv, .tsv, .xlsx or .parquet file, or a folder/."),
]
Keep = Annotated[list[str] | None, typer.Option(help="Columns to carry over, such as id,stars.")]
Resume = Annotated[
    bool, typer.Option("--resume/--restart", help="Continue an unfinished run with this output, or discard it.")
]


def given_reviews(
    inputs: list[str] | None, texts: list[str] | None, text_column: str | None, keep: list[str], how: ReadOptions
) -> tuple[Reviews | list[Review], Sequence[str]]:
    """The reviews of `--text` or of the files, and the names of those."""
    if not texts:
        names = inputs_or_stdin(inputs)
        return open_reviews(names, text_column, keep, how), names
    if inputs or keep or text_column:
        raise AspectraError("--text takes the place of files, and has no columns. Give one or the other.")
    return [Review(text, row) for row, text in enumerate(texts)], []


def write_results(
    layout: Layout,
    tally: Tally,
    load: Callable[[], Extractor],
    settings: dict[str, Any],
    inputs: Sequence[str],
    output: str | None,
    resume: bool,
) -> None:
    """Run the layout's reviews through the model, with `settings`. `output` never replaces one of `inputs`."""
    for column, name in layout.kept.items():
        if name != column:
            say(f"Column {column!r} is kept as {name!r}, since the results use its name.")
    reviews, output = layout.reviews, None if output == "-" else output
    with ExitStack() as stack:
        write: Callable[[Layout, Iterable[Pair]], None] = _print
        publishing = stack.enter_context(ExitStack())
        if output:
            writer = writer_for(output, layout)
            write = partial(writer, publishing.enter_context(atomic_output(output, inputs, names_folder(output))))
        if output and isinstance(reviews, Reviews):
            pairs = stack.enter_context(_resumable(reviews, load, settings, output, resume))
        else:
            pairs = stack.enter_context(closing(with_triplets(reviews, load, **settings)))
        write(layout, tally.count(pairs))
        publishing.close()  # Before the journal goes: the rename fails if, say, Excel has the older file open.
    if output or isinstance(reviews, Reviews) or not tally.triplets:
        say(f"{tally} Wrote {output}" if output else str(tally))


@contextmanager
def _resumable(
    reviews: Reviews, load: Callable[[], Extractor], settings: dict[str, Any], output: str, resume: bool
) -> Iterator[Iterator[Pair]]:
    """Bring the output's journal to its end, then pair all of it with the reviews."""
    run = {"reviews": reviews.survey.digest, "model": load().fingerprint}
    run |= {name: settings[name] for name in settings if name != "batch_size"}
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
        from aspectra.tables.writers.terminal import print_table

        print_table(layout, pairs)
    else:
        write_json_lines(sys.stdout.buffer, layout, pairs)
