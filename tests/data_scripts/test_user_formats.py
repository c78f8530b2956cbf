import csv
import json
from zipfile import ZipFile

import pytest
from datasets import ClassLabel, Dataset, DatasetDict
from hypothesis import given
from hypothesis import strategies as st
from xlsxwriter import Workbook

from aspectra.data_scripts.label_files import read_labels, scan_labels
from aspectra.errors import AspectraError
from aspectra.tables import Review
from aspectra.tables.writers.formats import writer_for
from aspectra.tables.writers.results import Layout

TEXT, PLAIN = "Café au lait was weak , cakes were lovely", "We came on Monday"
HEADER = ["Text", "ASPECT", "opinion", "Sentiment"]
ROWS = [[TEXT, "Café au lait", "weak", "NEG"], [f"{TEXT} ", "cakes ", "lovely", "Positive"], [PLAIN, "", "", ""]]


@pytest.fixture
def expected(labelled):
    return [labelled(TEXT, ("Café au lait", "weak", "negative"), ("cakes", "lovely", "positive")), labelled(PLAIN)]


@pytest.fixture
def write(tmp_path):
    def write(name, content, encoding="utf-8", separator=","):
        with (tmp_path / name).open("w", encoding=encoding, newline="") as file:
            file.write(content) if isinstance(content, str) else csv.writer(file, delimiter=separator).writerows(
                content
            )
        return tmp_path / name

    return write


def faults(path):
    return [f"{fault.place}: {fault.cause}" for fault in scan_labels(path).faults]


def terms(example):
    return [(label["aspect"], label["opinion"], label["sentiment"]) for label in example["triplets"]]


@pytest.mark.parametrize(("encoding", "separator"), [("utf-8-sig", ","), ("cp1252", ";"), ("utf-16", "\t")])
def test_a_sheet_has_a_row_for_each_triplet_in_any_order(write, expected, encoding, separator):
    assert read_labels(write("labels.csv", [HEADER, ROWS[0], ROWS[2], ROWS[1]], encoding, separator)) == expected


