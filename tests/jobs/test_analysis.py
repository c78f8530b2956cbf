import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectra.jobs import Classification, write_results
from aspectra.jobs.bare_items import bare_items, is_judged
from aspectra.tables import open_reviews


def found(analysis, files, *keys):
    pairs = analysis.results(open_reviews(files))
    return [[tuple(result.get(key) for key in keys) for result in results] for _, results in pairs]


def test_each_cell_is_read_and_a_row_stays_one_review(extraction, write):
    files = write("pros,cons\nThe bed was good,Too bad. The tea was bad\nN/A,No Negative\n,The pool was bad\n")
    assert found(extraction(), files, "column", "aspect", "opinion_start") == [
        [("pros", "bed", 12), ("cons", None, 4), ("cons", "tea", 21)],
        [],
        [("cons", "pool", 13)],
    ]


def test_offsets_index_the_whole_cell_of_a_translated_review(extraction, write):
    text = "(Translated by Google) The tea was bad (Original) El té was bad"
    [[(start, end)]] = found(extraction(), write(f"review\n{text}\n"), "aspect_start", "aspect_end")
    assert text[start:end] == "tea"


def test_a_bare_name_has_its_columns_sentiment_and_a_topic(extraction, write):
    files = write('pros,cons\n"Location, the view",The parking. The tea was okay with us\nThe bed was bad,\n')
    assert found(extraction(), files, "aspect", "sentiment", "topic", "request") == [
        [
            ("Location", "positive", "location", False),
            ("view", "positive", "view", False),
            ("parking", "negative", "parking", False),
            ("tea", "neutral", "tea", False),
        ],
        [("bed", "negative", "bed", False)],
    ]
    assert found(extraction(explicit=True), files, "aspect")[0] == [("tea",)]
    corrected = extraction(corrections=[{"text": "Location, the view", "triplets": []}])
    assert found(corrected, files, "aspect")[0] == [("parking",), ("tea",)]


def test_a_bare_name_that_the_model_cannot_place_is_its_own_topic(extraction, write):
    files = write("pros,cons\nThe bed was good,Service 50%\n")
    assert found(extraction(), files, "topic") == [[("bed",), ("service 50%",)]]
    assert found(extraction(topics=["bed", "price"]), files, "topic") == [[("bed",), (None,)]]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("No lift", ["lift"]),
        (
            "- Wi-Fi\n- the 2.5 m beds;pay, hours and the commute!",
            ["Wi-Fi", "2.5 m beds", "pay", "hours and the commute"],
        ),
        ("We arrived on Friday, late", []),
        ("Nothing worth a mention", []),
        ("However, the room was on the third floor", []),
        ("See above", []),
        ("10/10", []),
    ],
)
def test_what_is_a_bare_name(text, names):
    assert [text[slice(*item.name)] for item in bare_items(text, "negative")] == names


@pytest.mark.parametrize(
    ("text", "found", "in_sentence", "stands"),
    [
        ("The parking", (None, "positive", "parking"), ["negative"], False),
        ("The price", (None, "negative", "price"), ["negative"], False),
        ("Pricey", (None, "negative", "price"), ["negative"], True),
        ("Very clean", (None, "positive", "cleanliness"), ["positive", "negative"], True),
        ("Perfect", (None, "positive", "overall"), ["negative"], True),
        ("Nice pool", ("pool", "positive", "pool"), ["negative"], True),
    ],
)
def test_a_models_guess_at_a_lone_noun_gives_way_to_the_column(text, found, in_sentence, stands):
    [item] = bare_items(text, "negative")
    triplet = dict(zip(("aspect", "sentiment", "topic"), found, strict=True)) | {"opinion_start": item.name[0]}
    assert is_judged(item, [triplet], [{"sentiment": sentiment} for sentiment in in_sentence]) == stands


@given(st.text("ab ,.;\n-the"))
def test_bare_items_lie_in_order_inside_their_text(text):
    offsets = [
        offset for item in bare_items(text, "negative") for offset in (item.phrase[0], *item.name, item.phrase[1])
    ]
    assert offsets == sorted(offsets) and all(0 <= offset <= len(text) for offset in offsets)


def test_an_aspect_is_absent_only_if_no_cell_mentions_it(write):
    from aspectra import AspectClassifier

    toy = Path(__file__).parents[1] / "modeling" / "format-1-gemn"
    classification = Classification(["food", "room", "rooms", "wine"], lambda: AspectClassifier.load(toy))
    files = write("pros,cons\nThe food was great and we had fun,The rooms\n")
    assert found(classification, files, "aspect", "column", "sentiment") == [
        [("food", "pros", "positive"), ("rooms", "cons", "negative"), ("wine", None, None)]
    ]


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx", "parquet"])
def test_every_format_carries_an_unnamed_aspect_a_request_a_topic_and_a_column(extraction, write, suffix):
    reviews = open_reviews(write("id,pros,cons\n7,N/A,Too bad\n"), ["pros", "cons"], ["id"])
    counts = write_results(reviews, extraction(), f"out.{suffix}")
    [row] = open_reviews([f"out.{suffix}"], "opinion")
    cells = [row.record[key] for key in ("id", "aspect", "aspect_start", "request", "topic", "column")]
    assert [cell or None for cell in cells] in [["7", None, None, no, "overall", "cons"] for no in (None, "false")]
    assert (counts.reviews, counts.results) == (1, 1)


def test_an_input_is_never_the_output(extraction, write):
    files = write(json.dumps({"text": "The tea was bad"}), "in.jsonl")
    with pytest.raises(ValueError, match="is an input"):
        write_results(open_reviews(files), extraction(), Path("in.jsonl"))
