import json
import subprocess
import sys
from pathlib import Path
from unittest.mock import create_autospec

import pytest
from typer.testing import CliRunner

from aspectra.cli.app import app
from aspectra.data_scripts.labels import labelled
from aspectra.errors import AspectraError
from aspectra.inference import AspectClassifier, TripletExtractor

TEXT = "Hot tea , dry cake"
TEA, CAKE = labelled(TEXT, (4, 7), (0, 3), "positive"), labelled(TEXT, (14, 18), (10, 13), "negative")


def run(arguments):
    return CliRunner().invoke(app, ["evaluate", *arguments.split()], catch_exceptions=False)


def write_labels(name, *triplets):
    Path(name).write_text(json.dumps({"text": TEXT, "triplets": triplets}))


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ASPECTRA_DATA_DIR", str(tmp_path))
    write_labels("gold.jsonl", TEA, CAKE)
    write_labels("other.jsonl", {"aspect": "cake", "opinion": "dry", "sentiment": "negative"})


@pytest.fixture(autouse=True)
def load(monkeypatch):
    """A model that finds the tea in every text."""
    found = TEA | {"score": 0.9, "evidence": [{"sentiment": "positive"}, {"sentiment": "neutral"}]}
    extractor = create_autospec(TripletExtractor, instance=True)
    extractor.conventions = ("complete", "explicit")
    extractor.extract.side_effect = lambda texts, *_, **options: ([found] for _ in texts)
    monkeypatch.setattr(TripletExtractor, "load", create_autospec(TripletExtractor.load, return_value=extractor))
    return TripletExtractor.load


def test_a_model_on_a_label_file(load):
    result = json.loads(run("--model mine --file gold.jsonl --threshold 0.7 --json --errors errors.jsonl").stdout)
    assert (result["triplet_precision"], result["triplet_recall"], result["retrieval_accuracy"]) == (1, 0.5, 0.5)
    assert "frequency" not in result["slices"]
    load.assert_called_once_with("mine", device=None, backend="auto")
    assert load.return_value.extract.call_args.args[:2] == ([TEXT], 0.7)
    assert result["calibration_error"] == pytest.approx(0.1)
    mistake = json.loads(Path("errors.jsonl").read_text())
    assert mistake == {"row": 0, "kind": "missed", "text": TEXT, "gold": CAKE, "predicted": None}


def test_a_model_on_a_corpus(tmp_path, monkeypatch):
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")
    (folder := Path("aste-v2/14res")).mkdir(parents=True)
    for split, triplet in {"train": "[1], [0], 'POS'", "dev": "[1], [0], 'POS'", "test": "[4], [3], 'NEG'"}.items():
        (folder / f"{split}_triplets.txt").write_text(f"{TEXT}####[({triplet})]")
    test = json.loads(run("--dataset aste-v2/14res --json").stdout)
    assert (test["triplet_f1"], test["slices"]["frequency"]["0"]["gold"]) == (0, 1)
    validation = json.loads(run("--dataset aste-v2/14res --split validation --json").stdout)
    assert validation["model_convention"] == "explicit"
    assert (validation["triplet_f1"], validation["slices"]["frequency"]["1 to 5"]["gold"]) == (1, 1)


@pytest.mark.parametrize(
    ("arguments", "conventions", "scored", "output"),
    [
        ("--file gold.jsonl", ("complete", "explicit"), "explicit", "explicit"),
        ("--file gold.jsonl --model fine-tuned", ("complete", "explicit"), "complete", "complete"),
        ("--file gold.jsonl --complete", ("complete", "explicit"), "complete", "complete"),
        ("--file unnamed.jsonl", ("complete", "explicit"), "complete", "complete"),
        ("--file topics.jsonl", ("complete", "explicit"), "complete", "complete"),
        ("--file topics.jsonl --explicit", ("complete", "explicit"), "explicit", "explicit"),
        ("--file stated.jsonl --model fine-tuned", ("complete", "explicit"), "explicit", "explicit"),
        ("--file topics.jsonl --model old", ("explicit",), "complete", "explicit"),
    ],
)
def test_the_convention_is_that_of_the_labels(load, arguments, conventions, scored, output):
    write_labels("unnamed.jsonl", TEA, labelled(TEXT, None, (10, 13), "negative"))
    write_labels("topics.jsonl", TEA | {"topic": "drinks"})
    Path("stated.jsonl").write_text(json.dumps({"text": TEXT, "triplets": [TEA], "convention": "explicit"}))
    load.return_value.conventions = conventions
    result = json.loads(run(f"{arguments} --json").stdout)
    assert (result["convention"], result["model_convention"]) == (scored, output)
    assert load.return_value.extract.call_args.kwargs["explicit"] == (output == "explicit")


