"""`aspectra data check`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from aspectra.cli.options import Encoding, HeaderRow, Quotes, Separator, Sheet
from aspectra.errors import AspectraError


def check(
    file: Annotated[Path, typer.Argument(help="Labels, in any format that training takes.")],
    dev_file: Annotated[
        Path | None, typer.Option("--dev-file", "--dev_file", "--dev", help="Dev labels, to check and compare too.")
    ] = None,
    model: Annotated[
        str, typer.Option(help="The model that is to learn them. Default: the bundled one for such labels.")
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
    """Count a file's labels, and name each that is wrong or cannot be learned. A wrong one gives the exit status 1."""
    from aspectra.data_scripts.corpora.statistics import count_labels, count_table
    from aspectra.data_scripts.label_files import json_lines_output, scan_labels, write_json_lines
    from aspectra.tables import ReadOptions
    from aspectra.tables.writers.escapes import escaped
    from aspectra.training.data import unlearnable

    options = ReadOptions(None, encoding, separator, quotes, header_row, sheet)
    scans = {"train": scan_labels(file, options)} | ({"dev": scan_labels(dev_file, options)} if dev_file else {})
    findings = unlearnable.findings(scans["train"], scans.get("dev"), model)
    counts = {name: count_labels(scan.examples) for name, scan in scans.items()}
    notes = [note for scan in scans.values() for note in scan.notes]
    if scans["train"].has_only_aspects:
        notes.append(f"{file}: no label has an opinion, so these can train only GEMN. Is that column named otherwise?")
    if as_json:
        listed = {kind: [finding._asdict() for finding in found] for kind, found in findings.items()}
        print(json.dumps({"counts": counts, "notes": notes, **listed}))
    else:
        # The wrong labels come last, where they stay on the screen.
        lines = [str(finding) for found in reversed(findings.values()) for finding in found]
        totals = ", ".join(f"{kind.replace('_', ' ')}: {len(found):,}" for kind, found in findings.items())
        print(*count_table("", counts), "", *map(escaped, notes + lines), f"{totals.capitalize()}.", sep="\n")
    if findings["wrong"]:
        raise AspectraError(f"Training needs the wrong labels mended first.{' Nothing was written.' * bool(output)}")
    if output:
        with json_lines_output(output, (file, dev_file)) as temporary:
            write_json_lines(temporary, scans["train"].examples)
