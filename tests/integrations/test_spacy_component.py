import json
import subprocess
import sys
import tomllib
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from aspectra import AspectraError, TripletExtractor
from aspectra.integrations.spacy_component import make_component


@pytest.fixture
def nlp(rules, monkeypatch):
    monkeypatch.setattr(TripletExtractor, "load", lambda **_: rules)
    nlp = spacy.blank("en")
    nlp.add_pipe("aspectra", config={"threshold": 0.3})
    return nlp


def terms(doc):
    return [(point.aspect and point.aspect.text, point.opinion.text, point.sentiment) for point in doc._.points]


def test_the_entry_point_names_the_factory():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert EntryPoint("aspectra", project["entry-points"]["spacy_factories"]["aspectra"], "").load() is make_component


def test_points_are_spans_that_survive_saving(nlp):
    doc = nlp("😀 The tea was good.  Too badly made, and the bed was bad.")
    [saved] = DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(nlp.vocab)
    for each in doc, saved:
        assert terms(each) == [("tea", "good", "positive"), (None, "badly", "negative"), ("bed", "bad", "negative")]
        assert [(span.text, span.label_) for span in each.spans["aspects"]] == [
            ("tea", "positive"),
            ("bed", "negative"),
        ]
        assert [span.text for span in each.spans["opinions"]] == ["good", "badly", "bad"]


def test_saved_points_are_read_in_a_process_without_the_component(nlp):
    script = """
import sys
from aspectra.integrations.spacy_component import add_extensions
from spacy.tokens import DocBin
from spacy.vocab import Vocab

add_extensions()
[doc] = DocBin().from_bytes(sys.stdin.buffer.read()).get_docs(Vocab())
print(*doc._.points[0][:3])
"""
    saved = DocBin(docs=[nlp("The tea was good.")], store_user_data=True).to_bytes()
    assert subprocess.check_output([sys.executable, "-c", script], input=saved).strip() == b"tea good positive"


@pytest.mark.parametrize(
    "topics",
    [
        {"Service: speed": ["slow"], "#ads": ["advert"], "under $10": []},
        {"Service: speed": [], "Service: staff": []},
        {"#ads": []},
        {"price": ["$10 fee"]},
    ],
)
def test_topics_that_a_config_would_change_are_saved_only_in_a_file(nlp, tmp_path, topics):
    given = nlp.replace_pipe("aspectra", "aspectra", config={"topics": topics}).options["topics"]
    with pytest.raises(AspectraError, match="would change the setting 'topics'"):
        nlp.to_disk(tmp_path / "refused")
    (file := tmp_path / "topics.json").write_text(json.dumps(topics))
    nlp.replace_pipe("aspectra", "aspectra", config={"topics": str(file)})
    nlp.to_disk(tmp_path / "saved")
    assert spacy.load(tmp_path / "saved").get_pipe("aspectra").options["topics"] == given


@pytest.mark.parametrize(
    "topics", [{"Wi-Fi": ["slow: net"], "café": [], "under $10": None}, ["Service: speed", "#ads"]]
)
def test_other_topics_are_saved_in_the_config(nlp, tmp_path, topics):
    given = nlp.replace_pipe("aspectra", "aspectra", config={"topics": topics}).options["topics"]
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path).get_pipe("aspectra").options["topics"] == given


def test_pipe_gives_the_model_whole_batches(nlp, rules):
    rules.calls.clear()
    docs = list(nlp.pipe(["The tea was good.", "", "Too bad"] * 2, batch_size=4))
    assert [len(doc._.points) for doc in docs] == [1, 0, 1] * 2
    assert [(len(texts), options["threshold"]) for texts, options in rules.calls] == [(4, 0.3), (2, 0.3)]


def test_a_saved_pipeline_gives_the_extractors_triplets(bundled, tmp_path):
    nlp, text = spacy.blank("en"), "Great food but the service is horrible."
    with pytest.raises(AspectraError, match="threshold is 2"):
        nlp.add_pipe("aspectra", config={"threshold": 2.0})
    nlp.add_pipe("aspectra", config={"threshold": 0.1})
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path)(text)._.triplets == next(bundled.extract([text], 0.1)) != []
