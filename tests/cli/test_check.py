import io
import json
import subprocess
import sys

import pytest

from aspectra.cli.app import main
from aspectra.data_scripts.label_files import read_labels

LONG = "as loud as a plane that takes off next door in the dead of night"
RIGHT = f"""text,aspect,opinion,sentiment
The soup was cold.,soup,cold,NEG
The fan is {LONG}.,fan,{LONG},neg
Nice view. The bed was soft.,bed,soft,pos
"""
WRONG = "The tea was hot.,coffee,hot,pos\nGood. Tea and more tea. More tea.,tea,Good,pos\n"


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "right.csv").write_text(RIGHT)
    (tmp_path / "wrong.csv").write_text(RIGHT + WRONG)
    (tmp_path / "dev.jsonl").write_text('{"text": "nice view!", "triplets": []}')

    def check(*arguments):
        with pytest.raises(SystemExit) as end:
            main(["data", "check", *arguments])
        return end.value.code, capsys.readouterr().out

    return check


def test_each_bad_line_is_named_with_its_cause(check, tmp_path):
    status, output = check("wrong.csv", "--dev-file", "dev.jsonl", "-o", "out.jsonl")
    lines = dict(line.removeprefix("wrong.csv, ").split(": ", 1) for line in output.splitlines() if ".csv, " in line)
    assert lines.keys() == {"row 3", "row 4", "row 5", "row 6"}
    assert "out of reach: a term of more than" in lines["row 3"]
    assert "both train and dev" in lines["row 4"]
    assert "'coffee' is not in the text" in lines["row 5"]
    assert "'tea' occurs 2 times" in lines["row 6"]
    assert "mended" in status
    assert not (tmp_path / "out.jsonl").exists()


def test_labels_out_of_reach_are_counted_but_pass_and_can_be_converted(check):
    status, output = check("right.csv", "--json", "-o", "out.jsonl")
    result = json.loads(output)
    assert (status, result["wrong"], len(result["out_of_reach"])) == (0, [], 1)
    assert (result["counts"]["train"]["labels"], result["counts"]["train"]["negative"]) == (3, 2)
    assert read_labels("out.jsonl") == read_labels("right.csv")


def test_the_limits_are_those_of_the_named_model(check, toy_copy):
    config = json.loads((toy_copy / "config.json").read_text())
    (toy_copy / "config.json").write_text(json.dumps({**config, "max_span_width": 16}))
    assert json.loads(check("right.csv", "--json", "--model", str(toy_copy))[1])["out_of_reach"] == []


@pytest.mark.parametrize(("convention", "count"), [("explicit", 1), ("both", 0)])
def test_a_point_with_no_aspect_needs_a_model_of_the_complete_convention(check, toy_copy, tmp_path, convention, count):
    config = json.loads((toy_copy / "config.json").read_text())
    (toy_copy / "config.json").write_text(json.dumps({**config, "convention": convention}))
    (tmp_path / "unnamed.csv").write_text("text,aspect,opinion,sentiment\nAdd tea.,,Add tea,request\n")
    result = json.loads(check("unnamed.csv", "--json", "--model", str(toy_copy))[1])
    assert (len(result["out_of_reach"]), result["counts"]["train"]["requests"]) == (count, 1)


def test_checking_imports_neither_torch_nor_transformers(check):
    code = "import sys; sys.modules.update(torch=None, transformers=None); from aspectra.cli.app import main; main()"
    assert b"Wrong: 0" in subprocess.check_output([sys.executable, "-c", code, "data", "check", "right.csv"])


def test_a_file_name_cannot_steer_the_terminal(check, tmp_path):
    (tmp_path / "\u202e.csv").write_text(RIGHT)
    assert "\u202e" not in check("\u202e.csv")[1]


def test_json_lines_are_not_written_under_a_sheets_name(check, tmp_path):
    assert "ends in .jsonl" in check("right.csv", "-o", "wrong.csv")[0]
    assert (tmp_path / "wrong.csv").read_text() == RIGHT + WRONG


def test_a_finding_is_printed_whatever_the_encoding_of_the_output(check, tmp_path, monkeypatch):
    (tmp_path / "wrong.csv").write_text(f"{RIGHT}The tea was hot.,电池,hot,pos\n", "utf-8")
    monkeypatch.setattr("sys.stdout", output := io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    check("wrong.csv")
    assert rb"'\u7535\u6c60' is not in the text" in output.buffer.getvalue()
