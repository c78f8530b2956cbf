"""The files of a checkpoint folder, and the version of their format."""

import hashlib
import json
from pathlib import Path
from typing import Any

from aspectra.errors import AspectraError

FORMAT_VERSION = 1

WEIGHTS_FILE = "model.safetensors"
GRAPH_FILE = "model.onnx"
TERMS_FILE = "store_terms.json"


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
    return config


def weights_digest(folder: Path) -> str:
    with (folder / WEIGHTS_FILE).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