def test_a_workbook_with_a_title_and_merged_text_cells(tmp_path, expected):
    with Workbook(tmp_path / "labels.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["My labels"], [], HEADER, ROWS[0], ["", *ROWS[1][1:]], ROWS[2]], 1):
            sheet.write_row(number, 0, row)
        sheet.write_row(8, 0, [TEXT, "tea", "weak", "neg"])
    assert scan_labels(tmp_path / "labels.xlsx").examples == expected
    assert faults(tmp_path / "labels.xlsx") == ["row 9: the aspect 'tea' is not in the text"]


def test_offset_columns_choose_a_mention_and_an_empty_aspect_is_implicit(write):
    header = ["review", "Aspect Term", "Opinion Term", "Polarity", "aspect_start", "aspect_end"]
    rows = [["bad tea, more tea", "tea", "bad", "neg", "14.0", "17"], ["Too dear", "NULL", "dear", "neg", "", ""]]
    second, implicit = read_labels(write("labels.csv", [header, *rows]))
    assert second["triplets"][0]["aspect_start"] == 14
    assert terms(implicit) == [(None, "dear", "negative")]


def test_wrong_columns_are_named_once(write):
    with pytest.raises(AspectraError, match=r"labels\.csv: expected text and triplets.*'Text', 'stars'$"):
        read_labels(write("labels.csv", [["Text", "stars"], [TEXT, 3], [PLAIN, 4]]))


@pytest.mark.parametrize("suffix", ["jsonl", "json", "csv", "tsv", "xlsx", "parquet"])
def test_every_per_review_output_of_extract_is_a_label_file(tmp_path, expected, labelled, suffix):
    examples = [*expected, labelled("- weak tea\r\n😀", ("tea", "weak", "negative")), labelled(""), expected[1]]
    pairs = [(Review(e["text"], i), [{**t, "score": 0.9} for t in e["triplets"]]) for i, e in enumerate(examples)]
    path, layout = tmp_path / f"out.{suffix}", Layout([review for review, _ in pairs], per_review=True)
    writer_for(str(path), layout)(path, layout, pairs)
    assert read_labels(path) == examples


def test_benchmark_lines(write, expected):
    lines = f"{TEXT}####[([0, 1, 2], [4], 'NEG'), ([6], [8], 'POS')]\r\n\n{PLAIN}####[]\n"
    assert read_labels(write("train.txt", lines)) == expected
    assert terms(read_labels(write("v1", "hot tea####hot=O tea=T-POS####hot=S tea=O"))[0]) == [
        ("tea", "hot", "positive")
    ]
    found = faults(write("bad.txt", f"{lines}hot tea####[([2], [0], 'POS')]\nhot tea\nhot tea####[([1], [0], 'OK')]"))
    assert [fault[:22] for fault in found] == [
        "line 4: there are no w",
        "line 5: expected a lin",
        "line 6: the sentiment ",
    ]


def test_semeval_xml_counts_conflicts_and_checks_offsets(write, caplog):
    xml = """<?xml version="1.0"?><sentences><sentence id="a7"><text>Fish &amp; tea</text><aspectTerms>
        <aspectTerm term="Fish" from="0" to="4" polarity="positive"/>
        <aspectTerm term="tea" from="7" to="10" polarity="conflict"/></aspectTerms></sentence></sentences>"""
    assert terms(read_labels(write("train.xml", xml))[0]) == [("Fish", None, "positive")]
    assert "left out 1 labels whose sentiment is 'conflict'" in caplog.text
    assert faults(write("off.xml", xml.replace('to="4"', 'to="3"')))[0].startswith("sentence 1 (id a7): the aspect is")
    with pytest.raises(AspectraError, match="not well-formed XML"):
        read_labels(write("cut.xml", xml[:-5]))


def region(name, term, label, text=TEXT, key="labels"):
    start = text.index(term)
    return {"id": name, "type": key, "value": {"start": start, "end": start + len(term), "text": term, key: [label]}}


def relation(one, other, *labels):
    return {"type": "relation", "from_id": one, "to_id": other, "direction": "right", "labels": list(labels)}


def task(*annotations, text=TEXT):
    return {"id": 7, "data": {"review": text, "shop": "x"}, "annotations": [{"result": r} for r in annotations]}


RESULT = [
    *(region("a", "Café au lait ", "Aspect"), region("b", "weak", "Opinion"), relation("b", "a", "Negative")),
    *(region("c", "cakes", "Aspect"), region("d", "lovely", "Opinion"), relation("c", "d")),
    region("d", "lovely", "positive", key="choices"),
]


def test_label_studio_takes_sentiments_from_relations_or_regions(write, expected, caplog):
    tasks = [task(RESULT, RESULT), task([], text=PLAIN), task(text="Not labelled yet")]
    assert read_labels(write("export.json", json.dumps(tasks, indent=2))) == expected
    assert "left out 1 tasks with no annotation" in caplog.text


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (task(RESULT, RESULT[:3]), "2 annotations differ"),
        (task(RESULT[:2]), "no sentiment for 'Café au lait'"),
        (task([RESULT[0], RESULT[2]]), "names the span 'b'"),
        (task([RESULT[0], RESULT[3], relation("a", "c", "pos")]), "one of each"),
        (task([RESULT[0]], text="Another text altogether"), "does not fit"),
        (task([{"type": "labels"}]), "not in its format's shape"),
        ({"text": TEXT, "label": [{"start": 0, "end": 4, "labels": ["Aspect"]}]}, "JSON-MIN"),
        ({"text": TEXT, "triplets": [], "annotation_id": 1, "label": [{"start": 0, "end": 4}]}, "JSON-MIN"),
        ({"text": "Tea", "label": [[0, 9, "aspect-POS"]]}, "does not fit"),
    ],
)
def test_a_bad_annotation_is_named(write, record, cause):
    with pytest.raises(AspectraError, match=f"item 1.*{cause}"):
        read_labels(write("export.json", json.dumps([record])))


@given(emoji=st.integers(0, 3), units=st.sampled_from([1, 2]))
def test_doccano_offsets_may_count_an_emoji_once_or_twice(emoji, units):
    shift = emoji * units + 1
    spans = [(0, 4, "opinion-NEG"), (5, 13, "aspect"), (15, 21, "POS")]
    entities = [
        {"id": i, "label": label, "start_offset": start + shift, "end_offset": end + shift}
        for i, (start, end, label) in enumerate(spans)
    ]
    relations = [{"from_id": 0, "to_id": 1, "type": "about"}, {"from_id": 1, "to_id": 2, "type": "about"}]
    record = {"text": "😀" * emoji + " weak espresso, lovely", "entities": entities, "relations": relations}
    assert terms(read_labels([record])[0]) == [("espresso", "weak", "negative"), ("espresso", "lovely", "positive")]


