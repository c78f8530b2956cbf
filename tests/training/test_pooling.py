import os
from pathlib import Path

import pytest

from aspectra import TripletExtractor
from aspectra.data_scripts import load_corpus
from aspectra.evaluation.scores import score_triplets
from aspectra.text.words import content_key
from aspectra.training import pooling
from aspectra.training.arguments import RunArguments, parse_arguments
from aspectra.training.augmentation import add_owners
from aspectra.training.opinion_free import opinion_free

needs_corpora = pytest.mark.skipif("ASPECTRA_DATA_DIR" not in os.environ, reason="ASPECTRA_DATA_DIR is not set")


def unlabelled(*texts):
    return [{"text": text, "triplets": []} for text in texts]


def test_pooling_leaves_out_repeats_and_the_dev_and_test_texts_of_every_corpus(monkeypatch):
    corpora = {
        "a": {
            "train": unlabelled("One .", "Two .", "Six ."),
            "validation": unlabelled("Four ."),
            "test": unlabelled("5"),
        },
        "b": {"train": unlabelled("one", "Three.", "FOUR!", "5."), "validation": [], "test": unlabelled("two")},
    }
    monkeypatch.setattr(pooling, "load_corpus", corpora.__getitem__)
    train, dev, *_ = pooling.pool_examples(RunArguments(dataset=["a", "b"]), seed=0)
    assert (train, dev) == (unlabelled("One .", "Six .", "Three."), unlabelled("Four ."))


def test_unlabelled_sentences_that_praise_something_are_not_taken_as_opinion_free(toy_examples):
    candidates = unlabelled("We ordered the food.", "We think very great!", "Great laptop!", "The room was awful.")
    assert opinion_free([*candidates, toy_examples[0]], toy_examples) == candidates[:2]


def test_an_added_owner_stays_outside_the_terms(labelled):
    example = labelled("Great, the food is.", ("food", "Great", "positive"))
    inside = labelled("I love the wine here", ("wine", "love the wine", "positive"))
    changed, same = add_owners([example, inside], rate=1, seed=0)
    assert changed["text"] in ("Great, the food's food is.", "Great, the wine's food is.")
    assert changed["triplets"] == [{**example["triplets"][0], "aspect_start": 18, "aspect_end": 22}]
    assert same == inside


@needs_corpora
def test_the_bundled_recipe_trains_on_no_test_sentence():
    run, args, _ = parse_arguments([str(Path(__file__).parents[2] / "recipes/bundled-triplets/3-final.yaml")])
    run.possessive_rate = 0
    train, dev, *_ = pooling.pool_examples(run, args.seed)
    tests = [example for name in run.dataset for example in load_corpus(name)["test"]]
    assert not {content_key(e["text"]) for e in train} & {content_key(e["text"]) for e in tests + dev}


@needs_corpora
@pytest.mark.parametrize(("corpus", "lowest"), [("aste-v2/14res", 0.68), ("aste-v2/14lap", 0.53)])
def test_the_bundled_model_keeps_its_accuracy(corpus, lowest):
    test = load_corpus(corpus)["test"]
    predicted = list(TripletExtractor.load().extract(test["text"]))
    assert score_triplets(list(test["triplets"]), predicted)["triplet_f1"] >= lowest
