"""Training on `Trainer`, and export to ONNX. Both need an extra."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from aspectra.errors import require_extra

if TYPE_CHECKING:
    from aspectra.training.arguments import AspectraTrainingArguments
    from aspectra.training.trainer import AspectraTrainer

__all__ = ["AspectraTrainer", "AspectraTrainingArguments"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    require_extra("train", "accelerate")
    return getattr(import_module(f"{__name__}.trainer"), name)
