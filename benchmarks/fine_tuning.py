"""What 100 corrected reviews of a new domain gain there, and what they cost elsewhere.

    python benchmarks/fine_tuning.py                      # the default settings, on the test sets
    python benchmarks/fine_tuning.py --timing             # how long one `aspectra train` takes on the CPU
    python benchmarks/fine_tuning.py --dev --settings "--num_train_epochs 4" "--lora true" [--then-test]

The corrected reviews are the dev labels of one domain of `review-points/unseen`. The figures are changes in F1, in
points: point F1 on that domain, on the other unseen domains and on `review-points/seen`, and the exact F1 of the
explicit output on `aste-v2/14res`.

`--dev` is for choosing settings, and reads no test set. It trains on two thirds of the domain's dev reviews and scores
the rest, a different third for each seed. `--then-test` goes on to test the settings that did best there.
"""

import argparse
import json
import random
import shlex
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import islice, product
from multiprocessing import get_context
from pathlib import Path
from statistics import mean, stdev
from tempfile import TemporaryDirectory
from typing import NamedTuple

from measuring import command

from aspectra import TripletExtractor
from aspectra.data_scripts import load_corpus
from aspectra.data_scripts.corpora.catalog import CORPORA
from aspectra.data_scripts.corpora.downloads import fetch
from aspectra.data_scripts.label_files import write_json_lines
from aspectra.data_scripts.overlap import remove_overlap
from aspectra.evaluation.points import score_points
from aspectra.evaluation.scores import score_triplets
from aspectra.schema import Example

REVIEWS = 100
MOST_LOST = 1.0
COLUMNS = ("The domain", "Its complaints", "Other new domains", "Trained-on domains", "Explicit output")
_UNSEEN = "review-points/unseen"


class Trial(NamedTuple):
    flags: str
    split: str
    domain: str
    seed: int


@cache
def by_domain(split: str) -> dict[str, list[Example]]:
    lines = fetch(CORPORA[_UNSEEN].files[split]).read_bytes().splitlines()
    domains: dict[str, list[Example]] = {}
    for line, example in zip(lines, load_corpus(_UNSEEN)[split], strict=True):
        domains.setdefault(json.loads(line)["domain"], []).append(example)
    return domains


@cache
def corpus(name: str, split: str) -> list[Example]:
    return load_corpus(name)[split].to_list()


def labels_and_scored(split: str, domain: str, seed: int) -> tuple[list[Example], list[Example]]:
    dev = by_domain("validation")[domain]
    scored = by_domain("test")[domain] if split == "test" else dev[seed % 3 :: 3]
    labels = remove_overlap(dev, [example["text"] for example in scored])
    return random.Random(seed).sample(labels, min(REVIEWS, len(labels))), scored


def measure(model: str, device: str, split: str, domain: str, seed: int) -> list[float]:
    """A figure for each of `COLUMNS`."""
    extractor = TripletExtractor.load(model, device)

    def scores(examples: Sequence[Example], explicit: bool = False) -> dict[str, float]:
        predicted = list(
            extractor.extract((example["text"] for example in examples), explicit=explicit, any_language=True)
        )
        return (score_triplets if explicit else score_points)([example["triplets"] for example in examples], predicted)

    own = scores(labels_and_scored(split, domain, seed)[1])
    others = scores([example for name, some in by_domain(split).items() if name != domain for example in some])
    seen, explicit = scores(corpus("review-points/seen", split)), scores(corpus("aste-v2/14res", split), True)
    figures = own["point_f1"], own["complaint_f1"], others["point_f1"], seen["point_f1"], explicit["triplet_f1"]
    return [100 * figure for figure in figures]


def training_flags(model: str, trial: Trial, folder: str) -> list[str]:
    write_json_lines(file := Path(folder, "labels.jsonl"), labels_and_scored(*trial[1:])[0])
    files = ["--model", model, "--train_file", str(file), "--output_dir", f"{folder}/model"]
    return [*files, "--seed", str(trial.seed), "--languages", "en", "--disable_tqdm", "true", *shlex.split(trial.flags)]


