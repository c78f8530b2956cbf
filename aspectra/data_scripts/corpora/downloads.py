"""Where a corpus's file comes from: a local copy, or its upstream at a pinned commit, checked by SHA-256."""

import csv
import logging
import os
from pathlib import Path
from urllib.parse import quote

import pooch

from aspectra.errors import AspectraError

logger = logging.getLogger(__name__)

UPSTREAM = "https://raw.githubusercontent.com"
with Path(__file__).with_name("manifest.tsv").open(encoding="utf-8") as _manifest:
    MANIFEST = {row["path"]: row for row in csv.DictReader(_manifest, delimiter="\t")}


def fetch(path: str, data_dir: str | Path | None = None) -> Path:
    """The file at `path` under `data_dir` or `$ASPECTRA_DATA_DIR`. With neither, it is downloaded, once."""
    folder = data_dir or os.environ.get("ASPECTRA_DATA_DIR")
    return _local_copy(path, Path(folder).expanduser()) if folder else _download(path)


def _local_copy(path: str, folder: Path) -> Path:
    file = folder / path
    if not file.is_file():
        raise AspectraError(f"The data folder {folder} has no file {path}.")
    if path in MANIFEST and pooch.file_hash(str(file)) != MANIFEST[path]["sha256"]:
        logger.warning("%s differs from the published file: scores on it cannot be compared with others'", file)
    return file


def _download(path: str) -> Path:
    advice = "set ASPECTRA_DATA_DIR to a folder that holds it"
    if path not in MANIFEST:
        raise AspectraError(f"{path} has no download address: {advice}.")
    pin = MANIFEST[path]
    url = f"{UPSTREAM}/{pin['github_repo']}/{pin['commit']}/{quote(pin['upstream_path'])}"
    target = pooch.os_cache("aspectra") / path
    try:
        return Path(pooch.retrieve(url, f"sha256:{pin['sha256']}", target.name, target.parent))
    except (OSError, ValueError) as error:
        raise AspectraError(f"Could not download {url}. Try again, or {advice} as {path}. Cause: {error}") from error
