import pytest

from aspectra.evaluation.printing import topic_lines
from aspectra.evaluation.topics import analyze_topics, topic_mistakes

GOLD = [[("price", "negative"), ("staff", "positive")], [("login", "neutral")]]


def points(*tags):
    return [{"topic": topic, "sentiment": sentiment} for topic, sentiment in tags]


FOUND = [
    points(("price", "negative"), ("price", "negative"), ("staff", "negative"), (None, "negative")),
    points(("overall", "positive"), ("price", "positive")),
]


def test_a_review_counts_each_pair_once():
    result = analyze_topics(GOLD, FOUND)
    assert (result["topic_sentiment_precision"], result["topic_sentiment_recall"]) == pytest.approx((1 / 3, 1 / 2))
    assert result["topic_sentiment_with_neutral_recall"] == pytest.approx(1 / 3)
    assert result["topic_f1"] == pytest.approx(2 / 3)
    assert result["by_topic"]["price"] == pytest.approx({"precision": 0.5, "recall": 1, "f1": 2 / 3, "gold": 1})
    assert "pairs 40.00" in "\n".join(topic_lines(result))


def test_overall_counts_where_the_tags_use_it():
    assert analyze_topics([*GOLD, [("overall", "negative")]], [*FOUND, []])["topic_precision"] == 2 / 4


def test_tags_without_sentiments_score_the_topics_alone():
    gold = [[("price", None), ("staff", None)], []]
    result = analyze_topics(gold, FOUND)
    assert result["topic_recall"] == 1 and "topic_sentiment_f1" not in result
    assert "topics 80.00" in "\n".join(topic_lines(result))
    [mistake] = topic_mistakes(["a", "b"], gold, FOUND)
    assert (mistake["row"], mistake["gold"], mistake["predicted"]) == (1, [], [("price", "positive")])
