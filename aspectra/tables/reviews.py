"""The reviews in any number of files, as one stream."""

import hashlib
import json
import lzma
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

from aspectra.errors import AspectraError
from aspectra.schema import Triplet
from aspectra.tables.cells import without_apostrophe
from aspectra.tables.columns import find_column, find_text_column
from aspectra.tables.readers.formats import open_table
from aspectra.tables.readers.sources import Source, expand
from aspectra.tables.readers.table import SAMPLE_ROWS, ReadOptions, Record


@dataclass(frozen=True, slots=True)
class Review:
    """A data row. An empty cell or row is a review whose text is empty."""

    text: str
    row: int  # From 0, among the data rows of its file.
    file: str | None = None  # None where there is one input.
    kept: dict[str, Any] = field(default_factory=dict)  # By the names that were asked for.
    triplets: list[Triplet] | None = None  # Those saved with it, in a label file.

    @property
    def place(self) -> str:
        return f"row {self.row}" + (f" of {self.file}" if self.file else "")


@dataclass
class Survey:
    """What one pass over all the reviews finds."""

    count: int = 0
    digest: str = ""  # Of the texts, in order.
    has_files: bool = False  # Whether reviews name their file.
    longest: Review = field(default_factory=lambda: Review("", 0))
    examples: dict[str, dict[type, Any]] = field(default_factory=dict)  # For each kept column, a value of each type.


@contextmanager
def reading(source: Source) -> Iterator[None]:
    """Turn whatever is wrong with a file into one line that names it."""
    try:
        yield
    except UnicodeError as error:
        cause = getattr(error, "object", b"")[max(getattr(error, "start", 0) - 30, 0) : getattr(error, "end", 0)]
        raise AspectraError(
            f"{source.name}: the text at {cause!r} is not {source.encoding}. Give the right --encoding, "
            "or save the file as UTF-8."
        ) from None
    except (EOFError, zlib.error, lzma.LZMAError, RecursionError) as error:
        raise AspectraError(f"{source.name}: the file is damaged or cut short ({error}).") from None
    except (ValueError, OverflowError, OSError) as error:
        cause = " ".join(str(getattr(error, "strerror", None) or error).split())
        raise AspectraError(f"{source.name}: {cause}") from None


class ReviewFile:
    """One input, with its text column and the columns to keep."""

    def __init__(
        self, name: str, label: str | None, text_column: str | None, keep: Sequence[str], options: ReadOptions
    ) -> None:
        self.source, self._label = Source(name, options.encoding), label
        with reading(self.source):
            self.table = open_table(self.source, options, text_column)
            columns, sample = self.table.columns, list(islice(self.table.records(), SAMPLE_ROWS))
            self._is_label_file = {"text", "triplets"} <= set(columns)
            text_column = text_column or ("text" if self._is_label_file else find_text_column(columns, sample))
            self.text_column = find_column(text_column, columns)
            self.kept = {name: find_column(name, columns) if sample else name for name in keep}

    def __iter__(self) -> Iterator[Review]:
        with reading(self.source):
            self.source.check_unchanged()
            for row, record in enumerate(self.table.records()):
                yield self._review(row, record)
            self.source.check_unchanged()

    def _review(self, row: int, record: Record) -> Review:
        text = record.get(self.text_column)
        if isinstance(text, list | bytes):
            raise AspectraError(f"row {row} has {type(text).__name__} in column {self.text_column!r}. Expected text.")
        text = "" if text is None or text != text else str(text)  # pandas writes an empty cell as NaN.
        kept = {name: record.get(column) for name, column in self.kept.items()}
        saved = record.get("triplets") if self._is_label_file and self.text_column == "text" else None
        has_place = str(record.get("row")).isdecimal()  # It still points into the export that it came from.
        if has_place and isinstance(saved, str) and saved.lstrip().startswith("["):  # As a sheet holds them.
            try:
                saved, text = json.loads(saved), without_apostrophe(text)
            except ValueError as error:
                raise AspectraError(f"the triplets in row {row} are not a JSON list ({error}).") from None
        if not isinstance(saved, list):
            return Review(text, row, self._label, kept)
        if has_place:
            return Review(text, int(record["row"]), record.get("file") or None, kept, saved)
        return Review(text, row, self._label, kept, saved)

    @property
    def description(self) -> str:
        """The column that was taken, and what else was worked out."""
        column = [f"column {self.text_column!r}"] if "a review a line" not in self.table.remarks else []
        return ", ".join([*column, *self.table.remarks])


@dataclass
class Reviews:
    """The reviews of some files. Each iteration streams them afresh."""

    files: list[ReviewFile]

    def __iter__(self) -> Iterator[Review]:
        for file in self.files:
            yield from file

    @cached_property
    def survey(self) -> Survey:
        """Read everything once, so that a bad row stops a run at its start."""
        survey, digest = Survey(), hashlib.sha256()
        for review in self:
            survey.count += 1
            survey.has_files |= review.file is not None
            digest.update(review.text.encode(errors="surrogatepass") + b"\xff")
            if len(review.text) > len(survey.longest.text):
                survey.longest = review
            for column, value in review.kept.items():
                examples = survey.examples.setdefault(column, {})
                # Of whole numbers the largest, which may not fit in 64 bits.
                examples[type(value)] = max(value, examples.get(int, 0), key=abs) if type(value) is int else value
        survey.digest = digest.hexdigest()
        return survey


def open_reviews(
    inputs: Sequence[str],
    text_column: str | None = None,
    keep: Sequence[str] = (),
    options: ReadOptions | None = None,
) -> Reviews:
    """Open files, folders and patterns, or "-" for standard input.

    Without `text_column`, each file's reviews are found by content. Raises `AspectraError` where that is not clear,
    or where a file lacks a column of `keep`.
    """
    names = expand([inputs] if isinstance(inputs, str) else inputs)
    options = options or ReadOptions()
    return Reviews([ReviewFile(name, name if len(names) > 1 else None, text_column, keep, options) for name in names])
