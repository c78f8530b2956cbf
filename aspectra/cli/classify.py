"""`aspectra classify`: reviews and aspects in, sentiments out."""

from functools import partial
from typing import Annotated

import typer

from aspectra.cli.options import InputOptions, ModelOptions, TreeFile, column_names
from aspectra.cli.results import ResultOptions
from aspectra.errors import AspectraError
from aspectra.jobs import Classification

_AS_CSV = str.maketrans(";，；、“”", ',,,,""')  # Lists as other keyboards and word processors give them.


def classify(
    context: typer.Context,
    aspects: Annotated[list[str], typer.Option(help="The aspects to look for, such as 'battery life,screen'.")],
    results: ResultOptions,
    skip_absent: Annotated[
        bool, typer.Option("--skip-absent", help="Write no row for an aspect that a review does not mention.")
    ] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Add each hop's attention to each word.")] = False,
    tree_file: TreeFile = None,
    *,
    model: ModelOptions,
    files: InputOptions,
) -> None:
    """Give the sentiment of each mention of the aspects that you name.

    Prints a table in a terminal and JSON lines in a pipe, or writes the file that -o names.
    """
    from aspectra.inference import AspectClassifier
    from aspectra.text.brackets import Treebank

    classification = Classification(
        _distinct_names(aspects),
        partial(AspectClassifier.load, **model.loading),
        explain=explain,
        trees=Treebank.read(tree_file) if tree_file else None,
        skip_absent=skip_absent,
        any_language=model.any_language,
        batch_size=model.batch_size,
    )
    results.write(context, files, classification, [str(tree_file)] if tree_file else [])


def _distinct_names(options: list[str]) -> list[str]:
    """The first of each set of names with the same mentions, such as `Screen` and `screen`."""
    from aspectra.text.mentions import name_words

    names: dict[tuple[str, ...], str] = {}
    for name in column_names([option.translate(_AS_CSV) for option in options]):
        if words := name_words(name := name.strip(" '‘’")):
            names.setdefault(words, name.strip())
    if not names:
        raise AspectraError("--aspects holds no word. Name some, such as: --aspects battery,screen")
    return list(names.values())
