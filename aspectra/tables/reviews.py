"""The reviews in any number of files, as one stream."""

import hashlib
import json
import lzma
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from aspectra.errors import AspectraError, parameter
from aspectra.tables import plain_columns
from aspectra.tables.cells import without_apostrophe
from aspectra.tables.columns import find_column, listing
from aspectra.tables.dates import DateColumn, DateOrder
from aspectra.tables.passages import Cell, without_repeats
from aspectra.tables.ratings import RatingColumn
from aspectra.tables.readers.formats import open_table
from aspectra.tables.readers.result_rows import by_review
from aspectra.tables.readers.sources import Source, expand
from aspectra.tables.readers.table import ReadOptions, Record, Table
from aspectra.tables.review import Review, cells_of_saved, place_of, read_cell
from aspectra.tables.roles import polarity_of
from aspectra.tables.sampling import sample_of
from aspectra.tables.text_columns import TextChoice, find_text_columns, translations_among


@dataclass
class Survey:
    """What one pass over all the reviews finds."""

    count: int = 0
    digest: str = ""  # Of the texts, in order.
    has_files: bool = False  # Whether reviews name their file.
    has_columns: bool = False  # Whether a review has several cells, so that its results name their column.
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
            f"{source.name}: the text at {cause!r} is not {source.encoding}. "
            f"Give the right {parameter('encoding')}, or save the file as UTF-8."
        ) from None
    except (EOFError, zlib.error, lzma.LZMAError, RecursionError) as error:
        raise AspectraError(f"{source.name}: the file is damaged or cut short ({error}).") from None
    except (ValueError, OverflowError, OSError) as error:
        cause = " ".join(str(getattr(error, "strerror", None) or error).split())
        raise AspectraError(f"{source.name}: {cause}") from None


class ReviewFile:
    """One input, with its text columns and the columns to keep."""

    def __init__(
        self, name: str, label: str | None, asked: Sequence[str], keep: Sequence[str], options: ReadOptions
    ) -> None:
        self.name, self.source, self._label = name, Source(name, options.encoding), label
        with reading(self.source):
            self.table = open_table(self.source, options, asked[0] if asked else None)
            if options.by_review:
                self.table = by_review(self.table)
            self._is_label_file = {"text", "triplets"} <= set(self.table.columns)
            sample = sample_of(self.table)
            self._has_rows = bool(sample)
            if asked or self._is_label_file:
                choice = TextChoice(list(dict.fromkeys(map(self._column, asked or ["text"]))), [])
            else:
                choice = find_text_columns(self.table, sample)
        self.text_columns, self._passed_over = choice.read, choice.passed_over
        self._polarities = {name: polarity_of(self.table.questions.get(name, name)) for name in self.text_columns}
        self._translations = {} if asked else translations_among(self.text_columns)
        self.kept = self._found(keep)

    def _column(self, name: str) -> str:
        return find_column(name, self.table.columns, self.table.aliases)

    def _found(self, names: Sequence[str]) -> dict[str, str]:
        with reading(self.source):
            return {name: self._column(name) if self._has_rows else name for name in names}

    def keeping(self, names: Sequence[str]) -> Self:
        """The same file, with more columns kept."""
        file = copy(self)
        file.kept = self.kept | self._found(names)
        return file

    def __iter__(self) -> Iterator[Review]:
        with reading(self.source):
            self.source.check_unchanged()
            for row, record in enumerate(self.table.records()):
                yield self._review(row, record)
            self.source.check_unchanged()

    def values(self, name: str) -> Iterator[tuple[object, str]]:
        """The cells of one column, each with its place."""
        column = self._found([name])[name]
        with reading(self.source):
            for row, record in enumerate(self.table.records()):
                yield record.get(column), place_of(row, self._label)

    def _review(self, row: int, record: Record) -> Review:
        cells = [read_cell(record.get(name), row, name, self._polarities[name]) for name in self.text_columns]
        kept = {name: record.get(column) for name, column in self.kept.items()}
        if not (self._is_label_file and self.text_columns == ["text"]):
            return Review.of(without_repeats(cells, self._translations), row, self._label, kept, record=record)
        saved = record.get("triplets")
        has_place = str(record.get("row")).isdecimal()  # It still points into the export that it came from.
        if has_place and isinstance(saved, str) and saved.lstrip().startswith("["):  # As a sheet holds them.
            try:
                saved, cells = json.loads(saved), [Cell.of("text", without_apostrophe(cells[0].text))]
            except ValueError as error:
                raise AspectraError(f"the triplets in row {row} are not a JSON list ({error}).") from None
        if not isinstance(saved, list):
            return Review.of(cells, row, self._label, kept, record=record)
        row, file = (int(record["row"]), record.get("file") or None) if has_place else (row, self._label)
        cells, language = list(cells_of_saved(record)) or cells, record.get("unread_language") or None
        return Review.of(cells, row, file, kept, saved, record=record, unread_language=language)

    @property
    def description(self) -> str:
        """The columns that were taken, and what else was worked out."""
        if "a review a line" in self.table.remarks:
            return ", ".join(self.table.remarks)
        read = f"column{'s' * (len(self.text_columns) > 1)} {listing(self.text_columns)}"
        passed_over = f" (not {listing(self._passed_over)})" if self._passed_over else ""
        return ", ".join([read + passed_over, *self.table.remarks])


