import json
import re

import pytest

from aspectra.data_scripts import load_corpus
from aspectra.data_scripts.corpora.catalog import CORPORA
from aspectra.data_scripts.corpora.downloads import MANIFEST
from aspectra.errors import AspectraError


def write_corpus(folder, line):
    for path in CORPORA["aste-v2/14res"].files.values():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(line)


def test_a_changed_file_gives_new_rows_and_a_warning(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("ASPECTRA_DATA_DIR", str(tmp_path))
    write_corpus(tmp_path, "Nice tea####[([1], [0], 'POS')]")
    corpus = load_corpus("aste-v2/14res")
    assert list(corpus) == ["train", "validation", "test"]
    assert corpus["test"][0]["triplets"][0]["aspect"] == "tea"
    write_corpus(tmp_path, "Nice jam####[([1], [0], 'POS')]")
    assert load_corpus("aste-v2/14res")["test"][0]["triplets"][0]["aspect"] == "jam"
    assert "differs from the published file" in caplog.text


def test_he_documents_come_from_a_folder(tmp_path):
    (folder := tmp_path / "data_doc/yelp_large").mkdir(parents=True)
    (folder / "text.txt").write_text("slow but kind staff\ngood pie\n")
    rows = load_corpus("unlabeled-he/yelp", data_dir=tmp_path)["train"]
    assert list(rows["text"]) == ["good pie", "slow but kind staff"]


def test_review_points_keep_requests_and_topics(tmp_path):
    point = {"aspect": None, "opinion": "Please add", "sentiment": "negative", "request": True, "topic": "dark mode"}
    (tmp_path / "review-points").mkdir()
    for path in CORPORA["review-points/unseen"].files.values():
        (tmp_path / path).write_text(json.dumps({"text": "Please add it", "stars": 3, "triplets": [point]}))
    corpus = load_corpus("review-points/unseen", data_dir=tmp_path)
    assert list(corpus) == ["validation", "test"]
    offsets = {"aspect_start": None, "aspect_end": None, "opinion_start": 0, "opinion_end": 10}
    assert corpus["test"][0] == {"text": "Please add it", "triplets": [point | offsets]}


@pytest.mark.parametrize("line", ["", "no labels", "Nice tea####[([7], [0], 'POS')]", "Nice tea####[([1], [0], 'OK')]"])
def test_a_malformed_file_is_named(tmp_path, line):
    write_corpus(tmp_path, line)
    with pytest.raises(AspectraError, match=r"train_triplets\.txt"):
        load_corpus("aste-v2/14res", data_dir=tmp_path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(AspectraError, match="has no file aste-v2/15res/train_triplets"):
        load_corpus("aste-v2/15res", data_dir=tmp_path)


def test_an_unknown_name_gets_the_closest():
    with pytest.raises(AspectraError, match="the closest is aste-v2/14lap"):
        load_corpus("aste-v2/14laptop")


def test_every_downloadable_file_is_pinned():
    files = {path for corpus in CORPORA.values() if corpus.is_published for path in corpus.files.values()}
    assert files == set(MANIFEST)
    for pin in MANIFEST.values():
        assert re.fullmatch("[0-9a-f]{40} [0-9a-f]{64}", f"{pin['commit']} {pin['sha256']}")
