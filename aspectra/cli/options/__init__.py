"""The options that several commands share. A dataclass is a group of them: see `groups.py`."""

import csv
import io
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from aspectra.errors import AspectraError
from aspectra.jobs import Extraction
from aspectra.tables import ReadOptions, Reviews, open_reviews
from aspectra.tables.readers.table import Format

if TYPE_CHECKING:
    from aspectra.inference import TripletExtractor

Model = Annotated[str, typer.Option(help="A checkpoint folder, a hub id such as user/name@revision, or 'default'.")]
Threshold = Annotated[
    float | None, typer.Option(min=0, max=1, help="The lowest score to keep. Default: the model's own.")
]
BatchSize = Annotated[int | None, typer.Option(min=1, help="The most sentences in a batch. Default: by their length.")]
TreeFile = Annotated[
    Path | None, typer.Option(help="For a model on constituency trees, those of all texts, in Penn bracket notation.")
]
Device = Annotated[str | None, typer.Option(help="cpu, cuda, cuda:1, ... Default: a GPU if there is one.")]
Backend = Annotated[
    Literal["auto", "onnx", "torch"],
    typer.Option(help="auto is ONNX Runtime on a CPU where the checkpoint has model.onnx, else PyTorch."),
]
Inputs = Annotated[
    list[str] | None,
    typer.Argument(
        help="CSV, TSV, Excel, JSON, JSONL, Parquet or text files, folders or patterns. Default: standard input.",
        metavar="FILES",
    ),
]
Encoding = Annotated[str | None, typer.Option(help="The input's encoding, such as cp1250. Default: from the file.")]
Separator = Annotated[str | None, typer.Option(help="A character, 'tab' or 'none'. Default: from the file.")]
Quotes = Annotated[bool | None, typer.Option(help="Whether double quotes enclose cells. Default: from the file.")]
HeaderRow = Annotated[int | None, typer.Option(min=0, help="The header's row, or 0 for none. Default: from the file.")]
TopicColumn = Annotated[
    list[str] | None,
    typer.Option(help="A table's column that lists each review's topics, or is named after one. Can be repeated."),
]
Sheet = Annotated[str | None, typer.Option(help="The workbook's sheet, or the JSON file's list, with the reviews.")]


@dataclass(frozen=True)
class InputOptions:
    """The files of reviews, and how to read them."""

    inputs: Inputs = None
    text_column: Annotated[
        list[str] | None,
        typer.Option(help="A column of review text. Can be repeated. Default: all that the customer wrote."),
    ] = None
    input_format: Annotated[
        Format | None, typer.Option("--format", help="The input's format. Default: from the file.")
    ] = None
    encoding: Encoding = None
    separator: Separator = None
    quotes: Quotes = None
    header_row: HeaderRow = None
    sheet: Sheet = None

    def open(self, keep: Sequence[str] = (), by_review: bool = False) -> Reviews:
        if not self.inputs and sys.stdin.isatty():
            raise AspectraError("There is nothing to read. Name a file of reviews, or pipe them in. See --help.")
        how = self.input_format, self.encoding, self.separator, self.quotes, self.header_row, self.sheet
        return open_reviews(self.inputs or ["-"], self.text_column, keep, ReadOptions(*how, by_review=by_review))


@dataclass(frozen=True)
class ModelOptions:
    """The model, and how it runs."""

    model: Model = "default"
    revision: Annotated[str | None, typer.Option(help="A hub model's branch, tag or commit.")] = None
    any_language: Annotated[
        bool, typer.Option("--any-language", help="Also read reviews in languages that the model was not trained on.")
    ] = False
    batch_size: BatchSize = None
    device: Device = None
    backend: Backend = "auto"
    threads: Annotated[int | None, typer.Option(min=1, help="The CPU cores to use. Default: all.")] = None

    @property
    def loading(self) -> dict[str, Any]:
        """The arguments of `TripletExtractor.load` and `AspectClassifier.load`."""
        return {name: getattr(self, name) for name in ("model", "revision", "device", "backend", "threads")}

    def load_extractor(self) -> "TripletExtractor":
        from aspectra.inference import TripletExtractor

        return TripletExtractor.load(**self.loading)


@dataclass(frozen=True)
class TripletOptions:
    """Which triplets are found."""

    threshold: Threshold = None
    explicit: Annotated[
        bool, typer.Option("--explicit", help="Find only evaluative words about a named aspect, as the papers do.")
    ] = False
    topics: Annotated[
        Path | None, typer.Option(help="Your own topics: a text file with lines such as 'billing: refund, invoice'.")
    ] = None
    corrections: Annotated[
        Path | None,
        typer.Option(help="A label file of corrected reviews. Similar triplets follow it, with no training."),
    ] = None

    @property
    def files(self) -> list[str]:
        """Those that these options read."""
        return [str(path) for path in (self.topics, self.corrections) if path]

    def extraction(self, model: ModelOptions, load: Callable[[], Any] | None = None, **more: Any) -> Extraction:
        return Extraction(
            load or model.load_extractor,
            threshold=self.threshold,
            explicit=self.explicit,
            topics=self.topics,
            corrections=self.corrections,
            any_language=model.any_language,
            batch_size=model.batch_size,
            **more,
        )


def column_names(options: Sequence[str] | None) -> list[str]:
    """The names in `--keep id,stars --keep date`. A name that holds a comma goes in double quotes."""
    rows = (row for option in options or () for row in csv.reader(io.StringIO(option, None), skipinitialspace=True))
    return list(dict.fromkeys(name for row in rows for name in row if name))
