"""`aspectra label`."""

import random
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from aspectra.cli import options
from aspectra.errors import AspectraError, require_extra


def label(
    sources: Annotated[list[str], typer.Argument(help="Files of reviews, or corpora that `aspectra data` lists.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The label file to write.")],
    sentences: Annotated[int, typer.Option(min=1, help="The most sentences to label.")] = 10_000,
    max_words: Annotated[int, typer.Option(min=1, help="Take no longer sentence.")] = 20,
    keep_empty: Annotated[float, typer.Option(min=0, max=1, help="The share to keep of those with no triplet.")] = 1.0,
    seed: int = 42,
    variations: Annotated[int, typer.Option(min=0, help="Made-up variations of the sentences to add.")] = 0,
    soft: Annotated[bool, typer.Option(help="Write probabilities, for --soft_label_file.")] = False,
    explicit: Annotated[bool, typer.Option("--explicit", help="Label in the papers' convention.")] = False,
    model: Annotated[
        list[str] | None, typer.Option(help="A checkpoint folder or a hub id. With --soft, several are averaged.")
    ] = None,
    threshold: options.Threshold = None,
    device: options.Device = None,
    backend: options.Backend = "auto",
) -> None:
    """Label a sample of sentences with a model, for another to train on. No corpus's dev or test text is taken."""
    require_extra("train", "datasets")
    from tqdm import tqdm

    from aspectra.data_scripts.label_files import json_lines_output, write_json_lines
    from aspectra.inference import TripletExtractor
    from aspectra.tables import open_reviews
    from aspectra.training.distillation.sentences import sample_sentences
    from aspectra.training.distillation.soft_labels import label_softly

    if not soft and len(model or ()) > 1:
        raise AspectraError("Several models can only be averaged into soft labels. Add --soft.")
    if soft and threshold is not None:
        raise AspectraError("Soft labels hold the unlikely triplets too. Leave out --threshold.")
    teachers = [TripletExtractor.load(name, device, backend) for name in model or ["default"]]
    files = [source for source in sources if Path(source).is_file()]
    with json_lines_output(output, map(Path, files)) as path:
        own = (review.text for review in open_reviews(files)) if files else ()
        texts = sample_sentences([s for s in sources if s not in files], sentences, max_words, seed, variations, own)
        # A sentence that was left unread would be learned as one with no triplet.
        found = teachers[0].extract(texts, threshold, explicit=explicit, any_language=True)
        convention = {"convention": "explicit"} if explicit else {}
        plain = ({"text": text, "triplets": own, **convention} for text, own in zip(texts, found, strict=True))
        labelled: Iterable[Any] = label_softly(teachers, texts, explicit) if soft else plain
        draw = random.Random(seed).random
        progress = tqdm(labelled, total=len(texts), unit="sentence", disable=None)
        kept = [example for example in progress if example["triplets"] or draw() < keep_empty]
        write_json_lines(path, kept)
    typer.echo(f"Labelled {len(texts):,} sentences, and wrote {len(kept):,} of them to {output}.", err=True)
