"""A run's output folder: the checkpoints to resume from, and a finished model that replaces another whole."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from safetensors.torch import load_file
from torch import nn

from aspectra.checkpoint_format import ONNX_FILE, TERMS_FILE, WEIGHTS_FILE
from aspectra.errors import AspectraError, parameter
from aspectra.modeling.card import CARD_FILE, RESULTS_FILE, is_model_card
from aspectra.modeling.integrity import check_weights

LAST = "last"
_OUTPUT_DIR, _OVERWRITE = parameter("output_dir"), parameter("overwrite", True)
_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", ONNX_FILE, TERMS_FILE, RESULTS_FILE)


def check_folder(folder: Path, resume: str | bool | None, overwrite: bool) -> str | None:
    """Refuse to write over a model or a stopped run unasked. Returns the checkpoint to resume from, if any."""
    refuse_model(folder, overwrite)
    saved = [path for path in _checkpoints(folder) if _is_whole(path)]
    # A run removes the checkpoints that it cannot resume from. Only one that was cut short is sure to be its own.
    if not (saved or overwrite) and (kept := [path for path in _checkpoints(folder) if not resume or _has_state(path)]):
        raise AspectraError(
            f"{kept[0]} cannot be resumed from, and training would delete it. "
            f"Name another {_OUTPUT_DIR}, or add {_OVERWRITE}."
        )
    if str(resume).lower() in (LAST, "true"):
        return str(saved[-1]) if saved else None
    if resume and not _is_whole(Path(str(resume))):
        raise AspectraError(
            f"{resume} is not a checkpoint to resume from. Name a whole one, such as checkpoint-120, or say '{LAST}'."
        )
    if saved and not resume and not overwrite:
        go_on = parameter("resume_from_checkpoint", saved[-1].as_posix())
        raise AspectraError(f"{folder} holds an unfinished run. Go on with {go_on}, or start again with {_OVERWRITE}.")
    return str(resume) if resume else None


def refuse_model(folder: Path, overwrite: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise AspectraError(f"{folder} is a file. Name a folder as {_OUTPUT_DIR}.")
    if (folder / WEIGHTS_FILE).exists() and not overwrite:
        raise AspectraError(f"{folder} holds a model. Name another {_OUTPUT_DIR}, or replace it with {_OVERWRITE}.")
    # Beside checkpoints, such a file is this run's own: it was stopped while its files were renamed.
    if not overwrite and not _checkpoints(folder) and (taken := [name for name in _FILES if (folder / name).exists()]):
        raise AspectraError(
            f"Saving would replace {folder / taken[0]}. Name another {_OUTPUT_DIR}, or add {_OVERWRITE}."
        )


def check_resumable(checkpoint: Path, model: nn.Module) -> None:
    """Raise unless the checkpoint's weights are whole and fit the model. `Trainer` would only warn of missing ones."""
    check_weights(checkpoint, checkpoint)
    try:
        model.load_state_dict(load_file(checkpoint / WEIGHTS_FILE))
    except RuntimeError as error:
        raise AspectraError(
            "The checkpoint is of another model than this run's. Resume with the settings that started it."
        ) from error


def remove_checkpoints(folder: Path, keep_whole: bool = False) -> None:
    for checkpoint in _checkpoints(folder):
        if not (keep_whole and _is_whole(checkpoint)):
            shutil.rmtree(checkpoint)


@contextmanager
def replacing_model(folder: Path) -> Iterator[Path]:
    """Give a hidden folder to save in. Only when all is written are its files renamed over those in `folder`."""
    staging = folder / ".saving"
    shutil.rmtree(staging, ignore_errors=True)  # A killed run's.
    staging.mkdir(parents=True)
    try:
        yield staging
        if (folder / CARD_FILE).exists() and not is_model_card(folder / CARD_FILE):
            (staging / CARD_FILE).unlink(missing_ok=True)  # The user's own README stays.
        names = {file.name for file in staging.iterdir()}
        # The weights and the results mark a run as finished, so they come last.
        for name in sorted(names, key=lambda name: (name == RESULTS_FILE, name in ("config.json", WEIGHTS_FILE), name)):
            (staging / name).replace(folder / name)
        for name in {ONNX_FILE, TERMS_FILE, RESULTS_FILE} - names:
            (folder / name).unlink(missing_ok=True)
    finally:
        shutil.rmtree(staging)


def _checkpoints(folder: Path) -> list[Path]:
    """The run's checkpoints, oldest first."""
    found = (path for path in folder.glob("checkpoint-*") if path.name.partition("-")[2].isdigit() and path.is_dir())
    return sorted(found, key=lambda path: (len(path.name), path.name))


def _is_whole(checkpoint: Path) -> bool:
    """A kill can also come while an old checkpoint is deleted."""
    needed = WEIGHTS_FILE, "optimizer.pt", "scheduler.pt", "rng_state*.pth"
    return _has_state(checkpoint) and all(any(checkpoint.glob(name)) for name in needed)


def _has_state(checkpoint: Path) -> bool:
    """Trainer writes the state file last, but a kill can cut that short."""
    try:
        json.loads((checkpoint / "trainer_state.json").read_bytes())
    except (OSError, ValueError):
        return False
    return True
