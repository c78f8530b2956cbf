"""Options that are given once and serve many calls."""

from collections.abc import Mapping
from typing import Any

from aspectra.inference.corrections import read_corrections
from aspectra.topics import read_topics


def with_files_read(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options of `TripletExtractor.extract`, with topics and corrections that no later call has to read."""
    readers: dict[str, Any] = {"topics": read_topics, "corrections": read_corrections}
    return {**options, **{name: readers[name](options[name]) for name in readers if options.get(name) is not None}}
