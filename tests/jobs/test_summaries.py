import json
from dataclasses import asdict
from functools import partial
from pathlib import Path

import pytest

from aspectra.errors import AspectraError
from aspectra.jobs import Extraction, Observer, write_results
from aspectra.jobs.summaries import summarize_reviews
from aspectra.tables import ReadOptions, open_reviews

LONG = "The soup was bad and we had to send it back"
LONGER = f"{LONG}, and then we waited for an hour until the next one came"
GERMAN = "Die Suppe war leider kalt und das Brot viel zu alt"


class Notes(Observer):
    def __init__(self):
        self.said = []
        self.say = self.said.append


def summary_of(files, extraction=None, **options):
    reviews = open_reviews(files, options=ReadOptions(by_review=True))
    return summarize_reviews(reviews, extraction or Extraction(pytest.fail), **options)


def counts(summary):
    aspects = {aspect.name: (aspect.praise, aspect.complaints) for aspect in summary.aspects}
    return summary.reviews, summary.complaints, aspects


@pytest.mark.parametrize(
    ("header", "first", "second", "repeats"),
    [
        ("review", LONG, f" {LONG.upper()} ", 1),
        ("review", "Love it", "Love it", 0),
        ("review,date,stars", "Love it,2024-03-01,5", "Love it,2024-03-01,5", 0),
        ("review,review_id", "Love it,a1", "Love it,a1", 1),
        ("review,author", f"{LONG},Ann", f"{LONG},Ben", 0),
        ("review,date", f"{LONG},2024-03-01", f"{LONG},2024-03-02", 0),
        ("review,id", f"{LONG},1", f"{LONG},2", 0),
        ("review,id", f'"{LONGER}",1', f'"{LONGER}",2', 1),
        (",review,thumbsUpCount,scraped_at", f"0,{LONG},3,10:01", f"1,{LONG},4,10:07", 1),
    ],
)
def test_what_is_a_repeat(extraction, write, header, first, second, repeats):
    reviews = open_reviews(write(f"{header}\n{first}\n{second}\n"), "review")
    summary = summarize_reviews(reviews, extraction())
    assert (summary.reviews, summary.provenance.repeats) == (2 - repeats, repeats)
    assert summarize_reviews(reviews, extraction(), keep_repeats=True).reviews == 2


def test_other_languages_are_in_no_share(extraction, write):
    files = write(f"review\nThe tea was bad\n{GERMAN}\n")
    summary = summary_of(files, extraction())
    assert (summary.reviews, summary.complaints, summary.provenance.languages) == (1, 1, {"German": 1})
    assert summary_of(files, extraction(any_language=True)).reviews == 2


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx", "parquet"])
def test_saved_reviews_give_the_summary_of_the_original(extraction, write, suffix):
    files = write(f"pros,cons\n- The bed was good,{LONG}\n- The bed was good,{LONG}\nN/A,\n,{GERMAN}\nView,Too bad\n")
    write_results(open_reviews(files, ["pros", "cons"]), extraction(), f"out.{suffix}", per_review=True)
    original, saved = summary_of(files, extraction()), summary_of([f"out.{suffix}"], extraction())
    assert counts(saved)[:2] == (3, 2)
    assert asdict(saved) | {"provenance": None} == asdict(original) | {"provenance": None}
    assert (saved.provenance.repeats, saved.provenance.languages) == (1, {"German": 1})


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx", "parquet"])
@pytest.mark.parametrize("keep", [["review"], []])
def test_a_row_for_each_triplet_gives_the_counts_of_the_original(extraction, write, suffix, keep):
    files = write("review\n- The soup was bad. The bed was good. The tea was good\nThe tea was good\n")
    write_results(open_reviews(files, keep=keep), extraction(), f"out.{suffix}")
    summary = summary_of([f"out.{suffix}"], extraction())
    assert counts(summary) == (2, 1, {"tea": (2, 0), "soup": (0, 1), "bed": (1, 0)})
    assert bool(summary.aspects[0].quotes) == bool(keep)


def test_rows_of_triplets_that_lack_a_review_are_refused(extraction, write):
    write_results(open_reviews(write("review\nThe tea was bad\nHello\nThe tea was good\n")), extraction(), "out.csv")
    with pytest.raises(AspectraError, match="none for review 1"):
        summary_of(["out.csv"])


def test_settings_that_come_too_late_for_saved_triplets_are_refused(extraction, write):
    files = write(f"review\nThe tea was bad\n{GERMAN}\n")
    write_results(open_reviews(files), extraction(), "out.csv", per_review=True)
    assert [summary_of(["out.csv"], extraction(threshold=cut)).complaints for cut in (0.5, 0.9)] == [1, 0]
    assert summary_of(["out.csv"], extraction(topics=["tea", "bed"])).topics[0].name == "tea"
    for setting in {"threshold": 0.2}, {"explicit": True}, {"any_language": True}, {"topics": ["bed"]}:
        with pytest.raises(AspectraError, match=f"too late for `{next(iter(setting))}="):
            summary_of(["out.csv"], extraction(**setting))


