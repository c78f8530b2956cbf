"""How a run tells its caller what it does."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

logger = logging.getLogger(__name__)


class Observer:
    """Logs a run's messages at the INFO level, and shows no progress. The command line overrides both."""

    def say(self, message: str) -> None:
        logger.info(message)

    @contextmanager
    def progress(self, done: int, total: int) -> Iterator[Callable[[], None]]:
        """Give a function for the run to call after each review."""
        yield lambda: None
