"""Options that every command that runs a model shares."""

from pathlib import Path
from typing import Annotated, Literal

import typer

Model = Annotated[str, typer.Option(help="A checkpoint folder, a hub id, or 'default' for the bundled model.")]
Threshold = Annotated[
    float | None, typer.Option(min=0, max=1, help="The lowest score to keep. Default: the model's own.")
]
BatchSize = Annotated[int | None, typer.Option(min=1, help="The most sentences in a batch. Default: by their length.")]
TreeFile = Annotated[
    Path | None, typer.Option(help="For a model on constituency trees, those of all texts, in Penn bracket notation.")
]
Device = Annotated[str | None, typer.Option(help="cpu, cuda, cuda:1, ... Default: a GPU if there is one.")]
Backend = Annotated[
    Literal["auto", "onnx", "torch"],
    typer.Option(help="auto is ONNX Runtime on a CPU where the checkpoint has a graph, else PyTorch."),
]
