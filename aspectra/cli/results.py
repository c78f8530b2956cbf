"""What `extract` and `classify` share: their options for the output, and what they print."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated

import typer

from aspectra.cli.messages import TerminalObserver, say
from aspectra.cli.options import InputOptions, column_names
from aspectra.errors import AspectraError
from aspectra.jobs import RunCounts, write_results
from aspectra.jobs.analysis import Analysis
from aspectra.tables import Review, Reviews
from aspectra.tables.writers.formats import Writer, write_json_lines
from aspectra.tables.writers.results import Layout, Pair


@dataclass(frozen=True)
class ResultOptions:
    """Where the results go, and in what form."""

    text: Annotated[list[str] | None, typer.Option(help="A review, in place of files. Can be repeated.")] = None
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", help="A .jsonl, .json, .csv, .tsv, .xlsx or .parquet file, or a folder/."),
    ] = None
    keep: Annotated[list[str] | None, typer.Option(help="Columns to carry over, such as id,stars.")] = None
    per_review: Annotated[
        bool, typer.Option("--per-review", help="Write a label file: a row for each review, with its results.")
    ] = False
    resume: Annotated[
        bool, typer.Option("--resume/--restart", help="Continue an unfinished run with this output, or discard it.")
    ] = True

    def write(
        self,
        context: typer.Context,
        files: InputOptions,
        analysis: Analysis,
        protected: Sequence[str],
        writer: Writer | None = None,
    ) -> None:
        output = None if self.output == "-" else self.output
        counts = write_results(
            self._reviews(files),
            analysis,
            output or _print,
            per_review=self.per_review,
            resume=self.resume,
            writer=writer,
            protected=protected,
            observer=TerminalObserver(context.command),
        )
        if counts.languages:
            say(_unread(counts))
        if output or not self.text or not counts.results:
            say(_found(counts, analysis.noun) + (f" Wrote {output}" if output else ""))

    def _reviews(self, files: InputOptions) -> Reviews | list[Review]:
        if not self.text:
            return files.open(column_names(self.keep))
        if files.inputs or files.text_column or self.keep:
            raise AspectraError("--text takes the place of files, and has no columns. Give one or the other.")
        return [Review(text, row) for row, text in enumerate(self.text)]


def _print(layout: Layout, pairs: Iterable[Pair]) -> None:
    if sys.stdout.isatty() and not layout.per_review:
        from aspectra.tables.writers.terminal import print_table

        print_table(layout, pairs)
    else:
        write_json_lines(sys.stdout.buffer, layout, pairs)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _found(counts: RunCounts, noun: str) -> str:
    empty = f" ({counts.empty:,} empty)" if counts.empty else ""
    return (
        f"{_counted(counts.results, noun)} from {counts.with_results:,} of {_counted(counts.reviews, 'review')}{empty}."
    )


def _unread(counts: RunCounts) -> str:
    languages = ", ".join(f"{name} {count:,}" for name, count in counts.languages.most_common())
    return (
        f"Not read: {_counted(counts.languages.total(), 'review')} in a language that the model does not know "
        f"({languages}). --any-language reads them anyway."
    )
