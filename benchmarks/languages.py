"""`languages.py FOLDER`: how well the language check tells English reviews from others, and what it costs.

The folder has JSON Lines files of English reviews under "text", and `other-languages.jsonl`, whose rows also have
"language". The check was tuned on the even lines of each file, so only the odd ones are scored.
"""

import json
import random
import sys
from pathlib import Path
from typing import Any

from measuring import hardware, seconds

from aspectra import TripletExtractor
from aspectra.text.language import other_language

_TIMED_REVIEWS = 1000


def held_out(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()[1::2]]


def main(folder: Path) -> None:
    others = held_out(others_file := folder / "other-languages.jsonl")
    english = [row["text"] for path in sorted(folder.glob("*.jsonl")) if path != others_file for row in held_out(path)]
    lost: list[str] = []
    loading = seconds(other_language, "Das Zimmer war schmutzig.", ["en"])
    checking = seconds(lost.extend, (text for text in english if other_language(text, ["en"])))
    found = [other_language(row["text"], ["en"]) for row in others]
    caught = sum(map(bool, found))
    named = sum(code == row["language"] for code, row in zip(found, others, strict=True))
    print(f"Other languages: {caught} of {len(others)} caught ({caught / len(others):.1%}), {named} named rightly")
    print(f"English: {len(lost)} of {len(english):,} lost ({len(lost) / len(english):.2%})")

    extractor, sample = TripletExtractor.load(), random.Random(0).sample(english, _TIMED_REVIEWS)
    extracting = seconds(lambda: list(extractor.extract(sample, any_language=True))) * len(english) / len(sample)
    print(f"Cost: {(loading + checking) / extracting:.1%} of the model's time on the English reviews")
    print(f"Of that, {loading:.1f} s are for loading the identifier, once. {hardware()}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
