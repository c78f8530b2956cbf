import json

import pytest
import torch
from transformers import AutoModel

from aspectra import AspectClassifier, AspectraError, GemnForAspectSentiment
from aspectra.data_scripts.label_files import write_json_lines
from aspectra.export.onnx_model import export_onnx
from aspectra.training.runs.run import run_training


def train(backbone, examples, folder, flags):
    write_json_lines(labels := folder / "labels.jsonl", examples)
    paths = ["--backbone", backbone, "--train_file", labels, "--output_dir", folder / "model"]
    run_training(["--architecture", "gemn", "--use_cpu", "--memory_size", "16", *map(str, paths), *flags.split()])
    return folder / "model"


def test_the_papers_model_learns_on_constituency_trees_and_exports(tiny_backbone, toy_examples, tmp_path):
    trees = "\n".join(f"(S (X {example['text'].replace(' ', ') (X ')}))" for example in toy_examples)
    (tmp_path / "trees.txt").write_text(trees)
    flags = f"--memory lstm --graph constituency --tree_file {tmp_path / 'trees.txt'} --head_learning_rate 0.03"
    folder = train(tiny_backbone, toy_examples, tmp_path, flags)
    assert json.loads((folder / "results.json").read_text())["scores"]["dev"]["accuracy"] == 1
    assert export_onnx(folder).is_close  # A process exports again for each seed.

    classifier = AspectClassifier.load(folder, backend="onnx")
    results = classifier.classify(["The food was awful.", "lovely food!"], "food", trees=trees)
    assert [result["sentiment"] for [result] in results] == ["negative", "positive"]
    start = GemnForAspectSentiment.from_backbone(str(tiny_backbone), memory="lstm")
    assert torch.equal(AutoModel.from_pretrained(folder).backbone.table.weight, start.backbone.table.weight)


def test_labels_out_of_reach_are_counted_and_one_inside_a_word_is_learned(tiny_backbone, tmp_path, caplog):
    def example(text, *labels):
        return {"text": text, "triplets": [{"aspect": aspect, "sentiment": sentiment} for aspect, sentiment in labels]}

    hard = [example("Tasty but cold soup", ("soup", "positive"), ("soup", "negative"), (None, "negative"))]
    hard += [example("!!!", ("!!!", "positive"))]
    (dev := tmp_path / "dev.jsonl").write_text(json.dumps(example("Fine tea", ("tea", "positive"))))
    flags = f"--graph chain --max_steps 1 --export false --dev_file {dev}"
    with pytest.raises(AspectraError, match=r"no aspect that the model can learn\. 2 with sentiments that disagree"):
        train(tiny_backbone, hard, tmp_path, flags)
    train(tiny_backbone, [*hard, example("Poor touchscreen", ("screen", "negative"))], tmp_path, flags)
    notes = caplog.text
    assert "1 labels with no aspect in the text" in notes
    assert "1 labels with an aspect that holds no word" in notes


def test_soft_labels_are_learned_as_probabilities_and_training_resets_the_temperature(
    tiny_backbone, labelled, tmp_path
):
    example = labelled("The food was okay.", ("food", "okay", "neutral"))
    example["triplets"][0]["probabilities"] = [0.3, 0.1, 0.6]
    write_json_lines(soft := tmp_path / "soft.jsonl", [example] * 16)
    write_json_lines(dev := tmp_path / "dev.jsonl", [labelled("great room", ("room", "great", "positive"))])
    flags = "--graph chain --max_steps 40 --eval_strategy no --save_strategy no --export false --temperature 5"
    gold = [labelled("awful staff", ("staff", "awful", "negative"))]
    folder = train(tiny_backbone, gold, tmp_path, f"{flags} --head_dropout 0 --soft_label_file {soft} --dev_file {dev}")
    [[result]] = AspectClassifier.load(folder).classify([example["text"]], "food", probabilities=True)
    assert result["probabilities"] == pytest.approx([0.3, 0.1, 0.6], abs=0.07)
