"""What the two tasks share on the way from texts to results: the loaded model, and the checks of a call."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

from tokenizers import Tokenizer

from aspectra.errors import AspectraError
from aspectra.inference.backends import load_backend
from aspectra.inference.batching import Backend
from aspectra.inference.checkpoint import Checkpoint
from aspectra.text.vocabulary import check_vocabulary

# How far a call reads ahead to fill its batches.
CHUNK_TEXTS, CHUNK_CHARACTERS = 2048, 200_000


class Runner:
    """A model of `task`, on a back end."""

    task: ClassVar[str]

    def __init__(
        self, backend: Backend, tokenizer: Tokenizer, config: Mapping[str, Any], checkpoint: Checkpoint | None = None
    ) -> None:
        backbone = config["backbone_config"]  # A dict if it was read from a folder.
        embeddings = backbone["vocab_size"] if isinstance(backbone, dict) else backbone.vocab_size
        check_vocabulary(tokenizer.get_vocab_size(), embeddings, checkpoint and checkpoint.folder)
        self.backend = backend
        self.config = config
        self.checkpoint = checkpoint

    @classmethod
    def load(
        cls,
        model: str | Path = "default",
        device: str | None = None,
        backend: str = "auto",
        threads: int | None = None,
        *,
        revision: str | None = None,
    ) -> Self:
        """Open a checkpoint folder, a hub id, or the task's bundled model.

        Args:
            device: "cpu", "cuda", "cuda:1" and so on. By default a GPU if there is one.
            backend: "onnx", "torch", or "auto": ONNX Runtime on a CPU where the checkpoint has an ONNX model.
            threads: How many CPU threads compute. By default one for each core that the process may use.
            revision: A branch, tag or commit of a model on the hub. "user/name@revision" says the same.
        """
        checkpoint = Checkpoint(model, cls.task, revision)
        tokenizer = checkpoint.tokenizer()
        return cls(load_backend(checkpoint, device, backend, threads), tokenizer, checkpoint.config, checkpoint)

    @property
    def fingerprint(self) -> str:
        """Equal for two loaded models that give the same results."""
        if self.checkpoint is None:
            raise AspectraError("A model that was not loaded from a checkpoint has no fingerprint.")
        identity = [self.checkpoint.weights_digest, self.config, self.backend.name]
        return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()


def check_batch_size(batch_size: int | None) -> None:
    if batch_size is not None and batch_size < 1:
        raise AspectraError(f"The batch size is {batch_size}; it must be at least 1.")
