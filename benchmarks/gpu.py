"""Sentences a second on a GPU, from raw text to triplets, in one process and in a pool of them.

python benchmarks/gpu.py [--model DIR] [--processes 12] [--size 100000] [--profile]
"""

import argparse
import cProfile
import json
import pstats
import time
from collections.abc import Sequence
from pathlib import Path

from aspectra.inference import TripletExtractor
from aspectra.inference.pool import ExtractorPool

WARM_UP_SENTENCES = 1024  # For each process. They are not among those that are timed.


def timed(label: str, extractor: TripletExtractor | ExtractorPool, sentences: Sequence[str]) -> None:
    start = time.perf_counter()
    triplets = sum(map(len, extractor.extract(sentences)))
    seconds = time.perf_counter() - start
    print(
        f"| {label} | {len(sentences):,} | {triplets:,} | {seconds:.1f} | {len(sentences) / seconds:,.0f} |", flush=True
    )


def read_sentences(file: Path | None) -> list[str]:
    if file:
        return json.loads(file.read_text(encoding="utf-8"))
    from measuring import sample_sentences  # Here, since each process of a pool imports this file.

    return sample_sentences()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", default="default")
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--processes", type=int, default=12, help="1 runs without a pool")
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--sentences", type=Path, help="a JSON list; default: the unlabelled Amazon and Yelp reviews")
    parser.add_argument("--profile", action="store_true", help="with one process, also say where its time goes")
    args = parser.parse_args()

    sentences = read_sentences(args.sentences)
    sentences, others = sentences[: args.size], sentences[args.size :]
    print("| Run | Sentences | Triplets | s | Sentences a second |\n|---" + "|--:" * 4 + "|")
    if args.processes > 1:
        with ExtractorPool(args.processes, args.model, args.device) as pool:
            timed("Starting the pool", pool, others[: 2 * WARM_UP_SENTENCES * args.processes])
            timed(f"{args.processes} processes", pool, sentences)
        return
    extractor = TripletExtractor.load(args.model, args.device)
    list(extractor.extract(others[:WARM_UP_SENTENCES]))
    timed("One process", extractor, sentences)
    if args.profile:
        with cProfile.Profile() as profile:
            list(extractor.extract(others[-5000:]))
        pstats.Stats(profile).sort_stats("cumulative").print_stats("aspectra", 30)


if __name__ == "__main__":
    main()
