import pytest

from aspectra.errors import AspectraError
from aspectra.evaluation.bootstrap import triplet_f1_interval
from aspectra.evaluation.metrics import RetrievalAccuracy, TripletScores
from aspectra.evaluation.retrieval import retrieval_accuracy
from aspectra.evaluation.scores import score_triplets

TEXT = "hot tea , dry cake , very slow staff"


@pytest.fixture
def labels(example):
    return lambda *triplets: example(TEXT, *triplets)["triplets"]


def test_scores_of_a_case_worked_by_hand(labels):
    gold = [labels("tea/hot/+", "cake/dry/-", "staff/very slow/-"), []]
    predicted = [labels("tea/hot/+", "cake/dry/0", "staff/slow/-"), labels("tea/hot/+")]
    scores = score_triplets(gold, predicted)
    expected = {
        "triplet_precision": 1 / 4,
        "triplet_recall": 1 / 3,
        "triplet_f1": 2 / 7,
        "pair_f1": 4 / 7,
        "aspect_sentiment_f1": 4 / 7,
        "aspect_f1": 6 / 7,
        "opinion_f1": 4 / 7,
        "positive_precision": 1 / 2,
        "positive_recall": 1,
        "negative_f1": 0,
    }
    assert {key: scores[key] for key in expected} == pytest.approx(expected)


def test_an_implicit_aspect_counts_against_recall(labels):
    scores = score_triplets([labels("tea/hot/+", "/dry/-")], [labels("tea/hot/+")])
    assert (scores["triplet_recall"], scores["explicit_triplet_recall"], scores["aspect_recall"]) == (0.5, 1, 1)


def test_a_label_with_no_opinion_is_an_aspect_but_no_triplet(labels):
    scores = score_triplets([labels("tea/hot/+", "cake//+")], [labels("tea/hot/+")])
    assert [scores[f"{view}_recall"] for view in ("triplet", "pair", "positive", "aspect")] == [1, 1, 1, 0.5]


def test_a_repeated_triplet_counts_once(labels):
    scores = score_triplets([labels("tea/hot/+", "cake/dry/-")], [labels("tea/hot/+", "tea/hot/+")])
    assert (scores["triplet_precision"], scores["triplet_recall"]) == (1, 0.5)


def test_nothing_to_score_gives_zeros():
    assert set(score_triplets([[]], [[]]).values()) == {0}
    assert triplet_f1_interval([], []) == (0, 0)


def test_unequal_lengths_are_refused():
    with pytest.raises(AspectraError, match="labels for 2 texts but predictions for 1"):
        score_triplets([[], []], [[]])


def test_the_interval_is_the_binomial_one_where_each_text_has_one_triplet(labels):
    gold, predicted = [labels("tea/hot/+")] * 400, [labels("tea/hot/+"), labels("tea/hot/-")] * 200
    margin = 1.96 * (0.5 * 0.5 / 400) ** 0.5
    interval = triplet_f1_interval(gold, predicted)
    assert interval == pytest.approx((0.5 - margin, 0.5 + margin), abs=0.006)
    assert interval == triplet_f1_interval(gold, predicted)


@pytest.fixture
def with_evidence(labels):
    def neighbors(*sentiments):
        return {"score": 0.9, "evidence": [{"sentiment": sentiment, "weight": 0.5} for sentiment in sentiments]}

    right, wrong_sentiment, no_pair = labels("tea/hot/+", "cake/dry/+", "staff/hot/+")
    predicted = [
        right | neighbors("positive", "positive"),
        wrong_sentiment | neighbors("negative", "positive"),
        no_pair | neighbors("neutral", "neutral"),
    ]
    return [[], labels("tea/hot/+", "cake/dry/-", "/slow/-")], [[], predicted]


def test_retrieval_accuracy_compares_with_the_gold_sentiment(with_evidence):
    gold, predicted = with_evidence
    assert retrieval_accuracy(gold, predicted) == 3 / 4
    assert retrieval_accuracy(gold, gold) is None


def test_evaluate_metrics_take_pipeline_output(with_evidence, tmp_path):
    gold, predicted = with_evidence
    scores = TripletScores(cache_dir=tmp_path).compute(predictions=predicted, references=gold)
    assert scores == score_triplets(gold, predicted)
    metric = RetrievalAccuracy(cache_dir=tmp_path)
    for reference, prediction in zip(gold, predicted, strict=True):
        metric.add(prediction=prediction, reference=reference)
    assert metric.compute() == {"retrieval_accuracy": 3 / 4}
