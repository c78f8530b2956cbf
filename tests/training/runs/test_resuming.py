import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
import torch
from transformers import AutoModel, EarlyStoppingCallback, TrainerState

from aspectra import AspectraError
from aspectra.modeling.base import AspectraModel
from aspectra.training import AspectraTrainer, AspectraTrainingArguments
from aspectra.training.runs.run import run_training

MID_EPOCH = "--save_strategy steps --eval_strategy steps --save_steps 3 --eval_steps 3 --run_on_rate 0.5"


def digest(folder):
    return AutoModel.from_pretrained(folder).state_digest()


@contextmanager
def stopped_at(step):
    """The run is stopped halfway through the last file of that step's checkpoint."""
    save = TrainerState.save_to_json

    def cut(state, path):
        save(state, path)
        if state.global_step == step:
            os.truncate(path, 50)
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(TrainerState, "save_to_json", cut)
        yield


def test_a_stopped_run_names_its_last_whole_checkpoint_and_ends_as_an_unbroken_one(
    trained, architecture, new_model_flags, quick_flags, tmp_path
):
    flags = [*new_model_flags[architecture], *quick_flags, "--output_dir", str(tmp_path)]
    with stopped_at(14):
        run_training(flags)
    with pytest.raises(AspectraError, match=r"unfinished run.*checkpoint-7'"):
        run_training(flags)
    run_training([*flags, "--resume_from_checkpoint", str(tmp_path / "checkpoint-7")])
    assert digest(tmp_path) == digest(trained)
    assert not list(tmp_path.glob("checkpoint-*"))


def test_lora_resumes_in_the_middle_of_an_epoch(trained, quick_flags, tmp_path, caplog):
    flags = [*quick_flags, *MID_EPOCH.split(), "--model", str(trained), "--lora"]
    flags += ["--resume_from_checkpoint", "--output_dir"]
    run_training([*flags, str(tmp_path / "unbroken")])
    with stopped_at(12):
        run_training([*flags, str(tmp_path / "stopped")])
    with pytest.raises(AspectraError, match="another model"):
        run_training([*flags, str(tmp_path / "stopped"), "--lora", "false"])
    assert "Changed since: learning_rate, lora" in caplog.text
    run_training([*flags, str(tmp_path / "stopped")])
    assert "checkpoint-9." in caplog.text
    assert digest(tmp_path / "stopped") == digest(tmp_path / "unbroken")


@pytest.mark.parametrize(("state", "resume"), [("", []), ("{}", []), ("{}", ["--resume_from_checkpoint"])])
def test_a_checkpoint_without_an_optimiser_is_not_deleted_unasked(
    new_model_flags, quick_flags, tmp_path, state, resume
):
    (kept := tmp_path / "checkpoint-500").mkdir()
    (kept / "model.safetensors").write_text("weeks of training")
    (kept / "trainer_state.json").write_text(state)
    with pytest.raises(AspectraError, match="checkpoint-500 cannot be resumed from"):
        run_training([*new_model_flags["rli"], *quick_flags, "--output_dir", str(tmp_path), *resume])
    assert (kept / "model.safetensors").read_text() == "weeks of training"


@pytest.mark.parametrize("kind", ["rli", "gemn"])
def test_a_window_past_the_backbones_positions_stops_the_run(new_model_flags, quick_flags, tmp_path, kind):
    with pytest.raises(AspectraError, match="max_tokens is 129"):
        run_training([*new_model_flags[kind], *quick_flags, "--max_tokens", "129", "--output_dir", str(tmp_path)])


def test_saving_without_training_keeps_a_stopped_runs_checkpoints(toy_checkpoint, toy_examples, tmp_path):
    (tmp_path / "checkpoint-7").mkdir()
    trainer = AspectraTrainer(toy_checkpoint, AspectraTrainingArguments(tmp_path, use_cpu=True), toy_examples)
    trainer.save_model(export=False)
    assert (tmp_path / "checkpoint-7").is_dir()


def test_a_run_that_diverges_saves_no_model(new_model_flags, quick_flags, tmp_path):
    with pytest.raises(AspectraError, match="diverged"):
        run_training([*new_model_flags["rli"], *quick_flags, "--learning_rate", "1e30", "--output_dir", str(tmp_path)])
    assert not (tmp_path / "model.safetensors").exists()


