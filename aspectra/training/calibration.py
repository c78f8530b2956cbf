"""Makes a saved model's scores the chance of being right, and sets its threshold. It needs no PyTorch."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from aspectra.data_scripts import load_corpus
from aspectra.data_scripts.corpora.catalog import find_corpus
from aspectra.data_scripts.label_files import Labels, read_labels
from aspectra.errors import AspectraError, parameter
from aspectra.evaluation.calibration import calibration_error, fit_rescaling, rescale, scores_and_hits
from aspectra.evaluation.matching import triplet_keys
from aspectra.evaluation.points import count_points, point_hits, score_points
from aspectra.inference import AspectClassifier, TripletExtractor
from aspectra.inference.checkpoint import Checkpoint
from aspectra.inference.classifier_calibration import calibrate_classifier
from aspectra.modeling.card import CARD_FILE, is_model_card
from aspectra.schema import TRIPLET_TASK, Example, convention_for
from aspectra.tables import atomic_output

_FLOOR, _FEWEST = 0.05, 20  # The lowest raw score that is looked at; the fewest right triplets, and wrong ones.
_HEADING = "\n## Calibration\n\n"


class Calibration(NamedTuple):
    settings: dict[str, Any]  # What changed in the config.
    raw_error: float
    error: float


def calibrate(
    folder: str | Path,
    dataset: Sequence[str] = (),
    file: Labels | None = None,
    *,
    threshold: float | None = None,
    description: str | None = None,
    device: str | None = None,
    backend: str = "auto",
) -> Calibration:
    """Fit the checkpoint in `folder` to the dev sets of corpora and to one's own labels, and save its new config.

    Args:
        threshold: For a triplet model, the one to save. By default that of the best F1.
        description: What the labels are, for a report to say beside how often the model was right on them.
    """
    checkpoint = Checkpoint(Path(folder))
    sources = {str(file): read_labels(file)} if file is not None else {}
    for name in dataset:
        convention = find_corpus(name).convention
        sources[name] = [row | {"convention": convention} for row in load_corpus(name).get("validation", ())]
    if not (examples := [example for rows in sources.values() for example in rows]):
        raise AspectraError(
            f"Name dev labels, with {parameter('file')} or a {parameter('dataset')} that has a dev set."
        )
    if checkpoint.task == TRIPLET_TASK:
        for name, rows in sources.items():
            if not any(triplet_keys(example["triplets"]) for example in rows):
                raise AspectraError(f"{name} has no dev label with an opinion, so it cannot tell which are right.")
        result = _fit(TripletExtractor.load(folder, device, backend), examples, threshold, description)
    else:
        result = Calibration(*calibrate_classifier(AspectClassifier.load(folder, device, backend), examples))
    _save(checkpoint, result.settings)
    return result


def _fit(
    extractor: TripletExtractor, examples: list[Example], threshold: float | None, description: str | None
) -> Calibration:
    """A triplet of the papers is right if it is exact, and a point if it overlaps a label of its sentiment."""
    conventions = {convention_for(example, extractor.conventions) for example in examples}
    if len(conventions) > 1:
        raise AspectraError("These labels follow two conventions, which have scores of their own. Fit one at a time.")
    explicit = conventions == {"explicit"}
    names = [extractor.setting_name(name, explicit) for name in ("score_scale", "score_shift", "threshold")]
    texts, gold = [example["text"] for example in examples], [example["triplets"] for example in examples]

    def extract(scale: float, shift: float, lowest: float) -> list[Any]:
        extractor.config = {**extractor.config, names[0]: scale, names[1]: shift}
        return list(extractor.extract(texts, lowest, explicit=explicit, any_language=True))

    found = extract(1, 0, _FLOOR)
    if explicit:
        (scores, hits), wanted = scores_and_hits(gold, found), sum(len(triplet_keys(labels)) for labels in gold)
    else:
        (scores, hits), wanted = point_hits(gold, found), sum(counts.gold for counts in count_points(gold, found))
    right, wrong = int(hits.sum()), int((1 - hits).sum())
    if min(right, wrong) < _FEWEST:
        raise AspectraError(f"The model finds {right} right and {wrong} wrong triplets; {_FEWEST} of each are needed.")
    scale, shift = fit_rescaling(scores, hits)
    if scale <= 0:
        raise AspectraError("On these labels a higher score is no more likely to be right, so nothing was changed.")
    if threshold is None:
        # With true probabilities, a triplet raises F1 if its score is above half of the best F1.
        correct = hits[np.argsort(-scores)].cumsum()
        threshold = round(float((correct / (np.arange(1, len(hits) + 1) + wanted)).max()), 2)
    settings: dict[str, Any] = dict(zip(names, (scale, shift, threshold), strict=True))
    if not explicit:
        measured = score_points(gold, extract(scale, shift, threshold))
        settings["measured"] = {name: round(measured[f"complaint_{name}"], 2) for name in ("precision", "recall")}
        settings["measured"]["data"] = description or f"{len(examples):,} labelled reviews"
    return Calibration(
        settings, calibration_error(scores, hits), calibration_error(rescale(scores, scale, shift), hits)
    )


def _save(checkpoint: Checkpoint, settings: dict[str, Any]) -> None:
    config = {**checkpoint.config, **settings}
    with atomic_output(checkpoint.folder / "config.json") as path:
        path.write_text(json.dumps(config, indent=2, sort_keys=True) + "\n")
    if is_model_card(card := checkpoint.folder / CARD_FILE):
        fitted = {
            name: config[name] for name in config if name.endswith(("score_scale", "score_shift", "threshold"))
        } | settings
        note = f"Calibrated after the scores above were measured. The settings are now {json.dumps(fitted)}."
        card.write_text(f"{card.read_text('utf-8').partition(_HEADING)[0]}{_HEADING}{note}\n", "utf-8")
