import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from aspectra.cli.app import app
from aspectra.errors import AspectraError
from aspectra.inference import TripletExtractor

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def body(path):
    return Path(path).read_text(encoding="utf-8").partition("<main>")[2].partition("</main>")[0]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def no_model(monkeypatch):
    monkeypatch.setattr(TripletExtractor, "extract", lambda *_, **__: pytest.fail("The model read the reviews."))


def test_a_saved_output_gives_the_same_report_without_the_model(request):
    flags = ["--group-by", "branch", "--date-column", "date", "--synonyms", EXAMPLES / "synonyms.txt"]
    assert "of 80 reviews" in run("report", EXAMPLES / "reviews.csv", *flags).stderr

    run("extract", EXAMPLES / "reviews.csv", "--per-review", "--keep", "branch,date,rating", "-o", "saved.jsonl")
    request.getfixturevalue("no_model")
    run("report", "saved.jsonl", *flags, "-o", "again.html")
    assert body("again.html") == body("report.html")


def test_an_ambiguous_date_stops_the_run_before_the_model_and_leaves_no_file(no_model):
    Path("in.csv").write_text("review,day\nThe tea was good.,05/04/2024\nThe jam was bad.,03/04/2024\n")
    with pytest.raises(AspectraError, match="date_order"):
        run("report", "in.csv", "--text-column", "review", "--date-column", "day")
    assert [path.name for path in Path().iterdir()] == ["in.csv"]


def test_the_date_order_is_used_and_blank_dates_are_said(no_model):
    rows = [{"text": "Hello", "triplets": [], "day": day} for day in ("03/04/2024", "")]
    Path("in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert "1 review with no date" in run("report", "in.jsonl", "--date-column", "day", "--date-order", "mdy").stderr
    assert "4 Mar 2024" in Path("report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["-o", "in.csv"], "never overwritten"),
        (["-o", "report.pdf"], r"ends in \.html"),
        (["--group-by", "shop"], "shop"),
        (["--date-column", "stars"], "'stars' has no dates"),
    ],
)
def test_bad_options_are_refused_before_the_model(no_model, flags, message):
    Path("in.csv").write_text("review,stars\nThe tea was good.,5\n")
    with pytest.raises(AspectraError, match=message):
        run("report", "in.csv", "--text-column", "review", *flags)
