import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from transformers import AutoTokenizer, TrainerCallback, pipeline

from aspectra import AspectraError, RliForTripletExtraction, TripletExtractor
from aspectra.evaluation.scores import score_triplets
from aspectra.inference.checkpoint import BUNDLED_TRIPLET_MODEL
from aspectra.training.arguments import AspectraTrainingArguments, parse_arguments
from aspectra.training.runs.recipes import Recipe
from aspectra.training.runs.run import run_training
from aspectra.training.trainer import AspectraTrainer

ROOT = Path(__file__).parents[3]


def f1(folder, examples, **options):
    predicted = TripletExtractor.load(folder, **options).extract(example["text"] for example in examples)
    return score_triplets([example["triplets"] for example in examples], list(predicted))["triplet_f1"]


def test_a_run_learns_and_leaves_a_whole_checkpoint_with_no_pickle(toy_checkpoint, toy_examples):
    assert f1(toy_checkpoint, toy_examples[::7]) > 0.9
    assert {path.name for path in toy_checkpoint.iterdir()} == {
        "README.md",
        "config.json",
        "model.onnx",
        "model.safetensors",
        "results.json",
        "store_terms.json",
        "tokenizer.json",
        "tokenizer_config.json",
    }
    assert len({path.stat().st_mode for path in toy_checkpoint.iterdir()}) == 1


def test_a_moved_checkpoint_scores_the_same_and_does_not_name_its_backbone(toy_checkpoint, toy_copy, toy_examples):
    moved = shutil.move(toy_copy, toy_copy.with_name("moved"))
    for backend in "onnx", "torch":
        assert f1(moved, toy_examples, backend=backend) == f1(toy_checkpoint, toy_examples, backend=backend)
    assert not any(b"backbone0" in path.read_bytes() for path in moved.iterdir())


def test_evidence_names_the_terms_of_the_retrieved_rows(toy_checkpoint, toy_examples):
    sentiments = {label["opinion"]: label["sentiment"] for example in toy_examples for label in example["triplets"]}
    results = TripletExtractor.load(toy_checkpoint).extract((e["text"] for e in toy_examples), evidence=True)
    neighbors = [neighbor for triplets in results for triplet in triplets for neighbor in triplet["evidence"]]
    assert {neighbor["sentiment"] for neighbor in neighbors} == {"positive", "negative", "neutral"}
    assert all(sentiments[neighbor["opinion"]] == neighbor["sentiment"] for neighbor in neighbors)


def test_the_store_is_fresh_at_each_evaluation_and_the_last_of_the_best_epochs_wins(
    tiny_backbone, toy_examples, tmp_path
):
    model = RliForTripletExtraction.from_backbone(tiny_backbone, head_size=16, key_size=16)
    args = AspectraTrainingArguments(tmp_path, num_train_epochs=3, use_cpu=True)
    trainer = AspectraTrainer(
        model, args, toy_examples[5:], toy_examples[:5], AutoTokenizer.from_pretrained(tiny_backbone)
    )
    stores, scores = [], iter([0.9, 0.9, 0.2])

    class Watch(TrainerCallback):
        def on_evaluate(self, *_, metrics, **__):
            metrics["eval_triplet_f1"] = next(scores)
            stores.append(model.retriever.store.keys.clone())
            model.rebuild_store(trainer.task.store_refresh.batches)
            assert torch.equal(stores[-1], model.retriever.store.keys)

    trainer.add_callback(Watch())
    trainer.train()
    assert [torch.equal(store, model.retriever.store.keys) for store in stores] == [False, True, False]
    assert {group["initial_lr"] for group in trainer.optimizer.param_groups} == {2e-4, 1e-3}


def test_a_finished_model_is_not_overwritten_unasked(toy_flags, toy_copy):
    flags = [*toy_flags, "--output_dir", str(toy_copy)]
    for more in [], ["--resume_from_checkpoint", "elsewhere"]:
        with pytest.raises(AspectraError, match="overwrite=True"):
            run_training([*flags, *more])
    run_training([*flags, "--overwrite", "--num_neighbors", "0", "--num_train_epochs", "1", "--export", "false"])
    assert not {"model.onnx", "store_terms.json"} & {path.name for path in toy_copy.iterdir()}


