import csv
import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from aspectra import AspectClassifier, AspectraError
from aspectra.cli.app import app
from aspectra.data_scripts.label_files import read_labels
from aspectra.inference.checkpoint import BUNDLED_TRIPLET_MODEL
from aspectra.tables import Review, open_reviews
from aspectra.tables.writers.results import AspectLayout
from aspectra.tables.writers.terminal import print_table

TOY = Path(__file__).parents[1] / "modeling" / "format-1-gemn"
EXPECTED = [
    (0, "Food", "positive"),
    (0, "room", "negative"),
    (1, "food", None),
    (1, "room", None),
    (2, "food", None),
    (2, "room", "neutral"),
]


@pytest.fixture(autouse=True)
def reviews(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text(
        "id;review\n007;The Food was great but the room was awful.\n008;\n009;The room was okay.\n"
    )


def run(arguments, command="classify", model=TOY):
    return CliRunner().invoke(app, [command, "--model", str(model), *arguments.split()], catch_exceptions=False)


def brief(rows):
    return [(int(row["row"]), row["aspect"], row["sentiment"] or None) for row in rows]


def test_a_row_for_each_mention_and_each_absent_aspect():
    result = run("in.csv --aspects food,room --aspects ROOM --keep id")
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert brief(rows) == EXPECTED
    assert list(rows[0]) == ["row", "id", "aspect", "sentiment", "score", "aspect_start", "aspect_end"]
    assert "3 mentions from 2 of 3 reviews (1 empty)." in result.stderr
    rows = map(json.loads, run("in.csv --aspects food,room --skip-absent").stdout.splitlines())
    assert brief(rows) == [row for row in EXPECTED if row[2]]


def test_each_writer_takes_absent_aspects_and_attention():
    for suffix in "csv", "parquet", "xlsx", "json":
        run(f"in.csv --aspects food,room --explain -o out.{suffix}")
    rows = json.loads(Path("out.json").read_text())
    assert brief(rows) == brief(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())) == EXPECTED
    assert pq.read_table("out.parquet").to_pylist() == rows
    sheet = list(open_reviews(["out.xlsx"], "aspect", ["attention"]))
    assert json.loads(sheet[0].kept["attention"]) == rows[0]["attention"]


def test_the_terminal_shows_absent_aspects_and_the_heaviest_words(capsys):
    [results] = AspectClassifier.load(TOY, "cpu").classify(["The food was great."], ["food", "room"], explain=True)
    print_table(AspectLayout([], optional=["attention"]), [(Review("", 0), results)])
    heaviest = max(results[0]["attention"][0], key=lambda word: word["mixed"])
    output = capsys.readouterr().out
    assert "not mentioned" in output
    assert f"{heaviest['word']} {heaviest['mixed']:.2f}" in output


def test_per_review_writes_a_label_file_that_evaluate_scores():
    run("in.csv --aspects food,room --per-review -o labels.jsonl")
    assert [len(example["triplets"]) for example in read_labels("labels.jsonl")] == [2, 0, 1]
    Path("gold.jsonl").write_text(Path("labels.jsonl").read_text().replace("neutral", "positive"))
    result = json.loads(run("--file gold.jsonl --json --errors errors.jsonl", "evaluate").stdout)
    assert (result["accuracy"], result["macro_f1"]) == pytest.approx((2 / 3, (2 / 3 + 1 + 0) / 3))
    assert "triplet_f1" not in result
    mistake = json.loads(Path("errors.jsonl").read_text())
    assert (mistake["row"], mistake["gold"]["sentiment"], mistake["predicted"]["sentiment"]) == (
        2,
        "positive",
        "neutral",
    )
    table = run("--file gold.jsonl --predictions labels.jsonl --task sentiments", "evaluate", "default").stdout
    assert "Accuracy 66.67" in table


def test_a_stopped_run_goes_on_only_with_the_same_aspects(monkeypatch):
    classify, seen = AspectClassifier.classify, []

    def stopping(self, texts, *arguments, **options):
        for text in texts:
            seen.append(text)
            if len(seen) == 3:
                raise AspectraError("Stopped.")
            yield from classify(self, [text], *arguments, **options)

    monkeypatch.setattr(AspectClassifier, "classify", stopping)
    with pytest.raises(AspectraError, match="Stopped"):
        run("in.csv --aspects food,room -o out.json")
    with pytest.raises(AspectraError, match="differs in its aspects"):
        run("in.csv --aspects food -o out.json")
    run("in.csv --aspects food,room -o out.json")
    assert seen[3:] == ["The room was okay."]
    assert brief(json.loads(Path("out.json").read_text())) == EXPECTED


@pytest.mark.parametrize(
    ("command", "model", "arguments", "message"),
    [
        ("classify", TOY, "in.csv --aspects ,", "holds no word"),
        ("classify", TOY, "in.csv --aspects food -o in.csv", "never overwritten"),
        ("classify", BUNDLED_TRIPLET_MODEL, "in.csv --aspects food -o out.csv", "aspectra extract"),
        ("extract", TOY, "in.csv -o out.csv", "aspectra classify"),
        ("evaluate", TOY, "--file gold.jsonl --task triplets", "aspectra classify"),
        ("evaluate", TOY, "--file gold.jsonl --threshold 0.5", "is for triplets"),
    ],
)
def test_a_bad_call_gets_one_line_and_writes_nothing(command, model, arguments, message):
    Path("gold.jsonl").write_text('{"text": "Tea", "triplets": []}')
    with pytest.raises(AspectraError, match=message) as error:
        run(arguments, command, model)
    assert "\n" not in str(error.value)
    assert sorted(path.name for path in Path().iterdir()) == ["gold.jsonl", "in.csv"]


@pytest.mark.parametrize("names", ["food\r\nroom\n", "food; room", "“food”，“room”", "'food,room'"])
def test_a_list_of_aspects_as_people_type_it(names):
    result = CliRunner().invoke(app, ["classify", "in.csv", "--model", str(TOY), "--aspects", names])
    assert brief(map(json.loads, result.stdout.splitlines())) == EXPECTED
