import json

import pytest
from transformers import pipeline

from aspectra import AspectraError
from aspectra.export.onnx_model import export_onnx
from aspectra.training.runs.run import run_training

TEXT = "The food and staff was great and lovely but the room was awful."
TRIPLETS = [
    *((aspect, opinion, "positive") for aspect in ("food", "staff") for opinion in ("great", "lovely")),
    ("room", "awful", "negative"),
]


def test_a_run_learns_overlapping_triplets_and_reports_what_it_cannot(tiny_bart, labelled, parser, tmp_path, caplog):
    nested = labelled("The wine list is okay.", ("wine", "okay", "neutral"), ("wine list", "okay", "neutral"))
    train = [labelled(TEXT, *TRIPLETS), labelled("We think."), nested]
    for name, examples in ("train", train), ("dev", [labelled("awful room", TRIPLETS[-1])]):
        (tmp_path / f"{name}.jsonl").write_text("".join(json.dumps(example) + "\n" for example in examples))
    folder = tmp_path / "model"
    paths = ["--train_file", tmp_path / "train.jsonl", "--dev_file", tmp_path / "dev.jsonl", "--output_dir", folder]
    flags = """--architecture moaste --head_size 32 --learning_rate 5e-3 --head_learning_rate 5e-3 --run_on_rate 0
        --num_train_epochs 80 --eval_strategy no --save_strategy no --load_best_model_at_end false --use_cpu"""
    run_training([*flags.split(), *map(str, paths), "--backbone", tiny_bart])
    assert "1 labels with a term that overlaps another of its kind" in caplog.text

    found, nothing = pipeline("aspect-triplet-extraction", model=folder, device="cpu")([TEXT, "We think."])
    assert [(t["aspect"], t["opinion"], t["sentiment"]) for t in found] == TRIPLETS
    assert nothing == []
    assert not (folder / "model.onnx").exists()
    with pytest.raises(AspectraError, match="PyTorch only"):
        export_onnx(folder, [TEXT])
