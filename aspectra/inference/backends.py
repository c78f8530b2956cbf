"""The choice of a back end. Each one is imported only when it is chosen."""

import logging
import shutil
from importlib.util import find_spec
from typing import TYPE_CHECKING

from aspectra.errors import AspectraError, MissingExtraError, parameter
from aspectra.inference.batching import Backend
from aspectra.inference.checkpoint import Checkpoint
from aspectra.inference.threads import check_threads, usable_cores

if TYPE_CHECKING:
    from aspectra.modeling.base import AspectraModel

logger = logging.getLogger(__name__)


def load_backend(checkpoint: Checkpoint, device: str | None, choice: str, threads: int | None) -> Backend:
    """The back end for a checkpoint on disk."""
    device = device or ("cpu" if choice == "onnx" else default_device())
    if onnx := _onnx_backend(checkpoint, device, choice, threads, None):
        return onnx
    if not has_pytorch():
        raise MissingExtraError(
            "The light install has no PyTorch, so it runs only a checkpoint with an ONNX model, on the CPU. "
            "In your clone of Aspectra, run: pip install ."
        )
    from aspectra.inference.torch_backend import TorchBackend, limit_threads

    limit_threads(device, threads)
    return TorchBackend.load(checkpoint, device)


def backend_for(model: "AspectraModel", checkpoint: Checkpoint | None, choice: str, threads: int | None) -> Backend:
    """The back end for a model in memory, which may have changed since it was read from `checkpoint`."""
    from aspectra.inference.torch_backend import TorchBackend, limit_threads

    if onnx := _onnx_backend(checkpoint, model.device.type, choice, threads, model):
        return onnx
    limit_threads(model.device.type, threads)
    return TorchBackend(model)


def has_pytorch() -> bool:
    return all(map(find_spec, ("torch", "transformers")))


def default_device() -> str:
    # Asking PyTorch takes seconds, so ask only where NVIDIA's driver is installed.
    if shutil.which("nvidia-smi") is None or not has_pytorch():
        return "cpu"
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"


def _onnx_backend(
    checkpoint: Checkpoint | None, device: str, choice: str, threads: int | None, model: "AspectraModel | None"
) -> Backend | None:
    if choice not in ("auto", "onnx", "torch"):
        raise AspectraError(f"There is no back end {choice!r}. Choose auto, onnx or torch.")
    check_threads(threads)
    if choice == "onnx" and (device != "cpu" or checkpoint is None):
        raise AspectraError("The ONNX back end runs a saved checkpoint, on the CPU only.")
    if choice == "torch" or device != "cpu" or checkpoint is None or (choice == "auto" and not checkpoint.has_onnx):
        return None
    from aspectra.inference.onnx_backend import OnnxBackend, UnusableOnnxError

    try:
        if model is not None and str(model.dtype) != "torch.float32":
            remedy = f"Half precision is for a GPU: on a CPU, leave {parameter('dtype')} out."
            raise UnusableOnnxError(checkpoint, f"does not run in {model.dtype}", remedy)
        backend = OnnxBackend(checkpoint, threads or usable_cores())
        if model is not None:
            remedy = "The model has changed since it was read. Save it, and run `aspectra export` on that folder."
            backend.require(vars(model.config), remedy, state=model.state_digest())
    except UnusableOnnxError as error:
        if choice == "onnx" or not has_pytorch():
            raise
        logger.warning("Using PyTorch, which is slower. %s", error)
        return None
    return backend
