import datasets
from typer.testing import CliRunner

from aspectra.cli.app import app
from aspectra.data_scripts.label_files import read_labels
from aspectra.training.distillation import sentences as pseudo_labels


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
