"""Scores the predictions that train_recipes.py kept, and gives each recipe's difference from a baseline.

python benchmarks/compare_recipes.py FOLDER [--split validation|test] [--against NAME] [--only NAME...] [--ensemble]

The difference is that of the mean F1 over the corpora and seeds that both recipes have. Its 95% interval comes from a
paired bootstrap, which draws the same texts for both, and draws seeds too. With one seed it leaves training's own
randomness out. A second table counts one model's mistakes of each kind, as the mean of the seeds.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from aspectra.data_scripts import load_corpus
from aspectra.evaluation.matching import Key, count_matches, triplet_keys
from aspectra.evaluation.mistakes import KINDS, classify

_THRESHOLD, _RESAMPLES = 0.5, 5000

Scored = list[dict[Key, float]]  # For each text, the score of each triplet.
Counts = Mapping[str, Mapping[int, np.ndarray]]  # By corpus and seed: [texts, 3] right, predicted and gold triplets.


@cache
def gold_keys(corpus: str, split: str) -> list[set[Key]]:
    return [triplet_keys(labels) for labels in load_corpus(corpus)[split]["triplets"]]


def read_scored(texts: Sequence[Any]) -> Scored:
    return [{Key(tuple(a), tuple(o), sentiment): score for a, o, sentiment, score in rows} for rows in texts]


def mean_scores(models: Sequence[Scored]) -> Scored:
    totals = (sum(map(Counter, of_text), Counter[Any]()) for of_text in zip(*models, strict=True))
    return [{key: total / len(models) for key, total in of_text.items()} for of_text in totals]


def kept(scored: Scored) -> list[set[Key]]:
    return [{key for key, score in of_text.items() if score >= _THRESHOLD} for of_text in scored]


def count(scored: Scored, gold: Sequence[set[Key]]) -> np.ndarray:
    return np.array([count_matches([text]) for text in zip(gold, kept(scored), strict=True)])


def mistakes(scored: Scored, gold: Sequence[set[Key]]) -> list[int]:
    """How many there are of each of `KINDS`."""
    texts = zip(gold, kept(scored), strict=True)
    kinds = [kind for true, found in texts for kind, _, _ in classify(sorted(true - found), sorted(found - true), true)]
    return [kinds.count(kind) for kind in KINDS]


def f1(totals: np.ndarray) -> np.ndarray:
    return 200 * totals[..., 0] / np.maximum(totals[..., 1] + totals[..., 2], 1)


def paired_difference(ours: Counts, theirs: Counts) -> str:
    random, observed, resampled = np.random.default_rng(0), [], []
    for corpus in sorted(ours.keys() & theirs.keys()):
        if not (seeds := sorted(ours[corpus].keys() & theirs[corpus].keys())):
            continue
        both = np.array([[model[corpus][seed] for seed in seeds] for model in (ours, theirs)])  # [2, seeds, texts, 3]
        observed.append(np.subtract(*f1(both.sum(2))).mean())
        texts = both.shape[2]
        draws = random.multinomial(texts, np.full(texts, 1 / texts), _RESAMPLES)
        differences = np.subtract(*f1(draws @ both))  # [seeds, resamples]
        resampled.append(
            np.take_along_axis(differences, random.integers(len(seeds), size=differences.shape), 0).mean(0)
        )
    if not observed:
        return ""
    low, high = np.quantile(np.mean(resampled, 0), [0.025, 0.975])
    return f"{np.mean(observed):+.1f} ({low:+.1f} to {high:+.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", choices=["validation", "test"], default="validation")
    parser.add_argument("--against", default="base")
    parser.add_argument("--only", nargs="+", help="The recipes to score. By default all.")
    parser.add_argument("--ensemble", action="store_true", help="Score the mean of the seeds' scores, as one model.")
    args = parser.parse_args()

    scored: dict[tuple[str, str], dict[int, Scored]] = defaultdict(dict)
    for path in sorted(args.folder.glob("*.json")):
        run = json.loads(path.read_bytes())
        if not args.only or run["name"] in args.only:
            scored[run["name"], run["corpus"]][run["seed"]] = read_scored(run[args.split])
    counts: dict[str, dict[str, dict[int, np.ndarray]]] = defaultdict(dict)
    for (name, corpus), seeds in scored.items():
        models = {0: mean_scores(list(seeds.values()))} if args.ensemble else seeds
        counts[name][corpus] = {seed: count(model, gold_keys(corpus, args.split)) for seed, model in models.items()}

    corpora = sorted({corpus for _, corpus in scored})
    print(f"| Recipe | {' | '.join(corpora)} | Mean | Against {args.against} |\n|---|{'--:|' * (len(corpora) + 2)}")
    for name, ours in counts.items():
        means = {corpus: np.mean([f1(each.sum(0)) for each in seeds.values()]) for corpus, seeds in ours.items()}
        cells = [f"{means[c]:.1f} (n = {len(scored[name, c])})" if c in means else "" for c in corpora]
        difference = "" if name == args.against else paired_difference(ours, counts.get(args.against, {}))
        print(f"| {name} | {' | '.join(cells)} | {np.mean(list(means.values())):.1f} | {difference} |")

    print(f"\n| Recipe | Corpus | {' | '.join(KINDS)} |\n|---|---|{'--:|' * len(KINDS)}")
    for (name, corpus), seeds in scored.items():
        of_kinds = np.mean([mistakes(model, gold_keys(corpus, args.split)) for model in seeds.values()], 0)
        print(f"| {name} | {corpus} | {' | '.join(f'{mean:.0f}' for mean in of_kinds)} |")


if __name__ == "__main__":
    main()
