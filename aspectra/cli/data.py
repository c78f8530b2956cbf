"""`aspectra data`: the public corpora, and the way to `aspectra data check`."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from aspectra.cli.check import check
from aspectra.errors import AspectraError


class DataCommand(TyperCommand):
    """Hands `data check ...` to a command of its own. A group would take a corpus's name for a command too."""

    def make_context(self, info_name: str | None, args: list[str], parent: Any = None, **extra: Any) -> Any:
        if args[:1] == ["check"]:
            alone = typer.Typer(add_completion=False, rich_markup_mode=None)
            alone.command()(check)
            return typer.main.get_command(alone).make_context(f"{info_name} check", args[1:], parent, **extra)
        return super().make_context(info_name, args, parent, **extra)


def data(
    name: Annotated[str | None, typer.Argument(help="A corpus, such as aste-v2/14res. Default: list them all.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A new folder, to write each split to as a label file.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """List the public corpora, or print the statistics of one. `data check FILE` checks your own labels."""
    if name is not None:
        _describe(name, output, as_json)
    elif output:
        raise AspectraError("--output needs the name of a corpus. `aspectra data` lists them all.")
    else:
        _list(as_json)


def _list(as_json: bool) -> None:
    from aspectra.data_scripts.corpora.catalog import CORPORA

    if as_json:
        print(json.dumps({name: asdict(c.source) | {"splits": list(c.files)} for name, c in CORPORA.items()}))
        return
    for source in dict.fromkeys(corpus.source for corpus in CORPORA.values()):
        print(source)
        for name, corpus in CORPORA.items():
            if corpus.source == source:
                print(f"  {name:<30}{', '.join(corpus.files)}")
        print()


def _describe(name: str, output: Path | None, as_json: bool) -> None:
    from aspectra.data_scripts import load_corpus
    from aspectra.data_scripts.corpora.catalog import CORPORA
    from aspectra.data_scripts.corpora.statistics import count_labels, count_table

    corpus = load_corpus(name)
    if output:
        _write(corpus, output)
    source, splits = CORPORA[name].source, {split: count_labels(rows) for split, rows in corpus.items()}
    if as_json:
        print(json.dumps({"name": name, **asdict(source), "splits": splits}))
        return
    print(source, "", *count_table(name, splits), sep="\n")


def _write(corpus: Mapping[str, Any], output: Path) -> None:
    from aspectra.data_scripts.label_files import write_json_lines
    from aspectra.tables import atomic_output

    with atomic_output(output, folder=True) as folder:
        folder.mkdir()
        for split, rows in corpus.items():
            write_json_lines(folder / f"{split}.jsonl", rows)
