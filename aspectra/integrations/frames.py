"""The tidy table of a data frame's points, as the same kind of frame."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from aspectra.errors import AspectraError, NotTextError, UnknownOptionError, parameter
from aspectra.inference import TripletExtractor
from aspectra.jobs import Extraction
from aspectra.tables import Review
from aspectra.tables.columns import find_column
from aspectra.tables.passages import without_repeats
from aspectra.tables.readers.table import SAMPLE_ROWS, Table
from aspectra.tables.review import read_cell
from aspectra.tables.roles import polarity_of
from aspectra.tables.text_columns import find_text_columns, translations_among
from aspectra.tables.writers.results import free_names
from aspectra.text.language import language_name

logger = logging.getLogger(__name__)

_OPTIONS = ("threshold", "explicit", "topics", "corrections", "evidence", "any_language", "batch_size")
_NEIGHBOR = nw.Struct({"aspect": nw.String, "opinion": nw.String, "sentiment": nw.String, "weight": nw.Float64})
_TYPES: dict[str, Any] = {
    **dict.fromkeys(("aspect", "opinion", "sentiment", "topic", "column"), nw.String),
    **dict.fromkeys(("row", "aspect_start", "aspect_end", "opinion_start", "opinion_end"), nw.Int64),
    "score": nw.Float64,
    "request": nw.Boolean,
    "evidence": nw.List(_NEIGHBOR),
}
# Those in which pandas can hold a missing value, whether or not a table has one.
_PANDAS_TYPES = {nw.String: "string", nw.Int64: "Int64", nw.Float64: "float64", nw.Boolean: "bool"}


def extract_frame(
    frame: Any,
    text_column: str | Sequence[str] | None = None,
    *,
    keep: str | Sequence[str] | None = None,
    model: str | Path | TripletExtractor = "default",
    **options: Any,
) -> Any:
    """A row for each point of a pandas, Polars or PyArrow table, as `aspectra extract` gives for a file.

    A pandas frame's index is kept. `row` is the position of the point's review. A missing text has no point.

    Args:
        text_column: The column of review text, or several. By default all that the customer wrote.
        keep: The columns to repeat beside each point. By default all but the text.
        model: A checkpoint folder, a hub id, or a model that is loaded.
        options: Those of `TripletExtractor.extract`, such as `topics`.

    >>> points = extract_frame(pd.DataFrame({"id": [7], "review": ["The soup was cold."]}), "review")
    >>> points[["id", "aspect", "opinion", "sentiment"]].values.tolist()
    [[7, 'soup', 'cold', 'negative']]
    """
    UnknownOptionError.check(options, _OPTIONS)
    table = _as_table(frame)
    text_columns = _text_columns(table) if text_column is None else _named(table, text_column)
    if not text_columns:
        raise AspectraError(f"{parameter('text_column')} names no column.")
    kept = [name for name in table.columns if name not in text_columns] if keep is None else _named(table, keep)
    extraction = Extraction(lambda: TripletExtractor.load(model) if isinstance(model, str | Path) else model, **options)

    points, unread = [], Counter[str]()
    for review, triplets in extraction.results(_reviews(table, text_columns, is_asked=text_column is not None)):
        points += [{"row": review.row, **triplet} for triplet in triplets]
        unread.update([language_name(review.unread_language)] if review.unread_language else [])
    if unread:
        counts = ", ".join(f"{count:,} in {language}" for language, count in unread.most_common())
        logger.warning("Reviews were not read: %s. To read them, give %s.", counts, parameter("any_language", True))

    layout = extraction.layout((), kept, per_review=False)
    if len(text_columns) > 1:
        layout = replace(layout, optional=[*layout.optional, "column"])
    return _joined(table, layout.kept, points, layout.triplet_columns)


def _as_table(frame: Any) -> nw.DataFrame[Any]:
    try:
        table = nw.from_native(frame)
    except TypeError:
        raise NotTextError(f"The input is a {type(frame).__name__}, not a pandas, Polars or PyArrow table.") from None
    except nw.exceptions.DuplicateError as error:
        raise AspectraError(f"Two of the frame's columns have the same name. {error}") from None
    if isinstance(table, nw.LazyFrame):
        raise AspectraError("The frame is lazy. Collect it first.")
    return table


def _named(table: nw.DataFrame[Any], names: Any) -> list[str]:
    """The frame's own names. Those of a pandas frame can be numbers."""
    by_text = {str(name): name for name in table.columns}
    wanted = [names] if isinstance(names, str | int) else names
    return list(dict.fromkeys(by_text[find_column(str(name), list(by_text))] for name in wanted))


def _text_columns(table: nw.DataFrame[Any]) -> list[str]:
    head = table.head(SAMPLE_ROWS)
    names = [str(name) for name in table.columns]
    sample = [dict(zip(names, row, strict=True)) for row in zip(*(_values(head, n) for n in head.columns), strict=True)]
    choice = find_text_columns(Table(names, sample.__iter__), sample)
    if choice.passed_over:
        logger.warning("Read %s, and not %s. %s chooses.", choice.read, choice.passed_over, parameter("text_column"))
    return _named(table, choice.read)


def _values(table: nw.DataFrame[Any], name: str) -> list[Any]:
    """As a file's reader gives them: None for a null, and a list where pandas has an array."""
    column = table.get_column(name)
    pairs = zip(column.to_list(), column.is_null().to_list(), strict=True)
    return [None if is_null else value.tolist() if isinstance(value, np.ndarray) else value for value, is_null in pairs]


def _reviews(table: nw.DataFrame[Any], text_columns: Sequence[str], is_asked: bool) -> list[Review]:
    columns = []
    for name in text_columns:
        polarity, values = polarity_of(str(name)), _values(table, name)
        columns.append([read_cell(value, row, str(name), polarity) for row, value in enumerate(values)])
    translations = {} if is_asked else translations_among([str(name) for name in text_columns])
    return [
        Review.of(without_repeats(cells, translations), row) for row, cells in enumerate(zip(*columns, strict=True))
    ]


def _joined(table: nw.DataFrame[Any], kept: dict[str, str], points: list[dict[str, Any]], own: list[str]) -> Any:
    """The `own` columns of the points, after the `kept` ones of their rows, under their new names."""
    rows = [point["row"] for point in points]
    values = {name: [point.get(name) for point in points] for name in ("row", *own)}
    if table.implementation.is_pandas():
        pandas = table.implementation.to_native_namespace()
        result = table.to_native()[list(kept)].iloc[rows].rename(columns=kept)
        arrays = {name: pandas.Series(values[name], dtype=_PANDAS_TYPES.get(_TYPES[name], object)) for name in values}
        result = result.assign(**{name: column.array for name, column in arrays.items()})
        levels = free_names(result.index.names, result.columns)  # pandas cannot group by a name that both have.
        result.index = result.index.set_names([levels[name] for name in result.index.names])
        return result[["row", *kept.values(), *own]]
    result = nw.from_dict(values, {name: _TYPES[name] for name in values}, backend=table.implementation)
    if kept:
        result = nw.concat([result, table.select(*kept)[rows].rename(kept)], how="horizontal")
    return result.select("row", *kept.values(), *own).to_native()
