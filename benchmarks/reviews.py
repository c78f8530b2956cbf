"""Time and memory from a file of reviews to results and a report, and the share of that which is not the model.

    python benchmarks/reviews.py [--sizes 10000 100000]

`extract` runs once for each size with the real model. Its results are then replayed, in place of the model, through
each format and through the report, which leaves the time of reading, summarising and writing alone.
"""

import argparse
import csv
import itertools
import json
import shutil
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

import pyarrow
import pyarrow.parquet
import xlsxwriter
from measuring import command, hardware, sample_sentences, seconds
from playwright.sync_api import sync_playwright

REPLAY = (sys.executable, Path(__file__).with_name("replay.py"))


def write_reviews(folder: Path, sentences: list[str], size: int) -> None:
    """Reviews of one, two and three distinct sentences in turn, in each format."""
    rest = iter(sentences)
    rows = [
        {
            "id": f"{i:07}",
            "date": str(date(2024, 1, 1) + timedelta(i % 730)),
            "shop": f"Shop {i % 12}",
            "review": " ".join(itertools.islice(rest, 1 + i % 3)),
        }
        for i in range(size)
    ]
    if not rows[-1]["review"]:
        sys.exit(f"There are {len(sentences):,} sentences, too few for {size:,} reviews.")
    grid = [list(rows[0]), *(list(row.values()) for row in rows)]
    with (folder / "in.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(grid)
    (folder / "in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), folder / "in.parquet")
    with xlsxwriter.Workbook(folder / "in.xlsx", {"strings_to_formulas": False, "strings_to_urls": False}) as book:
        sheet = book.add_worksheet()
        for number, cells in enumerate(grid):
            sheet.write_row(number, 0, cells)


def opening_time(page: Path) -> float:
    """Until Chromium has loaded the page and drawn it."""
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        drawn = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        return seconds(tab.goto, page.as_uri()) + seconds(tab.evaluate, drawn)


def measure(folder: Path, size: int) -> None:
    saved, page = folder / "saved.jsonl", folder / "report.html"
    whole = command("extract", folder / "in.csv", "--per-review", "--keep", "id", "-o", saved)
    print(
        f"| {size:,} | `extract`, CSV to JSONL, with the model | {whole.seconds:.1f} | 100% | {whole.megabytes:.0f} |"
    )
    replays: dict[str, list[object]] = {
        f"`extract`, {kind} in and out": [
            "extract",
            folder / f"in.{kind}",
            "--keep",
            "id",
            "-o",
            folder / f"out.{kind}",
        ]
        for kind in ("csv", "jsonl", "parquet", "xlsx")
    }
    replays["`report`"] = ["report", folder / "in.csv", "--group-by", "shop", "--date-column", "date", "-o", page]
    for name, arguments in replays.items():
        run = command(saved, *arguments, program=REPLAY)
        cells = f"{run.seconds:.1f} | {run.seconds / whole.seconds:.1%} | {run.megabytes:.0f}"
        print(f"| {size:,} | {name}, no model | {cells} |", flush=True)
    print(f"| {size:,} | Opening the report of {page.stat().st_size / 1e6:.1f} MB | {opening_time(page):.1f} | | |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", nargs="+", type=int, default=[10_000, 100_000])
    sizes, sentences = parser.parse_args().sizes, sample_sentences()
    print(f"{hardware()}\n\n| Reviews | What | s | Share | Peak memory, MB |\n|--:|---|--:|--:|--:|")
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            write_reviews(Path(folder), sentences, size)
            measure(Path(folder), size)


if __name__ == "__main__":
    main()
