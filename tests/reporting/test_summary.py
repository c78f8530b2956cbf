import json
import pickle
import sqlite3
import tracemalloc
from collections import Counter
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectra.errors import AspectraError
from aspectra.reporting import Provenance, render_report, summarize
from aspectra.reporting.terms import aspect_key
from aspectra.schema import SENTIMENTS


def test_a_review_counts_once_and_is_mixed_if_it_goes_both_ways(labelled):
    good, cheap, cold = ("Pizza", "good", "positive"), ("pizzas", "cheap", "positive"), ("pizzas", "cold", "negative")
    text = "Pizza good, pizzas cheap, cold, okay"
    reviews = [
        labelled(text, good, cheap),
        labelled(text, good, cold),
        labelled(text, cold, ("Pizza", "okay", "neutral")),
    ]
    summary = summarize([*reviews, labelled("Hello")])
    (pizza,) = summary.aspects
    assert (summary.reviews, summary.reviews_with_triplets, summary.praise, summary.complaints) == (4, 3, 2, 2)
    assert (pizza.reviews, pizza.mentions, pizza.net) == (3, 6, 0)
    assert (pizza.positive, pizza.neutral, pizza.mixed, pizza.negative) == (1, 0, 1, 1)
    assert [(word.text, word.reviews) for word in pizza.opinions] == [
        ("good", 2),
        ("cold", 2),
        ("cheap", 1),
        ("okay", 1),
    ]


@given(st.lists(st.lists(st.tuples(st.sampled_from(["tea", "Tea", "jam"]), st.sampled_from(SENTIMENTS)), max_size=5)))
def test_counts_agree_with_a_direct_count(reviews):
    summary = summarize(("", [{"aspect": a, "sentiment": s} for a, s in review]) for review in reviews)
    direct = Counter(pair for review in reviews for pair in {(a.lower(), s) for a, s in review})
    assert summary.aspect_count == len(summary.aspects) == len({aspect for aspect, _ in direct})
    for aspect in summary.aspects:
        name = aspect.name.lower()
        assert (aspect.praise, aspect.complaints) == (direct[name, "positive"], direct[name, "negative"])
        assert aspect.reviews == aspect.positive + aspect.neutral + aspect.mixed + aspect.negative
    assert sum(aspect.mentions for aspect in summary.aspects) == sum(map(len, reviews))


def test_quotes_show_different_opinions_commonest_first_and_say_where_they_are(says):
    reviews = [says("soup", word, "negative", file="a.csv") for word in ["salty", "cold", "cold", "cold"]]
    quotes = summarize(reviews).aspects[0].quotes
    assert [(quote.text, quote.row, quote.file) for quote in quotes] == [
        ("The soup was cold.", 1, "a.csv"),
        ("The soup was salty.", 0, "a.csv"),
    ]


def test_groups_ignore_padding_and_name_the_blank(says):
    shops = ["North ", "North", "North", None, float("nan"), 7]
    summary = summarize([says("tea", shop=shop) for shop in shops], group_by="shop", top_groups=2)
    assert [(group.name, group.reviews) for group in summary.groups] == [("North", 3), ("(blank)", 2)]
    assert summary.group_count == 3
    assert {name: tally.positive for name, tally in summary.aspects[0].groups.items()} == {"North": 3, "(blank)": 2}


def test_top_lists_the_most_reviewed_and_counts_all(says):
    summary = summarize(map(says, ["jam", "tea", "tea", "egg"]), top=1)
    assert ([aspect.name for aspect in summary.aspects], summary.aspect_count) == (["tea"], 3)


def test_implicit_aspects_and_broken_emoji_are_kept(labelled):
    review = labelled("Oh\ud83d, Too dear!", ("Too", "dear", "negative"))
    review["triplets"][0] |= {"aspect": None, "aspect_start": None, "aspect_end": None}
    (aspect,) = json.loads(json.dumps(asdict(summarize([review]))))["aspects"]
    assert (aspect["name"], aspect["quotes"][0]["text"]) == ("(no aspect named)", "Oh?, Too dear!")


