"""The training and dev examples of a run, with no dev or test text among those trained on."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from aspectra.data_scripts import load_corpus
from aspectra.data_scripts.label_files import read_labels
from aspectra.data_scripts.overlap import remove_overlap
from aspectra.errors import AspectraError
from aspectra.schema import Example
from aspectra.text.words import content_key
from aspectra.training.flags import flag
from aspectra.training.opinion_free import opinion_free
from aspectra.training.possessives import add_owners


@dataclass
class DataArguments:
    """The labels of a run."""

    dataset: list[str] | None = flag(None, "Corpora to train on, such as aste-v2/14res. `aspectra data` lists them.")
    dev_dataset: list[str] | None = flag(None, "Corpora whose dev sets choose the epoch. Default: those trained on.")
    test_dataset: list[str] | None = flag(None, "Corpora whose test sets to keep out, and to score with --do_predict.")
    opinion_free_dataset: list[str] | None = flag(None, "Corpora to take sentences with no triplet from.")
    train_file: str | None = flag(None, "A label file to train on.")
    dev_file: str | None = flag(None, "A label file that chooses the epoch. Default: a tenth of --train_file.")
    retriever_pretraining_file: str | None = flag(None, "A label file to pre-train the retriever of --model on.")
    possessive_rate: float = flag(0.0, "The share of texts whose 'the ASPECT' becomes 'the OWNER's ASPECT'.")


class Pool(NamedTuple):
    train: list[Example]
    dev: list[Example]
    retriever_pretraining: list[Example]
    notes: list[str]  # What was left out or added, for the user.
    test: dict[str, list[Example]]  # By corpus.


def pool_examples(run: DataArguments, seed: int) -> Pool:
    load = cache(load_corpus)

    def split(names: list[str] | None, split_name: str) -> list[Example]:
        return [example for name in names or () for example in load(name).get(split_name, ())]

    train, dev = split(run.dataset, "train"), split(run.dev_dataset or run.dataset, "validation")
    for name in run.dev_dataset or run.dataset or ():
        if "validation" not in load(name) and not run.dev_file:
            dev += _hold_out(split([name], "train"), seed)[1]
    own = read_labels(run.train_file) if run.train_file else []
    if not train and not own:
        raise AspectraError("There is nothing to train on. Give --dataset or --train_file, with training examples.")
    if run.dev_file:
        dev = [*dev, *read_labels(run.dev_file)] if run.dev_dataset else read_labels(run.dev_file)
    named = (run.dataset, run.dev_dataset, run.test_dataset, run.opinion_free_dataset)
    test = _texts(split([name for names in named for name in names or ()], "test"))
    notes = []
    all_dev, dev = len(dev), remove_overlap(dev, test)
    if len(dev) < all_dev:
        notes.append(f"Left out {all_dev - len(dev):,} dev texts that share a sentence with the test sets.")
    if len(run.dataset or ()) > 1:
        pooled, train = len(train), _distinct(train)
        notes.append(f"Left out {pooled - len(train):,} texts that the corpora repeat.")
    train = own + train
    if not dev:
        train, dev = _hold_out(train, seed)
    held_out = test + _texts(dev)
    clean = remove_overlap(train, held_out)
    if len(clean) < len(train):
        notes.append(f"Left out {len(train) - len(clean):,} texts that share a sentence with the dev or test sets.")
    if run.opinion_free_dataset:
        candidates = remove_overlap(split(run.opinion_free_dataset, "train"), held_out + _texts(train))
        free = _distinct(opinion_free(candidates, clean))
        notes.append(f"Added {len(free):,} opinion-free sentences.")
        clean += free
    pretraining = read_labels(run.retriever_pretraining_file) if run.retriever_pretraining_file else []
    scored = {name: split([name], "test") for name in run.test_dataset or run.dataset or run.dev_dataset or ()}
    scored = {name: examples for name, examples in scored.items() if examples}
    return Pool(add_owners(clean, run.possessive_rate, seed), dev, remove_overlap(pretraining, held_out), notes, scored)


def _texts(examples: Iterable[Example]) -> list[str]:
    return [example["text"] for example in examples]


def _distinct(examples: list[Example]) -> list[Example]:
    """Where corpora label one text differently, the first corpus wins."""
    first: dict[str, Example] = {}
    for example in examples:
        first.setdefault(content_key(example["text"]), example)
    return list(first.values())


def _hold_out(examples: list[Example], seed: int) -> tuple[list[Example], list[Example]]:
    if len(examples) < 2:
        raise AspectraError("One example is too few to hold a dev set out of. Give more, or a --dev_file.")
    shuffled = random.Random(seed).sample(examples, len(examples))
    size = max(len(examples) // 10, 1)
    return shuffled[size:], shuffled[:size]
