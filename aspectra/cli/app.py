"""The list of commands, and the one place where an error becomes a line and an exit status."""

import io
import sys

import typer

from aspectra.cli.calibrate import calibrate
from aspectra.cli.classify import classify
from aspectra.cli.data import DataCommand, data
from aspectra.cli.distill import distill
from aspectra.cli.evaluate import evaluate
from aspectra.cli.export import export
from aspectra.cli.extract import extract
from aspectra.cli.flags import with_flags
from aspectra.cli.label import label
from aspectra.cli.report import report
from aspectra.cli.summary import summary
from aspectra.cli.train import train
from aspectra.errors import AspectraError

app = typer.Typer(
    help="Find what customer reviews praise and complain about.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (extract, classify, summary, report, evaluate, label, calibrate, export):
    app.command()(command)
app.command(cls=DataCommand)(data)
for with_own_flags in (train, distill):
    any_flags = {"allow_extra_args": True, "ignore_unknown_options": True}
    app.command(context_settings=any_flags, add_help_option=False)(with_own_flags)


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # Its encoding may lack a review's characters.
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        app(arguments)
    except (AspectraError, OSError) as error:
        sys.exit(f"aspectra: {with_flags(str(error), app, arguments)}")
