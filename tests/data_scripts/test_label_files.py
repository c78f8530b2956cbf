import json

import pytest

from aspectra.data_scripts.label_files import read_labels, read_predictions, write_json_lines
from aspectra.errors import AspectraError
from aspectra.text.limits import MAX_TEXT_LENGTH

TEXT = "The price was fine, the rice was bad."


def line(text=TEXT, **changes):
    return json.dumps({"text": text, "triplets": [{"aspect": "rice", "sentiment": "negative"} | changes]})


@pytest.fixture
def path(tmp_path):
    return tmp_path / "labels.jsonl"


def test_offsets_are_filled_in_and_other_keys_ignored(path):
    path.write_bytes(
        f'\ufeff{line(opinion="bad", score=0.9)}\r\n\r\n{{"text": "", "triplets": [], "Text": 7}}'.encode()
    )
    label = {"aspect": "rice", "opinion": "bad", "sentiment": "negative"}
    offsets = {"aspect_start": 24, "aspect_end": 28, "opinion_start": 33, "opinion_end": 36}
    assert read_labels(path) == [{"text": TEXT, "triplets": [label | offsets]}, {"text": "", "triplets": []}]


@pytest.mark.parametrize(
    ("record", "span"),
    [
        (line("屏幕很清楚但是电池不耐用", aspect="电池"), (7, 9)),
        (line("😀 C++ (v2) is slow", aspect="C++ (v2)"), (2, 10)),
        (line(aspect="was", aspect_start=29, aspect_end=32.0), (29, 32)),
        (line(aspect=None, opinion="bad"), (None, None)),
        (line(aspect=" rice "), (24, 28)),
        (line(aspect="rice ", aspect_start=24, aspect_end=29), (24, 28)),
        (line("Fair price. Rice was bad.", aspect="rice"), (12, 16)),
        (line("Rice or rice", aspect="rice"), (8, 12)),
        (line("The chef’s  wine\u00a0list", aspect="Chef's wine list"), (4, 21)),
        (line("Bad cafe\u0301 crème", aspect="café cre\u0300me"), (4, 15)),
        (line("Tea, tea", aspect="tea", aspect_start=0, aspect_end=3), (0, 3)),
        (line("😀😀 tea, tea", aspect="tea", aspect_start=10, aspect_end=13), (8, 11)),
    ],
)
def test_an_aspect_is_placed(path, record, span):
    path.write_text(record)
    [label] = read_labels(path)[0]["triplets"]
    assert (label["aspect_start"], label["aspect_end"]) == span


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ('{"text": "cut', "expected a JSON object"),
        ("[1]", r"found \[1\]"),
        ('{"words": "x", "triplets": []}', "found the keys 'words'"),
        ('{"text": 3, "triplets": []}', "must be a string"),
        pytest.param(line("rice" + "." * MAX_TEXT_LENGTH), "has 2,000,004 characters", id="too long"),
        ('{"text": "x", "triplets": null}', "must be a list"),
        ('{"text": "x", "triplets": [["x", "y", "positive"]]}', "expected an object"),
        (line(sentiment="good"), "'good' is not one of positive"),
        (line(aspect="rices"), "'rices' is not in the text"),
        (line(aspect=7), "must be a piece of the text"),
        (line(aspect=None, opinion="was"), "occurs 2 times: .* add opinion_start"),
        (line("Rice, RICE"), "occurs 2 times"),
        (line(aspect_start=24, aspect_end=99), "must be rising integers"),
        (line(aspect_start=24), "must be rising integers"),
        (line(aspect_start=-13, aspect_end=-9), "must be rising integers"),
        (line(aspect_start=4, aspect_end=9), "is 'price'"),
        (line(aspect=None, aspect_start=4, aspect_end=9), "null with no offsets"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_cause(path, record, cause):
    path.write_text(f"{line()}\n\n{record}\n")
    with pytest.raises(AspectraError, match=rf"labels\.jsonl, line 3: .*{cause}"):
        read_labels(path)


def test_an_empty_file_is_refused(path):
    path.write_text("\n")
    with pytest.raises(AspectraError, match="is empty"):
        read_labels(path)


def test_any_text_survives_writing_and_reading(path):
    examples = [{"text": "café\u2028\r\n\ud83d", "triplets": []}]
    write_json_lines(path, examples)
    assert read_labels(path) == examples


@pytest.mark.parametrize(("texts", "cause"), [(["Other."], "row 0: the text is"), ([TEXT, TEXT], "there are 2 gold")])
def test_predictions_must_be_for_the_gold_texts(path, texts, cause):
    path.write_text(line())
    with pytest.raises(AspectraError, match=cause):
        read_predictions(path, texts)


def test_a_late_difference_from_the_gold_text_is_shown(path):
    path.write_text(line(f"{'Well. ' * 30}The rice isn’t good."))
    with pytest.raises(AspectraError, match=r"u2019t good.* in place of .'t good"):
        read_predictions(path, [f"{'Well. ' * 30}The rice isn't good."])


def test_a_request_in_json_says_nothing_of_the_other_labels(path):
    path.write_text(f"{line(request=True)}\n{line()}")
    assert [example["triplets"][0].get("request") for example in read_labels(path)] == [True, None]
