"""A model's complete output: against model-labelled points, people's labels, plain facts and star ratings.

python benchmarks/points.py [--model DIR] [--split validation] [--curve] [--context]
"""

import argparse
import json
import os
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import Any

from accuracy import GROUPS, PROBES, row

from aspectra import TripletExtractor
from aspectra.data_scripts import load_corpus
from aspectra.evaluation.calibration import calibration_error
from aspectra.evaluation.points import point_hits, score_points
from aspectra.schema import Triplet
from aspectra.text.sentences import split_sentences

_FLOOR, _CURVE = 0.1, (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
_COLUMNS = ["point_f1", "point_with_aspect_f1", "complaint_precision", "complaint_recall"]
_COLUMNS += ["praise_precision", "praise_recall", "request_f1"]
_SHORT = 3  # Words, in a sentence that may need the one before it.

Found = list[list[Triplet]]


def reviews(name: str, split: str) -> list[dict[str, Any]]:
    """With their stars, which the corpus loader leaves out."""
    file = f"{'unseen-' * (name == 'unseen')}{'dev' if split == 'validation' else 'test'}.jsonl"
    return list(map(json.loads, Path(os.environ["ASPECTRA_DATA_DIR"], "review-points", file).read_bytes().splitlines()))


def above(found: Found, threshold: float) -> Found:
    return [[point for point in points if point["score"] >= threshold] for points in found]


def figures(examples: list[Any], found: Found) -> list[float]:
    scores = score_points([example["triplets"] for example in examples], found)
    return [100 * scores[name] for name in _COLUMNS]


def complaining(examples: list[Any], found: list[Any], stars: int) -> float:
    rated = (points for example, points in zip(examples, found, strict=True) if example["stars"] == stars)
    return 100 * mean(any(point["sentiment"] == "negative" for point in points) for points in rated)


def with_context(text: str) -> str:
    """The text, of the same length, with each short sentence joined to the one before it."""
    characters, sentences = list(text), split_sentences(text)
    for (_, end), (start, stop) in pairwise(sentences):
        if len(text[start:stop].split()) <= _SHORT and text[end - 1] in ".?!":
            characters[end - 1] = ","
    return "".join(characters)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--split", default="test", choices=("validation", "test"))
    parser.add_argument("--curve", action="store_true", help="Add the unseen domains' scores at each threshold.")
    parser.add_argument("--context", action="store_true", help="Try reading short sentences with the one before.")
    parser.add_argument("--human", action="store_true", help="Add DMASTE and MEMD, with their implicit aspects.")
    args = parser.parse_args()
    extractor = TripletExtractor.load(args.model)
    threshold = extractor.threshold()
    sets = {name: reviews(name, args.split) for name in ("unseen", "seen")}
    found = {name: list(extractor.extract([e["text"] for e in examples], _FLOOR)) for name, examples in sets.items()}
    facts = list(extractor.extract((PROBES / "factual.txt").read_text().splitlines(), _FLOOR))

    print(f"Threshold {threshold}\n| | {' | '.join(_COLUMNS)} |")
    for name, examples in sets.items():
        row(name, figures(examples, above(found[name], threshold)))
    if args.context:
        joined = extractor.extract([with_context(example["text"]) for example in sets["unseen"]])
        row("unseen, with context", figures(sets["unseen"], list(joined)))
    for name, examples in sets.items():
        gold, kept = [example["triplets"] for example in examples], above(found[name], threshold)
        print(f"{name}: calibration error {calibration_error(*point_hits(gold, kept)):.3f}")
        for stars in 1, 5:
            ours, theirs = (complaining(examples, points, stars) for points in (kept, gold))
            print(f"  {stars}-star reviews with a complaint: {ours:.1f}% (in the labels: {theirs:.1f}%)")
    print(f"Factual sentences with a point: {sum(map(bool, above(facts, threshold)))} of {len(facts)}")
    if args.curve:
        print("| Threshold | the columns above | 1-star | 5-star | factual |")
        for each in _CURVE:
            kept = above(found["unseen"], each)
            shares = [complaining(sets["unseen"], kept, n) for n in (1, 5)]
            row(each, [*figures(sets["unseen"], kept), *shares, sum(map(bool, above(facts, each)))])
    for group, names in list(GROUPS.items())[1:] if args.human else ():
        corpora = [load_corpus(name)[args.split].to_list() for name in names]
        scores = [figures(rows, list(extractor.extract([e["text"] for e in rows]))) for rows in corpora]
        row(f"Mean of {group}", [mean(column) for column in zip(*scores, strict=True)][:-1])


if __name__ == "__main__":
    main()
