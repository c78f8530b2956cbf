"""A triplet model's accuracy on the papers' task, in and out of its domains.

python benchmarks/accuracy.py [--model DIR] [--split validation] [--curve]
"""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from aspectra import TripletExtractor
from aspectra.data_scripts import load_corpus
from aspectra.evaluation.calibration import calibration_error, scores_and_hits
from aspectra.evaluation.matching import Counts, count_matches, paired_keys
from aspectra.evaluation.points import count_points
from aspectra.schema import Example, Triplet
from aspectra.text.words import content_key
from aspectra.training.data.convention import PRONOUNS

PROBES = Path(__file__).with_name("probes")
GROUPS = {
    "D_b": [f"aste-v2/{name}" for name in ("14res", "14lap", "15res", "16res")],
    "DMASTE, trained on": [f"dmaste/{name}" for name in ("beauty", "electronics", "fashion", "home")],
    "DMASTE, new domains": [f"dmaste/{name}" for name in ("book", "grocery", "pet", "toy")],
    "MEMD": [f"memd-absa/{name}" for name in ("restaurant", "laptop", "hotel")],
}
_THRESHOLDS = (0.1, 0.2, 0.3, 0.35, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_SPACE_BEFORE = re.compile(r" (?=[.,!?;:%)]|n't\b|'(?:s|re|ve|ll|d|m)\b)|(?<=[($]) ")

Found = list[list[Triplet]]


def load(name: str, split: str) -> list[Example]:
    """Outside D_b, only the triplets with both terms in the text, and an aspect that is no pronoun."""
    examples = load_corpus(name)[split].to_list()
    for example in examples if name not in GROUPS["D_b"] else ():
        named = (label for label in example["triplets"] if label["aspect"] and label["opinion"])
        example["triplets"] = [label for label in named if label["aspect"].lower() not in PRONOUNS]
    return examples


def typed_naturally(example: Any) -> Example:
    """The example without the spaces that the corpus puts before marks and inside contractions."""
    gone = [space.start() for space in _SPACE_BEFORE.finditer(example["text"])]
    labels: list[Any] = [
        {key: value - sum(i < value for i in gone) if isinstance(value, int) else value for key, value in label.items()}
        for label in example["triplets"]
    ]
    return {"text": _SPACE_BEFORE.sub("", example["text"]), "triplets": labels}


def scores(examples: Sequence[Example], found: Found, threshold: float) -> list[float]:
    """Exact precision, recall and F1, and the same where spans need only overlap."""
    gold = [example["triplets"] for example in examples]
    found = [[triplet for triplet in triplets if triplet["score"] >= threshold] for triplets in found]
    counts = count_matches(paired_keys(gold, found)), Counts.total(count_points(gold, found, "point_with_aspect"))
    return [100 * score for count in counts for score in count.scores.values()]


def row(name: object, figures: Sequence[float]) -> None:
    print(f"| {name} | {' | '.join(f'{figure:.1f}' for figure in figures)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--split", default="test", choices=("validation", "test"))
    parser.add_argument("--curve", action="store_true", help="Add precision and recall at each threshold.")
    args = parser.parse_args()
    extractor = TripletExtractor.load(args.model)
    threshold = extractor.threshold(explicit=True)

    def run(examples: list[Example]) -> tuple[list[Example], Found]:
        return examples, list(extractor.extract([e["text"] for e in examples], _THRESHOLDS[0], explicit=True))

    runs = {name: run(load(name, args.split)) for names in GROUPS.values() for name in names}

    def of_group(group: str, threshold: float) -> list[float]:
        return list(map(mean, zip(*(scores(*runs[name], threshold) for name in GROUPS[group]), strict=True)))

    print(f"Threshold {threshold}\n| | P | R | F1 | Overlap P | R | F1 |")
    for group, names in GROUPS.items():
        for name in names:
            row(name, scores(*runs[name], threshold))
        row(f"Mean of {group}", of_group(group, threshold))
    typed = [scores(*run(list(map(typed_naturally, runs[name][0]))), threshold)[2] for name in GROUPS["D_b"]]
    print(f"\nMean F1 of D_b, typed naturally: {mean(typed):.1f}")

    # D_b's sets share sentences, and each counts once here.
    pooled = {
        content_key(e["text"]): (e, found) for name in GROUPS["D_b"] for e, found in zip(*runs[name], strict=True)
    }
    chances, hits = scores_and_hits(
        [e["triplets"] for e, _ in pooled.values()], [found for _, found in pooled.values()]
    )
    for floor in _THRESHOLDS[0], threshold:
        error = calibration_error(chances[chances >= floor], hits[chances >= floor])
        print(f"Calibration error on D_b, of the scores from {floor}: {error:.3f}")
    if args.curve:
        print(
            "\n| Threshold | D_b P | R | F1 | DMASTE trained on, overlap P | R | F1 | New domains, overlap P | R | F1 |"
        )
        for each in _THRESHOLDS:
            d_b, trained, new = (of_group(group, each) for group in list(GROUPS)[:3])
            row(each, d_b[:3] + trained[3:] + new[3:])


if __name__ == "__main__":
    main()