@pytest.mark.parametrize(
    ("review", "options", "message"),
    [
        ("Great food", {}, r"expected \(text, triplets\)"),
        ({"text": "a"}, {}, "no 'triplets'"),
        (("a", None), {}, "expected a list"),
        (("a", []), {"group_by": "shop"}, "no 'shop'"),
        (("a", []), {"date_order": "us"}, "dmy, mdy or ymd"),
        (("a", [{"aspect": "a", "sentiment": "POS"}]), {}, "POS"),
    ],
)
def test_bad_input_is_explained(review, options, message):
    with pytest.raises(AspectraError, match=message):
        summarize([review], **options)


def varied(says, count):
    return (says(f"item {n % 500} {n // 500}", shop=n, date="2024-01-01") for n in range(count))


def test_memory_does_not_grow_with_reviews_aspects_or_groups(says, monkeypatch):
    def peak(count):
        tracemalloc.start()
        summarize(varied(says, count), group_by="shop", top=5, top_groups=5)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    monkeypatch.setattr("aspectra.reporting.summary.aspect_key", aspect_key.__wrapped__)  # Without its bounded cache.
    assert peak(3000) - peak(300) < 20 * 2700  # Bytes: less than one object for each further review.


def test_the_databases_work_grows_in_step_with_the_reviews(says, monkeypatch):
    steps, connect = [], sqlite3.connect

    def counting(name, **options):
        database = connect(name, **options)
        database.set_progress_handler(lambda: steps.append(None), 100)
        return database

    def work(count):
        steps.clear()
        summarize(varied(says, count), group_by="shop", date_column="date")
        return len(steps)

    monkeypatch.setattr(sqlite3, "connect", counting)
    assert 0 < work(800) < 5 * work(200)


def test_the_cells_of_a_review_count_as_one_and_keep_their_offsets(labelled):
    cells = {
        "pros": labelled("Good tea", ("tea", "Good", "positive")),
        "cons": labelled("So weak tea", ("tea", "weak", "negative")),
    }
    triplets = [cell["triplets"][0] | {"column": column} for column, cell in cells.items()]
    (tea,) = summarize([({column: cell["text"] for column, cell in cells.items()}, triplets)]).aspects
    assert (tea.reviews, tea.mixed, [quote.text for quote in tea.quotes]) == (1, 1, ["Good tea", "So weak tea"])


def test_the_classifiers_results_count_without_an_opinion_or_a_text():
    found = {"aspect": "tea", "sentiment": "negative", "score": 0.9, "aspect_start": None, "aspect_end": None}
    (tea,) = summarize([("", [found, found | {"aspect": "jam", "sentiment": None, "score": None}])]).aspects
    assert (tea.complaints, tea.opinions, tea.quotes) == (1, [], [])


def test_quotes_and_names_show_no_entities(labelled):
    text = "Hi.<br />It&#39;s &quot;odd&quot;: mac &amp; cheese was <cold>."
    (aspect,) = summarize([labelled(text, ("mac &amp; cheese", "<cold>", "negative"))]).aspects
    (quote,) = aspect.quotes
    assert (aspect.name, quote.text) == ("mac & cheese", 'It\'s "odd": mac & cheese was <cold>.')
    assert quote.text[quote.triplet["opinion_start"] : quote.triplet["opinion_end"]] == "<cold>"


@pytest.mark.parametrize("has_ratings", [False, True])
def test_a_complaint_that_the_rest_of_its_review_belies_is_not_featured(review_of, has_ratings):
    praise = [] if has_ratings else [("food", "pizza", "superb", "positive"), ("staff", "waiter", "kind", "positive")]
    glad = review_of(("waiting", "wait", "none at all", "negative"), *praise, stars=5)
    cross = review_of(("waiting", "wait", "an hour", "negative"), stars=1)
    glad["triplets"][0]["score"], cross["triplets"][0]["score"] = 0.95, 0.85
    summary = summarize([glad, cross], topics=["waiting"], rating_column="stars" if has_ratings else None)
    assert summary.topics[0].quotes[0].text == "The wait was an hour."


def test_what_was_left_out_is_read_after_the_last_review(says):
    provenance = Provenance()

    def reviews():
        yield says("tea")
        provenance.repeats, provenance.languages = 2, {"French": 3}

    page = render_report(summarize(reviews(), provenance=provenance))
    assert "Left out 2 repeats of other reviews. Left out 3 reviews in other languages (French 3)." in page


def test_a_summary_can_be_sent_to_another_process_and_still_make_its_report(says):
    summary = summarize([says("tea")])
    assert render_report(pickle.loads(pickle.dumps(summary))) == render_report(summary)