def test_a_span_with_no_relation_is_a_label_of_its_own():
    [example] = read_labels([{"text": "Tea? Awful", "label": [[0, 3, "ASPECT_NEU"], [5, 10, "OpinionNegative"]]}])
    assert terms(example) == [("Tea", None, "neutral"), (None, "Awful", "negative")]


def test_datasets_objects_nested_or_flat(expected):
    assert read_labels(Dataset.from_list(expected)) == expected
    flat = Dataset.from_list([dict(zip(HEADER, [*row[:3], n], strict=True)) for n, row in enumerate(ROWS[:2])])
    flat = flat.cast_column("Sentiment", ClassLabel(names=["neg", "pos"]))
    assert read_labels(flat) == expected[:1]
    assert read_labels(Dataset.from_list(expected).to_pandas().iloc[1:]) == expected[1:]
    with pytest.raises(AspectraError, match=r"Choose one of \['train'\]"):
        read_labels(DatasetDict(train=flat))


def test_reading_stops_at_a_wrong_label_and_counts_the_others(write):
    path = write("labels.csv", [HEADER, [TEXT, "tea", "weak", "neg"], [TEXT, "cakes", "lovely", ""]])
    with pytest.raises(AspectraError, match=r"row 2: .* first of 2 faults: `aspectra data check`"):
        read_labels(path)


@pytest.mark.parametrize("more", [["aspect2", "opinion2", "sentiment2"], HEADER[1:]])
def test_several_triplets_in_a_row_are_refused(write, more):
    with pytest.raises(AspectraError, match="a row of its own"):
        read_labels(write("labels.csv", [[*HEADER, *more], [*ROWS[0], *ROWS[1][1:]]]))


@pytest.mark.parametrize("name", ["Opinion", "Opinions", "opinion_words"])
def test_other_names_of_the_opinion_are_understood(name):
    triplet = {"Aspect": "cakes", name: "lovely", "sentiment": "pos"}
    for record in {"text": TEXT, **triplet}, {"text": TEXT, "triplets": [triplet]}:
        assert terms(read_labels([record])[0]) == [("cakes", "lovely", "positive")]


def test_two_sentiments_for_one_pair_are_reported(write, caplog):
    read_labels(write("labels.csv", [HEADER, ROWS[0], ROWS[0], [*ROWS[0][:3], "pos"]]))
    assert "1 triplets contradict another, the first at row 4" in caplog.text


def test_a_merged_cell_holds_for_each_of_its_rows(tmp_path):
    text = "Hot and strong tea, but dear"
    with Workbook(tmp_path / "labels.xlsx") as book:
        sheet = book.add_worksheet()
        for position, name in enumerate(HEADER, 2):
            sheet.merge_range(1, position, 2, position, name)
        for cells, value in {"C4:C6": text, "D4:D5": "tea", "F4:F5": "pos"}.items():
            sheet.merge_range(cells, value)
        sheet.write_column("E4", ["Hot", "strong", "dear"])
        sheet.write("F6", "neg")
    [example] = read_labels(tmp_path / "labels.xlsx")
    assert terms(example) == [("tea", "Hot", "positive"), ("tea", "strong", "positive"), (None, "dear", "negative")]


def test_a_review_that_excel_made_a_number_is_text(tmp_path):
    with Workbook(tmp_path / "labels.xlsx") as book:
        book.add_worksheet().write_column("A1", ["text", 10])
        book.worksheets()[0].write_column("B1", ["triplets", "[]"])
    assert read_labels(tmp_path / "labels.xlsx") == [{"text": "10", "triplets": []}]


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx"])
def test_a_flat_output_of_extract_is_a_label_file_if_it_kept_the_text(tmp_path, labelled, suffix):
    example = labelled("=😀 -tea was +good, tea", ("-tea", "+good", "positive"))
    review, path = Review(example["text"], 0, kept={"review": example["text"]}), tmp_path / f"out.{suffix}"

    def written(*keep):
        layout = Layout([review], keep)
        writer_for(str(path), layout)(path, layout, [(review, [{**example["triplets"][0], "score": 0.9}])])
        return path

    assert read_labels(written("review")) == [example]
    with pytest.raises(AspectraError, match="--per-review"):
        read_labels(written())


