import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from aspectra.cli.app import app, main
from aspectra.errors import AspectraError
from aspectra.text.limits import MAX_TEXT_LENGTH


class FakeExtractor:
    """Finds "The X is Y", and stops at the word "stop" in the way that the variable STOP says."""

    conventions, has_topics = ("explicit",), False

    def __init__(self, model="default", **_):
        self.fingerprint, self.config, self.seen = model, {"languages": ["en"]}, []

    def threshold(self, explicit=False):
        return 0.5

    def extract(self, texts, threshold=None, evidence=False, **_):
        for text in texts:
            if "stop" in text and os.environ.get("STOP", "").startswith("SIG"):
                signal.raise_signal(signal.Signals[os.environ["STOP"]])
            if "stop" in text and os.environ.get("STOP") == "error":
                raise AspectraError("Stopped.")
            self.seen.append(text)
            yield [triplet(match, evidence) for match in re.finditer(r"The (\w+) is (\w+)", text) if not threshold]


def triplet(match, evidence):
    found = {"aspect": match[1], "opinion": match[2], "sentiment": "positive", "score": 0.9}
    found |= dict(
        zip(("aspect_start", "aspect_end", "opinion_start", "opinion_end"), match.span(1) + match.span(2), strict=True)
    )
    neighbor = {"aspect": "soup", "opinion": "warm", "sentiment": "positive", "weight": 0.5}
    return found | ({"evidence": [neighbor]} if evidence else {})


@pytest.fixture(autouse=True)
def loaded(monkeypatch, tmp_path):
    """The extractors that were loaded, in a folder with a file of reviews."""
    extractors = []

    def load(**options):
        extractors.append(FakeExtractor(**options))
        return extractors[-1]

    monkeypatch.setattr("aspectra.inference.TripletExtractor.load", load)
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text(
        "id,score,review\n007,5,The tea is hot. The bed is soft\n008,3,\n009,1,The stop is near\n"
    )
    return extractors


def run(*arguments, input=None):
    return CliRunner().invoke(app, ["extract", *arguments], input=input, catch_exceptions=False)


def rows(output, *keys):
    return [tuple(row[key] for key in keys) for row in map(json.loads, output.splitlines())]


def command(*arguments):
    """The real program, in a process of its own, with the fake model."""
    return [sys.executable, __file__, "extract", *arguments]


def test_text_gives_json_lines_and_no_message():
    result = run("--text", "The tea is hot", "--text", "The café is big", "--evidence")
    assert rows(result.stdout, "row", "aspect", "aspect_start") == [(0, "tea", 4), (1, "café", 4)]
    assert rows(result.stdout, "evidence")[0][0][0]["aspect"] == "soup"
    assert result.stderr == ""


def test_text_without_a_triplet_says_so():
    result = run("--text", "The tea is hot", "--threshold", "0.95")
    assert (result.stdout, result.stderr) == ("", "0 triplets from 0 of 1 review.\n")


def test_file_with_kept_columns():
    result = run("in.csv", "--keep", "id,score")
    assert rows(result.stdout, "row", "id", "input_score", "score", "aspect") == [
        (0, "007", "5", 0.9, "tea"),
        (0, "007", "5", 0.9, "bed"),
        (2, "009", "1", 0.9, "stop"),
    ]
    assert result.stderr.splitlines() == [
        "Reading in.csv: column 'review'.",
        "Column 'score' is kept as 'input_score', since the results use its name.",
        "3 triplets from 2 of 3 reviews (1 empty).",
    ]


@pytest.mark.parametrize(
    "piped",
    [
        "Well, yes\nThe tea is hot, they say\n",
        "id;review\n1;Well\n2;The tea is hot\n",
        '{"text": "Well"}\n{"text": "The tea is hot"}\n',
        '["Well", "The tea is hot"]',
    ],
)
def test_standard_input(piped):
    assert rows(run(input=piped).stdout, "row", "aspect") == [(1, "tea")]


def test_several_files_are_named_and_share_one_model(loaded):
    Path("more.csv").write_text("text\nThe fan is loud\n")
    assert rows(run("*.csv").stdout, "file", "row")[-2:] == [("in.csv", 2), ("more.csv", 0)]
    assert len(loaded) == 1


