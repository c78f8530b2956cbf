"""The list of commands, and the one place where an error becomes a line and an exit status."""

import io
import logging
import signal
import sqlite3
import sys
from contextlib import ExitStack
from types import FrameType
from typing import Annotated

import typer

from aspectra.cli.calibrate import calibrate
from aspectra.cli.classify import classify
from aspectra.cli.data import DataCommand, data
from aspectra.cli.distill import distill
from aspectra.cli.evaluate import evaluate
from aspectra.cli.export import export
from aspectra.cli.extract import extract
from aspectra.cli.label import label
from aspectra.cli.learn_topics import learn_topics
from aspectra.cli.messages import SayingHandler
from aspectra.cli.options.flags import named_command, with_flags
from aspectra.cli.options.groups import with_option_groups
from aspectra.cli.report import report
from aspectra.cli.serve import serve
from aspectra.cli.summary import summary
from aspectra.cli.train import train
from aspectra.errors import AspectraError
from aspectra.tables.writers.escapes import escaped

_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
_STOP_SIGNALS = [stop for stop in signal.Signals if stop.name in ("SIGTERM", "SIGHUP")]

app = typer.Typer(
    help="Find what customer reviews praise and complain about.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (extract, classify, summary, report, learn_topics, evaluate, label, calibrate, export, serve):
    app.command()(with_option_groups(command))
app.command(cls=DataCommand)(data)
for with_own_flags in (train, distill):
    any_flags = {"allow_extra_args": True, "ignore_unknown_options": True}
    app.command(context_settings=any_flags, add_help_option=False)(with_own_flags)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"aspectra {version('aspectra')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # Its encoding may lack a review's characters.
        sys.stdout.reconfigure(errors="backslashreplace")
    commands = typer.main.get_command(app)
    command = named_command(commands, sys.argv[1:] if arguments is None else arguments)
    with ExitStack() as stack:
        handler, logger = SayingHandler(command), logging.getLogger("aspectra")
        logger.addHandler(handler)
        stack.callback(logger.removeHandler, handler)
        for stop in _STOP_SIGNALS:
            if signal.getsignal(stop) == signal.SIG_DFL:  # Under nohup, a hang-up is ignored.
                stack.callback(signal.signal, stop, signal.signal(stop, _exit))
        try:
            commands(arguments)
        except (AspectraError, OSError) as error:
            sys.exit(escaped(f"aspectra: {with_flags(str(error), command)}"))
        except sqlite3.OperationalError as error:  # Counts and repeats are kept in temporary databases.
            if error.sqlite_errorcode & 0xFF not in _NO_ROOM:
                raise
            sys.exit(f"aspectra: the temporary folder cannot be written ({error}). Make room there, or set TMPDIR.")


def _exit(number: int, _: FrameType | None) -> None:
    """End as on Ctrl-C, so that temporary files are deleted."""
    sys.exit(128 + number)
