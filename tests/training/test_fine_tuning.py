import json
import re
import shutil

import pytest
import torch
from datasets import Dataset
from safetensors.torch import load_file
from transformers import AutoModel, pipeline

from aspectra import AspectraError
from aspectra.training import AspectraTrainer, AspectraTrainingArguments
from aspectra.training.runs.run import run_training


def arguments(folder, **changes):
    return AspectraTrainingArguments(folder, **{"num_train_epochs": 1, "use_cpu": True, **changes})


def test_lora_leaves_a_whole_model_whose_backbone_changed_by_a_low_rank(trained, quick_flags, tmp_path, capsys):
    run_training([*quick_flags, "--model", str(trained), "--lora", "--lora_rank", "2", "--output_dir", str(tmp_path)])
    old, new = (load_file(folder / "model.safetensors") for folder in (trained, tmp_path))
    assert old.keys() == new.keys()
    changes = {name: new[name] - old[name] for name in old if not torch.equal(old[name], new[name])}
    in_backbone = [change for name, change in changes.items() if name.startswith("backbone.")]
    assert 0 < len(in_backbone) < len(changes)
    assert all(change.ndim == 2 and torch.linalg.matrix_rank(change, atol=1e-6) <= 2 for change in in_backbone)
    assert re.search(r"\(before: .* 95% interval .* The change is between", capsys.readouterr().err.splitlines()[-1])


def test_ten_lines_of_python_give_an_exported_model_with_a_store_of_the_new_labels(toy_checkpoint, labelled, tmp_path):
    rows = [labelled(f"The room {n} was awful.", ("room", "awful", "negative")) for n in "abcdefghij"]
    trainer = AspectraTrainer(toy_checkpoint, arguments(tmp_path, lora=True), Dataset.from_list(rows))
    trainer.train()
    trainer.save_model()
    keys = trainer.model.retriever.store.keys.clone()
    trainer.model.rebuild_store(trainer.task.store_refresh.batches)
    torch.testing.assert_close(trainer.model.retriever.store.keys, keys, atol=1e-4, rtol=0)

    extract = pipeline("aspect-triplet-extraction", model=tmp_path, device="cpu")
    [triplet] = extract("The room was awful.", evidence=True)
    assert extract.extractor.backend.name == "onnx"
    assert extract.model.config.store_size == 9
    assert {neighbor["opinion"] for neighbor in triplet["evidence"]} == {"awful"}
    assert not list(tmp_path.glob("checkpoint-*"))


def test_lora_needs_an_encoder(new_model_flags, quick_flags, tmp_path):
    with pytest.raises(AspectraError, match="nothing to adapt"):
        run_training(
            [*new_model_flags["gemn"], *quick_flags, "--memory", "lstm", "--lora", "--output_dir", str(tmp_path)]
        )


def test_the_trainer_holds_out_whole_reviews_and_keeps_dev_texts_out(toy_checkpoint, toy_examples, tmp_path, caplog):
    first, second = (AspectraTrainer(toy_checkpoint, arguments(tmp_path, seed=n), toy_examples) for n in (1, 2))
    assert first.pool.dev == second.pool.dev
    assert (len(first.pool.train), len(first.pool.dev)) == (68, 7)
    given = AspectraTrainer(toy_checkpoint, arguments(tmp_path), toy_examples, toy_examples[:5])
    assert given.pool.train == toy_examples[5:]
    assert "Left out 5 texts" in caplog.text


def test_a_wrong_label_stops_the_trainer_before_it_starts(toy_checkpoint, toy_examples, tmp_path):
    wrong = {"text": "Fine.", "triplets": [{"aspect": "tea", "opinion": "Fine", "sentiment": "pos"}]}
    with pytest.raises(AspectraError, match="row 75: the aspect 'tea' is not in the text"):
        AspectraTrainer(toy_checkpoint, arguments(tmp_path / "new"), [*toy_examples, wrong])
    assert not (tmp_path / "new").exists()


