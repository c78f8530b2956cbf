import csv
import datetime
import json
import zipfile
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from python_calamine import CalamineWorkbook

from aspectra.errors import AspectraError
from aspectra.tables import open_reviews
from aspectra.tables.writers.formats import writer_for
from aspectra.tables.writers.results import Layout
from aspectra.tables.writers.terminal import print_table

TRIPLET = {"aspect": "café", "opinion": "Good", "sentiment": "positive", "score": 0.9}
TRIPLET |= {"aspect_start": 5, "aspect_end": 9, "opinion_start": 0, "opinion_end": 4}
FORMULAS = ["=1+1", "+cmd", "- cheap", "@home", "{=1}", "http://shop.example", "007", "-5"]


@pytest.fixture
def results(write):
    """A layout and its pairs, for reviews that have these values in a kept column."""

    def results(values, column="note", **options):
        lines = [json.dumps({"text": "Good café", column: value}) for value in values]
        reviews = open_reviews([write("in.jsonl", "\n".join(lines))], "text", [column])
        return Layout(reviews, [column], **options), [(review, [TRIPLET]) for review in reviews]

    return results


@pytest.fixture
def save(tmp_path):
    def save(name, layout, pairs):
        writer_for(name, layout)(tmp_path / name, layout, pairs)
        return tmp_path / name

    return save


def sheets(path):
    book = CalamineWorkbook.from_path(path)
    return [book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names]


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("out.jsonl", lambda path: [json.loads(line) for line in path.read_text("utf-8").splitlines()]),
        ("out.json", lambda path: json.loads(path.read_bytes())),
        ("out.parquet", lambda path: pq.read_table(path).to_pylist()),
        ("out.xlsx", lambda path: [dict(zip(rows[0], row, strict=True)) for rows in sheets(path) for row in rows[1:]]),
    ],
)
def test_values_come_back_as_they_were(results, save, name, read):
    values = [*FORMULAS, "bell \x07 and \x1b[0m", "a\u2028b", "_x0041_", "<r>rich</r>"]
    expected = [{"row": row, "note": value, **TRIPLET} for row, value in enumerate(values)]
    assert read(save(name, *results(values))) == expected


def test_csv_opens_in_excel_with_accents_and_without_formulas(results, save):
    content = save("out.csv", *results(FORMULAS)).read_bytes()
    assert content.startswith(b"\xef\xbb\xbfrow,note,aspect")
    rows = list(csv.DictReader(content.decode("utf-8-sig").splitlines()))
    assert [row["note"] for row in rows] == ["'=1+1", "'+cmd", "'- cheap", "'@home", *FORMULAS[4:]]
    assert rows[0]["aspect"] == "café"


def test_xlsx_has_no_formula_and_rounds_no_id(results, save):
    path = save("out.xlsx", *results([*FORMULAS, 12345678901234567890]))
    with zipfile.ZipFile(path) as archive:
        assert b"<f" not in archive.read("xl/worksheets/sheet1.xml")
    assert sheets(path)[0][-1][1] == "12345678901234567890"


def test_xlsx_goes_on_to_another_sheet(results, save, monkeypatch):
    monkeypatch.setattr("aspectra.tables.writers.xlsx.SHEET_ROWS", 2)
    found = sheets(save("out.xlsx", *results("abc")))
    assert [[row[1] for row in rows] for rows in found] == [["note", "a", "b"], ["note", "c"]]


def test_cell_too_long_for_xlsx_is_refused_before_the_run(results):
    layout, _ = results(["short", "😀" * 20_000])
    with pytest.raises(AspectraError, match="'note' of row 1 is longer than"):
        writer_for("out.xlsx", layout)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([None, 5], [None, 5]),
        ([5, 4.5], [5.0, 4.5]),
        ([5, "n/a"], ["5", "n/a"]),
        ([2**70, 1], [str(2**70), "1"]),
        ([["a"], None], ['["a"]', None]),
    ],
)
def test_parquet_column_holds_all_its_values(results, save, values, expected):
    assert repr(pq.read_table(save("out.parquet", *results(values)))["note"].to_pylist()) == repr(expected)