def test_the_bundled_model_survives_a_small_fine_tune(toy_examples, tmp_path):
    rows = [example for example in toy_examples if "staff" not in example["text"]][:50]
    (tmp_path / "labels.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    flags = ["--model", "default", "--train_file", tmp_path / "labels.jsonl", "--output_dir", tmp_path / "tuned"]
    run_training([*map(str, flags), "--export", "false"])
    extract = pipeline("aspect-triplet-extraction", model=tmp_path / "tuned")
    [triplet] = extract("The staff was friendly.")
    assert (triplet["aspect"], triplet["opinion"], triplet["sentiment"]) == ("staff", "friendly", "positive")
    assert extract.model.config.store_size == 45


def test_accelerate_launches_train_py_with_a_bar_that_shows_the_time_left(toy_flags, tmp_path):
    launch = [Path(sys.executable).with_name("accelerate"), "launch", "--num_processes", "1", ROOT / "train.py"]
    flags = [*toy_flags, "--num_train_epochs", "1", "--export", "false", "--output_dir", tmp_path]
    done = subprocess.run([*launch, *flags], capture_output=True, text=True, env={**os.environ, "COLUMNS": "120"})
    assert done.returncode == 0, done.stderr
    assert "<00:0" in done.stderr
    assert "Dev F1" in done.stderr
    assert (tmp_path / "model.safetensors").exists()


def test_flags_override_the_recipe(tmp_path):
    recipe = tmp_path / "recipe.yaml"
    recipe.write_text("dataset: [a, b]\nlearning_rate: 3e-5\nkey_size: 64\npair_features: false\noutput_dir: out\n")
    run, args, settings = parse_arguments([str(recipe), "--dataset", "c", "--key_size", "32"])
    assert (run.dataset, args.learning_rate, settings) == (["c"], 3e-5, {"key_size": 32, "pair_features": False})


RECIPES = [path for path in sorted((ROOT / "recipes").glob("**/*.yaml")) if path.parent.name != "accelerate"]


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda path: path.name)
def test_each_recipe_parses(recipe):
    for _, flags in Recipe.read([str(recipe), "--use_cpu"]).runs(Path("runs")):
        run, _, _ = parse_arguments(flags)
        assert run.dataset or run.dev_dataset or run.train_file or run.soft_label_file or run.held_out_dataset


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--learning_rat", "1"], "learning_rat"),
        (["--model", "default"], "either --backbone"),
        (["--architecture", "lstm"], "Choose from rli"),
        (["--resume_from_checkpoint", "gone"], "not a checkpoint to resume from"),
        (["--metric_for_best_model", "loss"], "no dev score 'loss'"),
        (["--backbone", "", "--model", "default", "--max_span_width", "5"], "max_span_width is fixed"),
        (["--backbone", str(BUNDLED_TRIPLET_MODEL)], "not a backbone"),
        (["--push_to_hub"], "needs `hub_model_id=`"),
        (["--push_to_hub", "--hub_strategy", "checkpoint"], "Only the finished model"),
        (["--push_to_hub", "--seeds", "1", "2"], "several models"),
        (["--backbone", "", "--model", "default", "--architecture", "moaste"], "is a rli model"),
        (["--lora", "--lora_rank", "0"], "above 0"),
    ],
)
def test_a_bad_flag_is_named(toy_flags, tmp_path, flags, message):
    with pytest.raises(AspectraError, match=message):
        run_training([*toy_flags, "--output_dir", str(tmp_path), *flags])


def test_the_users_own_files_are_not_overwritten_unasked(toy_flags, tmp_path):
    (tmp_path / "results.json").write_text("{}")
    with pytest.raises(AspectraError, match=r"would replace .*results\.json"):
        run_training([*toy_flags, "--output_dir", str(tmp_path)])


@pytest.mark.parametrize("strategy", ["eval_strategy", "save_strategy"])
def test_a_run_that_cannot_choose_an_epoch_keeps_its_last(tmp_path, strategy):
    assert not AspectraTrainingArguments(tmp_path, **{strategy: "no"}).load_best_model_at_end
