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
