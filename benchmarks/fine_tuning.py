"""What a few hundred labelled sentences of a new domain gain, and how long `aspectra train` takes on them.

    python benchmarks/fine_tuning.py [--domains pet toy] [--seeds 1 2 3] [--split validation] [-- FLAGS]

The labels are the first reviews of a DMASTE domain's dev file. Both models are scored as users run them, from their
saved folders, on the domain's test set. With `--split validation` they are scored on the rest of the dev file, for
choosing settings.
"""

import argparse
import subprocess
import sys
import time
from itertools import accumulate
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from aspectra import TripletExtractor
from aspectra.data_scripts import load_corpus
from aspectra.data_scripts.label_files import write_json_lines
from aspectra.data_scripts.overlap import remove_overlap
from aspectra.evaluation.scores import score_triplets
from aspectra.schema import Example
from aspectra.text.sentences import split_sentences

METHODS = {"full": [], "lora": ["--lora"]}


def measure(model: str | Path, examples: list[Example]) -> tuple[float, float]:
    """Triplet F1 in points, and reviews a second in the better of two passes."""
    extractor = TripletExtractor.load(model, "cpu")
    speed = 0.0
    for _ in range(2):
        start = time.perf_counter()
        predicted = list(extractor.extract(example["text"] for example in examples))
        speed = max(speed, len(examples) / (time.perf_counter() - start))
    return 100 * score_triplets([example["triplets"] for example in examples], predicted)["triplet_f1"], speed


def fine_tune(labels: list[Example], scored: list[Example], flags: list[str]) -> tuple[float, float, float]:
    """What `measure` gives for the new model, and the seconds of the whole command."""
    with TemporaryDirectory() as folder:
        write_json_lines(file := Path(folder, "labels.jsonl"), labels)
        command = [sys.executable, Path(__file__).parents[1] / "train.py", "--train_file", file, "--use_cpu", *flags]
        start = time.perf_counter()
        done = subprocess.run([*map(str, command), "--output_dir", f"{folder}/model"], capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if done.returncode:
            sys.exit(done.stderr)
        return *measure(Path(folder, "model"), scored), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="default")
    parser.add_argument("--domains", nargs="+", default=["pet", "toy"])
    parser.add_argument("--methods", nargs="+", default=list(METHODS), choices=METHODS)
    parser.add_argument("--sentences", type=int, default=300)
    parser.add_argument("--seeds", nargs="+", default=["42"])
    parser.add_argument("--split", default="test", choices=["test", "validation"])
    parser.add_argument("flags", nargs="*", help="Further flags of `aspectra train`, after --.")
    args = parser.parse_args()

    print("| Domain | Reviews | Method | F1 before | F1 after | Gain | Seconds | Reviews/s before | After |")
    print("|---" * 9 + "|")
    for domain in args.domains:
        corpus = load_corpus(f"dmaste/{domain}")
        dev = remove_overlap(corpus["validation"].to_list(), corpus["test"]["text"])
        totals = accumulate(len(list(split_sentences(example["text"]))) for example in dev)
        size = sum(total <= args.sentences for total in totals)
        labels, scored = dev[:size], corpus["test"].to_list() if args.split == "test" else dev[size:]
        before, speed_before = measure(args.model, scored)
        for method in args.methods:
            flags = ["--model", args.model, *METHODS[method], *args.flags]
            runs = [fine_tune(labels, scored, [*flags, "--seed", seed]) for seed in args.seeds]
            after, speed, seconds = map(mean, zip(*runs, strict=True))
            figures = (
                f"{before:.1f} | {after:.1f} | {after - before:+.1f} | {seconds:.0f} | {speed_before:.0f} | {speed:.0f}"
            )
            print(f"| {domain} | {size} | {method} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
