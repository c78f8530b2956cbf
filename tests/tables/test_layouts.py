"""Made-up reviews in the layouts of common exports."""

import json
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from aspectra.errors import AspectraError
from aspectra.tables import ReadOptions, open_reviews

A, B = "The login is slow.", "The maps are clear."
REPLY = "Glad that it helps, and there is much more of it coming in the spring."
BLURB = "A wonderful kettle with a beautiful design and a great handle."
ROWS = [(A, 1, "2024-07-31", 1722420000), (B, 5, "2024-08-02", 1722592800)]


def table(top, row):
    lines = [
        row.format(n=n, text=text, stars=stars, day=day, unix=unix, reply=REPLY)
        for n, (text, stars, day, unix) in enumerate(ROWS, 101)
    ]
    return "\n".join([top, *lines])


def each(record):
    return [record(*row) for row in ROWS]


EXPORTS = {
    "play-console.csv": table(
        "Package Name,App Version Code,App Version Name,Reviewer Language,Device,Review Submit Date and Time,"
        "Review Submit Millis Since Epoch,Review Last Update Date and Time,Review Last Update Millis Since Epoch,"
        "Star Rating,Review Title,Review Text,Developer Reply Date and Time,Developer Reply Millis Since Epoch,"
        "Developer Reply Text,Review Link",
        "com.example,{n},2.1,en,a52q,{day}T10:00:00Z,{unix}000,2024-09-01T10:00:00Z,1725184800000,{stars},,{text},"
        '2024-09-02T10:00:00Z,1725271200000,"{reply}",http://play.example/?id={n}',
    ),
    "play-api.json": {
        "reviews": each(
            lambda text, stars, day, unix: {
                "authorName": "First Middle Last",
                "comments": [
                    {
                        "userComment": {
                            "text": text,
                            "lastModified": {"seconds": str(unix), "nanos": 451000000},
                            "starRating": stars,
                            "thumbsUpCount": 1,
                            "deviceMetadata": {"productName": "A Big Phone", "deviceClass": "phone"},
                        }
                    },
                    {"developerComment": {"text": REPLY, "lastModified": {"seconds": "1725271200"}}},
                ],
            }
        ),
        "tokenPagination": {"nextPageToken": "x1"},
    },
    "play-scraper.csv": table(
        "reviewId,userName,content,score,thumbsUpCount,reviewCreatedVersion,at,replyContent,repliedAt,appVersion",
        'r{n},First Last,{text},{stars},1,4.10.12,{day} 10:00:00,"{reply}",2024-09-02 10:00:00,4.10.12',
    ),
    "app-store-connect.json": {
        "data": each(
            lambda text, stars, day, unix: {
                "type": "customerReviews",
                "attributes": {"rating": stars, "body": text, "reviewerNickname": "a b c", "createdDate": day},
            }
        ),
        "included": [{"attributes": {"responseBody": REPLY, "lastModifiedDate": "2024-09-02"}}],
    },
    "app-store-feed.json": {
        "feed": {
            "title": {"label": "Store: Customer Reviews"},
            "updated": {"label": "2024-09-02"},
            "entry": each(
                lambda text, stars, day, unix: {
                    "updated": {"label": day},
                    "im:rating": {"label": str(stars)},
                    "im:voteSum": {"label": "0"},
                    "content": {"label": text, "attributes": {"type": "text"}},
                    "im:contentType": {"attributes": {"term": "Application", "label": "Application"}},
                }
            ),
            "link": [{"attributes": {"href": "https://store.example/" + "x" * 400}}],
        }
    },
    "trustpilot.csv": table(
        "Review Id,Review Created (UTC),Review Consumer User Id,Review Username,Review User Email,Review Content,"
        "Review Stars,Source Of Review,Reference Id,Company Response,Review Language,Company Reply Date (UTC)",
        'a{n},{day} 10:00:00,b{n},First Middle Last,a@mail.example,{text},{stars},Organic,{n},"{reply}",en,2024-09-02',
    ),
    "booking.csv": table(
        "Review date,Guest name,Reservation number,Review title,Positive review,Negative review,Review score,Staff,"
        "Cleanliness,Value for money,Property reply",
        '{day} 10:00:00,First,1625270{n},,,{text},{stars},7.5,10,5,"{reply}"',
    ),
    "takeout-maps.json": {
        "features": each(
            lambda text, stars, day, unix: {
                "geometry": {"coordinates": [1.5, 2.5]},
                "properties": {
                    "date": day,
                    "five_star_rating_published": stars,
                    "location": {"address": "1 Example Street, Old Town, Sampleton", "name": "The Corner Cafe"},
                    "questions": [{"question": "Price per person", "selected_option": "Ten to twenty pounds"}],
                    "review_text_published": text,
                },
            }
        )
    },
    "takeout-business.json": {
        "reviews": each(
            lambda text, stars, day, unix: {
                "reviewer": {"displayName": "First Middle Last"},
                "starRating": "ONE" if stars == 1 else "FIVE",
                "comment": f"(Translated by Google) {text}\n\n(Original)\nEtwas anderes.",
                "createTime": f"{day}T10:00:00.123456Z",
                "updateTime": "2024-09-01T10:00:00Z",
                "reviewReply": {"comment": REPLY, "updateTime": "2024-09-02T10:00:00Z"},
            }
        )
    },
    "qualtrics.csv": table(
        "StartDate,Status,RecordedDate,Q1,Q2,Q3,Q4\n"
        "Start Date,Response Type,Recorded Date,Please rate us overall,My visit was,Tell us about our staff.,Name\n"
        + ",".join(
            f'"{{""ImportId"":""{name}""}}"'
            for name in ("startDate", "status", "recordedDate", "QID1", "QID2", "QID3_TEXT", "QID4_TEXT")
        ),
        "2024-07-01 09:00:00,IP Address,{day} 10:00:00,{stars},It was not what I expected.,{text},First Middle Last",
    ),
    "qualtrics-two-rows.csv": table(
        "RecordedDate,Q1,Q2\nRecorded Date,How satisfied were you?,Tell us about our friendly staff.",
        "{day} 10:00:00,{stars},{text}",
    ),
    "surveymonkey.csv": table(
        "Respondent ID,Start Date,End Date,How would you rate us?,How did you travel?,,Your thoughts\n"
        ",,,Response,I came by bus or by train.,I came on foot.,Open-Ended Response",
        "{n},2024-07-01,{day},{stars},I came by bus or by train.,,{text}",
    ),
    "google-forms.csv": table(
        "Timestamp,Rate your visit,Tell us about your visit in your own words",
        "{day} 10:00:00 AM GMT+1,{stars},{text}",
    ),
    "zendesk.jsonl": each(
        lambda text, stars, day, unix: {
            "created_at": day,
            "updated_at": "2024-09-01",
            "subject": text,
            "description": text,
            "satisfaction_rating": {"score": stars, "id": unix},
            "comments": [{"body": text}, {"body": REPLY}],
        }
    ),
    "amazon.csv": table(
        "asin,product_description,average_rating,review_rating,review_date,review_text,helpful_votes",
        f"A1,{BLURB},4.4,{{stars}}.0 out of 5 stars,Reviewed in Ireland on {{day}},{{text}},3",
    ),
    "products.json": [
        {"description": BLURB, "rating": 4.4, "date": "2019-01-05", "reviews": [review]}
        for review in each(lambda text, stars, day, unix: {"text": text, "rating": stars, "date": day})
    ],
}


