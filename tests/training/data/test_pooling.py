import os

import pytest

from aspectra import AspectraError, TripletExtractor
from aspectra.data_scripts import load_corpus
from aspectra.data_scripts.label_files import write_json_lines
from aspectra.evaluation.scores import score_triplets
from aspectra.training.arguments import RunArguments
from aspectra.training.data import pooling
from aspectra.training.data.opinion_free import opinion_free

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


def test_mapped_soft_and_made_sentences_are_kept_out_of_dev_and_test_too(monkeypatch, labelled, tmp_path):
    good = labelled("The tea is good.", ("tea", "good", "positive"))
    corpora = {
        "a": {"train": [good], "validation": unlabelled("Dev of it."), "test": unlabelled("The tea is not good")},
        "mapped": {"train": unlabelled("Kept. Dev of it. Test of other. A probe."), "validation": unlabelled("Own.")},
        "other": {"validation": unlabelled("Dev of other."), "test": unlabelled("Test of other.")},
    }
    monkeypatch.setattr(pooling, "load_corpus", corpora.__getitem__)
    (tmp_path / "probes.txt").write_text("a probe\n")
    write_json_lines(tmp_path / "soft.jsonl", unlabelled("Own.", "Dev of other.", "Soft."))
    run = RunArguments(
        dataset=["a"],
        mapped_dataset=["mapped"],
        held_out_dataset=["other"],
        held_out_file=[tmp_path / "probes.txt"],
        soft_label_file=[tmp_path / "soft.jsonl"],
        negations_and_contrasts=60,
    )
    texts = {example["text"] for example in pooling.pool_examples(run, seed=0).train}
    negations = {"The tea is never good.", "The tea is not very good.", "The tea isn't good."}
    assert texts == {"The tea is good.", "Kept.", "Soft.", *negations}


def test_a_text_that_another_case_splits_into_a_test_sentence_is_kept_out(monkeypatch):
    corpus = {
        "train": unlabelled(*["Yum . yes , I like it"] * 40),
        "validation": unlabelled("Dev"),
        "test": unlabelled("Yum!"),
    }
    monkeypatch.setattr(pooling, "load_corpus", lambda name: corpus)
    train = pooling.pool_examples(RunArguments(dataset=["a"], casing_rate=1), seed=0).train
    assert {example["text"] for example in train} == {"Yum . Yes , I Like It"}


def test_a_corpus_without_a_dev_set_gives_the_same_tenth_alone_and_pooled(monkeypatch):
    corpora = {
        "a": {"train": unlabelled(*(f"Text {n}" for n in range(30)))},
        "b": {"train": unlabelled("Other"), "validation": unlabelled("Dev")},
    }
    monkeypatch.setattr(pooling, "load_corpus", corpora.__getitem__)
    alone, pooled = (pooling.pool_examples(RunArguments(dataset=names), seed=0) for names in (["a"], ["a", "b"]))
    assert (len(alone.dev), len(alone.train)) == (3, 27)
    assert pooled.dev == unlabelled("Dev") + alone.dev


def test_a_line_that_ends_every_review_leaves_out_only_what_gives_a_dev_answer_away(labelled, tmp_path):
    def review(opening, *labels):
        return labelled(f"{opening} Verified purchase.", *labels)

    tea, cake = ("tea", "Good", "positive"), ("cake", "Bad", "negative")
    kept = [review("Bad cake.", cake), review("It came today.")]
    write_json_lines(tmp_path / "train.jsonl", [*kept, review("Good tea! Bad cake.", tea, cake), review("A gift.")])
    write_json_lines(tmp_path / "dev.jsonl", [review("Good tea.", tea), review("A GIFT!")])
    run = RunArguments(train_file=tmp_path / "train.jsonl", dev_file=tmp_path / "dev.jsonl")
    assert pooling.pool_examples(run, seed=0).train == kept
    with pytest.raises(AspectraError, match="none is left"):
        pooling.pool_examples(RunArguments(train_file=run.dev_file, dev_file=run.dev_file), seed=0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_from_windows_and_with_blank_lines_are_read(monkeypatch, tmp_path, encoding):
    corpus = {"train": unlabelled("Kept", "A café"), "validation": unlabelled("Dev")}
    monkeypatch.setattr(pooling, "load_corpus", lambda name: corpus)
    (tmp_path / "out.txt").write_text("a café\n\n", encoding, newline="\r\n")
    (tmp_path / "soft.jsonl").write_text('{"text": "Soft", "triplets": []}\n\n', newline="\r\n")
    run = RunArguments(dataset=["a"], held_out_file=[tmp_path / "out.txt"], soft_label_file=[tmp_path / "soft.jsonl"])
    assert [example["text"] for example in pooling.pool_examples(run, seed=0).train] == ["Kept", "Soft"]


@pytest.mark.parametrize("count", [{"dataset_repeats": 0}, {"unlabelled_sentences": -1}, {"most_soft_labels": -1}])
def test_a_count_that_would_drop_texts_unseen_is_refused(count):
    with pytest.raises(AspectraError, match=f"--{min(count)} is"):
        RunArguments(**count)


@needs_corpora
@pytest.mark.parametrize(("corpus", "lowest"), [("aste-v2/14res", 0.65), ("aste-v2/14lap", 0.58)])
def test_the_bundled_model_keeps_its_accuracy(corpus, lowest):
    dev = load_corpus(corpus)["validation"]
    predicted = list(TripletExtractor.load().extract(dev["text"], explicit=True))
    assert score_triplets(list(dev["triplets"]), predicted)["triplet_f1"] >= lowest
