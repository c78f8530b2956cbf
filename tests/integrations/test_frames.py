from datetime import datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from aspectra import AspectraError, extract_frame
from aspectra.tables import open_reviews

TEXTS = ["The tea was good and the bed was bad.", None, "", "We came on Monday.", "Too bad!"]
COLUMNS = {"id": ["a", "b", "c", "d", "e"], "review": TEXTS, "score": [1, 2, 3, 4, 5]}
KINDS = pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame, pa.table])


def rows(frame, *names):
    table = pa.Table.from_pandas(frame, preserve_index=False) if isinstance(frame, pd.DataFrame) else frame
    return [tuple(row[name] for name in names) for row in pl.DataFrame(table).to_dicts()]


@KINDS
@pytest.mark.parametrize("text_column", ["review", None])
def test_a_frame_gives_its_points_in_the_same_kind_with_its_keys(rules, kind, text_column):
    frame = kind(COLUMNS)
    points = extract_frame(frame, text_column, model=rules)
    assert type(points) is type(frame) and frame.equals(kind(COLUMNS))
    assert rows(points, "row", "id", "input_score", "aspect", "aspect_start", "sentiment", "score") == [
        (0, "a", 1, "tea", 4, "positive", 0.8),
        (0, "a", 1, "bed", 25, "negative", 0.8),
        (4, "e", 5, None, None, "negative", 0.8),
    ]


@KINDS
@pytest.mark.parametrize("keep", [None, [], "id"])
def test_a_table_with_no_point_has_the_same_columns_and_types(rules, kind, keep):
    full = extract_frame(kind(COLUMNS), "review", keep=keep, model=rules, evidence=True)
    empty = extract_frame(kind(COLUMNS | {"review": [None] * 5}), "review", keep=keep, model=rules, evidence=True)
    types = [frame.dtypes.to_dict() if kind is pd.DataFrame else frame.schema for frame in (full, empty)]
    assert (len(full), len(empty)) == (3, 0) and types[0] == types[1]


@pytest.mark.parametrize(
    "index",
    [pd.Index([7, 7, 3, 2, 7], name="key"), pd.MultiIndex.from_arrays([[*"vwxyz"], range(5)], names=["shop", "n"])],
)
@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_pandas_index_is_kept(rules, index, dtype):
    frame = pd.DataFrame({0: [TEXTS[0], float("nan"), pd.NA, None, TEXTS[4]]}, index, dtype=dtype)
    points = extract_frame(frame, 0, model=rules)
    pd.testing.assert_index_equal(points.index, index[[0, 0, 4]])
    assert points["opinion"].tolist() == ["good", "bad", "bad"]


@KINDS
def test_several_columns_say_which_cell_the_offsets_index(rules, kind):
    frame = kind({"title": ["Too bad", None], "body": ["The tea was good.", "The bed was bad."], "column": [1, 2]})
    points = extract_frame(frame, ["title", "body"], model=rules)
    expected = [(0, 1, "title", 4), (0, 1, "body", 12), (1, 2, "body", 12)]
    assert rows(points, "row", "input_column", "column", "opinion_start") == expected


def test_kept_columns_get_distinct_names(rules):
    frame = pd.DataFrame({"title": ["Too bad"], "body": [""], "column": [1], "input_column": [2]})
    points = extract_frame(frame, ["title", "body"], model=rules)
    assert rows(points, "input_input_column", "input_column", "column") == [(1, 2, "title")]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["topic"], ["input_topic"]),
        (["row", None, None], ["input_row", None, None]),
        (["score"], ["input_input_score"]),
    ],
)
def test_an_index_gives_up_a_name_that_a_column_has(rules, names, expected):
    frame = pd.DataFrame(COLUMNS).set_index([pd.Index(range(5), name=name) for name in names])
    points = extract_frame(frame, "review", model=rules)
    assert (points.index.names, frame.index.names) == (expected, names)
    assert points.groupby("topic").size().to_dict() == {"bed": 1, "overall": 1, "tea": 1}


@pytest.mark.parametrize("name", ["tags", "title", "comments"])
def test_a_column_of_arrays_is_kept_beside_the_text(rules, name):
    frame = pd.DataFrame({"review": TEXTS[:2], name: [np.array(["a", "b"]), np.array([])]})
    assert [list(tags) for tags in extract_frame(frame, model=rules)[name]] == [["a", "b"]] * 2


@pytest.mark.parametrize("read", [pd.read_parquet, pl.read_parquet])
def test_cells_are_read_as_in_a_file(rules, read, tmp_path):
    columns = {"pros": [["The tea was good", "The bed was good"]], "title": [datetime(2020, 10, 10)], "body": [10]}
    pd.DataFrame(columns).to_parquet(path := tmp_path / "reviews.parquet")
    [review] = open_reviews([str(path)], list(columns))
    extract_frame(read(path), list(columns), model=rules)
    expected = ["The tea was good\nThe bed was good", "2020-10-10 00:00:00", "10"]
    assert [cell.text for cell in review.cells] == expected and set(expected) <= set(rules.calls[-1][0])


def test_numpy_numbers_among_the_texts_are_read(rules):
    frame = pd.DataFrame({"review": [np.int64(10), np.float32("nan"), "Too bad"]})
    assert rows(extract_frame(frame, model=rules), "row") == [(2,)]
    assert rules.calls[-1][0] == ["10", "", "Too bad"]


def test_reviews_in_another_language_are_counted_in_a_warning(rules, caplog):
    extract_frame(pl.DataFrame({"text": ["Das Zimmer war schmutzig und sehr laut.", TEXTS[0]]}), model=rules)
    assert "1 in German" in caplog.text


@pytest.mark.parametrize(
    ("frame", "options", "cause"),
    [
        (TEXTS, {}, "is a list"),
        (pl.LazyFrame(COLUMNS), {}, "Collect it"),
        (pd.DataFrame([["a", "b"]], columns=["x", "x"]), {}, "same name"),
        (pd.DataFrame(COLUMNS), {"text_column": "body"}, "'review'"),
        (pd.DataFrame({"review": [["a"]]}), {}, "row 0 has list"),
        (pd.DataFrame({"review": [np.array(["a", "b"])]}), {}, "row 0 has list"),
        (pl.DataFrame({"review": [{"a": "b"}]}), {}, "row 0 has dict"),
        (pd.DataFrame(COLUMNS), {"treshold": 0.5}, "no option 'treshold'"),
    ],
)
def test_bad_input_names_its_cause(rules, frame, options, cause):
    with pytest.raises(AspectraError, match=cause):
        extract_frame(frame, model=rules, **options)


@KINDS
def test_the_bundled_model_gives_the_extractors_points(bundled, kind):
    texts = ["Great food but the service is horrible.", "The room was dirty."]
    expected = [point for points in bundled.extract(texts, evidence=True) for point in points]
    points = extract_frame(kind({"text": texts}), evidence=True)
    assert expected and rows(points, *expected[0]) == [tuple(point.values()) for point in expected]