@pytest.fixture
def saved(write):
    def saved(name, content):
        if not isinstance(content, str):
            content = "\n".join(map(json.dumps, content)) if name.endswith("l") else json.dumps(content)
        return [write(name, content)]

    return saved


def passages(reviews):
    return [[cell.passage for cell in review.passages] for review in reviews]


@pytest.mark.parametrize("name", EXPORTS)
def test_text_date_and_rating_are_found(saved, name):
    reviews = open_reviews(saved(name, EXPORTS[name]))
    assert passages(reviews) == [[A], [B]]
    dates, ratings = reviews.dates(reviews.find_date_column()), reviews.ratings(reviews.find_rating_column())
    rows = [review.kept for review in reviews.keeping(dates.name, ratings.name)]
    assert [dates.read(row[dates.name]) for row in rows] == [date(2024, 7, 31), date(2024, 8, 2)]
    assert [ratings.read(row[ratings.name]) for row in rows] == [1, 5]


@pytest.mark.parametrize(
    "content",
    [
        table("order_id,helpful_score,food_rating,room_rating,text", "{unix},2,{stars},3,{text}"),
        table("reply_date,birth_date,score,text", "{day},1980-02-03,0.{n},{text}"),
        table("check_in,check_out,thumbs_up,text", "{day},2024-09-01,{stars},{text}"),
    ],
)
def test_no_date_or_rating_is_taken_where_none_is_plain(saved, content):
    reviews = open_reviews(saved("a.csv", content))
    assert (reviews.find_date_column(), reviews.find_rating_column()) == (None, None)