@dataclass
class Reviews:
    """The reviews of some files. Each iteration streams them afresh."""

    files: list[ReviewFile]

    def __iter__(self) -> Iterator[Review]:
        for file in self.files:
            yield from file

    @property
    def text_columns(self) -> list[str]:
        """Those of all the files."""
        return list(dict.fromkeys(column for file in self.files for column in file.text_columns))

    def keeping(self, *names: str) -> "Reviews":
        """The same reviews, with more columns kept."""
        return Reviews([file.keeping(names) for file in self.files])

    def find_date_column(self) -> str | None:
        """The column with the reviews' dates, if it is plain and the same in every file."""
        return self._plain_column(plain_columns.find_date_column)

    def find_rating_column(self) -> str | None:
        """The column with the reviews' ratings, if it is plain and the same in every file."""
        return self._plain_column(plain_columns.find_rating_column)

    def _plain_column(self, find: Callable[[Table, Sequence[Record]], str | None]) -> str | None:
        found = set()
        for file in self.files:
            with reading(file.source):
                if sample := sample_of(file.table):
                    found.add(find(file.table, sample))
        return found.pop() if len(found) == 1 else None

    def dates(self, name: str, order: DateOrder | None = None) -> DateColumn:
        """Read a column once, to decide how its dates are written."""
        column = DateColumn(name, order)
        for file in self.files:
            for cell, place in file.values(name):
                column.add(cell, place)
        column.decide()
        return column

    def ratings(self, name: str) -> RatingColumn:
        """Read a column to decide its scale, which the files must share."""
        whole = RatingColumn.of(name, (cell for file in self.files for cell, _ in file.values(name)))
        for file in self.files if len(self.files) > 1 else ():
            if not (own := RatingColumn.of(name, (cell for cell, _ in file.values(name)))).fits_into(whole):
                raise AspectraError(
                    f"In {file.source.name} the ratings of {name!r} go up to {own.high:g}, and in other files to "
                    f"{whole.high:g}. Write them with their scale, as in 4/5, or summarise the files apart."
                )
        return whole

    @cached_property
    def survey(self) -> Survey:
        """Read everything once, so that a bad row stops a run at its start."""
        survey, digest = Survey(), hashlib.sha256()
        for review in self:
            survey.count += 1
            survey.has_files |= review.file is not None
            survey.has_columns |= len(review.cells) > 1
            digest.update(b"\xfe".join(cell.text.encode(errors="surrogatepass") for cell in review.cells) + b"\xff")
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
    text_column: str | Sequence[str] | None = None,
    keep: Sequence[str] = (),
    options: ReadOptions | None = None,
) -> Reviews:
    """Open files, folders and patterns, or "-" for standard input.

    `text_column` is one name or several. Without it, all the columns that the customer wrote are read. Raises
    `AspectraError` where it is not clear which those are, or where a file lacks a column of `keep`.
    """
    names = expand([inputs] if isinstance(inputs, str) else inputs)
    options = options or ReadOptions()
    asked = [text_column] if isinstance(text_column, str) and text_column else list(text_column or ())
    return Reviews([ReviewFile(name, name if len(names) > 1 else None, asked, keep, options) for name in names])
