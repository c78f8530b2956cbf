"""Characters that steer a terminal, turn the direction of its text or break a line unseen, spelled out."""

import re

_STEERING = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


def escaped(text: str) -> str:
    """For a person to read: an escape character is shown as `\\x1b`. Line feeds stay."""
    return _STEERING.sub(lambda match: ascii(match[0])[1:-1], text)


def escaped_json(line: str) -> str:
    """JSON with the same value."""
    return _STEERING.sub(lambda match: f"\\u{ord(match[0]):04x}", line)
