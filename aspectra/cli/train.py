"""`aspectra train`."""

import typer

from aspectra.errors import require_extra


def require_training() -> None:
    require_extra("train", "accelerate", "datasets", "onnxscript")


def train(context: typer.Context) -> None:
    """Train a model from a recipe or from flags. The same as `accelerate launch train.py`."""
    require_training()
    from aspectra.training.runs.run import run_training

    run_training(context.args)
