"""Times raw text to final triplets, beside a bare BERT-base forward pass over the same sentences in the same run.

python benchmarks/inference.py [--model DIR] [--sizes 10 1000 100000] [--parts throughput latency long-text]
"""

import argparse
import json
import statistics
import tempfile
from pathlib import Path

import torch
from measuring import command, hardware, sample_sentences, seconds
from transformers import AutoModel, AutoTokenizer, Pipeline, pipeline

from aspectra.schema import TRIPLET_TASK

BASELINE = "google-bert/bert-base-uncased"
BASELINE_SENTENCES = 1000  # Its speed on a larger input is taken from the first thousand, which are a random sample.


@torch.inference_mode()
def baseline_speed(sentences: list[str], device: str = "cpu") -> float:
    """Sentences a second: PyTorch, float32, length-sorted batches of 32. Tokenising is not timed."""
    tokenizer, model = AutoTokenizer.from_pretrained(BASELINE), AutoModel.from_pretrained(BASELINE).to(device)
    rows = sorted(tokenizer(sentences, truncation=True)["input_ids"], key=len)
    batches = [tokenizer.pad({"input_ids": rows[i : i + 32]}, return_tensors="pt") for i in range(0, len(rows), 32)]
    batches = [batch.to(device) for batch in batches]
    model(**batches[0])
    return len(rows) / seconds(lambda: [model(**batch).last_hidden_state[0, 0, 0].item() for batch in batches])


def throughput(extract: Pipeline, flags: list[str], sentences: list[str], sizes: list[int]) -> None:
    print("\n| Sentences | Baseline, /s | Pipeline, /s | Ratio | Command, /s | Ratio | Command's peak memory, MB |")
    print("|---:" * 7 + "|")
    for size in sizes:
        texts = sentences[:size]
        before = baseline_speed(texts[:BASELINE_SENTENCES], extract.device.type)
        piped = len(texts) / seconds(extract, texts)
        with tempfile.TemporaryDirectory() as folder:
            reviews = Path(folder, "reviews.jsonl")
            reviews.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
            run = command("extract", reviews, "-o", Path(folder, "triplets.jsonl"), *flags)
        base = (before + baseline_speed(texts[:BASELINE_SENTENCES], extract.device.type)) / 2
        called = len(texts) / run.seconds
        cells = f"{base:.1f} | {piped:.0f} | {piped / base:.1f} | {called:.0f} | {called / base:.1f}"
        print(f"| {len(texts):,} | {cells} | {run.megabytes:.0f} |", flush=True)


def latency(extract: Pipeline, flags: list[str], sentences: list[str]) -> None:
    times = [1000 * seconds(extract, sentence) for sentence in sentences[-500:]]
    slow = statistics.quantiles(times, n=20)[-1]
    print(f"\nOne sentence through the pipeline: median {statistics.median(times):.1f} ms, 95% within {slow:.1f} ms")
    for arguments in ["--help"], ["extract", "--text", sentences[-1], *flags]:
        median = statistics.median(command(*arguments).seconds for _ in range(5))
        print(f"aspectra {' '.join(arguments[:2])}: median {median:.2f} s from a new process")


def long_text(extract: Pipeline, sentences: list[str]) -> None:
    print("\n| One text, characters | With full stops, s | With no punctuation, s |\n" + "|---:" * 3 + "|")
    text = " ".join(sentences)
    run_on = text.translate(str.maketrans("", "", ".!?"))
    for size in 10_000, 100_000, 1_000_000:
        print(f"| {size:,} | {seconds(extract, text[:size]):.2f} | {seconds(extract, run_on[:size]):.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", help="default: the bundled model")
    parser.add_argument("--backend", default="auto")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--corpora", nargs="+", help="default: the unlabelled Amazon and Yelp reviews")
    parser.add_argument("--sizes", nargs="+", type=int, default=[10, 1000, 100_000])
    parts = ["throughput", "latency", "long-text"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()

    sentences = sample_sentences(args.corpora)
    extract = pipeline(TRIPLET_TASK, model=args.model, backend=args.backend, device=args.device)
    flags = ["--model", args.model or "default", "--backend", args.backend, "--device", args.device]
    extract("A first call, which is not timed.")
    words = statistics.mean(len(sentence.split()) for sentence in sentences)
    print(f"{hardware()}. Back end: {extract.extractor.backend.name}. {words:.1f} words a sentence.")
    if "throughput" in args.parts:
        throughput(extract, flags, sentences, args.sizes)
    if "latency" in args.parts:
        latency(extract, flags, sentences)
    if "long-text" in args.parts:
        long_text(extract, sentences)


if __name__ == "__main__":
    main()
