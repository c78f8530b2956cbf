import json
from unittest.mock import create_autospec

import pytest
from typer.testing import CliRunner

from aspectra.cli.app import app
from aspectra.data_scripts.labels import labelled
from aspectra.inference import TripletExtractor

TEXT = "Der Tee war kalt."
TEA = labelled(TEXT, (4, 7), (12, 16), "negative")


@pytest.mark.parametrize(("flags", "keys"), [([], {}), (["--explicit"], {"convention": "explicit"})])
def test_plain_labels_cover_every_language_and_name_the_papers_convention(flags, keys, tmp_path, monkeypatch):
    teacher = create_autospec(TripletExtractor, instance=True)
    teacher.extract.side_effect = lambda texts, *_, any_language=False, **__: ([TEA] * any_language for _ in texts)
    monkeypatch.setattr(TripletExtractor, "load", lambda *_: teacher)
    monkeypatch.setattr("aspectra.training.distillation.sentences.sample_sentences", lambda *_: [TEXT])
    output = tmp_path / "labels.jsonl"
    CliRunner().invoke(app, ["label", "unlabeled-yelp/hotel", "-o", str(output), *flags], catch_exceptions=False)
    assert json.loads(output.read_text()) == {"text": TEXT, "triplets": [TEA], **keys}