def test_parquet_types_are_carried_over(tmp_path, save):
    when = datetime.datetime(2024, 3, 1, 12, tzinfo=datetime.UTC)
    kept = pa.table({"stars": pa.array([5], pa.int8()), "price": [Decimal("1.10")], "when": [when], "tags": [["a"]]})
    pq.write_table(kept.append_column("text", [["Good café"]]), tmp_path / "in.parquet")
    reviews = open_reviews([str(tmp_path / "in.parquet")], keep=kept.column_names)
    layout, pairs = Layout(reviews, kept.column_names), [(review, [TRIPLET]) for review in reviews]
    assert pq.read_table(save("out.parquet", layout, pairs), columns=kept.column_names).equals(kept)
    row = json.loads(save("out.jsonl", layout, pairs).read_bytes())
    assert (row["price"], row["when"]) == ("1.10", "2024-03-01T12:00:00+00:00")


@pytest.mark.parametrize("name", ["out.jsonl", "out.json", "out.csv", "out.tsv", "out.xlsx", "out.parquet"])
def test_half_an_emoji_and_nan_can_be_written(results, save, name):
    layout, pairs = results(["cut \ud83d", float("nan")], per_review=True)
    assert [review.text for review in open_reviews([str(save(name, layout, pairs))])] == ["Good café"] * 2


@pytest.mark.parametrize("name", ["out.json", "out.csv", "out.xlsx", "out.parquet"])
def test_no_rows_make_a_readable_file(results, save, name):
    layout, _ = results(["a"], per_review=True)
    assert list(open_reviews([str(save(name, layout, []))])) == []


@pytest.mark.parametrize("name", ["out.jsonl", "out.json", "out.parquet"])
def test_per_review_output_is_read_back_with_its_triplets(results, save, name):
    [review] = open_reviews([str(save(name, *results(["007"], per_review=True)))], keep=["note"])
    assert (review.text, review.kept, review.triplets) == ("Good café", {"note": "007"}, [TRIPLET])


def test_kept_column_never_replaces_a_result(results):
    layout, pairs = results([4], "score")
    assert list(layout.rows(pairs)) == [{"row": 0, "input_score": 4, **TRIPLET}]
    assert Layout([], ["score", "input_score"]).kept == {"score": "input_input_score", "input_score": "input_score"}


def test_folder_gets_a_part_for_each_partition(results, save, monkeypatch):
    monkeypatch.setattr("aspectra.tables.writers.formats.PARTITION_REVIEWS", 2)
    parts = sorted(save("out.parquet/", *results([None, None, 3])).iterdir())
    assert [part.name for part in parts] == ["part-00000.parquet", "part-00001.parquet"]
    assert pa.concat_tables(map(pq.read_table, parts))["note"].to_pylist() == [None, None, 3]


def test_unknown_extension(results):
    with pytest.raises(AspectraError, match=r"ends in \.jsonl"):
        writer_for("out.pdf", results("a")[0])


def test_terminal_says_when_a_checkpoint_has_no_terms(results, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")
    layout, [(review, _)] = results(["a"], optional=["evidence"])
    neighbor = {"aspect": None, "opinion": None, "sentiment": "neutral", "weight": 0.2}
    print_table(layout, [(review, [{**TRIPLET, "evidence": [neighbor]}])])
    assert "terms not shared (neutral, 0.20)" in capsys.readouterr().out


def test_terminal_shows_markup_and_escape_codes_as_text(results, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")
    print_table(*results(["[/red] :smile: \x1b[2J"], "[bold]"))
    shown = capsys.readouterr().out
    assert "\x1b" not in shown
    assert shown.split()[1] == "[bold]"
    assert r"[/red] :smile: \x1b[2J" in shown
