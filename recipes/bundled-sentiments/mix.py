"""Writes the student's further files from FOLDER/labels.jsonl and those of gold.py: python mix.py FOLDER"""

import json
import random
import sys
from pathlib import Path

from clauses import lists_and_contrasts
from sources import held_out_remover

from aspectra.data_scripts.label_files import write_json_lines
from aspectra.schema import Example

LISTS = 90_000
# The last stage sees so many of the teacher's sentences and of the lists again, or it would forget them.
REPLAYED_SENTENCES, REPLAYED_LISTS = 20_000, 10_000


def main(folder: Path) -> None:
    taught: list[Example] = [json.loads(line) for line in (folder / "labels.jsonl").read_bytes().splitlines()]
    lists = held_out_remover()(lists_and_contrasts(taught, LISTS, seed=1))
    write_json_lines(folder / "lists.jsonl", lists)
    replayed = random.Random(0).sample(taught, min(REPLAYED_SENTENCES, len(taught)))
    write_json_lines(folder / "replay.jsonl", replayed + lists[:REPLAYED_LISTS])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
