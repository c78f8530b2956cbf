"""`aspectra label`."""

import random
from pathlib import Path
from typing import Annotated

import typer

from aspectra.cli import options
from aspectra.errors import require_extra


def label(
    corpora: Annotated[list[str], typer.Argument(help="Corpora to take sentences from. `aspectra data` lists them.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The label file to write.")],
    sentences: Annotated[int, typer.Option(min=1, help="The most sentences to label.")] = 10_000,
    max_words: Annotated[int, typer.Option(min=1, help="Take no longer sentence.")] = 20,
    keep_empty: Annotated[float, typer.Option(min=0, max=1, help="The share to keep of those with no triplet.")] = 1.0,
    seed: int = 42,
    model: options.Model = "default",
    threshold: options.Threshold = None,
    device: options.Device = None,
    backend: options.Backend = "auto",
) -> None:
    """Label a sample of a corpus's sentences with a model, for another to train on. No dev or test text is taken."""
    require_extra("train", "datasets")
    from tqdm import tqdm

    from aspectra.data_scripts.label_files import write_json_lines
    from aspectra.inference import TripletExtractor
    from aspectra.tables import atomic_output
    from aspectra.training.pseudo_labels import unlabelled_sentences, widest_vocabulary

    extractor = TripletExtractor.load(model, device, backend)
    with atomic_output(output) as path:
        texts = widest_vocabulary(unlabelled_sentences(corpora), sentences, max_words, seed)
        results = tqdm(extractor.extract(texts, threshold), total=len(texts), unit="sentence")
        draw = random.Random(seed).random
        pairs = zip(texts, results, strict=True)
        kept = [{"text": text, "triplets": found} for text, found in pairs if found or draw() < keep_empty]
        write_json_lines(path, kept)
    typer.echo(f"Labelled {len(texts):,} sentences, and wrote {len(kept):,} of them to {output}.", err=True)
