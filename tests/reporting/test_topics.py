"""The summary by topic."""

import json
import random
from dataclasses import asdict

import numpy as np
import pytest

from aspectra.reporting import summarize
from aspectra.reporting.wording import left_out, to_fix
from benchmarks.report_statistics import simulated_impacts

NAMES = ["waiting", "staff", "price", "food", "menu"]
SLOW, RUDE = ("waiting", "service", "slow", "negative"), ("staff", "manager", "rude", "negative")
DEAR, TASTY = ("price", None, "too dear", "negative"), ("food", "pizza", "tasty", "positive")
NEVER, VEGAN = ("overall", None, "never again", "negative"), ("menu", "vegan dish", "wanted", "request")


@pytest.fixture
def rated(review_of):
    """Waiting is common and costs half a star; rudeness is rare and costs three. Verdicts follow the rating."""
    kinds = [([TASTY], 5, 60), ([SLOW], 4.5, 30), ([RUDE, NEVER], 2, 5), ([SLOW, RUDE, NEVER], 1.5, 5)]
    return [review_of(*points, stars=stars) for points, stars, count in kinds for _ in range(count)]


def test_without_ratings_topics_go_by_complaints_and_overall_comes_last(rated):
    topics = summarize(rated, topics=NAMES).topics
    assert [(topic.name, topic.impact) for topic in topics] == [
        (name, None) for name in ("waiting", "staff", "food", "overall")
    ]


def test_with_ratings_a_rare_and_costly_complaint_comes_first(rated):
    summary = summarize(rated, topics=NAMES, rating_column="stars")
    assert [topic.name for topic in summary.topics] == ["staff", "waiting", "food", "overall"]
    assert [topic.impact for topic in summary.topics] == pytest.approx([-3 * 0.1, -0.5 * 0.35, 0, None], abs=0.001)
    assert (summary.topics[0].complaint_rating, summary.ratings.mean) == (1.75, 4.525)


def test_unrated_reviews_change_no_impact_and_a_few_ratings_give_none(rated, review_of):
    summary = summarize([*rated, *[review_of(RUDE, stars="")] * 50], topics=NAMES, rating_column="stars")
    assert (summary.topics[0].impact, summary.ratings.unrated) == (pytest.approx(-0.3, abs=0.001), 50)
    assert {topic.impact for topic in summarize(rated[-7:], topics=NAMES, rating_column="stars").topics} == {None}


def test_topics_that_always_come_together_get_no_sure_impact(review_of):
    reviews = [review_of(SLOW, RUDE, stars=1 + n % 2) for n in range(20)] + [
        review_of(stars=4 + n % 2) for n in range(80)
    ]
    for topic in summarize(reviews, topics=NAMES, rating_column="stars").topics:
        assert topic.impact == pytest.approx(-0.3, abs=0.01) and topic.impact_low < -0.6 and topic.impact_high > 0


def test_planted_impacts_are_recovered_and_their_intervals_cover():
    true, found = map(np.array, zip(*(simulated_impacts(seed, 400) for seed in range(150)), strict=True))
    assert found[:, :, 0].mean(axis=0) == pytest.approx(true[0], abs=0.006)
    covered = (found[:, :, 1] <= true) & (true <= found[:, :, 2])
    assert 0.93 < covered.mean() < 0.98 and covered.mean(axis=0).min() > 0.88


def test_a_topic_has_its_aspects_and_requests(review_of):
    reviews = [
        review_of(VEGAN),
        review_of(VEGAN, ("menu", None, "short", "negative")),
        review_of(("menu", "Vegan dishes", "fine", "positive")),
    ]
    summary = summarize(reviews, topics=NAMES)
    (menu,) = json.loads(json.dumps(asdict(summary)))["topics"]
    assert menu.keys() > asdict(summary.aspects[0]).keys()
    assert (menu["reviews"], menu["negative"], menu["requests"], summary.requests) == (3, 2, 2, 2)
    assert {name: tally["reviews"] for name, tally in menu["aspects"].items()} == {
        "vegan dish": 3,
        "(no aspect named)": 1,
    }
    assert [quote["text"] for quote in menu["request_quotes"]] == ["The vegan dish was wanted."]
    assert [quote.text for quote in summary.topics[0].quotes][1] == "The thing was short."


