"""The user's topics as one checked value, from a dict, a list or a file."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from aspectra.errors import AspectraError
from aspectra.text.files import read_text
from aspectra.text.words import content_key
from aspectra.topics.name_lists import parse_name_lists

MOST_TOPICS, MOST_HINTS, LONGEST_HINT = 1_000, 10_000, 1_000
_LARGEST_FILE = 50_000_000
_JSON_START = re.compile(r'\s*(\{|\[\s*["{\]])')
_FORMAT_KEY, _FORMAT = "learned_topics_format", 1


@dataclass(frozen=True)
class TopicSet:
    """Topics with their hints and, if they were learned, their weights. Iterating over it gives the names."""

    names: tuple[str, ...]
    hints: tuple[tuple[str, ...], ...]
    weights: bytes = field(default=b"", repr=False)  # float32, a row for each topic.

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    @property
    def weight_matrix(self) -> np.ndarray:
        return np.frombuffer(self.weights, np.float32).reshape(len(self.names), -1)

    @property
    def digest(self) -> str:
        """Equal for two sets that sort points alike."""
        return hashlib.sha256(json.dumps([self.names, self.hints]).encode() + self.weights).hexdigest()

    def to_json(self) -> str:
        """What `read_topics` reads back from a file."""
        content: dict[str, Any] = dict(zip(self.names, self.hints, strict=True))
        if self.weights:
            weights = [[float(str(weight)) for weight in row] for row in self.weight_matrix]
            content = {_FORMAT_KEY: _FORMAT, "topics": content, "weights": weights}
        return json.dumps(content, separators=(",", ":")) + "\n"


# Hints by name, names alone, or a file: of lines `name: hint, another hint`, or of learned topics.
Topics = TopicSet | Mapping[str, Iterable[str] | str | None] | Iterable[str] | str | os.PathLike[str]


def read_topics(topics: Topics) -> TopicSet:
    """Check the topics, and read them if they are in a file."""
    if isinstance(topics, TopicSet):
        return topics
    if isinstance(topics, str | os.PathLike):
        return _of_file(Path(topics).expanduser())
    return _checked(topics)


def _of_file(path: Path) -> TopicSet:
    if not path.exists() or path.is_dir():
        raise AspectraError(f"There is no topics file {path}. In Python, names go in a list, even a single one.")
    if path.stat().st_size > _LARGEST_FILE:
        raise AspectraError(f"{path} has over {_LARGEST_FILE // 10**6} MB, so it is no topics file.")
    text = read_text(path)
    lists = None if _JSON_START.match(text) else parse_name_lists(text, path)
    marks = "\t,;:" if path.suffix.lower() in (".csv", ".tsv") else "\t"
    if cells := next((name for name in lists or () if any(mark in name for mark in marks)), None):
        raise AspectraError(
            f"{path} seems to be a table, with {cells!r:.60} as one name. Write a text file with a line "
            "'name: hint, another hint' for each topic."
        )
    try:
        return _of_json(json.loads(text)) if lists is None else _checked(lists)
    except AspectraError as error:
        raise AspectraError(f"{path}: {error}") from None
    except (ValueError, LookupError, TypeError, RecursionError, OverflowError) as error:
        raise AspectraError(f"{path} is damaged, or is JSON that holds no topics: {error}.") from None


def _of_json(content: Any) -> TopicSet:
    if not isinstance(content, dict) or _FORMAT_KEY not in content:
        return _checked(content)
    if content[_FORMAT_KEY] != _FORMAT:
        raise AspectraError("These topics were learned by a later release. Upgrade Aspectra.")
    named, weights = _checked(content["topics"]), np.array(content["weights"], np.float32)
    if weights.ndim != 2 or len(weights) != len(named.names) or not (weights.size and np.isfinite(weights).all()):
        raise AspectraError("The learned weights do not fit the topics. Learn them again.")
    return TopicSet(named.names, named.hints, weights.tobytes())


def _checked(topics: Any) -> TopicSet:
    if not isinstance(topics, Iterable):
        raise AspectraError(f"The topics are {topics!r:.60}: expected a dict of hints, a list of names, or a file.")
    hints: dict[str, dict[str, None]] = {}
    for name, given in topics.items() if isinstance(topics, Mapping) else ((name, ()) for name in topics):
        listed = [] if given is None else given if isinstance(given, Iterable) and type(given) is not str else [given]
        hints.setdefault(_checked_text(name, "A topic's name"), {}).update(
            dict.fromkeys(_checked_text(hint, f"A hint for {name!r}") for hint in listed)
        )
    if not 0 < len(hints) <= MOST_TOPICS:
        raise AspectraError(f"There are {len(hints):,} topics: expected from 1 to {MOST_TOPICS:,}.")
    if (count := sum(map(len, hints.values()))) > MOST_HINTS:
        raise AspectraError(f"There are {count:,} hints: expected at most {MOST_HINTS:,}.")
    spellings: dict[str, str] = {}
    for name in hints:
        if (other := spellings.setdefault(" ".join(name.casefold().split()), name)) != name:
            raise AspectraError(f"The topics {other!r} and {name!r} differ only in case or spacing. Keep one.")
    return TopicSet(tuple(hints), tuple(map(tuple, hints.values())))


def _checked_text(text: object, what: str) -> str:
    if not isinstance(text, str) or not content_key(text):
        raise AspectraError(f"{what} is {text!r:.60}: expected a string with a word in it.")
    if len(text) > LONGEST_HINT:
        raise AspectraError(f"{what} has {len(text):,} characters: expected at most {LONGEST_HINT:,}.")
    return str(text)
