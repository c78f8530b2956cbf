import json

import numpy as np
import pytest
from typer.testing import CliRunner

from aspectra import TripletExtractor
from aspectra.cli.app import app
from aspectra.data_scripts.label_files import write_json_lines
from aspectra.evaluation.calibration import calibration_error, fit_rescaling, rescale


def test_the_calibration_error_on_a_worked_case():
    # The upper bin is 0.45 too sure, and the lower one 0.1.
    assert calibration_error(np.array([0.9, 1.0, 0.1, 0.1]), np.array([1, 0, 0, 0])) == pytest.approx(0.275)


def test_a_known_distortion_is_recovered():
    draw = np.random.default_rng(0)
    scores = 1 / (1 + np.exp(-draw.normal(3, 3, 20_000)))
    hits = draw.random(len(scores)) < rescale(scores, 0.5, -1)
    assert fit_rescaling(scores, hits.astype(float)) == pytest.approx((0.5, -1), abs=0.05)


def test_after_calibrate_a_score_is_the_share_that_is_right(toy_copy, toy_examples, tmp_path):
    before = list(TripletExtractor.load(toy_copy).extract(example["text"] for example in toy_examples))
    ranks = np.argsort([max((triplet["score"] for triplet in found), default=0) for found in before])
    unlabelled = {*ranks[:25].tolist(), *ranks[25::10].tolist()}
    dev = [{**example, "triplets": []} if i in unlabelled else example for i, example in enumerate(toy_examples)]
    write_json_lines(tmp_path / "dev.jsonl", dev)
    result = CliRunner().invoke(app, ["calibrate", str(toy_copy), "--file", str(tmp_path / "dev.jsonl")])
    assert result.exit_code == 0, result.exception
    extractor = TripletExtractor.load(toy_copy, backend="onnx")
    scores = [max(t["score"] for t in found) for found in extractor.extract((e["text"] for e in dev), threshold=0)]
    assert np.mean(scores) == pytest.approx(1 - len(unlabelled) / len(dev), abs=0.08)
    assert 0.3 < json.loads((toy_copy / "config.json").read_text())["threshold"] <= 0.5


def test_calibrate_refuses_too_few_labels(toy_copy, toy_examples, tmp_path):
    write_json_lines(tmp_path / "dev.jsonl", toy_examples[:5])
    result = CliRunner().invoke(app, ["calibrate", str(toy_copy), "--file", str(tmp_path / "dev.jsonl")])
    assert "20 of each" in str(result.exception)


def test_calibrate_refuses_labels_that_would_make_every_triplet_wrong(toy_copy, tmp_path):
    write_json_lines(tmp_path / "dev.jsonl", [{"text": "Tea", "triplets": [{"aspect": "Tea", "sentiment": "pos"}]}])
    result = CliRunner().invoke(app, ["calibrate", str(toy_copy), "--file", str(tmp_path / "dev.jsonl")])
    assert "no dev label with an opinion" in str(result.exception)
