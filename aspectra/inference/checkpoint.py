"""A checkpoint folder, read without PyTorch or transformers."""

import json
import re
from functools import cached_property
from pathlib import Path

from tokenizers import Tokenizer

from aspectra.checkpoint_format import (
    ONNX_FILE,
    TASKS,
    TERMS_FILE,
    WEIGHTS_FILE,
    read_config,
    read_object,
    weights_digest,
)
from aspectra.checkpoint_settings import check_saved_settings
from aspectra.errors import AspectraError
from aspectra.schema import SENTIMENT_TASK, TRIPLET_TASK

BUNDLED_TRIPLET_MODEL = Path(__file__).parents[1] / "checkpoints" / "triplets"
BUNDLED_SENTIMENT_MODEL = BUNDLED_TRIPLET_MODEL.with_name("sentiments")

_PURPOSES = {TRIPLET_TASK: "finds triplets", SENTIMENT_TASK: "classifies given aspects"}
_USES = {TRIPLET_TASK: "`aspectra extract`, TripletExtractor", SENTIMENT_TASK: "`aspectra classify`, AspectClassifier"}


class WrongTaskError(AspectraError):
    """The model is sound, but is made for the other task."""


def require_task(task: str, architecture: str, name: object) -> None:
    """Raise unless the model called `name`, whose `model_type` is `architecture`, is made for this task."""
    if (own := TASKS[architecture]) != task:
        raise WrongTaskError(
            f"{name or 'This model'} {_PURPOSES[own]}: it is not a model that {_PURPOSES[task]}. "
            f"Use it with {_USES[own]} or the pipeline {own!r}."
        )


class Checkpoint:
    """`model` is a folder, a hub id, or "default" for the bundled model of `task`, which without one finds triplets.

    With a `task`, a model that is made for the other one is an error. A branch, tag or commit of a hub id is given
    as `revision`, or as in "user/name@v2".
    """

    def __init__(self, model: str | Path, task: str | None = None, revision: str | None = None) -> None:
        self.folder = _find(model, task, revision)
        for name in ("config.json", WEIGHTS_FILE, "tokenizer.json"):
            if not (self.folder / name).is_file():
                raise AspectraError(f"{model} is not a checkpoint: it has no {name}.")
        self.config = read_config(self.folder, model)
        check_saved_settings(self.config, self.folder / "config.json")
        self.task = TASKS[self.config["model_type"]]
        require_task(task or self.task, self.config["model_type"], model)

    @property
    def has_onnx(self) -> bool:
        return (self.folder / ONNX_FILE).is_file()

    def tokenizer(self) -> Tokenizer:
        try:
            return Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        except Exception as error:  # The library raises nothing narrower.
            raise AspectraError(f"{self.folder / 'tokenizer.json'} is damaged: {error}") from error

    @cached_property
    def weights_digest(self) -> str:
        return weights_digest(self.folder)

    @cached_property
    def store_terms(self) -> list[tuple[str, str]] | None:
        """The aspect and opinion of each row of the store, if the folder has them for these weights."""
        if not (self.folder / TERMS_FILE).is_file():
            return None
        saved = read_object(self.folder / TERMS_FILE)
        return saved["terms"] if saved.get("weights") == self.weights_digest else None

    def save_store_terms(self, terms: list[tuple[str | None, str]]) -> None:
        saved = {"weights": self.weights_digest, "terms": terms}
        (self.folder / TERMS_FILE).write_text(json.dumps(saved, separators=(",", ":")))


def hub_name(model: str | Path) -> tuple[str, str | None] | None:
    """The repository and the revision that "owner/name" or "owner/name@revision" stands for. None for a path."""
    match = re.fullmatch(r"(\w[\w.-]*/[\w.-]+)(?:@(\S+))?", str(model))
    # Where `owner` is a folder here, this is a path, and perhaps a mistyped one.
    return (match[1], match[2]) if match and not Path(match[1]).parent.exists() else None


def _find(model: str | Path, task: str | None, revision: str | None) -> Path:
    if on_hub := hub_name(model):
        repo_id, named_revision = on_hub
        if revision and named_revision not in (None, revision):
            raise AspectraError(f"{model} names a revision already, and it is not {revision!r}.")
        return _download(repo_id, revision or named_revision)
    if model == "default":
        folder = BUNDLED_SENTIMENT_MODEL if task == SENTIMENT_TASK else BUNDLED_TRIPLET_MODEL
    elif not (folder := Path(model).expanduser()).is_dir():
        raise AspectraError(f"There is no model folder {model}.")
    if revision:
        raise AspectraError(f"Only a model on the hub has revisions, and {model} is on this machine.")
    return folder


def _download(repo_id: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download

    try:
        files = ["*.json", "README.md", WEIGHTS_FILE, ONNX_FILE]
        return Path(snapshot_download(repo_id, revision=revision, allow_patterns=files))
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        wanted = f"a model with the revision {revision!r}" if revision else "a model"
        raise AspectraError(f"{repo_id} is not a folder, and the hub did not give such {wanted}: {cause}") from error