def test_the_trainer_replaces_a_model_only_when_asked(trained, private_labels, tmp_path):
    folder = shutil.copytree(trained, tmp_path / "model")
    trainer = AspectraTrainer(folder, arguments(folder), private_labels)
    for step in trainer.train, trainer.save_model:
        with pytest.raises(AspectraError, match="holds a model"):
            step()
    (folder / "README.md").write_text("My notes")
    trainer = AspectraTrainer(folder, arguments(folder), private_labels, overwrite=True)
    trainer.train()
    trainer.save_model(export=False)
    assert AutoModel.from_pretrained(folder).state_digest() == trainer.model.state_digest()
    assert (folder / "README.md").read_text() == "My notes"


def test_the_card_has_the_runs_data_settings_and_scores(trained, architecture):
    card, results = (trained / "README.md").read_text(), json.loads((trained / "results.json").read_text())
    assert "| train | 26 | 26 |" in card
    assert "| `num_train_epochs` | 2.0 |" in card
    [row] = [line for line in card.splitlines() if line.startswith("| dev | 0.") or line.startswith("| dev | 1.")]
    assert f"{results['scores']['dev'][results['main_score']]:.4f}" in row
    assert f"@inproceedings{{{architecture}20" in card


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_lora_trains_in_bf16_on_cuda(trained, quick_flags, tmp_path):
    flags = [flag for flag in quick_flags if flag != "--use_cpu"]
    run_training([*flags, "--model", str(trained), "--lora", "--bf16", "--output_dir", str(tmp_path)])
    old, new = (load_file(folder / "model.safetensors") for folder in (trained, tmp_path))
    assert {name: tensor.dtype for name, tensor in new.items()} == {name: tensor.dtype for name, tensor in old.items()}
    assert all(tensor.isfinite().all() for tensor in new.values())
    assert any(not torch.equal(old[name], new[name]) for name in old if name.startswith("backbone."))


def test_the_card_credits_the_sources_of_the_model_that_it_continues(toy_copy, toy_examples, tmp_path):
    sources = {"start": "someone/encoder", "corpora": ["mams/atsa"]}
    (toy_copy / "results.json").write_text(json.dumps({"sources": sources}))
    AspectraTrainer(toy_copy, arguments(tmp_path / "next"), toy_examples).save_model(export=False)
    card = (tmp_path / "next" / "README.md").read_text()
    assert "base_model: someone/encoder" in card
    assert "`mams/atsa`: Jiang et al. 2019" in card


@pytest.mark.parametrize(
    ("more", "f1", "threshold"), [([], 0.0, 0.2), ([], 0.7, 0.35), (["--threshold", "0.6"], 0.7, 0.6)]
)
def test_a_fine_tune_sets_the_threshold_unless_it_is_given(
    toy_checkpoint, quick_flags, tmp_path, monkeypatch, more, f1, threshold
):
    monkeypatch.setattr(AspectraTrainer, "score", lambda *_: {"triplet_f1": f1})
    run_training(
        [*quick_flags, "--model", str(toy_checkpoint), "--max_steps", "1", "--output_dir", str(tmp_path), *more]
    )
    assert json.loads((tmp_path / "config.json").read_text())["threshold"] == threshold


@pytest.mark.parametrize("lora", [False, True])
def test_the_starting_weights_get_their_share_and_the_store_follows(toy_checkpoint, toy_examples, tmp_path, lora):
    models = []
    for share in 0, 0.75:
        args = arguments(tmp_path / str(share), starting_weight_share=share, lora=lora)
        trainer = AspectraTrainer(toy_checkpoint, args, toy_examples[:20])
        trainer.train()
        models.append(dict(trainer.model.named_parameters()))
    for name, start in AutoModel.from_pretrained(toy_checkpoint).named_parameters():
        torch.testing.assert_close(models[1][name], 0.75 * start + 0.25 * models[0][name], atol=1e-6, rtol=0)
    keys = trainer.model.retriever.store.keys.clone()
    trainer.model.rebuild_store(trainer.task.store_refresh.batches)
    torch.testing.assert_close(trainer.model.retriever.store.keys, keys, atol=1e-4, rtol=0)