def test_another_seed_gives_another_model(trained, architecture, new_model_flags, quick_flags, tmp_path):
    run_training([*new_model_flags[architecture], *quick_flags, "--seed", "1", "--output_dir", str(tmp_path)])
    assert digest(tmp_path) != digest(trained)


def test_a_stop_during_the_last_save_leaves_the_old_model_and_a_run_to_resume(trained, quick_flags, tmp_path):
    folder = shutil.copytree(trained, tmp_path / "model")
    flags = [*quick_flags, "--model", str(folder), "--output_dir", str(folder), "--overwrite"]
    save = AspectraModel.save_pretrained

    def cut(model, place, **options):
        save(model, place, **options)
        if "checkpoint-" not in str(place):
            (place / "model.safetensors").write_bytes(b"half")
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(AspectraModel, "save_pretrained", cut)
        run_training(flags)
    assert all((folder / path.name).read_bytes() == path.read_bytes() for path in trained.iterdir())
    run_training([*flags, "--resume_from_checkpoint"])
    assert digest(folder) != digest(trained)


def test_each_epoch_meets_every_row_in_an_order_of_its_own(toy_checkpoint, toy_examples, tmp_path):
    trainer = AspectraTrainer(toy_checkpoint, AspectraTrainingArguments(tmp_path, use_cpu=True), toy_examples)
    orders = []
    for trainer.state.epoch in 0, 0.5, 1:
        orders.append([row for batch in trainer.get_train_dataloader().batch_sampler for row in batch])
    assert orders[0] == orders[1] != orders[2]
    assert sorted(orders[2]) == list(range(68))


KILLED_IN_A_SAVE = """
import os, signal, sys, torch
from aspectra.training.runs.run import run_training
save = torch.save
def save_half(state, path):
    save(state, path)
    if "checkpoint-14" in str(path):
        os.truncate(path, 100)
        os.kill(os.getpid(), signal.SIGKILL)
torch.save = save_half
torch.set_num_threads(int(sys.argv[1]))  # The last bits of a sum depend on it.
run_training(sys.argv[2:])
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_killed_process_resumes(new_model_flags, quick_flags, tmp_path):
    flags = [*new_model_flags["rli"], *quick_flags, "--resume_from_checkpoint", "--output_dir"]
    command = [sys.executable, "-c", KILLED_IN_A_SAVE, str(torch.get_num_threads()), *flags, tmp_path / "killed"]
    killed = subprocess.run(command, capture_output=True)
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    for name in "killed", "unbroken":
        run_training([*flags, str(tmp_path / name)])
    assert digest(tmp_path / "killed") == digest(tmp_path / "unbroken")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_a_run_resumes_on_cuda(architecture, new_model_flags, quick_flags, tmp_path, caplog):
    flags = [*new_model_flags[architecture], *quick_flags, "--use_cpu", "false", "--resume_from_checkpoint"]
    run_training([*flags, "--output_dir", str(tmp_path / "unbroken")])
    with stopped_at(14):
        run_training([*flags, "--output_dir", str(tmp_path / "stopped")])
    run_training([*flags, "--output_dir", str(tmp_path / "stopped")])
    assert "checkpoint-7." in caplog.text
    resumed, unbroken = (AutoModel.from_pretrained(tmp_path / name).state_dict() for name in ("stopped", "unbroken"))
    torch.testing.assert_close(resumed, unbroken, atol=2e-3, rtol=0)  # CUDA adds in no fixed order.


def test_a_later_epoch_wins_a_tie_and_early_stopping_still_counts_it(toy_checkpoint, toy_examples, tmp_path):
    args = AspectraTrainingArguments(tmp_path, use_cpu=True, num_train_epochs=6, per_device_train_batch_size=128)
    trainer = AspectraTrainer(toy_checkpoint, args, toy_examples, callbacks=[EarlyStoppingCallback(2)])
    scores = iter([0.1, 0.5, 0.5, 0.4])  # The first is from before training.
    trainer.task.score = lambda examples: {"triplet_f1": next(scores, 0.0)}
    trainer.train()
    assert (trainer.state.best_global_step, trainer.state.global_step) == (2, 3)
