"""`aspectra calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from aspectra.cli import options


def calibrate(
    folder: Annotated[Path, typer.Argument(help="A model's checkpoint folder.", exists=True, file_okay=False)],
    dataset: Annotated[list[str] | None, typer.Option(help="A corpus whose dev set to use. Repeatable.")] = None,
    file: Annotated[Path | None, typer.Option(help="A label file that the model did not train on.")] = None,
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="The threshold to save. Default: that of the best F1.")
    ] = None,
    description: Annotated[str | None, typer.Option(help="What the labels are, for reports to quote.")] = None,
    device: options.Device = None,
    backend: options.Backend = "auto",
) -> None:
    """Make a model's scores the chance of being right, and set a triplet model's threshold."""
    from aspectra.training import calibration

    settings, raw_error, error = calibration.calibrate(
        folder, dataset or (), file, threshold=threshold, description=description, device=device, backend=backend
    )
    now = "".join(f" The threshold is now {value}." for name, value in settings.items() if name.endswith("threshold"))
    typer.echo(f"Calibration error {error:.3f} (raw scores: {raw_error:.3f}).{now}")
