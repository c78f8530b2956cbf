"""The PyTorch back end, for any device."""

import os
from collections.abc import Iterable, Iterator

import torch
from transformers import AutoModel, PreTrainedModel

from aspectra.errors import AspectraError
from aspectra.inference.batching import Arrays
from aspectra.inference.checkpoint import Checkpoint
from aspectra.inference.threads import usable_cores

# A forked process has none of the threads that OpenMP started in its parent, and would wait for them for ever.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def limit_threads(device: str, threads: int | None = None) -> None:
    """Set PyTorch's CPU threads, which the whole process shares. By itself it does not see a container's quota."""
    if device != "cpu":
        return
    wanted = threads or min(torch.get_num_threads(), usable_cores())
    if wanted != torch.get_num_threads():
        torch.set_num_threads(wanted)


class TorchBackend:
    """On CUDA it computes in half precision, and waits for the device a fixed number of times a batch."""

    name = "torch"
    pads = True

    def __init__(self, model: PreTrainedModel) -> None:
        self.model = model
        if model.device.type == "cuda":
            # cuDNN's attention makes a plan for each new shape, and nearly every batch has one.
            torch.backends.cuda.enable_cudnn_sdp(False)
        self.token_budget = 768 if model.device.type == "cpu" else 16384

    @classmethod
    def load(cls, checkpoint: Checkpoint, device: str) -> "TorchBackend":
        model = AutoModel.from_pretrained(checkpoint.folder)
        try:
            return cls(model.to(device))
        except (RuntimeError, AssertionError) as error:  # PyTorch asserts that it was built with CUDA.
            raise AspectraError(f"The device {device!r} cannot be used: {str(error).splitlines()[0]}") from error

    def run(self, batches: Iterable[Arrays]) -> Iterator[Arrays]:
        return map(self._run, batches)

    @torch.inference_mode()
    def _run(self, batch: Arrays) -> Arrays:
        device = self.model.device
        inputs = {name: torch.from_numpy(array).to(device) for name, array in batch.items()}
        if was_training := self.model.training:
            self.model.eval()
        try:
            with torch.autocast("cuda", torch.float16, enabled=device.type == "cuda"):
                output = self.model(**inputs)
        finally:
            if was_training:
                self.model.train()
        return {name: (t.float() if t.is_floating_point() else t).cpu().numpy() for name, t in output.items()}
