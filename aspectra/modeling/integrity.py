"""Checks that a folder is a model of the expected kind, with the weights that were saved in it."""

import hashlib
import json
from pathlib import Path
from typing import Any

from aspectra.checkpoint_format import WEIGHTS_FILE, check_format_version
from aspectra.errors import AspectraError

DIGEST_KEY = "weights_sha256"


def check_config(folder: Path, model_type: str, name: object) -> None:
    config = _config(folder)
    if not isinstance(config.get("format_version"), int):
        raise AspectraError(f"{name} is not an Aspectra model: its config.json has no format_version.")
    check_format_version(config["format_version"], name)
    if config.get("model_type") != model_type:
        raise AspectraError(f"{name} is a {config.get('model_type')} model, not a {model_type} one. Use AutoModel.")


def record_weights(folder: Path) -> None:
    """Put the weights' hash in the config. A changed byte leaves a safetensors file readable."""
    if (folder / WEIGHTS_FILE).is_file():
        config = {**_config(folder), DIGEST_KEY: _digest(folder)}
        (folder / "config.json").write_text(json.dumps(config, indent=2, sort_keys=True) + "\n")


def check_weights(folder: Path, name: object) -> None:
    recorded = _config(folder).get(DIGEST_KEY)
    if recorded and (folder / WEIGHTS_FILE).is_file() and recorded != _digest(folder):
        raise AspectraError(
            f"The weights in {name} are damaged: they are not those that were saved with its config.json. "
            f"Copy the folder again, or if you changed them yourself, delete {DIGEST_KEY} there."
        )


def made_from_weights(folder: Path, name: str) -> bool:
    """Whether the graph or the terms called `name` are there, and are not left from a model that was saved over.

    Both files hold the hash of their weights.
    """
    return (folder / name).is_file() and _digest(folder).encode() in (folder / name).read_bytes()


def _config(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / "config.json").read_bytes()))
    except (ValueError, TypeError) as error:
        raise AspectraError(f"{folder / 'config.json'} is damaged: {error}") from error


def _digest(folder: Path) -> str:
    with (folder / WEIGHTS_FILE).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
