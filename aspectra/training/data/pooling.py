"""The training and dev examples of a run, with no dev or test text among those trained on."""

import random
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from aspectra.data_scripts import load_corpus
from aspectra.data_scripts.corpora.catalog import CORPORA
from aspectra.data_scripts.label_files import read_labels
from aspectra.data_scripts.labels import in_piece
from aspectra.data_scripts.overlap import overlap_remover, remove_overlap
from aspectra.errors import AspectraError
from aspectra.schema import Convention, Example
from aspectra.text.files import read_text
from aspectra.text.sentences import split_sentences
from aspectra.text.words import content_key
from aspectra.training.data.augmentation import add_owners, mix_case, negations_and_contrasts
from aspectra.training.data.convention import to_convention
from aspectra.training.data.opinion_free import opinion_free
from aspectra.training.data.unlearnable import answer_texts
from aspectra.training.data_arguments import DataArguments
from aspectra.training.distillation.soft_labels import harden
from aspectra.training.distillation.teaching import pretraining_examples, soft_examples

_MOST_SOFT_DEV = 1000


class Pool(NamedTuple):
    train: list[Example]
    dev: list[Example]
    retriever_pretraining: list[Example]
    notes: list[str]  # What was left out or added, for the user.
    test: dict[str, list[Example]]  # By corpus.


def pool_examples(run: DataArguments, seed: int) -> Pool:
    load = cache(load_corpus)

    def rows(name: str, split_name: str) -> list[Example]:
        return _in_convention(CORPORA[name].convention if name in CORPORA else None, load(name).get(split_name, ()))

    def split(split_name: str, *corpora: list[str] | None) -> list[Example]:
        return [example for names in corpora for name in names or () for example in rows(name, split_name)]

    train, dev = split("train", run.dataset), split("validation", run.dev_dataset or run.dataset)
    for name in run.dev_dataset or run.dataset or ():
        if "validation" not in load(name) and not run.dev_file:
            tenth = _hold_out(split("train", [name]), seed)[1]
            taken = set(_texts(tenth))
            train, dev = [example for example in train if example["text"] not in taken], dev + tenth
    own = read_labels(run.train_file) if run.train_file else []
    unmapped = split("train", run.mapped_dataset)
    mapped, soft = _in_convention("explicit", to_convention(unmapped)), soft_examples(run, seed)
    taught = split("train", run.model_labelled_dataset)
    taught += [example for path in run.model_labelled_file or () for example in read_labels(path)]
    soft += [sentence for example in taught for sentence in _unstored_sentences(example)]
    if not (train or own or mapped or soft):
        raise AspectraError("There is nothing to train on. Give --dataset or --train_file, with training examples.")
    if run.dev_file:
        dev = [*dev, *read_labels(run.dev_file)] if run.dev_dataset else read_labels(run.dev_file)
    others = run.mapped_dataset, run.model_labelled_dataset, run.held_out_dataset
    test = _texts(split("test", run.dataset, run.dev_dataset, run.test_dataset, run.opinion_free_dataset, *others))
    notes = []
    if outside := sum(len(e["triplets"]) for e in unmapped) - sum(len(e["triplets"]) for e in mapped):
        notes.append(f"Left out {outside:,} mapped labels with an implicit term, a pronoun, or terms in two sentences.")
    all_dev, dev = len(dev), remove_overlap(dev, test)
    if len(dev) < all_dev:
        notes.append(f"Left out {all_dev - len(dev):,} dev texts that share a sentence with the test sets.")
    if len(run.dataset or ()) > 1:
        pooled, train = len(train), _distinct(train)
        notes.append(f"Left out {pooled - len(train):,} texts that the corpora repeat.")
    train = own + train
    if not dev and (train or mapped):
        train, dev = _hold_out(train, seed) if train else (train, _hold_out(mapped, seed)[1])
    elif not dev:
        dev = [harden(example) for example in _hold_out(soft, seed)[1][:_MOST_SOFT_DEV]]
        notes.append("With no gold labels, the dev score is the agreement with the teacher.")

    lines = [line for path in run.held_out_file or () for line in read_text(path).splitlines()]
    is_own = own and not (run.dataset or run.dev_dataset or run.mapped_dataset)
    dev_texts = answer_texts(dev) if is_own else _texts(dev)
    unseen = overlap_remover(test + dev_texts + _texts(split("validation", *others)) + lines)
    before = len(train) + len(mapped) + len(soft)
    clean, mapped, soft = map(unseen, (train, mapped, soft))
    if not (clean or mapped or soft):
        raise AspectraError("Each training text shares a sentence with the dev or test sets, so none is left.")
    if left_out := before - len(clean) - len(mapped) - len(soft):
        notes.append(f"Left out {left_out:,} texts that share a sentence with the dev or test sets.")
    rest = _distinct(mapped)
    if run.opinion_free_dataset:
        candidates = remove_overlap(unseen(split("train", run.opinion_free_dataset)), _texts(train))
        free = _in_convention("explicit", _distinct(opinion_free(candidates, clean)))
        notes.append(f"Added {len(free):,} opinion-free sentences.")
        rest += free
    if run.negations_and_contrasts:
        convention = (clean + mapped or soft)[0].get("convention")
        alike = [example for example in clean + mapped if example.get("convention") == convention]
        rest += _in_convention(convention, unseen(negations_and_contrasts(alike, run.negations_and_contrasts, seed)))
    if soft:
        notes.append(f"{len(soft):,} of the texts are model-labelled.")
    owned = add_owners(clean + rest + soft, run.possessive_rate, seed)  # Before repeating: copies share a sentence.
    train = mix_case(owned[: len(clean)] * run.dataset_repeats + owned[len(clean) :], run.casing_rate, seed)
    if run.casing_rate:
        train = unseen(train)  # In another case, a text can split into other sentences.

    pretraining = read_labels(run.retriever_pretraining_file) if run.retriever_pretraining_file else []
    pretraining = unseen(pretraining + pretraining_examples(run, seed))
    scored = {name: split("test", [name]) for name in run.test_dataset or run.dataset or run.dev_dataset or ()}
    return Pool(train, dev, pretraining, notes, {name: examples for name, examples in scored.items() if examples})


def _in_convention(convention: Convention | None, examples: Iterable[Example]) -> list[Example]:
    return [{**example, "convention": convention} if convention else example for example in examples]


def _unstored_sentences(example: Example) -> Iterator[Example]:
    """Each sentence as an example of its own, so that a stock sentence in a test set costs no whole review."""
    for start, end in split_sentences(example["text"]):
        labels = in_piece(example["triplets"], start, end)
        yield {**example, "text": example["text"][start:end], "triplets": labels, "made_up": True}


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
