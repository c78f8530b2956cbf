import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectra.inference.context import Scoring

PRAISE, COMPLAINT = ({"sentiment": sentiment, "score": 0.9} for sentiment in ("positive", "negative"))
DOUBTFUL = {"sentiment": "negative", "score": 0.55}
SCORING = Scoring(scale=1, shift=0, context_weight=1)


def scores(sentences, scoring=SCORING, threshold=0):
    return [point["score"] for point in scoring.kept([[*map(copy.copy, own)] for own in sentences], threshold)]


def test_a_doubtful_complaint_falls_among_praise_and_rises_among_complaints():
    assert scores([[PRAISE], [DOUBTFUL], [PRAISE]])[1] < 0.5
    assert scores([[COMPLAINT], [DOUBTFUL], [COMPLAINT]])[1] > 0.6


def test_a_clear_complaint_stays_among_any_praise():
    assert scores([[PRAISE] * 9, [COMPLAINT], [PRAISE] * 9])[9] > 0.75


def test_a_request_is_as_likely_among_praise():
    assert scores([[PRAISE], [DOUBTFUL | {"request": True}]]) == [PRAISE["score"], DOUBTFUL["score"]]


@pytest.mark.parametrize(
    "sentences",
    [[[DOUBTFUL, PRAISE, PRAISE]], [[DOUBTFUL], *[[]] * 5, [PRAISE]], [[DOUBTFUL], [PRAISE | {"score": 0.3}]]],
    ids=["in its own sentence", "far away", "unsure"],
)
def test_praise_that_has_no_say(sentences):
    assert scores(sentences)[0] == DOUBTFUL["score"]


def test_without_a_weight_a_score_is_only_calibrated():
    assert scores([[PRAISE], [DOUBTFUL | {"score": 0.5}]], Scoring(2, 1, 0)) == [0.9955, 0.7311]


POINTS = st.fixed_dictionaries(
    {"sentiment": st.sampled_from(["positive", "negative", "neutral"]), "score": st.floats(0.02, 1)}
)
SCORINGS = st.builds(Scoring, st.floats(0.2, 2), st.floats(-2, 2), st.floats(0, 2))


@given(st.lists(st.lists(POINTS, max_size=3), max_size=8), SCORINGS, st.floats(0, 1))
def test_a_threshold_only_leaves_points_out(sentences, scoring, threshold):
    lowest = scoring.lowest_raw_score(threshold)
    read = [[point for point in points if point["score"] >= lowest] for points in sentences]
    assert scores(read, scoring, threshold) == [score for score in scores(sentences, scoring) if score >= threshold]