def test_per_review_keeps_reviews_without_a_triplet():
    run("in.csv", "--per-review", "-o", "out.jsonl")
    found = rows(Path("out.jsonl").read_text(), "row", "text", "triplets")
    assert [(row, text[:7], len(triplets)) for row, text, triplets in found] == [
        (0, "The tea", 2),
        (1, "", 0),
        (2, "The sto", 1),
    ]
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "out.jsonl"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "absent.csv: no such file"),
        (["in.csv", "--text", "Good"], "one or the other"),
        (["in.csv", "--text-column", "body"], "no column 'body'"),
        (["in.csv", "-o", "./in.csv"], "is an input"),
        (["in.csv", "-o", "out"], "ends in"),
        (["in.csv", "--to-correct", "5", "-o", "out.csv"], "NAME.xlsx"),
        (["in.csv", "ragged.csv", "-o", "out.csv"], "ragged.csv: row 1502"),
    ],
)
def test_bad_input_is_refused_before_the_model_loads(loaded, arguments, message):
    Path("ragged.csv").write_text("id,review\n" + "1,The tea is hot\n" * 1500 + "2,Hot,too hot\n")
    with pytest.raises(AspectraError, match=message):
        run(*arguments)
    assert not loaded


def test_text_that_is_too_long_is_named_before_any_work(loaded):
    Path("long.txt").write_text("The tea is hot\n" + "a" * (MAX_TEXT_LENGTH + 1))
    with pytest.raises(AspectraError, match=r"row 1 of long\.txt"):
        run("in.csv", "long.txt", "-o", "out.csv")
    assert not loaded
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "long.txt"]


@pytest.fixture
def stopped(monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(AspectraError, match="Stopped"):
        patch.setenv("STOP", "error")
        run("in.csv", "-o", "out.jsonl")


@pytest.mark.parametrize(
    ("arguments", "change"),
    [
        (["in.csv", "--model", "other"], "model"),
        (["in.csv", "--threshold", "0.2"], "threshold"),
        (["in.csv", "--explicit"], "explicit"),
        (["in.csv", "--topics", "topics.txt"], "topics"),
        (["in.csv", "--corrections", "fixed.csv"], "corrections"),
        (["in.csv", "--any-language"], "languages"),
        (["in.csv", "--text-column", "id"], "reviews"),
    ],
)
def test_resuming_another_run_is_refused(stopped, arguments, change):
    Path("topics.txt").write_text("drinks: tea")
    Path("fixed.csv").write_text("text,aspect,opinion,sentiment\nThe tea is hot,tea,hot,negative\n")
    with pytest.raises(AspectraError, match=f"differs in its {change}"):
        run(*arguments, "-o", "out.jsonl")
    assert not Path("out.jsonl").exists()
    assert "Resuming" not in run(*arguments, "-o", "out.jsonl", "--restart").stderr


def test_work_is_kept_when_the_output_cannot_take_its_name(loaded, monkeypatch):
    def refuse(*_):
        raise PermissionError("The file is open in another program.")

    with monkeypatch.context() as patch, pytest.raises(PermissionError):
        patch.setattr(Path, "replace", refuse)
        run("in.csv", "-o", "out.xlsx")
    assert "3 triplets" in run("in.csv", "-o", "out.xlsx").stderr
    assert not loaded[1].seen


def test_empty_folder_is_filled():
    Path("out").mkdir()
    run("in.csv", "-o", "out")
    assert rows(Path("out/part-00000.jsonl").read_text(), "row") == [(0,), (0,), (2,)]


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_killed_run_resumes_without_lost_or_doubled_rows(loaded):
    killed = subprocess.run(
        command("in.csv", "-o", "out.csv"), env=os.environ | {"STOP": "SIGKILL"}, capture_output=True
    )
    assert killed.returncode == -signal.SIGKILL
    assert not Path("out.csv").exists()
    assert "Resuming after 2 of 3" in run("in.csv", "-o", "out.csv").stderr
    assert loaded[0].seen == ["The stop is near"]
    run("in.csv", "-o", "whole.csv")
    assert Path("out.csv").read_bytes() == Path("whole.csv").read_bytes()
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "out.csv", "whole.csv"]


