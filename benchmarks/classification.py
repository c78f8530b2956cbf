"""Times raw text and aspect names to sentiments, beside a bare BERT-base forward pass over the same sentences.

python benchmarks/classification.py [--model DIR] [--backends onnx torch]
"""

import argparse
import statistics

from inference import baseline_speed
from measuring import command, hardware, seconds
from transformers import pipeline

from aspectra.data_scripts import load_corpus
from aspectra.schema import SENTIMENT_TASK


def labelled_items(corpora: list[str]) -> list[dict]:
    """The distinct test sentences that have an aspect, since the model reads no other, with their aspects' names."""
    names = {
        example["text"]: list(dict.fromkeys(label["aspect"] for label in example["triplets"] if label["aspect"]))
        for corpus in corpora
        for example in load_corpus(corpus)["test"]
    }
    return [{"text": text, "aspects": aspects} for text, aspects in names.items() if aspects]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", help="default: the bundled classifier")
    parser.add_argument("--backends", nargs="+", default=["onnx", "torch"])
    parser.add_argument("--corpora", nargs="+", default=["semeval/14res", "semeval/14lap"])
    args = parser.parse_args()

    items = labelled_items(args.corpora)
    texts = [item["text"] for item in items]
    words = statistics.mean(len(text.split()) for text in texts)
    aspects = statistics.mean(len(item["aspects"]) for item in items)
    print(f"{hardware()}. {len(items):,} sentences, of {words:.1f} words and {aspects:.1f} aspects.")
    before, measured = baseline_speed(texts), {}
    for backend in args.backends:
        classify = pipeline(SENTIMENT_TASK, model=args.model, backend=backend, device="cpu")
        classify("A first call, which is not timed.", aspects="call")
        speed = len(items) / seconds(classify, items)
        measured[backend] = speed, statistics.median(1000 * seconds(classify, item) for item in items[:200])
    baseline = (before + baseline_speed(texts)) / 2
    print("\n| Back end | Baseline, /s | Pipeline, /s | Ratio | One sentence, median ms |\n|---" + "|---:" * 4 + "|")
    for backend, (speed, latency) in measured.items():
        print(f"| {backend} | {baseline:.1f} | {speed:.0f} | {speed / baseline:.1f} | {latency:.1f} |")
    call = ["classify", "--text", texts[0], "--aspects", items[0]["aspects"][0], "--model", args.model or "default"]
    median = statistics.median(command(*call, "--device", "cpu").seconds for _ in range(5))
    print(f"\naspectra classify --text: median {median:.2f} s from a new process")


if __name__ == "__main__":
    main()
