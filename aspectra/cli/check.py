"""`aspectra data check`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from aspectra.cli.options import Encoding, HeaderRow, Quotes, Separator, Sheet
from aspectra.errors import AspectraError

if TYPE_CHECKING:
    from aspectra.data_scripts.annotations.scan import Finding, LabelScan


def check(
    file: Annotated[Path, typer.Argument(help="Labels, in any format that training takes.")],
    dev_file: Annotated[
        Path | None, typer.Option("--dev-file", "--dev_file", "--dev", help="Dev labels, to check and compare too.")
    ] = None,
    model: Annotated[
        str, typer.Option(help="The model whose reach counts. Default: the bundled one for such labels.")
    ] = "default",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the labels as JSONL with offsets, if none is wrong.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    encoding: Encoding = None,
    separator: Separator = None,
    quotes: Quotes = None,
    header_row: HeaderRow = None,
    sheet: Sheet = None,
) -> None:
    """Count a file's labels, and name each one that is wrong or out of reach. The exit status is 1 if any is wrong."""
    from aspectra.data_scripts.corpora.statistics import count_labels, count_table
    from aspectra.data_scripts.label_files import json_lines_output, scan_labels, write_json_lines
    from aspectra.tables import ReadOptions

    options = ReadOptions(None, encoding, separator, quotes, header_row, sheet)
    scans = {"train": scan_labels(file, options)} | ({"dev": scan_labels(dev_file, options)} if dev_file else {})
    has_opinion = {bool(label["opinion"]) for example in scans["train"].examples for label in example["triplets"]}
    findings = _findings(list(scans.values()), model, given_aspects=has_opinion == {False})
    counts = {name: count_labels(scan.examples) for name, scan in scans.items()}
    notes = [note for scan in scans.values() for note in scan.notes]
    if has_opinion == {False}:
        notes.append(f"{file}: no label has an opinion, so these can train only GEMN. Is that column named otherwise?")
    if as_json:
        listed = {kind: [finding._asdict() for finding in found] for kind, found in findings.items()}
        print(json.dumps({"counts": counts, "notes": notes, **listed}))
    else:
        # The wrong labels come last, where they stay on the screen.
        lines = [str(finding) for found in reversed(findings.values()) for finding in found]
        totals = ", ".join(f"{kind.replace('_', ' ')}: {len(found):,}" for kind, found in findings.items())
        print(*count_table("", counts), "", *notes, *lines, f"{totals.capitalize()}.", sep="\n")
    if findings["wrong"]:
        raise AspectraError(f"Training needs the wrong labels mended first.{' Nothing was written.' * bool(output)}")
    if output:
        with json_lines_output(output, (file, dev_file)) as temporary:
            write_json_lines(temporary, scans["train"].examples)


def _findings(scans: list["LabelScan"], model: str, given_aspects: bool) -> dict[str, list["Finding"]]:
    from aspectra.inference.checkpoint import Checkpoint
    from aspectra.schema import SENTIMENT_TASK
    from aspectra.training.data.unlearnable import out_of_reach, shared_texts

    checkpoint = Checkpoint(model, SENTIMENT_TASK if model == "default" and given_aspects else None)
    findings = {
        "wrong": [fault for scan in scans for fault in scan.faults],
        "out_of_reach": [finding for scan in scans for finding in out_of_reach(scan, checkpoint)],
    }
    return findings | ({"in_train_and_dev": list(shared_texts(*scans))} if len(scans) > 1 else {})
