"""`aspectra summary`: what reviews say about each topic and aspect, in the terminal."""

import json
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from aspectra.cli.messages import TerminalObserver, say
from aspectra.cli.options import InputOptions, ModelOptions, TripletOptions
from aspectra.tables import Reviews, atomic_output

if TYPE_CHECKING:
    from aspectra.reporting import Summary

_TABLE_ROWS = 20


@dataclass(frozen=True)
class SummaryOptions:
    """What `summary` and `report` count and compare."""

    group_by: Annotated[
        str | None, typer.Option(help="A column whose values to compare, such as a branch or a product.")
    ] = None
    date_column: Annotated[
        str | None, typer.Option(help="A column of dates, for trends, or 'none'. Default: from the file.")
    ] = None
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None,
        typer.Option(help="The order of day, month and year in dates like 03/04/2024. Default: from the column."),
    ] = None
    rating_column: Annotated[
        str | None,
        typer.Option(help="A column of ratings, to see what complaints cost, or 'none'. Default: from the file."),
    ] = None
    synonyms: Annotated[Path | None, typer.Option(help="A file with lines such as 'staff: waiter, server'.")] = None
    keep_repeats: Annotated[bool, typer.Option("--keep-repeats", help="Count the copies of a review too.")] = False
    save_topics: Annotated[
        Path | None, typer.Option(help="Write the topics that were found to this file, to edit for --topics.")
    ] = None

    def files(self, reviews: Reviews, triplets: TripletOptions) -> list[str]:
        """All that a summary reads."""
        return [
            *(file.name for file in reviews.files),
            *triplets.files,
            *([str(self.synonyms)] if self.synonyms else []),
        ]

    def summarize(
        self, context: typer.Context, reviews: Reviews, triplets: TripletOptions, model: ModelOptions, **limits: Any
    ) -> "Summary":
        from aspectra.jobs.summaries import summarize_reviews
        from aspectra.reporting import read_synonyms
        from aspectra.reporting.topics import topics_file

        saving = atomic_output(self.save_topics, self.files(reviews, triplets)) if self.save_topics else nullcontext()
        with saving as path:
            result = summarize_reviews(
                reviews,
                triplets.extraction(model),
                group_by=self.group_by,
                date_column=self.date_column,
                date_order=self.date_order,
                rating_column=self.rating_column,
                keep_repeats=self.keep_repeats,
                synonyms=read_synonyms(self.synonyms) if self.synonyms else None,
                observer=TerminalObserver(context.command),
                **limits,
            )
            if path:
                path.write_bytes(topics_file(result).encode())
        if self.save_topics:
            say(f"Wrote the topics to {self.save_topics}")
        return result


def summary(
    context: typer.Context,
    counting: SummaryOptions,
    top: Annotated[
        int | None,
        typer.Option(min=1, help=f"The topics, aspects and groups to list. Default: {_TABLE_ROWS}; as JSON, all."),
    ] = None,
    examples: Annotated[bool, typer.Option("--examples", help="Add quotes for each topic.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object, with everything.")] = False,
    *,
    triplets: TripletOptions,
    model: ModelOptions,
    files: InputOptions,
) -> None:
    """Count what reviews say about each topic and aspect.

    Takes reviews, or what `extract` or `classify` saved with --per-review, which needs no model.
    """
    from rich.console import Console

    from aspectra.reporting.terminal import render_summary

    top = top or (None if as_json else _TABLE_ROWS)
    result = counting.summarize(context, files.open(by_review=True), triplets, model, top=top, top_groups=top)
    if as_json:
        print(json.dumps(asdict(result)))
    else:
        Console().print(*render_summary(result, examples, top), sep="\n")
