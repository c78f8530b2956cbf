"""The model-labelled examples that a run's flags ask for."""

import random
import sys
from typing import Any

from aspectra.errors import AspectraError
from aspectra.inference import TripletExtractor
from aspectra.schema import Example
from aspectra.tables import open_reviews
from aspectra.training.data_arguments import DataArguments
from aspectra.training.distillation.sentences import sample_sentences
from aspectra.training.distillation.soft_labels import harden, label_softly, read_soft_labels

_MAX_WORDS = 60  # In a corpus, a longer sentence is mostly a review without full stops.
_PRETRAINING_SENTENCES = 10_000


def soft_examples(run: DataArguments, seed: int) -> list[Example]:
    most = sys.maxsize if run.most_soft_labels is None else run.most_soft_labels
    has_texts = bool(run.unlabelled_dataset or run.unlabelled_file)
    if bool(run.teacher) != has_texts and not (run.teacher and run.retriever_pretraining_dataset):
        raise AspectraError("--teacher needs --unlabelled_file or --unlabelled_dataset to label, and they need it.")
    examples = [example for path in run.soft_label_file or () for example in read_soft_labels(path)]
    if run.teacher and has_texts:
        teachers = [TripletExtractor.load(name) for name in run.teacher]
        reviews = open_reviews(run.unlabelled_file, run.text_column) if run.unlabelled_file else ()
        own, max_words = (review.text for review in reviews), sys.maxsize if run.unlabelled_file else _MAX_WORDS
        count = sys.maxsize if run.unlabelled_sentences is None else run.unlabelled_sentences
        texts = _sample(
            sample_sentences(run.unlabelled_dataset or (), count, max_words, seed, run.variations, own), most, seed
        )
        print(f"Labelling {len(texts):,} sentences.", file=sys.stderr)
        examples += label_softly(teachers, texts)
    return _sample(examples, most, seed)


def _sample(items: list[Any], most: int, seed: int) -> list[Any]:
    return random.Random(seed).sample(items, most) if len(items) > most else items


def pretraining_examples(run: DataArguments, seed: int) -> list[Example]:
    """RLI's §5.1: the model to continue, or else the teachers, label the sentences to pre-train the retriever on."""
    if not run.retriever_pretraining_dataset:
        return []
    if not (labellers := [run.model] if run.model else run.teacher):
        raise AspectraError("Pre-training the retriever needs a trained model's labels. Give --model or --teacher.")
    count = run.unlabelled_sentences or _PRETRAINING_SENTENCES
    texts = sample_sentences(run.retriever_pretraining_dataset, count, _MAX_WORDS, seed)
    return [harden(example) for example in label_softly([TripletExtractor.load(name) for name in labellers], texts)]
