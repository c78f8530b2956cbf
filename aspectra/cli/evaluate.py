"""`aspectra evaluate`: a model, or another system's predictions, against gold labels."""

import json
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from aspectra.cli.options import Backend, BatchSize, Device, Model, Threshold, TreeFile
from aspectra.errors import AspectraError
from aspectra.schema import SENTIMENTS, Example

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
    task: Annotated[
        Literal["triplets", "sentiments"] | None,
        typer.Option(help="Score triplets, or the sentiments of the gold aspects. Default: by the model and labels."),
    ] = None,
    tree_file: TreeFile = None,
    threshold: Threshold = None,
    batch_size: BatchSize = None,
    device: Device = None,
    backend: Backend = "auto",
) -> None:
    """Score a model, or a file of predictions, on a corpus or a label file."""
    from aspectra.data_scripts.label_files import json_lines_output, read_labels, read_predictions, write_json_lines
    from aspectra.evaluation.analysis import analyze
    from aspectra.evaluation.mistakes import find_mistakes
    from aspectra.evaluation.sentiments import analyze_sentiments, sentiment_mistakes
    from aspectra.inference.checkpoint import WrongTaskError

    if predictions and (model != "default" or threshold is not None):
        raise AspectraError("--predictions are scored as they are: leave out --model and --threshold.")
    examples, training = _gold(dataset, split, file)
    if train_file:
        training = read_labels(train_file)
    texts = [example["text"] for example in examples]
    has_opinions = any(label["opinion"] for example in examples for label in example["triplets"])
    # Labels with no opinion can score both bundled models, and so both are scored.
    tasks = {task} if task else {"triplets"} if has_opinions or model != "default" else {"triplets", "sentiments"}
    result: dict[str, Any] = {}
    mistakes: list[Any] = []
    lines = []
    inputs = file, predictions, train_file, tree_file
    with json_lines_output(errors, inputs) if errors else nullcontext() as errors_file:
        given: Any = predictions and read_predictions(predictions, texts)
        if "triplets" in tasks:
            try:
                predicted = given or _triplets(texts, model, device, backend, threshold, batch_size)
            except WrongTaskError:
                if task:
                    raise
                tasks = {"sentiments"}
            else:
                result |= analyze(examples, predicted, training)
                mistakes += find_mistakes(examples, predicted)
                lines += [*_report(result), ""]
        if "sentiments" in tasks:
            if threshold is not None and "triplets" not in tasks:
                raise AspectraError("--threshold is for triplets. Each given aspect gets its most likely sentiment.")
            predicted = given or _sentiments(examples, model, device, backend, tree_file, batch_size)
            result |= analyze_sentiments(examples, predicted)
            mistakes += sentiment_mistakes(examples, predicted)
            lines += _sentiment_report(result)
        if errors_file:
            write_json_lines(errors_file, mistakes)
    if "triplets" in tasks and not has_opinions:
        hint = " For the sentiments of the gold aspects alone, add --task sentiments." * (model == "default")
        typer.echo(f"No gold label has an opinion, so every triplet score is 0.{hint}", err=True)
    print(json.dumps(result) if as_json else "\n".join(lines).rstrip())


def _triplets(
    texts: list[str], model: str, device: str | None, backend: str, threshold: float | None, batch_size: int | None
) -> list[Any]:
    from aspectra.inference import TripletExtractor

    extractor = TripletExtractor.load(model, device=device, backend=backend)
    return list(extractor.extract(texts, threshold=threshold, batch_size=batch_size, evidence=True))


def _sentiments(
    examples: list[Example], model: str, device: str | None, backend: str, trees: Path | None, batch_size: int | None
) -> list[Any]:
    from aspectra.evaluation.sentiments import gold_items
    from aspectra.inference import AspectClassifier
    from aspectra.text.brackets import Treebank

    classifier = AspectClassifier.load(model, device=device, backend=backend)
    treebank = Treebank.read(trees) if trees else None
    return list(classifier.classify(gold_items(examples), batch_size=batch_size, trees=treebank))


def _gold(dataset: str | None, split: str | None, file: Path | None) -> tuple[list[Example], list[Example] | None]:
    """The examples to score on, and their corpus's train split if it has one."""
    from aspectra.data_scripts import load_corpus
    from aspectra.data_scripts.corpora.catalog import find_corpus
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


def _row(name: str, scores: list[float], gold: object = "") -> str:
    return f"{name.replace('_', ' '):<24}{''.join(f'{100 * score:>11.2f}' for score in scores)}{gold:>8}".rstrip()


def _heading(name: str, last: str = "") -> str:
    return f"\n{name:<24}{'precision':>11}{'recall':>11}{'F1':>11}{last:>8}".rstrip()


def _sentiment_report(result: dict[str, Any]) -> Iterator[str]:
    yield f"Texts: {result['texts']:,}. Given aspects: {result['given_aspects']:,}."
    for cause, count in result["labels_left_out"].items():
        yield f"Left out {count:,} labels with {cause}."
    accuracy, low, high = (f"{100 * score:.2f}" for score in (result["accuracy"], *result["accuracy_interval"]))
    yield f"Accuracy {accuracy}, 95% interval {low} to {high}. Macro-F1 {100 * result['macro_f1']:.2f}."
    yield _heading("")
    for sentiment in SENTIMENTS:
        yield _row(sentiment, [result[f"{sentiment}_aspect_{measure}"] for measure in _MEASURES])
    yield f"\n{'Gold, predicted as':<24}{''.join(f'{sentiment:>11}' for sentiment in SENTIMENTS)}"
    for sentiment, counts in result["confusion"].items():
        yield f"{sentiment:<24}{''.join(f'{count:>11,}' for count in counts.values())}"


def _report(result: dict[str, Any]) -> Iterator[str]:
    from aspectra.evaluation.scores import VIEWS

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
    yield _heading("")
    for view in VIEWS:
        yield _row(view, [result[f"{view}_{measure}"] for measure in _MEASURES])
    for group, slices in result["slices"].items():
        yield _heading(f"By {group}", "gold")
        for name, scores in slices.items():
            yield _row(name, [scores[measure] for measure in _MEASURES], scores["gold"])
