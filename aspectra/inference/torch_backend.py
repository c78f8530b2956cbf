"""The PyTorch back end, for any device."""

from collections.abc import Iterable, Iterator

import torch
from transformers import AutoModel, PreTrainedModel

from aspectra.errors import AspectraError
from aspectra.inference.batching import Arrays
from aspectra.inference.checkpoint import Checkpoint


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
