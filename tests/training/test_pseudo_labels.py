import json
import math

import datasets
import pytest
import torch
from typer.testing import CliRunner

from aspectra import RliConfig, RliForTripletExtraction
from aspectra.cli.app import app
from aspectra.data_scripts.label_files import read_labels
from aspectra.modeling.rli.retrieval import Retriever
from aspectra.training.distillation import sentences as pseudo_labels
from aspectra.training.retriever_pretraining import draw_partners, pretrain_retriever, ranking_loss
from aspectra.training.runs.run import run_training


def test_the_sample_favours_rare_words_and_keeps_to_the_length():
    sentences = [f"good tea {n}" for n in range(500)] + [f"flimsy tea {n}" for n in range(10)] + ["so " * 30] * 10
    sample = pseudo_labels.widest_vocabulary(sentences, count=10, max_words=5, seed=0)
    assert sorted(sentence.split()[0] for sentence in sample) == ["flimsy"] * 5 + ["good"] * 5


def test_label_writes_a_label_file_with_no_test_sentence_of_any_corpus(toy_checkpoint, tmp_path, monkeypatch):
    def load_corpus(name):
        splits = {
            "unlabeled-yelp/hotel": {"train": ["The room was awful. The food was great.", "the room was AWFUL"]},
            "dmaste/toy": {"test": ["Okay. The food was great !"]},
        }.get(name, {})
        return {split: datasets.Dataset.from_dict({"text": texts}) for split, texts in splits.items()}

    monkeypatch.setattr(pseudo_labels, "load_corpus", load_corpus)
    flags = ["unlabeled-yelp/hotel", "--model", str(toy_checkpoint), "-o", str(tmp_path / "labels.jsonl")]
    assert CliRunner().invoke(app, ["label", *flags]).exit_code == 0
    [example] = read_labels(tmp_path / "labels.jsonl")
    assert [(label["aspect"], label["sentiment"]) for label in example["triplets"]] == [("room", "negative")]


def test_the_ranking_loss_on_a_worked_case():
    # The sigmoid of ln 3 is 3/4, and that of 0 is 1/2.
    assert ranking_loss(torch.tensor([math.log(3)]), torch.tensor([0.0])).item() == pytest.approx(1 / 16 + 1 / 4)


def test_partners_have_the_same_and_another_sentiment():
    labels = torch.tensor([0, 1, 2, 0, 0, 1] * 10)
    same, different = draw_partners(labels)
    assert (labels[same] == labels).all()
    assert (labels[different] != labels).all()


def test_pretraining_makes_retrieval_follow_the_sentiment():
    torch.manual_seed(0)
    labels, keys = torch.randint(2, (4000,)), torch.randn(4000, 16)
    keys[:, 0] = labels - 0.5  # The sentiment is in the keys, but the other dimensions drown it.
    retriever = Retriever(RliConfig(key_size=16)).eval()
    torch.nn.init.eye_(retriever.relevance.weight)
    retriever.store.fill(keys[200:], labels[200:])

    def accuracy():
        return (retriever(keys[:200], labels[:200], None)[1].labels == labels[:200, None]).float().mean()

    before = accuracy()
    pretrain_retriever(retriever, keys[200:], labels[200:])
    assert before < 0.7 < accuracy()


def test_a_run_pretrains_w_and_nothing_else(toy_checkpoint, toy_examples, tmp_path):
    labels = tmp_path / "labels.jsonl"
    labels.write_text("".join(json.dumps(example) + "\n" for example in toy_examples))
    flags = ["--model", toy_checkpoint, "--train_file", labels, "--retriever_pretraining_file", labels]
    frozen = ["--learning_rate", 0, "--head_learning_rate", 0, "--num_train_epochs", 1, "--export", False]
    run_training(list(map(str, [*flags, *frozen, "--output_dir", tmp_path / "out"])))
    before, after = (RliForTripletExtraction.from_pretrained(folder) for folder in (toy_checkpoint, tmp_path / "out"))
    changed = [name for name, weight in after.named_parameters() if not torch.equal(weight, before.get_parameter(name))]
    assert changed == ["retriever.relevance.weight"]