def doccano(text, aspect, opinion, **imported):
    """A line of doccano 1.8's export of a project with relations."""
    entities = [
        {"id": 11, "label": "Aspect", "start_offset": aspect[0], "end_offset": aspect[1]},
        {"id": 12, "label": "Opinion", "start_offset": opinion[0], "end_offset": opinion[1]},
    ]
    relations = [{"id": 3, "from_id": 11, "to_id": 12, "type": "POS"}]
    return {"id": 1, "text": text, **imported, "entities": entities, "relations": relations, "Comments": []}


@pytest.mark.parametrize(
    ("record", "aspect", "opinion"),
    [
        (doccano("😀屏幕很清楚但是电池不耐用", (2, 4), (5, 7)), "屏幕", "清楚"),
        (doccano("😀 The tea is fine and hot", (6, 11), (13, 19)), "tea", "fine"),
        (doccano("❤️👍🏽 Good tea here", (8, 11), (3, 7)), "tea", "Good"),
        (doccano("Cafe\u0301\r\nGood tea here", (10, 13), (5, 9)), "tea", "Good"),
        (doccano("Good tea", (5, 8), (0, 4), row=0, triplets=[]), "tea", "Good"),
    ],
    ids=["unspaced", "spaces marked along", "graphemes", "graphemes of accents", "an imported draft"],
)
def test_doccano_exports(record, aspect, opinion):
    assert terms(read_labels([record])[0]) == [(aspect, opinion, "positive")]


def test_an_opinion_target_is_the_aspect():
    result = [region("a", "cakes", "Opinion Target"), region("b", "lovely", "Positive"), relation("a", "b")]
    assert terms(read_labels([task(result)])[0]) == [("cakes", "lovely", "positive")]


def test_copies_of_a_text_are_one_review_unless_offsets_tell_them_apart(write):
    rows = [["It's hot tea, dry cake", "tea", "hot", "pos"], ["It’s hot  tea, dry cake", "cake", "dry", "neg"]]
    assert [len(example["triplets"]) for example in read_labels(write("typed.csv", [HEADER, *rows]))] == [2]
    rows = [[*HEADER, "aspect_start", "aspect_end"], [*rows[0], 9, 12], [rows[1][0], *rows[0][1:], 10, 13]]
    rows.append([rows[1][0].replace(" ", "\u00a0"), "cake", "dry", "neg", 18, 22])
    assert [example["triplets"][0]["aspect_start"] for example in read_labels(write("draft.csv", rows))] == [9, 10]


def test_an_opendocument_sheet(tmp_path, expected):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in [HEADER, *ROWS])
    with ZipFile(tmp_path / "labels.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="labels">{rows}</table:table>')
    assert read_labels(tmp_path / "labels.ods") == expected


def whole_text(kind, value):
    return {"id": "w", "from_name": "verdict", "type": kind, "value": {kind: value}}


HYPERTEXT = {"start": "/p[1]/text()[1]", "end": "/p[1]/text()[1]", "startOffset": 0, "endOffset": 4, "text": "Café"}


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (task([whole_text("choices", ["Negative"])]), "only Label Studio's choice for the whole text, 'Negative'"),
        (task([whole_text("rating", 2)]), "whole text, 'rating'"),
        (task([whole_text("taxonomy", [["Food"]])]), "whole text, 'taxonomy'"),
        (task([{"type": "hypertextlabels", "value": HYPERTEXT | {"hypertextlabels": ["Aspect"]}}]), "HyperText"),
        (task([{"type": "labels", "value": HYPERTEXT | {"labels": ["Aspect"]}}]), "HyperText"),
        ({"text": TEXT, "sentiment": "Negative", "annotation_id": 1}, "label for a whole text"),
        ({"text": TEXT, "label": ["pos"], "Comments": []}, "doccano's classification for the whole text, 'pos'"),
        ({"text": TEXT, "label": "positive"}, "label for a whole text"),
        ({"text": TEXT, "cats": ["negative"], "entities": []}, "doccano's classification"),
    ],
)
def test_labels_of_whole_texts_and_of_web_pages_are_refused_by_name(write, record, cause):
    with pytest.raises(AspectraError, match=f"item 1.*{cause}"):
        read_labels(write("export.json", json.dumps([record])))


def test_a_whole_text_choice_may_stand_beside_spans_or_say_that_there_are_none(expected):
    tasks = [
        task([*RESULT, whole_text("choices", ["Mixed"])]),
        task([whole_text("choices", ["No opinion"])], text=PLAIN),
    ]
    assert read_labels(tasks) == expected


