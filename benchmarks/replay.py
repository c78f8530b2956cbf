"""`replay.py SAVED ARGUMENTS` runs `aspectra ARGUMENTS` with the triplets of a label file in place of the model's."""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, ClassVar
from unittest.mock import patch

from aspectra.cli.app import main
from aspectra.schema import Triplet


class Replay:
    fingerprint, conventions, has_topics = "replay", ("explicit",), False
    config: ClassVar[dict[str, Any]] = {}

    def threshold(self, explicit: bool = False) -> float:
        return 0.5

    def extract(self, texts: Iterable[str], **_: Any) -> Iterator[list[Triplet]]:
        with Path(sys.argv[1]).open("rb") as saved:
            for _text, line in zip(texts, saved, strict=True):
                yield json.loads(line)["triplets"]


if __name__ == "__main__":
    with patch("aspectra.cli.options.ModelOptions.load_extractor", return_value=Replay()):
        main(sys.argv[2:])