def test_complete_labels_are_scored_and_calibrated_on_overlap():
    write_labels("gold.jsonl", labelled(TEXT, None, (0, 7), "positive"))
    lines = run("--file gold.jsonl").stdout.splitlines()
    assert {"Point F1 100.00", "Triplet F1 0.00", "Calibration error 10.00."} <= {line.split(",")[0] for line in lines}
    assert ["point", "with", "aspect", "0.00", "0.00", "0.00", "1"] in [line.split() for line in lines]


def test_the_table_is_in_percent():
    output = run("--file gold.jsonl --train-file other.jsonl").stdout
    assert ["triplet", "100.00", "50.00", "66.67"] in [line.split() for line in output.splitlines()]
    assert "By frequency" in output


def test_gold_labels_with_no_opinion_are_pointed_out_and_score_both_bundled_models(monkeypatch):
    toy = Path(__file__).parents[1] / "modeling" / "format-1-gemn"
    monkeypatch.setattr("aspectra.inference.checkpoint.BUNDLED_SENTIMENT_MODEL", toy)
    write_labels("gold.jsonl", {"aspect": "tea", "sentiment": "positive"})
    result = run("--file gold.jsonl --json")
    assert json.loads(result.stdout)["aspect_sentiment_f1"] == 1
    assert "No gold label has an opinion" in result.stderr
    alone = json.loads(run("--file gold.jsonl --json --task sentiments").stdout)
    assert alone["given_aspects"] == 1
    assert alone.items() < json.loads(result.stdout).items()


def test_a_classifier_is_scored_on_texts_in_any_language(monkeypatch):
    classifier = create_autospec(AspectClassifier, instance=True)
    classifier.classify.side_effect = lambda items, any_language=False, **_: (
        [TEA if any_language else dict.fromkeys(TEA)] for _ in items
    )
    monkeypatch.setattr(AspectClassifier, "load", lambda *_, **__: classifier)
    write_labels("gold.jsonl", TEA)
    assert json.loads(run("--file gold.jsonl --json --task sentiments").stdout)["accuracy"] == 1


def test_predictions_are_scored_with_no_model_and_no_extras():
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['datasets', 'evaluate', 'pooch', 'torch']));"
        "from aspectra.cli.app import main; main()"
    )
    arguments = ["evaluate", "--file", "gold.jsonl", "--predictions", "other.jsonl", "--json"]
    result = json.loads(subprocess.check_output([sys.executable, "-c", code, *arguments]))
    assert (result["negative_f1"], result["positive_f1"], result["retrieval_accuracy"]) == (1, 0, None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "either --dataset"),
        ("--file gold.jsonl --dataset aste-v2/14res", "either --dataset"),
        ("--file gold.jsonl --split test", "either --dataset"),
        ("--dataset semeval/14res --split validation", "It has train, test"),
        ("--file gold.jsonl --predictions other.jsonl --model mine", "leave out --model"),
        ("--file gold.jsonl --errors gold.jsonl", "never overwritten"),
        ("--file gold.jsonl --errors errors.xlsx", "ends in .jsonl"),
    ],
)
def test_a_bad_call_is_refused_before_the_model_loads(arguments, message, load):
    with pytest.raises(AspectraError, match=message):
        run(arguments)
    load.assert_not_called()