WISH = "Please add oat milk. Nice cups"
TYPED_TOPIC = {
    "id": "a",
    "from_name": "topic",
    "type": "textarea",
    "value": {"start": 0, "end": 10, "text": ["target menu"]},
}
WISH_ROWS = [
    {"text": WISH, "aspect": "", "opinion": "Please add", "sentiment": "neg", "Request": "Yes", "Topic": "target menu"},
    {"text": WISH, "aspect": "", "opinion": "Nice", "sentiment": "pos", "Request": float("nan"), "Topic": None},
]


@pytest.mark.parametrize(
    "records",
    [
        WISH_ROWS,
        [{"text": WISH, "triplets": [{**row, "aspect": None} for row in WISH_ROWS]}],
        [
            task(
                [
                    region("a", "Please add", "Opinion-Request", WISH),
                    TYPED_TOPIC,
                    region("b", "Nice", "Opinion-POS", WISH),
                ],
                text=WISH,
            )
        ],
        [{"text": WISH, "label": [[0, 10, "Opinion-Request"], [0, 10, "topic: target menu"], [21, 25, "Opinion-POS"]]}],
    ],
    ids=["sheet", "label file", "Label Studio", "doccano"],
)
def test_each_format_carries_requests_and_topics(records):
    found = [(t["aspect"], t["sentiment"], t["request"], t.get("topic")) for t in read_labels(records)[0]["triplets"]]
    assert found == [(None, "negative", True, "target menu"), (None, "positive", False, None)]


def test_saved_results_give_a_text_for_each_column_and_none_for_an_unread_review(caplog):
    loud = {"aspect": None, "opinion": "loud", "sentiment": "negative", "opinion_start": 4, "opinion_end": 8}
    cells = {"pros": "Cheap", "cons": "Too loud"}
    rows = [
        {"text": "Cheap\n\nToo loud", "cells": json.dumps(cells), "triplets": [loud | {"column": "cons"}]},
        {"text": "Viel zu laut", "unread_language": "de", "triplets": []},
    ]
    assert [(e["text"], terms(e)) for e in read_labels(rows)] == [
        ("Cheap", []),
        ("Too loud", [(None, "loud", "negative")]),
    ]
    assert "left out 1 reviews that the model did not read" in caplog.text


def test_a_request_column_that_means_something_else_does_not_stop_a_file(caplog):
    row = {"text": "Good tea.", "aspect": "tea", "opinion": "Good", "sentiment": "positive"}
    for value in "a table by the window", "yes":
        [example] = read_labels([row | {"request": value}])
        assert [label["request"] for label in example["triplets"]] == [False]
    assert caplog.text.count("left out 1 values of `request`") == 2


@pytest.mark.parametrize("notes", [("", ""), ("weak, or is the Café au lait fine?", ""), ("unsure", "ask Ann")])
def test_an_annotators_comment_is_not_the_text(write, expected, notes):
    rows = [[*row, note] for row, note in zip(ROWS, [*notes, ""], strict=True)]
    assert read_labels(write("labels.csv", [["Sentence", *HEADER[1:], "Comment"], *rows])) == expected
    assert read_labels(write("labels.csv", [["Review", *HEADER[1:], "Comment"], *rows])) == expected


def test_a_comment_that_holds_its_sentence_is_the_text():
    row = {"sentence": "Bad tea.", "aspect": "tea", "opinion": "Bad", "sentiment": "neg", "comment": "Hi. Bad tea."}
    assert read_labels([row])[0]["text"] == "Hi. Bad tea."


@pytest.mark.parametrize("at", [0, 3])
@pytest.mark.parametrize("hint", [{"row": 1.0}, {"sentence": "The tea was cold."}])
def test_a_row_with_no_text_goes_by_its_row_or_its_sentence(hint, at):
    empty = dict.fromkeys(["row", "sentence", "aspect", "opinion", "sentiment", "text"], "")
    texts = ["Good cold tea.", "Hello. The tea was cold.", "I like tea cold."]
    rows = [empty | {"row": row, "text": text} for row, text in enumerate(texts)]
    rows.insert(at, empty | hint | {"aspect": "tea", "opinion": "cold", "sentiment": "neg"})
    assert {e["text"]: len(e["triplets"]) for e in read_labels(rows)} == dict(zip(texts, [0, 1, 0], strict=True))
