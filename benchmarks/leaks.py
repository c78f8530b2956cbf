"""Looks for dev and test sentences in everything that recipes train on. It exits with 1 if it finds one.

python benchmarks/leaks.py RECIPE.yaml... [--store CHECKPOINT]
"""

import argparse
import sys
from pathlib import Path

from accuracy import GROUPS, PROBES

from aspectra.data_scripts import load_corpus
from aspectra.data_scripts.corpora.catalog import CORPORA
from aspectra.data_scripts.overlap import sentence_keys
from aspectra.inference.checkpoint import Checkpoint
from aspectra.training.arguments import parse_arguments
from aspectra.training.data.pooling import pool_examples
from aspectra.training.runs.recipes import Recipe
from aspectra.training.runs.seeds import seed_folder


def held_out() -> dict[str, set[str]]:
    """Every corpus's test set, the dev sets that are used or reported, and the probes."""
    splits = [(name, "test") for name, corpus in CORPORA.items() if "test" in corpus.files]
    splits += [(name, "validation") for names in GROUPS.values() for name in names]
    texts = {f"{name} {split}": load_corpus(name)[split]["text"] for name, split in splits}
    texts |= {name: (PROBES / name).read_text().splitlines() for name in ("factual.txt",)}
    return {name: {key for text in of_set for key in sentence_keys(text)} for name, of_set in texts.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipes", nargs="+")
    parser.add_argument("--store", help="Check too that this model's store holds only labels of the last stage.")
    args = parser.parse_args()
    sets, faults = held_out(), 0
    for path in args.recipes:
        recipe = Recipe.read([path])
        top, seeds = Path(recipe.common["output_dir"]), recipe.common.get("seeds")
        for folder, flags in recipe.runs(seed_folder(top, seeds[0]) if seeds else top):
            run, training, _ = parse_arguments(flags)
            train, _, pretraining, *_ = pool_examples(run, training.split_seed)
            keys = {key for example in train + pretraining for key in sentence_keys(example["text"])}
            found = {name: len(keys & of_set) for name, of_set in sets.items() if keys & of_set}
            print(f"{folder}: {len(train):,} texts. Sentences in any of {len(sets)} held-out sets: {found or 0}")
            faults += len(found)
    if args.store:
        labels = {(label["aspect"], label["opinion"]) for example in train for label in example["triplets"]}
        if (terms := Checkpoint(args.store).store_terms) is None:
            sys.exit(f"{args.store} has no terms for its store.")
        foreign = sum(tuple(pair) not in labels for pair in terms)
        print(f"Of the store's {len(terms):,} triplets, {foreign} are not among the last stage's labels.")
        faults += foreign
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
