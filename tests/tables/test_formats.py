import bz2
import datetime
import gzip
import json
import lzma
import zipfile
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from xlsxwriter import Workbook

from aspectra.errors import AspectraError
from aspectra.tables import open_reviews

TEXTS = ["The café was lovely", "", "The bed was hard"]
RECORDS = [{"id": "007", "body": TEXTS[0]}, {"id": "008", "body": None}, {"id": "009", "body": TEXTS[2]}]
JSONL = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def workbook(path, **sheets):
    with Workbook(path) as book:
        date = book.add_format({"num_format": "yyyy-mm-dd"})
        for name, (corner, rows) in sheets.items():
            sheet = book.add_worksheet(name)
            for line, row in enumerate(rows, corner):
                for position, cell in enumerate(row, corner):
                    sheet.write(line, position, cell, date if isinstance(cell, datetime.date) else None)
    return str(path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", JSONL),
        ("a.jsonl", JSONL.replace("\n", "\r\n\r\n").replace("null", "NaN")),
        ("lines.json", JSONL),
        ("no-extension", JSONL),
        ("a.jsonl", "\n".join(map(json.dumps, TEXTS))),
        ("a.json", json.dumps(RECORDS, indent=2, ensure_ascii=False)),
        ("a.json", json.dumps(TEXTS)),
        ("a.json", json.dumps({"tags": ["a"], "page": {"items": RECORDS}})),
        ("a.json", json.dumps([{"stars": 5, "review": record} for record in RECORDS])),
        ("a.json", "\n".join(json.dumps(record, indent=2) for record in RECORDS)),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_shapes(write, texts, name, content, encoding):
    assert texts(write(name, content, encoding)) == TEXTS


def test_one_json_record_with_a_list_is_one_review(write, texts):
    record = {"text": "Good tea", "photos": [{"caption": "A much longer text than the review"}]}
    assert texts(write("a.json", json.dumps(record))) == ["Good tea"]


def test_json_with_two_lists(write, texts):
    path = write("a.json", json.dumps({"good": ["The tea was hot"], "bad": ["The bed was hard"]}))
    with pytest.raises(AspectraError, match="`sheet=`: 'bad', 'good'"):
        texts(path)
    assert texts(path, sheet="good") == ["The tea was hot"]


@pytest.mark.parametrize(
    "compress", [gzip.compress, bz2.compress, partial(bz2.compress, compresslevel=1), lzma.compress]
)
def test_compressed(write, texts, compress):
    assert texts(write("a.jsonl.gz", compress(JSONL.encode()))) == TEXTS


def test_parquet(tmp_path, texts):
    pq.write_table(pa.Table.from_pylist([{"stars": 5, "review": record} for record in RECORDS]), tmp_path / "a.parquet")
    assert texts(tmp_path / "a.parquet") == TEXTS


@pytest.mark.parametrize("corner", [0, 2])
def test_workbook(tmp_path, texts, corner):
    day = datetime.date(2024, 3, 1)
    rows = [["Our reviews"], [], ["id", "stars", "day", "opinion"], ["007", 5, day, TEXTS[0]], []]
    rows.append(["009", 2.5, day, "Odd \x1b bed\r\nand a hard one"])
    path = workbook(tmp_path / "a.xlsx", empty=(0, []), data=(corner, rows))
    assert texts(path) == texts(path, header_row=corner + 3) == [TEXTS[0], "", "Odd \x1b bed\r\nand a hard one"]
    first = next(iter(open_reviews([path], keep=["id", "stars", "day"])))
    assert repr(first.kept) == repr({"id": "007", "stars": 5, "day": day})


def test_choice_of_sheet(tmp_path, texts):
    notes, may, june = ((0, [[name], [text]]) for name, text in [("Notes", "x"), ("review", "a"), ("review", "b")])
    assert texts(workbook(tmp_path / "a.xlsx", notes=notes, may=may)) == ["a"]
    path = workbook(tmp_path / "b.xlsx", notes=notes, may=may, june=june)
    with pytest.raises(AspectraError, match="`sheet=`: 'may', 'june'"):
        texts(path)
    assert texts(path, sheet="june") == ["b"]
    with pytest.raises(AspectraError, match="no sheet 'july'"):
        texts(path, sheet="july")


def test_text_named_as_a_workbook(write, texts):
    assert texts(write("a.xls", "id\treview\n1\tGood tea\n")) == ["Good tea"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "nothing in it"),
        ("a.csv", b"\n \n", "nothing in it"),
        ("a.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not text"),
        ("a.xls", b"<!DOCTYPE html><table>", "web page"),
        ("a.csv.gz", gzip.compress(JSONL.encode() * 50)[:-12], "cut short"),
        ("a.xlsx", b"PK\x03\x04 and no more", "not a readable workbook"),
        ("a.parquet", b"PAR1 and no more", "not a readable Parquet"),
        ("a.jsonl", JSONL + '{"id": ', "line 4 is not JSON"),
        ("a.jsonl", JSONL + "[1, 2]", "row 3 is"),
        ("a.jsonl", JSONL + '{"body": ["a"]}', "row 3 has list"),
        ("a.json", json.dumps(RECORDS)[:-9], "not valid JSON"),
        ("a.json", '{"review": {"0": "The tea was hot", "1": "Bad"}}', "orient='records'"),
    ],
)
def test_unreadable_file_gets_one_line_with_its_name(write, texts, name, content, cause):
    with pytest.raises(AspectraError, match=f"{name}: .*{cause}") as error:
        texts(write(name, content))
    assert "\n" not in str(error.value)


def test_zip_archive(tmp_path, texts):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.jsonl", JSONL)
    with pytest.raises(AspectraError, match="Unpack it"):
        texts(tmp_path / "a.zip")
