import csv
import io
import json

import pytest

from aspectra.errors import AspectraError
from aspectra.tables import open_reviews
from aspectra.tables.roles import polarity_of

SHORT = ["The tea was hot", "The bed was hard"]
OTHER = ["My towel had a hole", "Breakfast ran out by nine"]
LONG = [f"{text} and we told the manager so on the morning that we left town" for text in OTHER]
TITLES = ["Never again", "Cold showers"]
BARE = ["The parking", "Location"]
NAMES = ["First Middle Last", "Given Other Family"]
PRODUCTS = ["Acme Steel Kettle with Filter, 1.7 L", "Acme Two Slice Toaster in Red"]
BLURBS = ["A wonderful kettle with a beautiful design and a great handle.", "An excellent toaster with a sturdy body."]
REPLIES = ["Dear guest, thank you for your kind review. Come again!", "We are so sorry to hear that the bed was hard."]
ADDRESSES = ["1 Example Street, Old Town, Sampleton", "22 Harbour View Road, New Quay, Sampleton"]


@pytest.fixture
def opened(write):
    def opened(columns, *asked):
        file = io.StringIO()
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
        return open_reviews([write("a.csv", file.getvalue())], asked)

    return opened


@pytest.mark.parametrize(
    ("customers", "others"),
    [
        ({"Details": SHORT}, {"Review": [5, 1]}),
        ({"said": SHORT}, {"url": ["https://shop.example/a/b/c/d/e/f"] * 2, "where": ADDRESSES, "who": NAMES}),
        ({"Comment": ["Good", "Bad"]}, {"name": NAMES}),
        ({"评论": ["屏幕很清楚但是电池不耐用"]}, {"编号": [1]}),
        ({"said": [f"Cup {n} was hot" for n in range(60)]}, {"blurb": [BLURBS[0]] * 60}),
        ({"title": TITLES, "story": LONG}, {}),
        ({"title": ["Great Product", "Very Poor"], "body": SHORT}, {"product_title": PRODUCTS}),
        ({"Summary": TITLES, "Text": LONG}, {"ProfileName": NAMES}),
        ({"text": SHORT}, {"title": PRODUCTS, "description": BLURBS}),
        ({"reviews.title": TITLES, "reviews.text": SHORT}, {"name": PRODUCTS, "reviews.username": NAMES}),
        ({"reviewTitle": TITLES, "reviewDescription": SHORT}, {"title": BLURBS, "reviewedIn": ["On July 3, 2021"] * 2}),
        ({"Subject": TITLES, "Description": LONG}, {"Requester": NAMES, "Tags": ["late refund urgent"] * 2}),
        ({"review": SHORT}, {"title": ["Acme steel kettle 1.7 l", "Acme toaster for 2"], "textTranslated": ["", ""]}),
        ({"review": SHORT}, {"summary": [f"{blurb} {blurb}" for blurb in BLURBS], "marketing_text": BLURBS}),
        ({"Ticket Description": SHORT}, {"Resolution": LONG}),
        ({"review": SHORT}, {"remarks": ["checked", ""]}),
        ({"review": SHORT}, {"reply": LONG}),
        ({"review": SHORT}, {"response": LONG}),
        ({"Review Text": SHORT}, {"Developer Reply Text": LONG, "Review Link": ["https://a.example/1"] * 2}),
        ({"text": SHORT}, {"responseFromOwnerText": LONG, "management_comment": BLURBS, "hotel_response": OTHER}),
        ({"column_a": SHORT}, {"column_b": REPLIES}),
        ({"comment": SHORT}, {"comment 2": REPLIES}),
        ({"review": SHORT}, {"feedback": ["Positive", "Negative"], "review_room": ["Double room", "Twin room"]}),
        ({"review": LONG}, {"review_clean": OTHER, "text": [text[:30] for text in LONG]}),
        ({"review": SHORT}, {"title": SHORT}),
        ({"liked": BARE, "disliked": SHORT}, {"likes": [3, 0]}),
        ({"headline": TITLES, "pros": BARE, "cons": SHORT, "advice_to_management": OTHER}, {"job_title": NAMES}),
        ({"food_comments": SHORT, "Comments on staff": OTHER}, {"staff_name": NAMES}),
        (
            {"What did you like?": BARE, "What could we do better?": OTHER, "Why did you give this score?": SHORT},
            {
                "What is your name?": ["first middle last", "given other family"],
                "How often do you come?": ["At least once a week", "Not very often"],
                "Was the room clean?": ["Yes", "No"],
                "How was the food?": ["Very good", "Poor"],
            },
        ),
    ],
)
def test_all_the_customers_columns_are_read_and_no_other(opened, customers, others):
    assert opened(customers | others).text_columns == list(customers)
    assert opened(others | customers).text_columns == list(customers)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"id": [1, 2], "a": SHORT, "b": OTHER}, r"several.*'a' \('The tea was hot'\), 'b' \('My towel"),
        ({"id": [1, 2], "review": [5, 4]}, r"no column reads like reviews.*'id' \('1'\), 'review' \('5'\)"),
        ({"name": NAMES, "address": ADDRESSES, "reply": LONG}, "no column reads like reviews"),
        ({"asin": ["A1", "A2"], "description": BLURBS}, "'description' could describe the product"),
    ],
)
def test_unclear_choice_lists_the_columns_with_a_sample_of_each(opened, columns, message):
    with pytest.raises(AspectraError, match=message):
        opened(columns)


