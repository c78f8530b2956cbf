"""The size of a large report, and how fast it opens and filters in Chromium.

python benchmarks/report_size.py [REVIEWS]

The reviews are made up of about 430 characters and four points each. Their words are drawn by Zipf's law from the
bundled vocabulary, so that they compress a little worse than real text.
"""

import json
import random
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import date, timedelta
from importlib.resources import files
from itertools import accumulate
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

from aspectra.reporting import render_report, summarize
from aspectra.reporting.page import MAX_ASPECTS, MAX_GROUPS

TOPICS = [f"topic {number}" for number in range(25)]
FILTERS = (
    "group=shop+3",
    "rating=1..2",
    "topic=topic+0&sentiment=complaint",
    "period=2023-01-01..2024-06-30&group=shop+1",
    "",
    "view=reviews",
    "view=reviews&sentiment=complaint",
    "view=reviews&search=water+house",
    "view=reviews&search=the",
)
# From the change of address to the frame that shows it.
_TIMED_FILTER = """async (address) => {
    const start = performance.now();
    await new Promise((done) => { addEventListener("hashchange", done, {once: true}); location.hash = address; });
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}"""


def made_up_reviews(count: int) -> Iterator[dict[str, Any]]:
    tokenizer = json.loads((files("aspectra") / "checkpoints/triplets/tokenizer.json").read_text(encoding="utf-8"))
    vocabulary = [word for word in tokenizer["model"]["vocab"] if word.isascii() and word.isalpha() and word[1:]]
    weights = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))
    draw = random.Random(0)
    for _ in range(count):
        text, triplets = "", []
        for _ in range(draw.randint(1, 7)):
            aspect, opinion, *rest = draw.choices(vocabulary, cum_weights=weights, k=20)
            start, middle = len(text), len(text) + len(aspect) + 1
            triplets.append(
                {"aspect": aspect, "aspect_start": start, "aspect_end": middle - 1}
                | {"opinion": opinion, "opinion_start": middle, "opinion_end": middle + len(opinion)}
                | {"sentiment": draw.choice(("positive", "negative")), "score": draw.uniform(0.5, 1)}
                | {"topic": draw.choices(TOPICS, cum_weights=weights[: len(TOPICS)])[0]}
            )
            text += f"{aspect} {opinion} {' '.join(rest)}. "
        day = date(2021, 1, 1) + timedelta(draw.randrange(1800))
        columns = {"date": day, "stars": draw.randint(1, 5), "shop": f"shop {draw.randrange(40)}"}
        yield {"text": text, "triplets": triplets, **columns}


def write_report(count: int, path: Path) -> None:
    columns: dict[str, Any] = {"group_by": "shop", "date_column": "date", "rating_column": "stars"}
    summary = summarize(made_up_reviews(count), topics=TOPICS, top=MAX_ASPECTS, top_groups=MAX_GROUPS, **columns)
    page = render_report(summary)
    path.write_text(page, encoding="utf-8")
    print(f"{count:,} reviews: {path.stat().st_size / 1e6:.1f} MB. {page.contents}")


def time_report(path: Path) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(path.as_uri(), wait_until="commit")
        page.wait_for_selector("body.ready", timeout=120_000)
        print(f"Opens in {time.perf_counter() - start:.2f} s")
        page.wait_for_timeout(1000)
        for address in FILTERS:
            print(f"{page.evaluate(_TIMED_FILTER, address):6.0f} ms  {address or 'no filter'}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write_report(int(sys.argv[1]) if sys.argv[1:] else 100_000, report := Path(folder) / "report.html")
        time_report(report)