@pytest.mark.parametrize("name", ["Overall", "General", "Customer satisfaction", "brand.general-satisfaction"])
def test_the_users_own_name_for_verdicts_is_no_cause_of_the_rating(rated, name):
    wanted = [(topic.name, topic.impact) for topic in to_fix(summarize(rated, topics=NAMES, rating_column="stars"))]
    for triplet in (triplet for review in rated for triplet in review["triplets"] if triplet["topic"] == "overall"):
        triplet["topic"] = name
    summary = summarize(rated, topics=[*NAMES, name], rating_column="stars")
    assert [(topic.name, topic.impact) for topic in to_fix(summary)] == wanted


def test_a_topic_whose_complaints_are_all_unrated_has_no_impact(rated, review_of):
    summary = summarize([*rated, *[review_of(DEAR, stars="ask me")] * 9], topics=NAMES, rating_column="stars")
    assert {topic.name: topic.impact is None for topic in to_fix(summary)} == {
        "staff": False,
        "waiting": False,
        "price": True,
    }
    assert "9 have a value that is no rating, such as 'ask me'" in left_out(summary)[0]


def test_the_difference_between_two_groups_is_told_once(review_of):
    shops = [("A", 200, 20), ("B", 100, 50)]
    reviews = [review_of(*[SLOW] * (n < slow), shop=shop) for shop, count, slow in shops for n in range(count)]
    assert [d.group for d in summarize(reviews, topics=NAMES, group_by="shop").differences if d.topic] == ["B"]


def test_points_that_fit_none_of_the_users_topics_are_described(review_of):
    summary = summarize([review_of(SLOW, (None, "car park", "full", "negative"))])
    assert (summary.topic_source, [topic.name for topic in summary.topics]) == ("named", ["waiting"])
    assert (list(summary.no_topic.aspects), summary.no_topic.opinions[0].text) == (["car park"], "full")


def test_a_label_whose_topic_was_left_blank_does_not_stop_topics_from_merging(review_of):
    reviews = [review_of((topic, "bill", "high", "negative")) for topic in ("price", "cost", "price", None)]
    for review in reviews[:-1]:
        review["triplets"][0]["score"] = 0.9
    summary = summarize(reviews)
    assert (summary.topic_source, [(topic.name, topic.reviews) for topic in summary.topics]) == (
        "found",
        [("price", 3)],
    )
    assert summary.no_topic.reviews == 1


def test_a_model_without_topics_falls_back_on_aspects(rated):
    for triplet in (triplet for review in rated for triplet in review["triplets"]):
        del triplet["topic"]
    reviews = [review | {"triplets": [t for t in review["triplets"] if t["aspect"]]} for review in rated]
    summary = summarize(reviews, rating_column="stars", synonyms={"boss": ["manager"]})
    assert (summary.topic_source, [topic.name for topic in summary.topics]) == ("aspects", ["boss", "service", "pizza"])
    assert summary.topics[0].impact == pytest.approx(-0.3, abs=0.001)


def test_results_with_and_without_topics_are_counted_together_by_aspect(review_of):
    older, newer = review_of(SLOW), review_of(SLOW)
    del older["triplets"][0]["topic"]
    summary = summarize([older, newer])
    assert (summary.topic_source, [(t.name, t.complaints) for t in summary.topics]) == ("aspects", [("service", 2)])


def test_the_group_that_stands_out_is_named_and_the_others_are_not(review_of):
    reviews = [
        review_of(*[SLOW] * (n < (40 if shop == "B" else 10)), *[DEAR] * (n % 5 == 0), shop=shop)
        for shop in "ABCD"
        for n in range(100)
    ]
    found = [d for d in summarize(reviews, topics=NAMES, group_by="shop").differences if d.topic]
    assert [(d.group, d.topic, d.measure, d.share, d.others) for d in found] == [
        ("B", "waiting", "complaints", 0.4, 0.1)
    ]


def test_groups_that_are_drawn_by_lot_seldom_differ(review_of):
    def differs(seed):
        pick = random.Random(seed)
        reviews = (
            review_of(*(p for p in (SLOW, DEAR, TASTY) if pick.random() < 0.2), shop=pick.randrange(5))
            for _ in range(150)
        )
        return bool(summarize(reviews, topics=NAMES, group_by="shop", top=1).differences)

    assert sum(map(differs, range(40))) <= 3
