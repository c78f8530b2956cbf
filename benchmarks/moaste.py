"""Compares MOASTE's ways to decode: by their F1 on a dev set, or by their speed beside a bare BERT-base forward pass.

python benchmarks/moaste.py MODEL [--dev aste-v2/14res] [--sentences 1000]
"""

import argparse
import statistics
from itertools import product

import torch
from inference import baseline_speed
from measuring import hardware, sample_sentences, seconds
from transformers import pipeline

from aspectra.data_scripts import load_corpus
from aspectra.evaluation.scores import score_triplets
from aspectra.schema import TRIPLET_TASK

BEAMS = (1, 4)
THRESHOLDS = (0.1, 0.3, 0.5, 0.7, 0.8, 0.9)
ROUNDS = 3


def dev_scores(model: str, corpus: str) -> None:
    extract = pipeline(TRIPLET_TASK, model=model)
    dev = load_corpus(corpus)["validation"].to_dict()
    print(f"Triplet F1 on the dev set of {corpus}, by threshold.\n")
    print(f"| num_beams | joint_scores | {' | '.join(map(str, THRESHOLDS))} |\n" + "|---" * (2 + len(THRESHOLDS)) + "|")
    for beams, joint in product(BEAMS, (True, False)):
        extract.model.config.update({"num_beams": beams, "joint_scores": joint})
        found = extract(dev["text"], threshold=min(THRESHOLDS))
        kept = ([[t for t in triplets if t["score"] >= threshold] for triplets in found] for threshold in THRESHOLDS)
        cells = (f"{100 * score_triplets(dev['triplets'], predicted)['triplet_f1']:.2f}" for predicted in kept)
        print(f"| {beams} | {joint} | {' | '.join(cells)} |", flush=True)


def throughput(model: str, size: int) -> None:
    """Raw text to final triplets on the CPU, parsing included. Each ratio is within one round."""
    extract = pipeline(TRIPLET_TASK, model=model, device="cpu")
    sentences = sample_sentences()[:size]
    triplets = statistics.mean(map(len, extract(sentences[:100])))
    print(f"{hardware()}, {torch.get_num_threads()} threads. {triplets:.1f} triplets a sentence.\n")
    print("| Round | Baseline, /s |" + "".join(f" {beams} beams, /s | Ratio |" for beams in BEAMS))
    print("|---:" * (2 + 2 * len(BEAMS)) + "|")
    for number in range(1, ROUNDS + 1):
        base = baseline_speed(sentences)
        cells = [str(number), f"{base:.1f}"]
        for beams in BEAMS:
            extract.model.config.num_beams = beams
            speed = len(sentences) / seconds(extract, sentences)
            cells += [f"{speed:.1f}", f"{speed / base:.2f}"]
        print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", help="a trained MOASTE checkpoint")
    parser.add_argument("--dev", metavar="CORPUS", help="score this corpus's dev set, and time nothing")
    parser.add_argument("--sentences", type=int, default=1000, help="how many unlabelled sentences to time")
    args = parser.parse_args()
    if args.dev:
        dev_scores(args.model, args.dev)
    else:
        throughput(args.model, args.sentences)


if __name__ == "__main__":
    main()
