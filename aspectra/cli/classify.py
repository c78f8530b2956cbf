"""`aspectra classify`: reviews and aspects in, sentiments out."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

import typer

from aspectra.cli import options, writing
from aspectra.cli import reviews as reading
from aspectra.errors import AspectraError
from aspectra.tables import ReadOptions
from aspectra.tables.writers.results import AspectLayout, Tally

_AS_CSV = str.maketrans(";，；、“”", ',,,,""')  # Lists as other keyboards and word processors give them.


def classify(
    aspects: Annotated[list[str], typer.Option(help="The aspects to look for, such as 'battery life,screen'.")],
    inputs: reading.Inputs = None,
    text: writing.Texts = None,
    output: writing.Output = None,
    text_column: reading.TextColumn = None,
    keep: writing.Keep = None,
    skip_absent: Annotated[
        bool, typer.Option("--skip-absent", help="Write no row for an aspect that a review does not mention.")
    ] = False,
    per_review: Annotated[
        bool, typer.Option("--per-review", help="Write a label file: a row for each review, with its mentions.")
    ] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Add each hop's attention to each word.")] = False,
    resume: writing.Resume = True,
    model: options.Model = "default",
    tree_file: options.TreeFile = None,
    batch_size: options.BatchSize = None,
    device: options.Device = None,
    backend: options.Backend = "auto",
    input_format: reading.InputFormat = None,
    encoding: reading.Encoding = None,
    separator: reading.Separator = None,
    quotes: reading.Quotes = None,
    header_row: reading.HeaderRow = None,
    sheet: reading.Sheet = None,
) -> None:
    """Give the sentiment of each mention of the aspects that you name.

    Prints a table in a terminal and JSON lines in a pipe, or writes the file that -o names.
    """
    settings = {"aspects": _distinct_names(aspects), "explain": explain, "batch_size": batch_size}
    kept, how = reading.column_names(keep), ReadOptions(input_format, encoding, separator, quotes, header_row, sheet)
    reviews, names = writing.given_reviews(inputs, text, text_column, kept, how)
    layout = AspectLayout(reviews, kept, per_review, explain=explain, skip_absent=skip_absent)
    load = cache(partial(_Classifier, model, device, backend, tree_file))
    protected = [*names, str(tree_file)] if tree_file else names
    writing.write_results(layout, Tally("mention"), load, settings, protected, output, resume)


def _distinct_names(options: list[str]) -> list[str]:
    """The first of each set of names with the same mentions, such as `Screen` and `screen`."""
    from aspectra.text.mentions import name_words

    names: dict[tuple[str, ...], str] = {}
    for name in reading.column_names([option.translate(_AS_CSV) for option in options]):
        if words := name_words(name := name.strip(" '‘’")):
            names.setdefault(words, name.strip())
    if not names:
        raise AspectraError("--aspects holds no word. Name some, such as: --aspects battery,screen")
    return list(names.values())


class _Classifier:
    """An `AspectClassifier` with its trees, in the shape of an extractor."""

    def __init__(self, model: str, device: str | None, backend: str, tree_file: Path | None) -> None:
        from aspectra.inference import AspectClassifier
        from aspectra.text.brackets import Treebank

        self._classifier = AspectClassifier.load(model, device, backend)
        self._trees = Treebank.read(tree_file) if tree_file else None

    @property
    def fingerprint(self) -> str:
        return self._classifier.fingerprint + (self._trees.digest if self._trees else "")

    def extract(self, texts: Iterable[str], *_: Any, **settings: Any) -> Iterator[list[Any]]:
        return self._classifier.classify(texts, trees=self._trees, **settings)
