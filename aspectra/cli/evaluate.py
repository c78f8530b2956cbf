"""`aspectra evaluate`: a model, or another system's predictions, against gold labels."""

import json
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from aspectra.cli.options import Backend, BatchSize, Device, Model, Threshold
from aspectra.errors import AspectraError
from aspectra.schema import Example

_MEASURES = ("precision", "recall", "f1")


def evaluate(
    model: Model = "default",
    dataset: Annotated[str | None, typer.Option(help="A corpus that `aspectra data` lists.")] = None,
    split: Annotated[str | None, typer.Option(help="The corpus's train, validation or test. Default: test.")] = None,
    file: Annotated[Path | None, typer.Option(help="A label file, in place of a corpus.")] = None,
    predictions: Annotated[
        Path | None, typer.Option(help="Score this label file, with the same texts in order, in place of a model.")
    ] = None,
    train_file: Annotated[
        Path | None, typer.Option(help="The labels to count term frequencies in. Default: the corpus's train split.")
    ] = None,
    errors: Annotated[Path | None, typer.Option(help="Write each mistake to this JSONL file.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object, with scores from 0 to 1.")] = False,
    threshold: Threshold = None,
    batch_size: BatchSize = None,
    device: Device = None,
    backend: Backend = "auto",
) -> None:
    """Score a model, or a file of predictions, on a corpus or a label file."""
    from aspectra.data_scripts.label_files import read_labels, read_predictions, write_json_lines
    from aspectra.evaluation.analysis import analyze
    from aspectra.evaluation.matching import PerText
    from aspectra.evaluation.mistakes import find_mistakes
    from aspectra.tables import atomic_output

    if predictions and (model != "default" or threshold is not None):
        raise AspectraError("--predictions are scored as they are: leave out --model and --threshold.")
    examples, training = _gold(dataset, split, file)
    if train_file:
        training = read_labels(train_file)
    texts = [example["text"] for example in examples]
    inputs = [str(path) for path in (file, predictions, train_file) if path]
    with atomic_output(errors, inputs) if errors else nullcontext() as errors_file:
        predicted: PerText
        if predictions:
            predicted = read_predictions(predictions, texts)
        else:
            from aspectra.inference import TripletExtractor

            extractor = TripletExtractor.load(model, device=device, backend=backend)
            predicted = list(extractor.extract(texts, threshold=threshold, batch_size=batch_size, evidence=True))
        if errors_file:
            write_json_lines(errors_file, find_mistakes(examples, predicted))
    result = analyze(examples, predicted, training)
    if not result["gold_triplets"]:
        typer.echo("No gold label has an opinion, so every triplet score is 0.", err=True)
    print(json.dumps(result) if as_json else "\n".join(_report(result)))


def _gold(dataset: str | None, split: str | None, file: Path | None) -> tuple[list[Example], list[Example] | None]:
    """The examples to score on, and their corpus's train split if it has one."""
    from aspectra.data_scripts import load_corpus
    from aspectra.data_scripts.catalog import find_corpus
    from aspectra.data_scripts.label_files import read_labels

    if file and not (dataset or split):
        return read_labels(file), None
    if file or not dataset:
        raise AspectraError("Name the gold labels with either --dataset NAME [--split SPLIT] or --file LABELS.jsonl.")
    split, splits = split or "test", find_corpus(dataset).files
    if split not in splits:
        raise AspectraError(f"{dataset} has no split {split!r}. It has {', '.join(splits)}.")
    corpus = load_corpus(dataset)
    return corpus[split].to_list(), corpus["train"].to_list() if "train" in corpus else None


def _report(result: dict[str, Any]) -> Iterator[str]:
    from aspectra.evaluation.scores import VIEWS

    def row(name: str, scores: list[float], gold: object = "") -> str:
        return f"{name.replace('_', ' '):<24}{''.join(f'{100 * score:>11.2f}' for score in scores)}{gold:>8}".rstrip()

    def heading(name: str, last: str = "") -> str:
        return f"\n{name:<24}{'precision':>11}{'recall':>11}{'F1':>11}{last:>8}".rstrip()

    counts = (f"{result[f'{kind}_triplets']:,} {kind}" for kind in ("gold", "predicted", "correct"))
    yield f"Texts: {result['texts']:,}. Triplets: {', '.join(counts)}."
    if count := result["implicit_aspect_triplets"]:
        yield f"Gold triplets with an implicit aspect, which count against recall: {count:,}."
    if count := result["labels_without_opinion"]:
        yield f"Labels with no opinion, which count only in the two aspect scores: {count:,}."
    low, high = result["triplet_f1_interval"]
    yield f"Triplet F1 {100 * result['triplet_f1']:.2f}, 95% interval {100 * low:.2f} to {100 * high:.2f}."
    if result["retrieval_accuracy"] is not None:
        yield f"Retrieval accuracy {100 * result['retrieval_accuracy']:.2f}."
    yield "Mistakes: " + ", ".join(f"{count:,} {kind}" for kind, count in result["mistakes"].items()) + "."
    yield heading("")
    for view in VIEWS:
        yield row(view, [result[f"{view}_{measure}"] for measure in _MEASURES])
    for group, slices in result["slices"].items():
        yield heading(f"By {group}", "gold")
        for name, scores in slices.items():
            yield row(name, [scores[measure] for measure in _MEASURES], scores["gold"])
