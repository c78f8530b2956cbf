"""Turn a file of written/ into a label file: `python recipes/bundled-triplets/written.py FILE OUT.jsonl`.

A language model wrote and labelled the sentences: they are not real reviews. `businesses.txt` covers 58 kinds of
business, `phrases.txt` has short phrases with uncommon words of praise and blame, and `hard-kinds.txt` has idioms,
sarcasm, rivals and changes over time. A line holds a sentence, then for each point a tab and
`SIGN|aspect or empty|opinion|topic`. The sign `?` marks a request, which counts as negative.
"""

import sys
from pathlib import Path

from aspectra.data_scripts.label_files import read_labels, write_json_lines

SENTIMENTS = {"+": "positive", "-": "negative", "0": "neutral", "?": "negative"}


def triplet(point: str) -> dict[str, object]:
    sign, aspect, opinion, topic = point.split("|")
    terms = {"aspect": aspect or None, "opinion": opinion}
    return {**terms, "sentiment": SENTIMENTS[sign], "request": sign == "?", "topic": topic}


if __name__ == "__main__":
    rows = [line.split("\t") for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()]
    examples = [{"text": text, "triplets": [triplet(point) for point in points]} for text, *points in rows]
    write_json_lines(Path(sys.argv[2]), read_labels(examples))
