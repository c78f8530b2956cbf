"""The files of a checkpoint folder, and the version of their format."""

import hashlib
import json
from pathlib import Path
from typing import Any

from aspectra.errors import AspectraError
from aspectra.schema import SENTIMENT_TASK, TRIPLET_TASK

FORMAT_VERSION = 2  # Version 2 adds the complete convention and topic vectors.

WEIGHTS_FILE = "model.safetensors"
ONNX_FILE = "model.onnx"
TERMS_FILE = "store_terms.json"

# The task of each `model_type`, so that a checkpoint's purpose can be told without importing its model.
TASKS = {"rli": TRIPLET_TASK, "moaste": TRIPLET_TASK, "gemn": SENTIMENT_TASK}


def read_object(path: Path) -> dict[str, Any]:
    """One of a checkpoint's JSON files."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise AspectraError(f"{path} is damaged: {error}") from error


def read_config(folder: Path, name: object) -> dict[str, Any]:
    """The config of the checkpoint called `name`, if this release can read its format."""
    config = read_object(folder / "config.json")
    if not isinstance(version := config.get("format_version"), int) or "model_type" not in config:
        raise AspectraError(f"{name} is not an Aspectra model. To train one on it, use: aspectra train --backbone")
    if version > FORMAT_VERSION:
        raise AspectraError(
            f"{name} has format version {version}, and this Aspectra reads up to {FORMAT_VERSION}. Upgrade it."
        )
    if str(config["model_type"]) not in TASKS:
        raise AspectraError(f"{name} is a {config['model_type']!r} model, and this Aspectra has {', '.join(TASKS)}.")
    return config


def weights_digest(folder: Path) -> str:
    with (folder / WEIGHTS_FILE).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
