from pathlib import Path

import numpy as np
import pytest

from aspectra import AspectClassifier, AspectraError
from aspectra.inference.classifier_calibration import calibrate_classifier
from aspectra.inference.temperature import fit_temperature

TOY = Path(__file__).parents[1] / "modeling" / "format-1-gemn"


def test_the_fitted_temperature_undoes_overconfidence():
    true = np.array([0.7, 0.2, 0.1])
    gold = np.repeat([0, 1, 2], [70, 20, 10])
    assert fit_temperature(np.tile(true**3 / (true**3).sum(), (100, 1)), gold) == pytest.approx(3, abs=0.03)


def test_calibration_makes_the_score_the_share_of_right_answers_whatever_the_temperature_was(labelled):
    sentiments = ["positive"] * 80 + ["negative"] * 10 + ["neutral"] * 10
    examples = [labelled("The food was great.", ("food", "great", sentiment)) for sentiment in sentiments]
    classifier = AspectClassifier.load(TOY, "cpu")
    fitted = calibrate_classifier(classifier, examples)
    assert fitted.error < 0.03 < fitted.raw_error

    classifier.config = {**classifier.config, **fitted.settings}
    [[result]] = classifier.classify(["The food was great."], "food")
    assert result["score"] == pytest.approx(0.8, abs=0.03)
    assert calibrate_classifier(classifier, examples).settings == fitted.settings


@pytest.mark.parametrize("count", [0, 50])
def test_labels_with_too_few_mistakes_are_refused(labelled, count):
    examples = [labelled("The food was great.", ("food", "great", "positive"))] * count
    with pytest.raises(AspectraError, match=f"{count} aspects right and 0 wrong"):
        calibrate_classifier(AspectClassifier.load(TOY, "cpu"), examples)
