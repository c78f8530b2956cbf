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

    With a `task`, a model that is made for the other one is an error.
    """

    def __init__(self, model: str | Path, task: str | None = None) -> None:
        self.folder = _find(model, task)
        for name in ("config.json", WEIGHTS_FILE, "tokenizer.json"):
            if not (self.folder / name).is_file():
                raise AspectraError(f"{model} is not a checkpoint: it has no {name}.")
        self.config = read_config(self.folder, model)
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


def _find(model: str | Path, task: str | None) -> Path:
    if model == "default":
        return BUNDLED_SENTIMENT_MODEL if task == SENTIMENT_TASK else BUNDLED_TRIPLET_MODEL
    if (folder := Path(model).expanduser()).is_dir():
        return folder
    # A hub id is "owner/name". Where `owner` is a folder here, the user has mistyped a path.
    if not re.fullmatch(r"\w[\w.-]*/[\w.-]+", str(model)) or folder.parent.exists():
        raise AspectraError(f"There is no model folder {model}.")
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(str(model), allow_patterns=["*.json", WEIGHTS_FILE, ONNX_FILE]))
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise AspectraError(f"{model} is not a folder, and the hub did not give such a model: {cause}") from error
