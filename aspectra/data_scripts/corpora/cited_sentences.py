"""Tables that label sentences of other people's reviews without holding their text.

A table is tab-separated, with a header. Five of its columns cite a sentence: `source`, a file in the data folder;
`line`, counted from 1; `start` and `end`, offsets into that line's review; and `digest`, which proves that it is the
same sentence. A source is JSON lines with a `text`, or a `.txt` file whose lines are `rating #### review`.
"""

import csv
import hashlib
import json
from functools import cache
from pathlib import Path

from aspectra.data_scripts.corpora.downloads import fetch
from aspectra.errors import AspectraError

Row = dict[str, str]


def sentence_digest(sentence: str) -> str:
    """The first 12 hexadecimal digits of the sentence's SHA-256."""
    return hashlib.sha256(sentence.encode()).hexdigest()[:12]


def read_cited_sentences(table: Path, data_dir: str | Path | None = None) -> dict[str, list[Row]]:
    """Each sentence that `table` cites, with its rows. The sources are in `data_dir` or `$ASPECTRA_DATA_DIR`."""

    @cache
    def lines(source: str) -> dict[int, str]:
        with fetch(source, data_dir).open(encoding="utf-8") as file:
            return dict(enumerate(file, 1))

    sentences: dict[str, list[Row]] = {}
    with table.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            line = lines(row["source"]).get(int(row["line"]))
            sentence = _review(line, row["source"])[int(row["start"]) : int(row["end"])] if line else ""
            if sentence_digest(sentence) != row["digest"]:
                raise AspectraError(
                    f"Line {row['line']} of {row['source']} does not hold the sentence that {table.name} cites. "
                    "The data folder has a different copy of that file."
                )
            sentences.setdefault(sentence, []).append(row)
    return sentences


def _review(line: str, source: str) -> str:
    return line.partition(" #### ")[2] if source.endswith(".txt") else str(json.loads(line)["text"])
