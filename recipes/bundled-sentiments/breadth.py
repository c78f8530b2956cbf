"""Writes the labels of the second stage, which widens the classifier's vocabulary: python breadth.py FOLDER

It reads gold.jsonl in that folder, and what recipes/bundled-triplets/data.sh writes.
"""

import random
import sys
from pathlib import Path

from clauses import labelled_phrases, lists_and_contrasts
from gold import plain_mentions, with_aspects
from sources import SEMEVAL, held_out_remover, training_sentences

from aspectra.data_scripts.label_files import read_labels, write_json_lines
from aspectra.schema import Example
from aspectra.text.words import content_key

REAL, REPLAYED, PLAIN_MENTIONS, WRITTEN_LISTS, REAL_LISTS = 9000, 9000, 1200, 6000, 2500
CHECKED_LISTS = Path("benchmarks/probes").glob("lists-*.txt")
draw = random.Random(0)


def labels(*names: str) -> list[Example]:
    return held_out_remover()(one for name in names for one in read_labels(f"runs/bundled-data/{name}.jsonl"))


def is_mixed(example: Example) -> bool:
    return len({label["sentiment"] for label in example["triplets"]}) > 1


def main(folder: Path) -> None:
    real, written = labels("unsure-points", "unsure-sentences"), labels("businesses", "hard-kinds")
    checked = content_key(" ".join(path.read_text() for path in CHECKED_LISTS))
    phrases = [phrase for phrase in with_aspects(labels("phrases")) if content_key(phrase["text"]) not in checked]
    named = with_aspects(real)
    draw.shuffle(named)
    lists = lists_and_contrasts(phrases, WRITTEN_LISTS, seed=1)
    lists += lists_and_contrasts(labelled_phrases(real), REAL_LISTS, seed=2)
    examples = [
        *sorted(named, key=is_mixed, reverse=True)[:REAL],
        *with_aspects(written),
        *phrases,
        *held_out_remover()(lists),
        *plain_mentions(real + written)[:PLAIN_MENTIONS],
        *with_aspects([sentence for name in SEMEVAL for sentence in training_sentences(name)]) * 2,
        *draw.sample(read_labels(folder / "gold.jsonl"), REPLAYED),
    ]
    write_json_lines(folder / "breadth.jsonl", examples)
    print(f"breadth: {len(examples):,} texts", file=sys.stderr)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
