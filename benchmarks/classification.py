"""Scores a classifier of named aspects, or times it beside a bare BERT-base forward pass over the same sentences.

python benchmarks/classification.py [--model DIR] [--dev] [--mistakes SET]
python benchmarks/classification.py --speed [--model DIR] [--against DIR] [--backends onnx torch]

Choose between models with --dev, and score the test sets once.
"""

import argparse
import re
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from measuring import command, hardware, seconds

from aspectra.data_scripts import load_corpus
from aspectra.data_scripts.corpora.semeval_dev import semeval_dev
from aspectra.data_scripts.labels import labelled
from aspectra.evaluation.calibration import calibration_error
from aspectra.evaluation.sentiments import analyze_sentiments, aspect_sentiments, gold_items, sentiment_mistakes
from aspectra.inference import AspectClassifier
from aspectra.schema import SENTIMENT_TASK, Example, Sentiment
from aspectra.text.sentences import split_sentences

_PROBES = Path(__file__).parent / "probes"
_MARKED = re.compile(r"\[([+-])(.+?)\]")  # "[+room]" is a positive aspect, and "[-pool]" a negative one.
_SIGNS: dict[str, Sentiment] = {"+": "positive", "-": "negative"}
_LIST_WORDS = 6  # A sentence with at most so many words for each aspect is a list.


def written_lists(half: str) -> Iterator[Example]:
    """Lists and contrasts that were written for this check. No training text is made from them."""
    for line in (_PROBES / f"lists-{half}.txt").read_text().splitlines():
        text, labels = _MARKED.sub(r"\2", line), []
        for earlier, match in enumerate(_MARKED.finditer(line)):
            start = match.start() - len("[+]") * earlier
            labels.append(labelled(text, (start, start + len(match[2])), None, _SIGNS[match[1]]))
        yield {"text": text, "triplets": labels}


def mixed_sentences(reviews: list[Example]) -> Iterator[Example]:
    """The sentences that praise one named aspect and complain of another."""
    for review in reviews:
        sentiments = aspect_sentiments(review["triplets"])
        for start, end in split_sentences(review["text"]):
            inside = {(a - start, b - start): name for (a, b), name in sentiments.items() if start <= a and b <= end}
            if {"positive", "negative"} <= set(inside.values()):
                text = review["text"][start:end]
                yield {"text": text, "triplets": [labelled(text, span, None, name) for span, name in inside.items()]}


def labelled_sets(dev: bool) -> dict[str, list[Example]]:
    def of(corpus: str) -> list[Example]:
        return load_corpus(corpus)["validation" if dev else "test"].to_list()

    sets = {name: of(name) for name in ("review-points/unseen", "review-points/seen")}
    mixed = list(mixed_sentences([review for reviews in sets.values() for review in reviews]))
    sets |= {f"semeval/{name}": semeval_dev(name) if dev else of(f"semeval/{name}") for name in ("14lap", "14res")}
    return sets | {
        "mams/atsa": of("mams/atsa"),
        "written-lists": list(written_lists("dev" if dev else "test")),
        "real-lists": [one for one in mixed if len(one["text"].split()) <= _LIST_WORDS * len(one["triplets"])],
        "real-contrasts": mixed,
    }


