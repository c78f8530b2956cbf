import pytest

from aspectra.data_scripts.labels import labelled
from aspectra.evaluation.metrics import SentimentScores
from aspectra.evaluation.sentiments import analyze_sentiments, score_sentiments, sentiment_mistakes

TEXT = "a b c d e f"


def labels(*sentiments):
    return [labelled(TEXT, (2 * i, 2 * i + 1), None, sentiment) for i, sentiment in enumerate(sentiments)]


def test_accuracy_and_macro_f1_worked_out_by_hand(tmp_path):
    gold = [labels("positive", "positive", "negative"), labels("neutral", "positive")]
    predicted = [labels("positive", "negative", "negative"), labels("positive")]
    scores = score_sentiments(gold, predicted)
    assert (scores["accuracy"], scores["macro_f1"]) == pytest.approx((2 / 5, (2 / 5 + 2 / 3 + 0) / 3))
    examples = [{"text": TEXT, "triplets": triplets} for triplets in gold]
    assert [mistake["kind"] for mistake in sentiment_mistakes(examples, predicted)] == ["sentiment"] * 2 + ["missed"]
    results = [[{key: label[key] for key in label if "opinion" not in key} for label in text] for text in predicted]
    assert SentimentScores(cache_dir=tmp_path).compute(predictions=results, references=gold) == scores


def test_an_aspect_counts_once_and_unusable_labels_are_counted():
    gold = [*labels("positive", "negative"), *labels("positive", "neutral"), labelled(TEXT, None, (0, 1), "negative")]
    result = analyze_sentiments([{"text": TEXT, "triplets": gold}], [labels("positive", "positive")])
    assert (result["given_aspects"], result["accuracy"], result["macro_f1"]) == (1, 1, 1)
    assert result["labels_left_out"] == {"sentiments that disagree": 2, "no aspect in the text": 1}
    assert result["confusion"]["positive"] == {"positive": 1, "negative": 0, "neutral": 0}
    assert result["accuracy_interval"] == [1, 1]
