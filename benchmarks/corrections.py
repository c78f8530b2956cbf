"""What corrections of a new domain change with no training: on that domain's other reviews, and elsewhere.

    python benchmarks/corrections.py [--model FOLDER] [--dev]

For each domain of `review-points/unseen`, the corrections are 100 of its dev reviews, and its test reviews are scored.
"Elsewhere" is `review-points/seen`, a quarter of it with each domain's corrections. `--dev` is for choosing settings,
and reads no test set: each third of a domain's dev reviews is scored with the other two as corrections.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from compare_recipes import f1, paired_difference
from fine_tuning import by_domain, corpus, labels_and_scored
from measuring import seconds

from aspectra import TripletExtractor
from aspectra.data_scripts.label_files import write_json_lines
from aspectra.evaluation.matching import PerText
from aspectra.evaluation.points import count_points
from aspectra.schema import Example

MEASURES = {"point": "Point F1", "point_with_aspect": "With the aspect", "complaint": "Complaints", "topic": "Topics"}


def count(gold: PerText, predicted: PerText, measure: str) -> np.ndarray:
    """[texts, 3]. Topics are each review's (topic, sentiment) pairs, where the name must be the label's own."""
    if measure != "topic":
        return np.array(count_points(gold, predicted, measure))
    tags = ([{(p.get("topic"), p["sentiment"]) for p in points} for points in side] for side in (gold, predicted))
    return np.array([(len(wanted & found), len(found), len(wanted)) for wanted, found in zip(*tags, strict=True)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="default")
    parser.add_argument("--dev", action="store_true")
    args = parser.parse_args()
    split, extractor = "validation" if args.dev else "test", TripletExtractor.load(args.model, "cpu")
    trials = [(domain, seed) for domain in by_domain("validation") for seed in ((1, 2, 3) if args.dev else (1,))]
    gold: dict[str, list] = defaultdict(list)
    found: dict[tuple[str, bool], list] = defaultdict(list)
    loading, extracting = [], {False: 0.0, True: 0.0}

    def extract(place: str, examples: Sequence[Example], file: Path) -> None:
        gold[place] += [example["triplets"] for example in examples]
        for corrected in False, True:
            start, texts = time.perf_counter(), [example["text"] for example in examples]
            found[place, corrected] += extractor.extract(texts, corrections=file if corrected else None)
            extracting[corrected] += time.perf_counter() - start

    with TemporaryDirectory() as folder:
        for number, (domain, seed) in enumerate(trials):
            labels, scored = labels_and_scored(split, domain, seed)
            write_json_lines(file := Path(folder, f"{number}.jsonl"), labels)
            loading.append(seconds(lambda file=file: extractor.extract([], corrections=file)))
            extract("The corrected domain", scored, file)
            extract("Elsewhere", corpus("review-points/seen", split)[number :: len(trials)], file)

    print("| Reviews | Score | Before | After | Change, with its 95% interval |\n|---|---|--:|--:|--:|")
    for place, wanted in gold.items():
        for measure, name in MEASURES.items():
            before, after = (count(wanted, found[place, corrected], measure) for corrected in (False, True))
            change = paired_difference({place: {0: after}}, {place: {0: before}})
            print(f"| {place} | {name} | {f1(before.sum(0)):.1f} | {f1(after.sum(0)):.1f} | {change} |")
    print(f"\nLoading takes at most {max(loading):.2f} s.")
    print(f"Extraction takes {extracting[True] / extracting[False]:.2f} times as long as without corrections.")


if __name__ == "__main__":
    main()
