"""From a label file to checked corrections. It needs no model."""

import hashlib
import json
import os
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Self

from aspectra.errors import AspectraError
from aspectra.schema import Example

if TYPE_CHECKING:
    from aspectra.data_scripts.label_files import Labels

# Every new point is compared with every corrected one, so many corrections make extraction slow.
MAX_CHARACTERS, MAX_TEXT_CHARACTERS = 2_000_000, 100_000


@dataclass(frozen=True)
class Corrections:
    """Labelled texts, ready for `TripletExtractor.extract`. Two with the same labels have the same `digest`."""

    examples: list[Example] = field(compare=False, repr=False)
    digest: str

    @classmethod
    def of(cls, examples: list[Example]) -> Self:
        return cls(examples, hashlib.sha256(json.dumps(examples).encode()).hexdigest())


def read_corrections(labels: "Labels | Corrections") -> Corrections:
    """Takes what `read_labels` takes. A file is read again only when its content has changed."""
    if isinstance(labels, Corrections):
        return labels
    if isinstance(labels, str | os.PathLike) and (path := Path(labels).expanduser()).is_file():
        with path.open("rb") as file:
            return _read_file(str(labels), hashlib.file_digest(file, "sha256").digest())
    return _read(labels)


@lru_cache(maxsize=4)
def _read_file(name: str, _content_digest: bytes) -> Corrections:
    return _read(name)


def _read(labels: "Labels") -> Corrections:
    from aspectra.data_scripts.label_files import read_labels  # Its table readers would slow every start.

    given = [] if isinstance(labels, list | tuple) and not labels else read_labels(labels, needs_opinions=True)
    examples = list({example["text"]: example for example in given}.values())  # Of two for one text, the later stands.
    if (characters := sum(len(example["text"]) for example in examples)) > MAX_CHARACTERS:
        raise AspectraError(
            f"The corrected texts have {characters:,} characters; the limit is {MAX_CHARACTERS:,}. "
            "With so many labels, fine-tune a model on them."
        )
    for text in (example["text"] for example in examples):
        if len(text) > MAX_TEXT_CHARACTERS:
            raise AspectraError(
                f"The corrected text {text!r:.60} has {len(text):,} characters; the limit is {MAX_TEXT_CHARACTERS:,}. "
                "Give only the sentences that you corrected."
            )
    return Corrections.of(examples)
