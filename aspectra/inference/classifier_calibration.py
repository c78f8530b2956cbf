"""Fits the temperature of a classifier on labels that it did not train on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aspectra.errors import AspectraError
from aspectra.evaluation.calibration import calibration_error
from aspectra.evaluation.sentiments import aspect_sentiments, gold_items
from aspectra.inference.classifier import AspectClassifier
from aspectra.inference.temperature import fit_temperature, with_temperature
from aspectra.schema import SENTIMENTS, Example
from aspectra.text.brackets import Treebank

_FEWEST = 20  # The fewest right answers, and wrong ones, that tell how sure a model may be.


class ClassifierCalibration(NamedTuple):
    settings: dict[str, float]  # To be saved in the model's config.
    raw_error: float  # The calibration error at a temperature of 1.
    error: float


def calibrate_classifier(
    classifier: AspectClassifier, examples: Sequence[Example], trees: str | Treebank | None = None
) -> ClassifierCalibration:
    """The best temperature for these labels, whatever the model's present one. The model is not changed."""
    results = classifier.classify(gold_items(examples), trees=trees, any_language=True, probabilities=True)
    answered = [
        (result["probabilities"], SENTIMENTS.index(sentiment))
        for example, of_text in zip(examples, results, strict=True)
        for sentiment, result in zip(aspect_sentiments(example["triplets"]).values(), of_text, strict=True)
        if result["sentiment"]
    ]
    given = np.array([row for row, _ in answered]).reshape(-1, len(SENTIMENTS))
    raw, gold = with_temperature(given, 1 / classifier.temperature), np.array([sentiment for _, sentiment in answered])
    hits = (raw.argmax(1) == gold).astype(float)
    right, wrong = int(hits.sum()), int((1 - hits).sum())
    if min(right, wrong) < _FEWEST:
        raise AspectraError(f"The model gets {right} aspects right and {wrong} wrong; {_FEWEST} of each are needed.")
    temperature = fit_temperature(raw, gold)
    errors = (calibration_error(with_temperature(raw, value).max(1), hits) for value in (1, temperature))
    return ClassifierCalibration({"temperature": temperature}, *errors)
