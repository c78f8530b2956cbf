"""The errors that a user can mend. The command line prints them as one line."""

import re
from collections.abc import Iterable, Sequence
from importlib.util import find_spec

# What `parameter` writes: the name, then the value or nothing.
PARAMETER = re.compile(r"`([a-z_]+)=([^`]*)`")


class AspectraError(ValueError):
    """Input that Aspectra cannot use. The message names the value and what was expected."""


class NotTextError(AspectraError, TypeError):
    """Something other than a string was given as a text."""


class UnknownOptionError(AspectraError, TypeError):
    """A keyword that the function does not take."""

    @classmethod
    def check(cls, given: Iterable[str], known: Sequence[str]) -> None:
        if unknown := set(given) - set(known):
            raise cls(f"There is no option {min(unknown)!r}. The options are: {', '.join(known)}.")


class MissingExtraError(AspectraError, ImportError):
    """A feature's optional libraries are not installed."""


def parameter(name: str, value: str | float | bool | None = None) -> str:
    """How a message names a setting: `encoding=`, or `quotes=False`. A command shows its own option in that place."""
    return f"`{name}={'' if value is None else repr(value)}`"


def require_extra(extra: str, *modules: str) -> None:
    """Raise `MissingExtraError`, with the install command, unless all of `modules` are installed."""
    missing = [module for module in modules if find_spec(module) is None]
    if missing:
        raise MissingExtraError(
            f'This needs {", ".join(missing)}. In your clone of Aspectra, run: pip install ".[{extra}]"'
        )
