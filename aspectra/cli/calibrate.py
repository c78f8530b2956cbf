"""`aspectra calibrate`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from aspectra.cli import options
from aspectra.errors import AspectraError

_FLOOR, _FEWEST = 0.05, 20  # The lowest raw score that is looked at; the fewest right triplets, and wrong ones.
_HEADING = "\n## Calibration\n\n"


def calibrate(
    folder: Annotated[Path, typer.Argument(help="A triplet model's checkpoint folder.", exists=True, file_okay=False)],
    dataset: Annotated[list[str] | None, typer.Option(help="A corpus whose dev set to use. Repeatable.")] = None,
    file: Annotated[Path | None, typer.Option(help="A label file that the model did not train on.")] = None,
    device: options.Device = None,
    backend: options.Backend = "auto",
) -> None:
    """Make a model's scores the chance that a triplet is right, and set its threshold for the best F1."""
    import numpy as np

    from aspectra.data_scripts import load_corpus
    from aspectra.data_scripts.label_files import read_labels
    from aspectra.evaluation.calibration import calibration_error, fit_rescaling, rescale, scores_and_hits
    from aspectra.evaluation.matching import triplet_keys
    from aspectra.inference import TripletExtractor
    from aspectra.inference.decoding import drop_duplicates
    from aspectra.modeling.card import CARD_FILE, is_model_card
    from aspectra.tables import atomic_output

    sources = {str(file): read_labels(file)} if file else {}
    sources |= {name: list(load_corpus(name).get("validation", ())) for name in dataset or ()}
    for name, rows in sources.items():
        if not any(triplet_keys(example["triplets"]) for example in rows):
            raise AspectraError(f"{name} has no dev label with an opinion, so it cannot tell which triplets are right.")
    if not (examples := [example for rows in sources.values() for example in rows]):
        raise AspectraError("Name dev labels, with --file or with a --dataset that has a dev set.")
    extractor = TripletExtractor.load(folder, device, backend)
    gold = [example["triplets"] for example in examples]
    pairs = extractor.score_pairs([example["text"] for example in examples], _FLOOR)
    scores, hits = scores_and_hits(gold, [drop_duplicates(found) for found in pairs])
    right, wrong = int(hits.sum()), int((1 - hits).sum())
    if min(right, wrong) < _FEWEST:
        raise AspectraError(f"The model finds {right} right and {wrong} wrong triplets; {_FEWEST} of each are needed.")
    scale, shift = fit_rescaling(scores, hits)
    if scale <= 0:
        raise AspectraError("On these labels a higher score is no more likely to be right, so nothing was changed.")
    # With true probabilities, a triplet raises F1 if its score is above half of the best F1.
    correct = hits[np.argsort(-scores)].cumsum()
    best = (2 * correct / (np.arange(1, len(hits) + 1) + sum(len(triplet_keys(labels)) for labels in gold))).max()
    settings = {"score_scale": scale, "score_shift": shift, "threshold": round(float(best) / 2, 2)}
    with atomic_output(folder / "config.json") as path:
        path.write_text(json.dumps({**extractor.config, **settings}, indent=2, sort_keys=True) + "\n")
    if is_model_card(card := folder / CARD_FILE):
        note = f"Calibrated after the scores above were measured. The settings are now {json.dumps(settings)}."
        card.write_text(f"{card.read_text('utf-8').partition(_HEADING)[0]}{_HEADING}{note}\n", "utf-8")
    raw, fitted = calibration_error(scores, hits), calibration_error(rescale(scores, scale, shift), hits)
    typer.echo(f"Calibration error {fitted:.3f} (raw scores: {raw:.3f}). The threshold is now {settings['threshold']}.")
