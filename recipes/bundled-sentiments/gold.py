"""Writes the labels to train on, and the dev set: python gold.py FOLDER"""

import random
import sys
from pathlib import Path

from clauses import labelled_phrases, lists_and_contrasts
from sources import (
    LABELLED,
    POINTS,
    SEMEVAL,
    aspects_only,
    dev_examples,
    distinct,
    held_out_remover,
    training_sentences,
)

from aspectra.data_scripts.label_files import write_json_lines
from aspectra.data_scripts.labels import labelled
from aspectra.schema import Example
from aspectra.training.data.aspect_lexicon import aspect_lexicon, known_aspects

PLAIN_MENTIONS, LISTS, SEMEVAL_REPEATS = 3000, 4000, 2


def plain_mentions(sentences: list[Example]) -> list[Example]:
    """Known aspects in sentences that make no point at all, labelled as neutral."""
    lexicon, examples = aspect_lexicon(sentences), []
    for text in (sentence["text"] for sentence in sentences if not sentence["triplets"]):
        if (aspects := known_aspects(text, lexicon)) and len(text.split()) > 4:
            labels = [labelled(text, (aspect["start"], aspect["end"]), None, "neutral") for aspect in aspects]
            examples.append({"text": text, "triplets": labels})
    return random.Random(0).sample(examples, min(PLAIN_MENTIONS, len(examples)))


def with_aspects(sentences: list[Example]) -> list[Example]:
    return distinct(example for example in map(aspects_only, sentences) if example["triplets"])


def main(folder: Path) -> None:
    sentences = {name: training_sentences(name) for name in LABELLED}
    semeval = with_aspects([sentence for name in SEMEVAL for sentence in sentences[name]])
    every = [sentence for name in LABELLED for sentence in sentences[name]]
    lists = held_out_remover()(lists_and_contrasts(labelled_phrases(every), LISTS, seed=0))
    files = {
        "gold": with_aspects(every) + semeval * (SEMEVAL_REPEATS - 1) + plain_mentions(sentences[POINTS]) + lists,
        "dev": with_aspects(dev_examples()),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, examples in files.items():
        write_json_lines(folder / f"{name}.jsonl", examples)
        print(f"{name}: {len(examples):,} texts", file=sys.stderr)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
