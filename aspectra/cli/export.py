"""`aspectra export`."""

from pathlib import Path
from typing import Annotated

import typer

from aspectra.checkpoint_format import ONNX_FILE
from aspectra.errors import require_extra


def export(folder: Annotated[Path, typer.Argument(help="A checkpoint folder.")]) -> None:
    """Add the int8 ONNX model to a checkpoint, which makes it faster on a CPU."""
    require_extra("export", "onnx", "onnxscript")
    from aspectra.export.onnx_model import export_onnx

    typer.echo(f"{export_onnx(folder).describe()}\nWrote {folder / ONNX_FILE}.")