def print_scores(
    classifier: AspectClassifier, sets: dict[str, list[Example]], show_mistakes: list[str], any_language: bool
) -> None:
    columns = "Aspects | Accuracy | 95% interval | Macro-F1 | Negative recall | Texts all right | Calibration error"
    print(f"| Set | {columns} |\n|---" + "|--:" * 7 + "|")
    mistakes: list[Any] = []
    for name, examples in sets.items():
        examples = [example for example in examples if aspect_sentiments(example["triplets"])]
        predicted = list(classifier.classify(gold_items(examples), any_language=any_language))
        scores = analyze_sentiments(examples, predicted)
        hits = [
            [result["sentiment"] == gold for result, gold in zip(results, sentiments.values(), strict=True)]
            for results, sentiments in zip(predicted, (aspect_sentiments(e["triplets"]) for e in examples), strict=True)
        ]
        confidence = np.array([result["score"] or 0 for results in predicted for result in results])
        low, high = (100 * bound for bound in scores["accuracy_interval"])
        print(
            f"| {name} | {scores['given_aspects']:,} | {100 * scores['accuracy']:.1f} | {low:.1f} to {high:.1f} "
            f"| {100 * scores['macro_f1']:.1f} | {100 * scores['negative_aspect_recall']:.1f} "
            f"| {100 * statistics.mean(map(all, hits)):.1f} | {calibration_error(confidence, np.hstack(hits)):.3f} |"
        )
        mistakes += sentiment_mistakes(examples, predicted) if name in show_mistakes else ()
    for mistake in mistakes:
        gold, found = mistake["gold"], (mistake["predicted"] or {}).get("sentiment")
        print(f"{gold['aspect']} is {gold['sentiment']}, not {found}: {mistake['text']}")


def named_items(corpora: list[str]) -> list[dict]:
    """The distinct test sentences that have an aspect, since the model reads no other, with their aspects' names."""
    names = {
        example["text"]: list(dict.fromkeys(label["aspect"] for label in example["triplets"] if label["aspect"]))
        for corpus in corpora
        for example in load_corpus(corpus)["test"]
    }
    return [{"text": text, "aspects": aspects} for text, aspects in names.items() if aspects]


def print_speed(models: list[str], backends: list[str]) -> None:
    from inference import baseline_speed
    from transformers import pipeline

    items = named_items(["semeval/14res", "semeval/14lap"])
    texts = [item["text"] for item in items]
    words = statistics.mean(len(text.split()) for text in texts)
    aspects = statistics.mean(len(item["aspects"]) for item in items)
    print(f"{hardware()}. {len(items):,} sentences, of {words:.1f} words and {aspects:.1f} aspects.")
    baseline = baseline_speed(texts[::4])
    print("\n| Model | Back end | Baseline, /s | Pipeline, /s | Ratio | One sentence, median ms |")
    print("|---|---" + "|--:" * 4 + "|")
    for model in models:
        for backend in backends:
            classify = pipeline(SENTIMENT_TASK, None if model == "default" else model, backend=backend, device="cpu")
            classify(["A first call, not timed.", "Der zweite Call lädt die Spracherkennung."], aspects="call")
            speed = len(items) / seconds(classify, items)
            latency = statistics.median(1000 * seconds(classify, item) for item in items[:100])
            print(f"| {model} | {backend} | {baseline:.1f} | {speed:.0f} | {speed / baseline:.1f} | {latency:.1f} |")
    call = ["classify", "--text", texts[0], "--aspects", items[0]["aspects"][0], "--model", models[0]]
    median = statistics.median(command(*call, "--device", "cpu").seconds for _ in range(5))
    print(f"\naspectra classify --text: median {median:.2f} s from a new process")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", default="default", help="default: the bundled classifier")
    parser.add_argument("--dev", action="store_true", help="score the dev sets, not the test sets")
    parser.add_argument("--mistakes", nargs="+", default=[], metavar="SET", help="list the mistakes in these sets")
    parser.add_argument("--any-language", action="store_true", help="skip the check of each text's language")
    parser.add_argument("--speed", action="store_true", help="time the model")
    parser.add_argument("--against", nargs="+", default=[], metavar="DIR", help="time these models in the same run")
    parser.add_argument("--backends", nargs="+", default=["onnx", "torch"], help="the back ends to time")
    args = parser.parse_args()
    if args.speed:
        print_speed([args.model, *args.against], args.backends)
    else:
        print_scores(AspectClassifier.load(args.model), labelled_sets(args.dev), args.mistakes, args.any_language)


if __name__ == "__main__":
    main()