def test_a_low_threshold_is_remarked_on_where_the_cut_was_not_saved(write):
    triplet = {"aspect": "tea", "opinion": "Bad", "sentiment": "negative", "score": 0.6}
    files, notes = write(json.dumps({"text": "Bad tea", "triplets": [triplet]}), "in.jsonl"), Notes()
    summary_of(files, Extraction(pytest.fail, threshold=0.2), observer=notes)
    assert "No saved score is below 0.6" in notes.said[-1]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in.csv", "text,aspect,opinion,sentiment\nBad tea; good bed,tea,Bad,NEG\n,bed,good,Positive\nHello,,,\n"),
        (
            "in.jsonl",
            '{"text": "Bad tea; good bed", "triplets": [{"aspect": "tea", "opinion": "Bad", "sentiment": "negative"},'
            ' {"aspect": "bed", "sentiment": "positive"}]}\n{"text": "Hello", "triplets": []}',
        ),
    ],
)
def test_labels_need_no_scores_or_offsets(write, name, content):
    assert counts(summary_of(write(content, name))) == (2, 1, {"tea": (0, 1), "bed": (1, 0)})


def test_the_workbook_for_correcting_is_read(extraction, write):
    from aspectra.data_scripts.annotations.drafts import write_draft

    files = write("review\nThe tea was bad. Hello. The tea was good\nToo bad\nHello\n")
    write_results(open_reviews(files), extraction(), "out.xlsx", writer=partial(write_draft, count=9))
    assert counts(summary_of(["out.xlsx"], extraction())) == counts(summary_of(files, extraction()))


def test_a_saved_triplet_must_fit_its_text(write):
    triplet = {"aspect": "tea", "opinion": "Bad", "sentiment": "negative"}
    with pytest.raises(AspectraError, match=r"saved triplet in row 7.*'tea'"):
        summary_of(write(json.dumps({"row": 7, "text": "Bad soup", "triplets": [triplet]}), "in.jsonl"))


@pytest.mark.parametrize("per_review", [False, True])
def test_what_classify_saved_is_read(write, per_review):
    from aspectra import AspectClassifier
    from aspectra.jobs import Classification

    toy = Path(__file__).parents[1] / "modeling" / "format-1-gemn"
    reviews = open_reviews(write("review\nThe food was great but the room was awful.\nHello there\n"))
    classification = Classification(["food", "room"], lambda: AspectClassifier.load(toy))
    write_results(reviews, classification, "out.csv", per_review=per_review)
    assert counts(summary_of(["out.csv"])) == (2, 1, {"food": (1, 0), "room": (0, 1)})


def test_plain_date_and_rating_columns_are_taken_and_said(extraction, write):
    files, notes = write("date,stars,review\n2024-03-01,1,The tea was bad\n2024-05-09,5,The tea was good\n"), Notes()
    assert summary_of(files, extraction(), observer=notes).timeline.first == "2024-03-01"
    assert notes.said[1:] == ["Taking dates from column 'date'.", "Taking ratings from column 'stars'."]
    assert summary_of(files, extraction(), date_column="none").timeline is None


def test_unclear_dates_stop_a_run_only_if_their_column_was_named(extraction, write):
    files, notes = write("date,review\n03/04/2024,The tea was bad\n05/06/2024,The tea was good\n"), Notes()
    assert summary_of(files, extraction(), observer=notes).timeline is None
    assert "Going on without dates" in notes.said[1] and "date_order" in notes.said[1]
    with pytest.raises(AspectraError, match="date_order"):
        summary_of(files, date_column="date")


@pytest.mark.parametrize(
    "content",
    [
        "Text,Aspect,Opinion,Sentiment,shop\nHello,,,,a\nBad tea,tea,Bad,neg,b\n",
        "comment,text,aspect,opinion,sentiment,shop\n,Hello,,,,a\nunsure,Bad tea,tea,Bad,neg,b\n",
        "Sentence,Aspect,Opinion,Sentiment,Comment,shop\nHello,,,,,a\nBad tea,tea,Bad,neg,unsure,b\n",
        "text,aspect,opinion,sentiment,shop\nHello,,,,a\n,tea,Bad,neg,\nBad tea,,,,b\n",
        "row;aspect;opinion;sentiment;score;text;shop\n4;;;;;Hello;a\n2;tea;Bad;negative;0,90;Bad tea;b\n",
    ],
    ids=["capitals", "comment first", "comment last", "row inserted above", "decimal comma"],
)
def test_a_sheet_of_labels_is_read_as_training_reads_it(write, content):
    summary = summary_of(write(content), group_by="shop")
    assert counts(summary) == (2, 1, {"tea": (0, 1)})
    assert {group.name for group in summary.groups} == {"a", "b"}


def test_a_wrong_label_is_named_by_its_row_in_the_sheet(write):
    with pytest.raises(AspectraError, match=r"in\.csv, row 3: the aspect 'jam'"):
        summary_of(write("text,aspect,opinion,sentiment\nHello,,,\nBad tea,jam,Bad,neg\n"))


def test_saved_scores_may_have_a_decimal_comma(write):
    files = write("row;aspect;opinion;sentiment;score;aspect_start\n0;tea;Bad;negative;0,90;4\n")
    assert [summary_of(files, Extraction(pytest.fail, threshold=cut)).complaints for cut in (0.8, 0.95)] == [1, 0]
