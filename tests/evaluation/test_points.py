import pytest

from aspectra.data_scripts.annotations.checking import checked_label
from aspectra.evaluation.metrics import PointScores
from aspectra.evaluation.points import point_hits, score_points

TEXT = "The app logs me out every day. Nice menus and icons. Please add a dark mode."


def point(aspect, opinion, sentiment="negative", score=1.0, **more):
    return checked_label(TEXT, {"aspect": aspect, "opinion": opinion, "sentiment": sentiment, **more}) | {
        "score": score
    }


def scores(gold, predicted, name):
    found = score_points([gold], [predicted])
    return pytest.approx((found[f"{name}_precision"], found[f"{name}_recall"]))


def test_a_gold_point_answers_one_prediction_and_the_surest_first():
    gold = [point("app", "logs me out every day")]
    found = [point("app", "every day", score=0.6), point("app", "logs me out", score=0.9)]
    assert scores(gold, found, "point") == (1 / 2, 1)
    assert [list(column) for column in point_hits([gold], [found])] == [[0.9, 0.6], [1, 0]]


@pytest.mark.parametrize("found", [point("app", "logs me", "neutral"), point("app", "every day")])
def test_a_point_needs_the_sentiment_and_an_overlap(found):
    assert scores([point("app", "logs me out")], [found], "point") == (0, 0)


def test_points_that_share_an_opinion_count_once_unless_aspects_count():
    gold = [point("menus", "Nice", "positive"), point("icons", "Nice", "positive")]
    assert scores(gold, gold[:1], "point") == (1, 1)
    assert scores(gold, gold[:1], "point_with_aspect") == (1, 1 / 2)


@pytest.mark.parametrize(
    ("gold", "found", "right"), [(None, None, 1), ("app", "The app", 1), (None, "app", 0), ("app", None, 0)]
)
def test_aspects_overlap_or_are_both_missing(gold, found, right):
    assert scores([point(gold, "logs")], [point(found, "logs")], "point_with_aspect") == (right, right)


def test_complaints_praise_and_requests_are_scored_apart():
    gold = [point("app", "logs me out"), point("menus", "Nice", "positive"), point(None, "Please add", request=True)]
    found = [point(None, "logs", request=True), point(None, "add", request=True)]
    assert scores(gold, found, "complaint") == (1, 1)
    assert scores(gold, found, "praise") == (0, 0)
    assert scores(gold, found, "request") == (1 / 2, 1)


def test_the_metric_gives_the_same_scores():
    gold = [[point("app", "logs me out"), point(None, "Please add", request=True)], []]
    found = [[point(None, "logs", score=0.4), point(None, "add", request=True, topic="dark mode")], []]
    assert PointScores().compute(predictions=found, references=gold) == score_points(gold, found)
