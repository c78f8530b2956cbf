import json

import pytest
from typer.testing import CliRunner

from aspectra.cli.app import app
from aspectra.data_scripts import load_corpus
from aspectra.data_scripts.corpora.catalog import CORPORA
from aspectra.data_scripts.label_files import read_labels
from aspectra.errors import AspectraError


def run(*arguments):
    return CliRunner().invoke(app, ["data", *map(str, arguments)], catch_exceptions=False).stdout


@pytest.fixture(autouse=True)
def toy_corpus(tmp_path, monkeypatch):
    monkeypatch.setenv("ASPECTRA_DATA_DIR", str(tmp_path))
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")
    (folder := tmp_path / "dmaste/toy").mkdir(parents=True)
    (folder / "dev.txt").write_text("Too small####[([-1], [0, 1], 'NEG')]\nIt came today####[]")
    (folder / "test.txt").write_text("Light , strong kite####[([3], [0], 'POS'), ([3], [2], 'POS')]")


def test_the_list_has_every_corpus_with_its_credit():
    listing = run()
    assert all(name in listing and corpus.source.credit in listing for name, corpus in CORPORA.items())
    assert json.loads(run("--json"))["semeval/14res"]["splits"] == ["train", "test"]


def test_statistics():
    splits = json.loads(run("dmaste/toy", "--json"))["splits"]
    assert {split: {name: n for name, n in counts.items() if n} for split, counts in splits.items()} == {
        "validation": {"texts": 2, "texts_without_labels": 1, "labels": 1, "negative": 1, "without_aspect": 1},
        "test": {"texts": 1, "labels": 2, "positive": 2, "overlapped": 2, "aspect_overlapped": 2},
    }
    assert ["labels", "1", "2"] in [line.split() for line in run("dmaste/toy").splitlines()]


def test_splits_are_written_as_label_files(tmp_path):
    run("dmaste/toy", "-o", tmp_path / "labels")
    written = {path.stem: read_labels(path) for path in (tmp_path / "labels").iterdir()}
    assert written == {split: rows.to_list() for split, rows in load_corpus("dmaste/toy").items()}


def test_an_output_needs_a_corpus(tmp_path):
    with pytest.raises(AspectraError, match="needs the name of a corpus"):
        run("-o", tmp_path / "labels")
