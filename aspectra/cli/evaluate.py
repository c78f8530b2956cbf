"""`aspectra evaluate`: a model, or another system's predictions, against gold labels."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from aspectra.cli.options import Backend, BatchSize, Device, Model, Threshold, TopicColumn, TreeFile
from aspectra.errors import AspectraError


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
        Literal["triplets", "sentiments", "topics"] | None,
        typer.Option(help="Score triplets, the gold aspects' sentiments, or topics. Default: by the model and labels."),
    ] = None,
    topics: Annotated[
        Path | None, typer.Option(help="Score this topics file on each review's topics. Default: the gold names.")
    ] = None,
    topic_column: TopicColumn = None,
    explicit: Annotated[
        bool | None,
        typer.Option(
            "--explicit/--complete",
            help="Score the papers' task, or also events, requests and unnamed aspects. Default: as the labels do.",
        ),
    ] = None,
    tree_file: TreeFile = None,
    threshold: Threshold = None,
    batch_size: BatchSize = None,
    device: Device = None,
    backend: Backend = "auto",
) -> None:
    """Score a model, or a file of predictions, on a corpus or a label file."""
    from aspectra.data_scripts.label_files import json_lines_output, read_labels, write_json_lines
    from aspectra.data_scripts.tagged_reviews import read_tagged_reviews
    from aspectra.evaluation.printing import sentiment_lines, topic_lines, triplet_lines
    from aspectra.jobs.evaluating import Gold, evaluate_model, evaluate_predictions
    from aspectra.tables import open_reviews

    if predictions and (model != "default" or threshold is not None or topics):
        raise AspectraError("--predictions are scored as they are: leave out --model, --threshold and --topics.")
    if topic_column and file and not (dataset or split):
        gold = Gold([], tags=read_tagged_reviews(open_reviews([str(file)]), topic_column))
    elif dataset and not (file or topic_column):
        gold = Gold.of_corpus(dataset, split or "test")
    elif file and not (dataset or split):
        gold = Gold.of_labels(file)
    else:
        raise AspectraError("Name the gold labels with either --dataset NAME [--split SPLIT] or --file LABELS.jsonl.")
    if gold.tags and task not in (None, "topics"):
        raise AspectraError("A table with --topic-column scores only topics. Leave out --task.")
    if train_file:
        gold.training = read_labels(train_file)
    inputs = file, predictions, train_file, tree_file, topics
    with json_lines_output(errors, inputs) if errors else nullcontext() as errors_file:
        if predictions:
            evaluation = evaluate_predictions(gold, predictions, task, explicit)
        else:
            how: dict[str, Any] = {"threshold": threshold, "batch_size": batch_size, "tree_file": tree_file}
            evaluation = evaluate_model(
                gold, model, task, explicit, topics=topics, device=device, backend=backend, **how
            )
        if errors_file:
            write_json_lines(errors_file, evaluation.mistakes)
    if "triplets" in evaluation.tasks and not gold.has_opinions:
        hint = " For the sentiments of the gold aspects alone, add --task sentiments." * (model == "default")
        typer.echo(f"No gold label has an opinion, so every triplet score is 0.{hint}", err=True)
    lines = {"triplets": triplet_lines, "sentiments": sentiment_lines, "topics": topic_lines}
    tables = ("\n".join(lines[name](evaluation.scores)) for name in evaluation.tasks)
    print(json.dumps(evaluation.scores) if as_json else "\n\n".join(tables))