def fine_tune(model: str, device: str, trial: Trial) -> list[float]:
    """What `measure` gives for the fine-tuned model, loaded from its folder as a user would."""
    from aspectra.training.runs.run import run_training

    with TemporaryDirectory() as folder:
        quiet = ["--logging_strategy", "no", *(["--use_cpu"] if device == "cpu" else ["--export", "false"])]
        run_training([*training_flags(model, trial, folder), *quiet])
        return measure(f"{folder}/model", device, *trial[1:])


def compare(
    pool: ProcessPoolExecutor, args: argparse.Namespace, settings: Sequence[str], split: str, seeds: Sequence[int]
) -> Iterator[tuple[str, list[float]]]:
    """Print a row for each of `settings` as it ends, and give its mean changes."""
    cases = list(product([split], args.domains, seeds))
    before = list(pool.map(partial(measure, args.model, args.device), *zip(*cases, strict=True)))
    print(f"\n| Settings, on {split} | {' | '.join(COLUMNS)} | Standard error | {' | '.join(args.domains)} |")
    print("|---" + "|--:" * (len(COLUMNS) + 1 + len(args.domains)) + "|")
    print(f"| F1 before | {' | '.join(f'{mean(column):.1f}' for column in zip(*before, strict=True))} |", flush=True)
    trials = [Trial(flags, *case) for flags in settings for case in cases]
    futures = [pool.submit(fine_tune, args.model, args.device, trial) for trial in trials]
    results = (future.result() for future in futures)
    for flags in settings:
        runs = zip(islice(results, len(cases)), before, strict=True)
        changes = [[new - old for new, old in zip(*run, strict=True)] for run in runs]
        means, gains = [mean(column) for column in zip(*changes, strict=True)], [change[0] for change in changes]
        error = stdev(gains) / len(gains) ** 0.5 if len(gains) > 1 else float("nan")
        by_domains = [mean(gains[i : i + len(seeds)]) for i in range(0, len(gains), len(seeds))]
        cells = [*(f"{change:+.1f}" for change in means), f"{error:.1f}", *(f"{gain:+.1f}" for gain in by_domains)]
        print(f"| {flags or 'default'} | {' | '.join(cells)} |", flush=True)
        yield flags, means
        if split != "test" and time.monotonic() > args.deadline:
            break
    for future in futures:
        future.cancel()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="default")
    parser.add_argument("--domains", nargs="+", default=list(by_domain("validation")))
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--dev-seeds", nargs="+", type=int, help="Default: those of --seeds.")
    parser.add_argument("--settings", nargs="+", default=[""], help="Each is a string of `aspectra train` flags.")
    parser.add_argument("--dev", action="store_true")
    parser.add_argument("--then-test", action="store_true")
    parser.add_argument("--dev-minutes", type=float, default=float("inf"), help="Try no further settings after this.")
    parser.add_argument("--timing", action="store_true")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--processes", type=int, default=1)
    args = parser.parse_args()
    args.deadline, settings = time.monotonic() + 60 * args.dev_minutes, args.settings

    if args.timing:
        with TemporaryDirectory() as folder:
            trial = Trial(settings[0], "test", args.domains[0], args.seeds[0])
            run = command("train", *training_flags(args.model, trial, folder), "--use_cpu")
        print(f"{REVIEWS} reviews of {trial.domain}: {run.seconds:.0f} s, {run.megabytes:.0f} MB")
        return
    for name in _UNSEEN, "review-points/seen", "aste-v2/14res":
        load_corpus(name)  # Into the cache, once for all processes.
    with ProcessPoolExecutor(args.processes, get_context("spawn")) as pool:
        if args.dev:
            tried = dict(compare(pool, args, settings, "validation", args.dev_seeds or args.seeds))
            settings = [max(tried, key=lambda flags: (min(*tried[flags][2:4], -MOST_LOST), tried[flags][0]))]
            print(f"\nBest on dev: {settings[0] or 'default'}")
        if args.then_test or not args.dev:
            list(compare(pool, args, settings, "test", args.seeds))


if __name__ == "__main__":
    main()