@pytest.mark.parametrize(
    "document",
    [
        {"total": 2, "reviews": {"101": {"review": A}, "102": {"review": B}}},
        {"r1": {"text": A, "stars": 1}, "r2": {"text": B}},
        {"ann": {"text": A}, "ben": {"text": B}},
        {"reviews": {"r1": A, "r2": B}},
        {"B001": [{"text": A}], "B002": [{"text": B}], "B003": []},
        {"B001": {"r1": {"text": A}}, "B002": {"r2": {"text": B}}},
        {"products": {"B001": {"description": BLURB, "reviews": {"7": {"text": A}, "8": {"text": B}}}}},
        {"description": BLURB, "reviews": [{"text": A}, {"text": B}]},
        [{"text": BLURB, "reviews": [A, B]}, {"text": BLURB, "reviews": None}],
        [{"description": BLURB, "items": [{"body": A}, {"body": B}]}],
        [{"about": BLURB, "products": [{"reviews": [{"said": A}]}, {"reviews": [{"said": B}]}]}],
        [{"text": A, "comments": [{"text": REPLY}]}, {"text": B, "replies": [{"text": REPLY}]}],
        {"data": {"reviews": {"edges": [{"node": {"body": A}}, {"node": {"body": B}}]}}},
    ],
)
def test_reviews_that_are_nested_or_keyed_by_id(saved, document):
    assert passages(open_reviews(saved("a.json", document))) == [[A], [B]]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.parquet"])
def test_outer_fields_can_be_kept(saved, name):
    products = [{"asin": f"A{n}", "id": n, "reviews": [{"id": 7, "text": A}, {"id": 8, "text": B}]} for n in (1, 2)]
    paths = saved(name, products)
    if name.endswith("parquet"):
        pq.write_table(pa.Table.from_pylist(products), paths[0])
    last = list(open_reviews(paths, "reviews.text", ["asin", "id", "parent.id"]))[-1]
    assert (last.row, last.text, last.kept) == (3, B, {"asin": "A2", "id": 8, "parent.id": 2})


def test_choice_among_nested_lists(saved):
    paths = saved("a.json", [{"web_reviews": [{"text": A}], "shop_reviews": [{"text": B}]}])
    with pytest.raises(AspectraError, match="`sheet=`: 'web_reviews', 'shop_reviews'"):
        open_reviews(paths)
    assert passages(open_reviews(paths, options=ReadOptions(sheet="shop_reviews"))) == [[B]]


def test_a_surveys_column_is_named_by_its_id_or_its_question(saved):
    paths = saved("a.csv", EXPORTS["qualtrics.csv"])
    for options in (ReadOptions(), ReadOptions(header_row=1)):
        reviews = open_reviews(paths, "Tell us about our staff.", ["Q1"], options)
        assert [(review.row, review.text, review.kept) for review in reviews] == [
            (0, A, {"Q1": "1"}),
            (1, B, {"Q1": "5"}),
        ]


def test_a_first_answer_that_asks_something_is_no_second_header(saved):
    paths = saved("a.csv", f"Q1,Q2\nN/A,Why is the login so slow?\n4,{B}\n5,{A}")
    assert passages(open_reviews(paths)) == [["Why is the login so slow?"], [B], [A]]
