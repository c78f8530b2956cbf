"""The ONNX Runtime back end: int8, on a CPU, with one single-threaded stream for each core."""

import json
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import Any

import onnxruntime

from aspectra.checkpoint_format import ONNX_FILE, WEIGHTS_FILE
from aspectra.errors import AspectraError
from aspectra.inference.batching import Arrays
from aspectra.inference.checkpoint import Checkpoint

ORIGIN_KEY = "aspectra.origin"
_IMPLIED_SETTINGS = {"interpolate_keys": True}  # The values of those that an export or its config does not record.


class UnusableOnnxError(AspectraError):
    """The checkpoint's ONNX model is missing, damaged, or was made from another model."""

    def __init__(self, checkpoint: Checkpoint, cause: str, remedy: str | None = None) -> None:
        remedy = remedy or f"To make one, run: aspectra export {checkpoint.folder}"
        super().__init__(f"The ONNX model of {checkpoint.folder} {cause}. {remedy}")


class OnnxBackend:
    """Batches hold no padding, and each token has scales of its own: no window's result depends on another's."""

    name = "onnx"
    pads = False
    token_budget = 512  # So that a batch's activations stay in the core's cache.

    def __init__(self, checkpoint: Checkpoint, threads: int = 1, content: bytes | None = None) -> None:
        """Open `content`, by default the checkpoint's ONNX file, if it was made from the checkpoint's weights."""
        self.checkpoint = checkpoint
        self.threads = threads
        if content is None and not checkpoint.has_onnx:
            raise UnusableOnnxError(checkpoint, "does not exist")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It keeps a plan for each shape that it has seen.
        options.log_severity_level = 4
        if checkpoint.config["int8_weights"]:
            # The ONNX model points into this file. The runtime would not follow a link, as in the hub's cache.
            weights = (checkpoint.folder / WEIGHTS_FILE).read_bytes()
            options.add_external_initializers_from_files_in_memory([WEIGHTS_FILE], [weights], [len(weights)])
        content = content or (checkpoint.folder / ONNX_FILE).read_bytes()
        try:
            self._session = onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
            self._origin = json.loads(self._session.get_modelmeta().custom_metadata_map[ORIGIN_KEY])
        except Exception as error:  # The runtime's errors have no base class of their own.
            raise UnusableOnnxError(checkpoint, "is damaged, or does not fit the weights") from error
        self._inputs = [argument.name for argument in self._session.get_inputs()]
        self._outputs = [output.name for output in self._session.get_outputs()]
        self.require(checkpoint.config, weights_file=checkpoint.weights_digest)

    def __reduce__(self) -> tuple[type, tuple[Checkpoint, int]]:
        """Another process, such as one of `Dataset.map`, opens a session of its own."""
        return OnnxBackend, (Checkpoint(self.checkpoint.folder), self.threads)

    def require(self, config: Mapping[str, Any], remedy: str | None = None, **digests: str) -> None:
        """Raise unless the ONNX model was made under this config, from weights with these digests."""
        if any(self._origin[name] != digest for name, digest in digests.items()):
            raise UnusableOnnxError(self.checkpoint, "was made from other weights", remedy)
        for name, value in (_IMPLIED_SETTINGS | self._origin["settings"]).items():
            if config.get(name, _IMPLIED_SETTINGS.get(name)) != value:
                raise UnusableOnnxError(self.checkpoint, f"was made with {name}={value}", remedy)

    def run(self, batches: Iterable[Arrays]) -> Iterator[Arrays]:
        batches = iter(batches)
        first = list(islice(batches, 2))
        if len(first) < 2 or self.threads == 1:  # Starting a thread would add a tenth to one sentence's time.
            yield from map(self._run, chain(first, batches))
            return
        with ThreadPoolExecutor(self.threads) as streams:
            yield from streams.map(self._run, chain(first, batches))

    def _run(self, batch: Arrays) -> Arrays:
        outputs = self._session.run(None, {name: batch[name] for name in self._inputs})
        return dict(zip(self._outputs, outputs, strict=True))
