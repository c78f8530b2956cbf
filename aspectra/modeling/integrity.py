"""Checks that a folder is a model of the expected kind, with the weights that were saved in it."""

import json
from collections.abc import Iterable
from pathlib import Path

from aspectra.checkpoint_format import WEIGHTS_FILE, read_config, read_object, weights_digest
from aspectra.errors import AspectraError, parameter

DIGEST_KEY = "weights_sha256"


def check_config(folder: Path, model_type: str, name: object) -> None:
    if (found := read_config(folder, name)["model_type"]) != model_type:
        raise AspectraError(f"{name} is a {found} model, not a {model_type} one. Use AutoModel.")


def holds_model(folder: Path) -> bool:
    """Whether the folder's config.json is that of an Aspectra model."""
    try:
        return {"format_version", "model_type"} <= read_object(folder / "config.json").keys()
    except (AspectraError, OSError):
        return False


def refuse_unrelated_files(folder: Path, patterns: Iterable[str]) -> None:
    """Raise if saving would replace files that are not those of an earlier Aspectra model."""
    if not holds_model(folder) and (taken := [path for pattern in patterns for path in folder.glob(pattern)]):
        raise AspectraError(
            f"Saving would replace {taken[0]}, which is not part of an Aspectra model. "
            f"Name another folder, or give {parameter('overwrite', True)}."
        )


def record_weights(folder: Path) -> None:
    """Put the weights' hash in the config. A changed byte leaves a safetensors file readable."""
    if (folder / WEIGHTS_FILE).is_file():
        config = {**read_object(folder / "config.json"), DIGEST_KEY: weights_digest(folder)}
        (folder / "config.json").write_text(json.dumps(config, indent=2, sort_keys=True) + "\n")


def check_weights(folder: Path, name: object) -> None:
    recorded = read_object(folder / "config.json").get(DIGEST_KEY)
    if recorded and (folder / WEIGHTS_FILE).is_file() and recorded != weights_digest(folder):
        raise AspectraError(
            f"The weights in {name} are damaged: they are not those that were saved with its config.json. "
            f"Copy the folder again, or if you changed them yourself, delete {DIGEST_KEY} there."
        )


def made_from_weights(folder: Path, name: str) -> bool:
    """Whether the ONNX model or the terms called `name` are there, and are not left from a model that was saved over.

    Both files hold the hash of their weights.
    """
    return (folder / name).is_file() and weights_digest(folder).encode() in (folder / name).read_bytes()
