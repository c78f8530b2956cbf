"""What the commands that read reviews share: their options, and the way through the model."""

import csv
import io
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby, islice
from typing import Annotated, Any, Protocol

import typer

from aspectra.errors import AspectraError
from aspectra.schema import SENTIMENTS, Triplet
from aspectra.tables import Review, Reviews
from aspectra.tables.readers.table import Format
from aspectra.text.limits import checked_text

Inputs = Annotated[
    list[str] | None,
    typer.Argument(
        help="CSV, TSV, Excel, JSON, JSONL, Parquet or text files, folders or patterns. Default: standard input.",
        metavar="FILES",
    ),
]
TextColumn = Annotated[str | None, typer.Option(help="The column of reviews. Default: found by its content.")]
# The fields of `ReadOptions`.
InputFormat = Annotated[Format | None, typer.Option("--format", help="The input's format. Default: from the file.")]
Encoding = Annotated[str | None, typer.Option(help="The input's encoding, such as cp1250. Default: from the file.")]
Separator = Annotated[str | None, typer.Option(help="A character, 'tab' or 'none'. Default: from the file.")]
Quotes = Annotated[bool | None, typer.Option(help="Whether double quotes enclose cells. Default: from the file.")]
HeaderRow = Annotated[int | None, typer.Option(min=0, help="The header's row, or 0 for none. Default: from the file.")]
Sheet = Annotated[str | None, typer.Option(help="The workbook's sheet, or the JSON file's list, with the reviews.")]


class Extractor(Protocol):
    """What the commands need of a `TripletExtractor`, which a cluster has too."""

    @property
    def fingerprint(self) -> str: ...

    def extract(
        self,
        texts: Iterable[str],
        threshold: float | None = None,
        batch_size: int | None = None,
        evidence: bool = False,
    ) -> Iterator[list[Triplet]]: ...


def load_extractor(model: str, device: str | None, backend: str) -> Extractor:
    from aspectra.inference import TripletExtractor

    return TripletExtractor.load(model, device, backend)


def say(message: str) -> None:
    print(message, file=sys.stderr)


def inputs_or_stdin(inputs: Sequence[str] | None) -> Sequence[str]:
    if not inputs and sys.stdin.isatty():
        raise AspectraError("There is nothing to read. Name a file of reviews, or pipe them in. See --help.")
    return inputs or ["-"]


def column_names(options: Sequence[str] | None) -> list[str]:
    """The names in `--keep id,stars --keep date`. A name that holds a comma goes in double quotes."""
    rows = (row for option in options or () for row in csv.reader(io.StringIO(option, None), skipinitialspace=True))
    return list(dict.fromkeys(name for row in rows for name in row if name))


def with_triplets(
    reviews: Iterable[Review],
    load: Callable[[], Extractor],
    *,
    use_saved: bool = False,
    skip: int = 0,
    **extract_options: Any,
) -> Generator[tuple[Review, list[Triplet]]]:
    """Pair each review but the first `skip` with its triplets, telling standard error what is read and how far.

    With `use_saved`, a review from a label file keeps the triplets saved with it. The model is loaded, once, when a
    review needs it.
    """
    pairs = _pairs(islice(reviews, skip, None), cache(load), use_saved, extract_options)
    if not isinstance(reviews, Reviews):
        yield from pairs
        return
    for description, group in groupby(reviews.files, lambda file: file.description):
        names = [file.source.name for file in group]
        say(f"Reading {names[0]}{f' and {len(names) - 1} more' if names[1:] else ''}: {description}.")
    _checked_text(reviews.survey.longest)
    yield from _with_progress(pairs, skip, reviews.survey.count)


def _pairs(
    reviews: Iterable[Review], load: Callable[[], Extractor], use_saved: bool, options: dict[str, Any]
) -> Iterator[tuple[Review, list[Triplet]]]:
    waiting: deque[Review] = deque()  # Those that the model has read ahead.

    def texts(group: Iterable[Review]) -> Iterator[str]:
        for review in group:
            waiting.append(review)
            yield _checked_text(review)

    for is_saved, group in groupby(reviews, lambda review: use_saved and review.triplets is not None):
        if is_saved:
            yield from ((review, _checked_triplets(review)) for review in group)
        else:
            yield from ((waiting.popleft(), found) for found in load().extract(texts(group), **options))


def _checked_text(review: Review) -> str:
    return checked_text(review.text, f"The review in {review.place}")


def _checked_triplets(review: Review) -> list[Triplet]:
    triplets: list[Any] = review.triplets or []
    for triplet in triplets:
        try:
            sound = triplet["sentiment"] in SENTIMENTS and 0 <= triplet["score"] <= 1
            for term in ("aspect", "opinion"):
                start, end = triplet[f"{term}_start"], triplet[f"{term}_end"]
                sound &= 0 <= start < end and review.text[start:end] == triplet[term]
        except (KeyError, TypeError):
            sound = False
        if not sound:
            raise AspectraError(
                f"A saved triplet in {review.place} is not as `aspectra extract --per-review` writes it: it needs "
                f"a sentiment, a score, and both terms with offsets that match the text. Found {triplet!r:.300}."
            )
    return triplets


def _with_progress(items: Iterator[Any], done: int, total: int) -> Iterator[Any]:
    if not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (BarColumn(), MofNCompleteColumn(), "reviews", TimeRemainingColumn())
    # Results bound for the same terminal go above the bar; those bound for a pipe are left alone.
    with Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        refresh_per_second=4,
    ) as progress:
        task = progress.add_task("", total=total, completed=done)
        for item in items:
            progress.advance(task)
            yield item
