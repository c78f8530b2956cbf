"""Results as a table for a person to read."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from aspectra.aspect_schema import WordAttention
from aspectra.schema import Neighbor
from aspectra.tables.cells import as_text
from aspectra.tables.readers.table import Record
from aspectra.tables.writers.escapes import escaped
from aspectra.tables.writers.results import Layout, Pair

_PAGE_ROWS = 200  # A long run shows its rows a page at a time.
_SHOWN_WORDS = 3
_COLORS = {"positive": "green", "negative": "red", "neutral": "yellow"}


def plain(value: Any) -> Text:
    """A value that is neither read as Rich markup nor able to steer the terminal."""
    return Text(escaped(" ".join(as_text(value).split())))


def _neighbor(neighbor: Neighbor) -> Text:
    terms = ": ".join(filter(None, (neighbor["aspect"], neighbor["opinion"]))) or "terms not shared"
    return plain(f"{terms} ({neighbor['sentiment']}, {neighbor['weight']:.2f})")


def _hop(words: list[WordAttention]) -> Text:
    """The words that a hop attended to most."""
    heaviest = sorted(words, key=lambda word: -abs(word["mixed"]))[:_SHOWN_WORDS]
    return plain(", ".join(f"{word['word']} {word['mixed']:.2f}" for word in heaviest))


def _cell(column: str, row: Record) -> Text:
    if (value := row.get(column)) is None:
        no_sentiment = "another language" if row.get("unread_language") else "not mentioned"
        return Text({"aspect": "-", "sentiment": no_sentiment}.get(column, ""), "dim")
    if column == "attention":
        return Text("\n").join(map(_hop, value))
    if column == "sentiment":
        return Text(f"{value} (request)" if row.get("request") else value, _COLORS[value])
    if column == "evidence":
        return Text("\n").join(map(_neighbor, value))
    return Text(f"{value:.2f}") if column == "score" else plain(value)


def print_table(layout: Layout, pairs: Iterable[Pair]) -> None:
    """Print a row for each triplet, without its offsets. A request is marked beside its sentiment."""
    own = set(layout.columns) - set(layout.kept.values())
    hidden = {
        column for column in own if column.endswith(("_start", "_end")) or column in ("request", "unread_language")
    }
    columns = [column for column in layout.columns if column not in hidden]
    console, rows, results = Console(), layout.rows(pairs), layout.triplet_columns
    while page := list(islice(rows, _PAGE_ROWS)):
        table = Table(*(Column(plain(name), overflow="fold") for name in columns), box=box.SIMPLE_HEAD, show_edge=False)
        for row in page:
            table.add_row(*(_cell(name, row) if name in results else plain(row[name]) for name in columns))
        with console.capture() as capture:
            console.print(table)
        print(capture.get(), end="", flush=True)  # Through sys.stdout, which a progress bar keeps above itself.
