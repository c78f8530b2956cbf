import datetime
import gzip
import io
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import tracemalloc
import zipfile
from types import SimpleNamespace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from xlsxwriter import Workbook

from aspectra.cli.app import main
from aspectra.errors import AspectraError
from aspectra.tables import open_reviews
from aspectra.tables.cells import as_text
from aspectra.tables.columns import distinct_names

REVIEW = "The soup was cold."


def workbook(path, *far_cells):
    with Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "review"])
        sheet.write_row(1, 0, [1, REVIEW])
        for row, column in far_cells:
            sheet.write(row, column, "x")
    return str(path)


def open_document(path, rows):
    namespaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {namespaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="a">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return str(path)


def open_row(text, rows=1, skipped=1):
    gap = f'<table:table-cell table:number-columns-repeated="{skipped}"/>'
    cell = f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>' if text else ""
    return f'<table:table-row table:number-rows-repeated="{rows}">{gap}{cell}</table:table-row>'


@pytest.mark.parametrize(
    ("cell", "name"),
    [((1_048_575, 25), "Z1048576"), ((1_048_575, 16_383), "XFD1048576"), ((1, 16_383), "XFD2"), ((9000, 1), "B9001")],
)
def test_a_stray_cell_is_left_out_and_named(tmp_path, cell, name):
    reviews = open_reviews([workbook(tmp_path / "a.xlsx", cell)])
    assert [review.text for review in reviews] == [REVIEW]
    assert name in reviews.files[0].description


def test_a_stray_cell_in_open_document(tmp_path, texts):
    rows = open_row("review") + open_row(REVIEW) + open_row("", 1_000_000) + open_row("x", 1, 16_000)
    assert texts(open_document(tmp_path / "a.ods", rows)) == [REVIEW]


def test_a_note_below_and_beside_the_table_adds_no_reviews(tmp_path, texts, caplog):
    assert texts(workbook(tmp_path / "a.xlsx", (40, 5))) == [REVIEW]
    assert "row 41" in caplog.text


def test_a_table_goes_on_after_a_long_gap(tmp_path, texts):
    assert texts(workbook(tmp_path / "a.xlsx", *((row, 1) for row in range(2000, 2020))))[1999:] == ["x"] * 20


def test_a_sheet_that_is_too_large_is_refused_before_it_is_loaded(tmp_path, texts):
    scattered = workbook(tmp_path / "a.xlsx", *((50_000 * n, 800 * n) for n in range(1, 20)))
    repeated = open_document(tmp_path / "a.ods", open_row("x", 1_000_000, 1000))
    for path in (scattered, repeated):
        with pytest.raises(AspectraError, match=r"spans [\d,]+ rows and [\d,]+ columns; the limit is"):
            texts(path)


@pytest.mark.parametrize(
    ("name", "start", "filling"),
    [
        ("a.csv.gz", "id,review\n1,", "cold soup "),
        ("a.csv.gz", 'id,review\n1,Fine\n2,"', "cold soup " * 20 + "\n"),
        ("a.txt.gz", "", "cold soup "),
        ("a.jsonl.gz", '{"text": "', "cold soup "),
        ("a.json.gz", '[{"text": "', "cold soup "),
    ],
    ids=["csv", "csv with line breaks", "text", "jsonl", "json"],
)
def test_a_huge_cell_is_refused_without_being_held(write, texts, name, start, filling):
    megabyte = gzip.compress((filling * (10**6 // len(filling))).encode())
    path = write(name, gzip.compress(start.encode()) + megabyte * 300)
    texts(write("warm.csv", "id,review\n1,Fine"))  # The imports are not measured.
    tracemalloc.start()
    try:
        with pytest.raises(AspectraError, match="limit of 10,000,000 characters"):
            texts(path)
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()


def test_a_huge_cell_in_a_binary_format_is_refused(tmp_path, texts):
    huge = "cold soup " * 1_300_000
    pq.write_table(pa.table({"review": [huge]}), tmp_path / "a.parquet")
    with zipfile.ZipFile(workbook(tmp_path / "b.xlsx")) as small, zipfile.ZipFile(tmp_path / "a.xlsx", "w") as large:
        for part in small.namelist():
            large.writestr(part, small.read(part).replace(REVIEW.encode(), huge.encode()))
    for name in ("a.parquet", "a.xlsx"):
        with pytest.raises(AspectraError, match="limit of 10,000,000 characters"):
            texts(tmp_path / name)


def test_too_many_columns_are_refused(write, texts):
    record = {"review": REVIEW} | {f"c{n}": 1 for n in range(17_000)}
    for path in (write("a.csv", ",".join(record)), write("a.json", json.dumps([record]))):
        with pytest.raises(AspectraError, match="the limit is 16,384"):
            texts(path)


def test_too_many_text_columns_are_refused(write, texts):
    content = ",".join(["comment"] * 300) + "\n" + ",".join(f"Cup {n} was cold" for n in range(300))
    with pytest.raises(AspectraError, match="than the limit of 200"):
        texts(write("a.csv", content))


def test_as_many_equal_names_as_there_can_be_columns():
    assert distinct_names(["a"] * 16_384)[-2:] == ["a_16383", "a_16384"]


def test_far_and_fine_times_in_parquet(tmp_path):
    end = datetime.datetime(9999, 12, 31)
    pq.write_table(
        pa.table({"review": [REVIEW], "end": [end]}), tmp_path / "a.parquet", use_deprecated_int96_timestamps=True
    )
    assert next(iter(open_reviews([str(tmp_path / "a.parquet")], keep=["end"]))).kept == {"end": end}
    fine = {
        "at": pa.array([1722420000123456789], pa.timestamp("ns", "+02:00")),
        "took": pa.array([1500], pa.duration("ns")),
        "edits": pa.array([[{"at": 1}]], pa.list_(pa.struct({"at": pa.timestamp("ns")}))),
        "never": pa.array([2**62], pa.timestamp("us")),
    }
    pq.write_table(pa.table({"review": [REVIEW], **fine}), tmp_path / "b.parquet")
    (review,) = open_reviews([str(tmp_path / "b.parquet")], keep=["at", "took", "edits"])
    assert as_text(review.kept["at"]) == "2024-07-31T12:00:00.123456789+02:00"
    # Only pandas' own classes hold nanoseconds, and pandas need not be installed.
    assert (type(review.kept["took"]), type(review.kept["edits"][0]["at"])) == (datetime.timedelta, datetime.datetime)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_standard_input_is_read_by_several_readers_at_once(monkeypatch, pack):
    content = "id,review\n" + "".join(f"{n},Cup {n} was cold\n" for n in range(2000))
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO(pack(content.encode()))))
    reviews = open_reviews(["-"])
    assert [a.text for a, b in zip(reviews, reviews, strict=True) if a == b] == [
        f"Cup {n} was cold" for n in range(2000)
    ]


def test_a_killed_run_leaves_no_copy_of_standard_input(tmp_path):
    script = "import os; from aspectra.tables import open_reviews; r = open_reviews('-'); os.kill(os.getpid(), 15)"
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    run = subprocess.run([sys.executable, "-c", script], input=REVIEW, text=True, env=environment)
    assert (run.returncode, list(tmp_path.iterdir())) == (-15, [])


@pytest.mark.skipif(sys.platform != "linux", reason="Needs /dev/full.")
def test_a_full_temporary_folder_is_named(monkeypatch):
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO(REVIEW.encode())))
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: open("/dev/full", "w+b"))  # noqa: PTH123, SIM115
    with pytest.raises(AspectraError, match=r"temporary folder .*No space left.*TMPDIR"):
        open_reviews(["-"])


def test_a_full_temporary_database_ends_in_one_line(write, monkeypatch):
    def connect(*arguments, real=sqlite3.connect, **options):
        database = real(*arguments, **options)
        database.execute("PRAGMA max_page_count = 1")
        return database

    monkeypatch.setattr(sqlite3, "connect", connect)
    with pytest.raises(SystemExit, match=r"temporary folder .*disk is full.*TMPDIR"):
        main(["summary", write("a.jsonl", json.dumps({"text": REVIEW, "triplets": []}))])
