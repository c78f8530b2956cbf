import json

import pytest

from aspectra.data_scripts.corpora.catalog import CORPORA
from aspectra.data_scripts.tagged_reviews import parse_tags, read_tagged_reviews
from aspectra.errors import AspectraError
from aspectra.tables import open_reviews

LATE, DEAR = "It came late and cost a lot.", "It is far too dear for me."
PLAIN = [(LATE, (("delivery", None), ("price", None))), (DEAR, (("price", None),))]
NEGATIVE = [(text, tuple((topic, "negative") for topic, _ in tags)) for text, tags in PLAIN]


def read(tmp_path, content, *columns, name="tagged.csv"):
    (path := tmp_path / name).write_text(content)
    return read_tagged_reviews(open_reviews([str(path)]), columns)


@pytest.mark.parametrize(
    ("content", "columns", "wanted"),
    [
        (f"text,Topics\n{LATE},delivery; price\n{DEAR},Price\n", (), PLAIN),
        (f'text,what\n{LATE},"delivery, price"\n{DEAR},price\n', ("what",), PLAIN),
        (f"text,first,second\n{LATE},delivery,price\n{DEAR},price,\n", ("first", "second"), PLAIN),
        (f"text,delivery,price\n{LATE},1,x\n{DEAR},0,1\n", ("delivery", "price"), PLAIN),
        (f"text,delivery,price\n{LATE},negative,NEG\n{DEAR},,negative\n", ("delivery", "price"), NEGATIVE),
        (f"text,tag,sentiment\n{LATE},delivery,neg\n{DEAR},price,-1\n{LATE},price,negative\n", (), NEGATIVE),
        (f"text,labels\n{LATE},\"['delivery.-1', 'price.-1']\"\n{DEAR},price (negative)\n", (), NEGATIVE),
    ],
)
def test_each_layout_of_a_table(tmp_path, content, columns, wanted):
    assert read(tmp_path, content, *columns) == wanted


def test_json_lists_and_label_files(tmp_path):
    lists = [{"text": text, "topics": [topic for topic, _ in tags]} for text, tags in PLAIN]
    assert read(tmp_path, "\n".join(map(json.dumps, lists)), name="lists.jsonl") == PLAIN
    labels = [
        {"text": text, "triplets": [{"aspect": None, "sentiment": "negative", "topic": topic} for topic, _ in tags]}
        for text, tags in PLAIN
    ]
    assert read(tmp_path, "\n".join(map(json.dumps, labels)), name="labels.jsonl") == NEGATIVE


def test_a_name_keeps_its_own_commas_stops_and_numbers():
    names = ["look, feel", "iOS 17.1", "staff.phone", "help (chat)"]
    assert parse_tags("; ".join(names)) == [(name, None) for name in names]


def test_a_table_without_tags_is_refused(tmp_path):
    with pytest.raises(AspectraError, match=r"topic_column.*'text', 'what'"):
        read(tmp_path, f"text,what\n{LATE},price\n")
    with pytest.raises(AspectraError, match="No review is tagged"):
        read(tmp_path, f"text,topics\n{LATE},\n")


def test_fabsa_is_split_by_the_last_digit_of_the_id(tmp_path):
    rows = (f"1{digit},Review {digit},['value.price.-1']\n" for digit in range(5))
    (path := tmp_path / "fabsa.csv").write_text("id,text,labels\n" + "".join(rows))
    splits = {split: list(CORPORA["fabsa"].read_split(split, path)) for split in ("test", "validation", "train")}
    assert [[example["text"][-1] for example in split] for split in splits.values()] == [["0", "1"], ["2"], ["3", "4"]]
    [label] = splits["test"][0]["triplets"]
    assert (label["topic"], label["sentiment"], label["opinion"]) == ("value.price", "negative", None)
