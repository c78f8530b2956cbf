"""Writes the teacher's soft labels of the sentences from mentions.py."""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np

from aspectra.data_scripts.label_files import write_json_lines
from aspectra.data_scripts.labels import labelled
from aspectra.inference import AspectClassifier
from aspectra.inference.temperature import with_temperature
from aspectra.schema import Example
from aspectra.tables import atomic_output

TEMPERATURE = 1.5  # The teacher is too sure of itself. Flatter probabilities tell the student which cases are close.


def soft_example(text: str, results: list[Any]) -> Example:
    labels = []
    for result in results:
        if result["sentiment"]:
            label = labelled(text, (result["aspect_start"], result["aspect_end"]), None, result["sentiment"])
            label["probabilities"] = with_temperature(np.array(result["probabilities"]), TEMPERATURE).round(2).tolist()
            labels.append(label)
    return {"text": text, "triplets": labels}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher")
    parser.add_argument("mentions", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()

    items = [json.loads(line) for line in args.mentions.read_bytes().splitlines()]
    results = AspectClassifier.load(args.teacher).classify(items, any_language=True, probabilities=True)
    examples = map(soft_example, (item["text"] for item in items), results)
    with atomic_output(args.output) as path:
        write_json_lines(path, (example for example in examples if example["triplets"]))


if __name__ == "__main__":
    main()