def test_closed_pipe_ends_quietly():
    Path("many.txt").write_text("The tea is hot\n" * 5000)
    with subprocess.Popen(command("many.txt"), stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["aspect"] == "tea"
        process.stdout.close()
        assert process.stderr.read().decode().splitlines() == ["Reading many.txt: a review a line."]


def test_text_imports_no_table_library():
    arguments = command("--text", "The tea is hot")
    result = subprocess.run(
        [arguments[0], "-X", "importtime", *arguments[1:]], capture_output=True, text=True, check=True
    )
    imported = set(re.findall(r"\| +(\w+)", result.stderr))
    assert "typer" in imported
    assert not imported & {"chardet", "clevercsv", "ijson", "pyarrow", "python_calamine", "xlsxwriter", "distributed"}


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_terminal_gets_a_table_and_a_progress_bar():
    screen, terminal = os.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(command("in.csv", "--evidence"), stdout=terminal, stderr=terminal, env=environment):
        os.close(terminal)
        shown = b""
        while b"3 triplets" not in shown and (more := os.read(screen, 4096)):
            shown += more
    os.close(screen)
    words = " ".join(re.sub(r"\x1b\[[\d;?]*\w", "", shown.decode()).split())
    assert "row aspect opinion sentiment score evidence" in words
    assert "2 stop near positive 0.90 soup: warm (positive, 0.50)" in words
    assert "/3 reviews" in words


@pytest.mark.skipif(os.name != "posix", reason="needs SIGTERM")
def test_terminated_run_leaves_only_its_progress():
    Path("tmp").mkdir()
    environment = os.environ | {"STOP": "SIGTERM", "TMPDIR": str(Path("tmp").resolve())}
    piped = Path("in.csv").read_bytes()
    ended = subprocess.run(command("-o", "out.csv"), input=piped, env=environment, capture_output=True)
    assert ended.returncode == 128 + signal.SIGTERM
    assert b"Stopped after 2 reviews" in ended.stderr
    assert sorted(str(path) for path in Path().rglob("*")) == ["in.csv", "out.csv.partial", "tmp"]


def test_no_file_name_or_review_steers_the_terminal(capsys):
    steering = "\x1b[2J\x9b\u202e"
    Path(f"{steering}.txt").write_text(f"The tea is hot {steering}\n", encoding="utf-8")
    result = run("in.csv", f"{steering}.txt", "--per-review")
    with pytest.raises(SystemExit) as refusal:
        main(["extract", f"{steering}.csv"])
    assert not set(steering) & set(result.stdout + result.stderr + str(refusal.value)) - set("[2J")
    assert rows(result.stdout, "file", "text")[-1] == (f"{steering}.txt", f"The tea is hot {steering}")


def test_other_languages_are_marked_and_counted_unless_they_are_asked_for():
    Path("mixed.txt").write_text(
        "The tea is hot\nDie Suppe war leider kalt und das Brot viel zu alt. The Ende is nah\n"
    )
    result = run("mixed.txt", "--per-review", "-o", "out.jsonl")
    saved = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    assert [(len(row["triplets"]), row.get("unread_language")) for row in saved] == [(1, None), (0, "de")]
    assert "Not read: 1 review in a language that the model does not know (German 1)." in result.stderr
    assert rows(run("mixed.txt", "--any-language").stdout, "aspect") == [("tea",), ("Ende",)]


def test_several_text_columns_can_be_named():
    Path("two.csv").write_text("a,b,c\nThe tea is hot,The pot is old,Oh. The bed is soft\n")
    result = run("two.csv", "--text-column", "a", "--text-column", "c")
    assert rows(result.stdout, "row", "column", "aspect", "aspect_start") == [(0, "a", "tea", 4), (0, "c", "bed", 8)]


def test_workbook_for_correcting_is_a_label_file():
    from aspectra.data_scripts.label_files import read_labels

    run("in.csv", "--to-correct", "5", "-o", "draft.xlsx")
    aspects = sorted(label["aspect"] for example in read_labels("draft.xlsx") for label in example["triplets"])
    assert aspects == ["bed", "stop", "tea"]


@pytest.mark.parametrize("option", ["--topics", "--corrections"])
def test_no_file_that_a_run_reads_is_its_output(option):
    content = '{"text": "Hello", "triplets": []}' if option == "--corrections" else '{"drinks": ["tea"]}'
    Path("mine.json").write_text(content)
    with pytest.raises(AspectraError, match="is an input"):
        run("in.csv", option, "mine.json", "-o", "mine.json")


def test_version():
    assert re.fullmatch(r"aspectra \d+\.\d+\.\d+\n", CliRunner().invoke(app, ["--version"]).stdout)


if __name__ == "__main__":
    from aspectra.inference import TripletExtractor

    TripletExtractor.load = FakeExtractor
    main()