def test_prose_that_is_not_read_is_named(opened):
    assert opened({"review": SHORT, "about": BLURBS}).files[0].description == "column 'review' (not 'about')"


@pytest.mark.parametrize("name", ["a.json", "a.csv"])
def test_text_is_found_far_below_rows_that_have_only_a_rating(write, name):
    rows = [{"stars": 5, "where": ADDRESSES[0]}] * 3000 + [{"stars": 1, "title": TITLES[0], "text": SHORT[0]}]
    table = "stars,where,title,text\n" + f'5,"{ADDRESSES[0]}",,\n' * 3000 + f"1,,{TITLES[0]},{SHORT[0]}"
    assert open_reviews([write(name, json.dumps(rows) if "json" in name else table)]).text_columns == ["title", "text"]


def test_a_row_stays_one_review_whose_cells_lie_in_its_text(opened):
    columns = {"Negative_Review": ["No Negative", SHORT[1]], "x": ["", OTHER[0]], "Positive_Review": BARE}
    first, second = opened(columns, "positive review", "x", "Negative_Review")
    assert [(cell.column, cell.passage, cell.polarity) for cell in first.passages] == [
        ("Positive_Review", "The parking", "positive")
    ]
    assert second.text == f"Location\n\n{OTHER[0]}\n\n{SHORT[1]}"
    assert first.text[first.offset("Negative_Review") :] == first.cell("Negative_Review").text == "No Negative"
    assert second.text[second.offset("Negative_Review") :] == SHORT[1]


@pytest.mark.parametrize(
    ("polarity", "names"),
    [
        ("negative", ["Cons", "review_disliked", "What didn't you like?", "What did you like least?", "Improvements"]),
        ("positive", ["pros", "PositiveReview", "Liked", "What did you enjoy most?", "What went well?"]),
        (None, ["review", "Pros and cons", "What did you like or dislike?", "Anything you would like to add?"]),
        (None, ["How did you like it?", "Did you enjoy it?", "Which best describes you?", "Phone Pro review"]),
    ],
)
def test_columns_of_pros_and_of_cons(polarity, names):
    assert {name: polarity_of(name) for name in names} == dict.fromkeys(names, polarity)


def test_placeholders_have_nothing_to_read(opened):
    empty = ["N/A", "none", " No Negative ", "-", "Nothing!", "n.a.", "Nothing at all.", "No complaints", "#N/A"]
    said = ["Nothing worked", "No towels", "None of the lifts ran", "👎"]
    assert [cell.passage for review in opened({"cons": empty + said}) for cell in review.passages] == said


@pytest.mark.parametrize(
    "cell",
    [
        "(Translated by Google) Good coffee\n\n(Original)\nBuen café",
        "(Translated by Google) Good coffee  (Original) Buen café",
        "Buen café\n\n(Translated by Google)\nGood coffee",
        "(Translated by Google) Good coffee",
        "Good coffee\r\n\r\nResponse from the owner 2 days ago: We love our wonderful guests!",
    ],
)
def test_an_original_or_a_reply_inside_the_cell_is_not_read(opened, cell):
    (review,) = opened({"review": [cell]})
    assert (review.text, review.cells[0].passage) == (cell, "Good coffee")


@pytest.mark.parametrize("names", [("text", "textTranslated"), ("originalText", "text"), ("review", "review_en")])
def test_a_translation_in_its_own_column_takes_the_place_of_the_original(opened, names):
    reviews = opened(dict(zip(names, (["El café estaba frío", SHORT[1]], ["The coffee was cold", ""]), strict=True)))
    assert [[cell.passage for cell in review.passages] for review in reviews] == [["The coffee was cold"], [SHORT[1]]]


def test_a_title_that_was_cut_from_the_body_is_not_read_twice(opened):
    reviews = opened({"title": [f"{OTHER[0]} and…", "Breakfast", TITLES[0]], "body": [*LONG, SHORT[0]]})
    assert [len(review.passages) for review in reviews] == [1, 2, 2]
