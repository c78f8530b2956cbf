from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from aspectra.data_scripts.annotations.drafts import least_sure, write_draft
from aspectra.data_scripts.label_files import read_labels
from aspectra.data_scripts.labels import labelled
from aspectra.tables import Cell, Review
from aspectra.tables.writers.results import Layout

APP = "The app crashes. I use it daily. It crashes on login. Please add a dark mode!"


def point(text, aspect, opinion, sentiment="negative", score=0.9, **more):
    return labelled(text, aspect, opinion, sentiment) | {"score": score, **more}


POINTS = [
    point(APP, (4, 7), (8, 15), topic="crashes", request=False),
    point(APP, None, (36, 43), topic="login", request=False),
    point(APP, (67, 76), (54, 64), topic="dark mode", request=True),
]
PAIRS = [
    (Review(APP, 0), POINTS),
    (Review("=1+1 is fine", 1), [point("=1+1 is fine", None, (8, 12), "neutral", 0.3)]),
    (Review("We came on Monday.", 2), []),
]


def written(folder, pairs, count=10, keep=()):
    write_draft(folder / "draft.xlsx", Layout([review for review, _ in pairs], keep), pairs, count)
    return folder / "draft.xlsx"


@pytest.fixture
def rows(tmp_path):
    book = CalamineWorkbook.from_path(written(tmp_path, PAIRS))
    header, *cells = book.get_sheet_by_name("points", load_merged_cells=False).to_python()
    return [dict(zip(header, row, strict=True)) for row in cells]


def labels_of(points):
    return [{"request": False, "topic": None} | {k: v for k, v in p.items() if k != "score"} for p in points]


def test_each_point_and_each_silent_sentence_has_a_row_and_the_least_sure_come_first(rows):
    assert [(row["row"], row["sentence"], row["opinion"], row["sentiment"]) for row in rows] == [
        (1, "=1+1 is fine", "fine", "neutral"),
        (1, "", "", ""),
        (2, "We came on Monday.", "", ""),
        (0, "The app crashes.", "crashes", "negative"),
        (0, "I use it daily.", "", ""),
        (0, "It crashes on login.", "crashes", "negative"),
        (0, "Please add a dark mode!", "Please add", "request"),
    ]


def test_a_draft_is_a_label_file_with_choices_and_no_formula(tmp_path):
    path = written(tmp_path, PAIRS)
    assert read_labels(path) == [{"text": r.text, "triplets": labels_of(p)} for r, p in (*PAIRS[1:], PAIRS[0])]
    sheet = ZipFile(path).read("xl/worksheets/sheet1.xml").decode()
    assert "positive,negative,neutral,request" in sheet
    assert "<f>" not in sheet


def test_rows_can_be_edited_copied_inserted_and_deleted(rows):
    empty = dict.fromkeys(rows[0], "")
    rows[4] |= {"opinion": "use it daily", "sentiment": "positive", "topic": "Overall "}
    rows[5] |= {"opinion": "crashes on login"}
    rows.append(rows[3] | {"sentence": "It crashes", "aspect": "", "topic": ""})
    rows.insert(3, empty | {"aspect": "dark mode", "opinion": "add a", "sentiment": "request"})  # On top of its review.
    rows.append(empty | {"sentence": "Rude staff", "aspect": "staff", "opinion": "Rude", "sentiment": "negative"})
    del rows[0]
    fine, monday, app, new = read_labels(rows)
    assert (fine["triplets"], monday["triplets"], new["text"]) == ([], [], "Rude staff")
    assert [(t["opinion_start"], t["opinion_end"], t["request"], t["topic"]) for t in app["triplets"]] == [
        (61, 66, True, None),
        (8, 15, False, "crashes"),
        (19, 31, False, "Overall"),
        (36, 52, False, "login"),
        (54, 64, True, "dark mode"),
        (36, 43, False, None),
    ]


@given(
    st.lists(st.sampled_from(["bad", "Bad", "tea", "tea.", "😀", "<br>", "\r\n\r\n", "=", "_x000D_"]), min_size=2),
    st.data(),
)
def test_an_untouched_draft_gives_back_the_same_mentions(tmp_path_factory, words, data):
    text = "So " + " ".join(words)
    spans = st.sampled_from(
        [(0, 2), *((i, i + 3) for i in range(len(text)) if text[i : i + 3] in ("bad", "Bad", "tea"))]
    )
    points = [point(text, data.draw(st.none() | spans), data.draw(spans), request=True)]
    path = written(tmp_path_factory.mktemp("draft"), [(Review(text, 0), points)])
    assert read_labels(path) == [{"text": text, "triplets": labels_of(points)}]


def test_only_the_least_sure_distinct_texts_are_kept():
    scores = [0.9, 0.4, 0.8, 0.7, 0.2, 0.95, 0.2, 0.6, 0.99]
    pairs = [
        (Review(f"bad {score}", row), [point("bad", None, (0, 3), score=score)]) for row, score in enumerate(scores)
    ]
    assert [draft.review.row for draft in least_sure([*pairs, (Review(" ", 9), [])], 2)] == [4, 1]


def test_each_text_column_is_a_text_and_kept_columns_are_no_labels(tmp_path):
    review = Review.of([Cell.of("pros", "Cheap"), Cell.of("cons", "Too loud")], 0, kept={"request": "refund"})
    pairs = [(review, [point("Too loud", None, (4, 8), column="cons")])]
    examples = read_labels(written(tmp_path, pairs, keep=["request"]))
    assert [(e["text"], [t["opinion"] for t in e["triplets"]]) for e in examples] == [
        ("Cheap", []),
        ("Too loud", ["loud"]),
    ]


def test_a_text_too_long_for_a_cell_is_named_and_not_cut(tmp_path, caplog):
    assert len(read_labels(written(tmp_path, [(Review("So long. " * 4000, 7), []), PAIRS[0]]))) == 1
    assert "row 7 is too long" in caplog.text


def test_the_last_request_can_be_made_a_complaint(rows):
    rows[-1]["sentiment"] = "negative"
    assert read_labels(rows)[-1]["triplets"][-1]["request"] is False


@pytest.mark.parametrize("cleared", ["", "-"])
def test_a_row_whose_terms_were_cleared_is_no_point(rows, caplog, cleared):
    rows[0] |= {"aspect": cleared, "opinion": cleared}
    assert read_labels(rows, needs_opinions=True)[0]["triplets"] == []
    assert "left out 1 rows with a sentiment" in caplog.text


def test_a_translated_review_is_drafted_as_the_model_read_it(tmp_path):
    text = "(Translated by Google) Bad tea (Original) Té malo"
    [example] = read_labels(written(tmp_path, [(Review(text, 0), [point(text, (27, 30), (23, 26))])]))
    assert example == {"text": "Bad tea", "triplets": labels_of([point("Bad tea", (4, 7), (0, 3))])}
