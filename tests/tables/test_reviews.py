import json

import pytest

from aspectra.errors import AspectraError
from aspectra.tables import Review, open_reviews
from aspectra.tables.columns import distinct_names

SHORT = ["The tea was hot", "The bed was hard"]
LONG = [f"{text} and we told the manager so on the morning that we left town" for text in SHORT]


def columns(**columns):
    rows = zip(*columns.values(), strict=True)
    return "\n".join(",".join(map(str, row)) for row in (columns, *rows))


def test_columns_are_named_loosely_and_kept_as_they_were(write):
    path = write("a.csv", "Order ID ,pros,cons\n007,Hot tea,Hard bed\n")
    assert list(open_reviews([path], "CONS", ["order_id"])) == [Review("Hard bed", 0, None, {"order_id": "007"})]
    with pytest.raises(AspectraError, match=r"no column 'stars'\. The columns are 'Order ID', 'pros', 'cons'"):
        open_reviews([path], "cons", ["stars"])


def test_every_column_gets_a_name_of_its_own():
    assert distinct_names(["", "a", "a", "a_2", None]) == ["column_1", "a", "a_3", "a_2", "column_5"]


def test_patterns_folders_and_repeats(write, tmp_path):
    second, first = write("in/b [1].csv", columns(text=SHORT)), write("in/a.jsonl", json.dumps({"body": LONG[0]}))
    expected = [Review(LONG[0], 0, first), Review(SHORT[0], 0, second), Review(SHORT[1], 1, second)]
    for inputs in ([first, second], [f"{tmp_path}/*/*"], [f"{tmp_path}/in", second]):
        assert list(open_reviews(inputs)) == expected
    with pytest.raises(AspectraError, match=r"\*.xlsx: no such file"):
        open_reviews([first, f"{tmp_path}/*.xlsx"])


def test_label_file_keeps_its_triplets_and_its_place(write):
    record = {"file": "may.csv", "row": 41, "reply": LONG[0], "text": "Fine", "triplets": []}
    assert list(open_reviews([write("a.jsonl", json.dumps(record))])) == [Review("Fine", 41, "may.csv", {}, [])]


def test_file_that_changes_between_readings_is_refused(write):
    reviews = open_reviews([write("a.csv", columns(text=SHORT))])
    assert reviews.survey.count == 2
    write("a.csv", columns(text=LONG))
    with pytest.raises(AspectraError, match="changed while"):
        list(reviews)
