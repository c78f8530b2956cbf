"""What a command says on standard error."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from aspectra.cli.options.flags import with_flags
from aspectra.jobs import Observer
from aspectra.tables.writers.escapes import escaped


def say(message: str) -> None:
    """A file's name or text in the message cannot steer the terminal."""
    print(escaped(message), file=sys.stderr)


class SayingHandler(logging.Handler):
    """Says the library's warnings."""

    def __init__(self, command: Any) -> None:
        super().__init__(logging.WARNING)
        self._command = command

    def emit(self, record: logging.LogRecord) -> None:
        say(with_flags(record.getMessage(), self._command))


class TerminalObserver(Observer):
    """Says a run's messages with the options of `command` in them, and shows a progress bar in a terminal."""

    def __init__(self, command: Any) -> None:
        self._command = command

    def say(self, message: str) -> None:
        say(with_flags(message, self._command))

    @contextmanager
    def progress(self, done: int, total: int) -> Iterator[Callable[[], None]]:
        if not sys.stderr.isatty():
            yield lambda: None
            return
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

        columns = (BarColumn(), MofNCompleteColumn(), "reviews", TimeRemainingColumn())
        # Results bound for the same terminal go above the bar; those bound for a pipe are left alone.
        with Progress(
            *columns,
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=sys.stdout.isatty(),
            refresh_per_second=4,
        ) as progress:
            yield partial(progress.advance, progress.add_task("", total=total, completed=done))
