"""A dataclass field that is a command-line flag."""

from dataclasses import field
from typing import Any


def flag(default: Any, help: str) -> Any:
    return field(default=default, metadata={"help": help})
