import subprocess
import sys
from pathlib import Path

import pytest

from aspectra.errors import AspectraError
from aspectra.tables import atomic_output


def test_output_appears_only_at_the_end(tmp_path):
    with atomic_output(tmp_path / "new" / "out.csv", []) as temporary:
        temporary.write_text("done")
        assert not (tmp_path / "new" / "out.csv").exists()
    assert [(path.name, path.read_text()) for path in (tmp_path / "new").iterdir()] == [("out.csv", "done")]


def test_failure_leaves_the_older_file_and_nothing_else(write, tmp_path):
    with pytest.raises(KeyboardInterrupt), atomic_output(write("out.csv", "older"), []) as temporary:
        temporary.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["older"]


@pytest.mark.parametrize("output", ["in.csv", "link.csv", "sub/../in.csv"])
def test_input_is_never_overwritten(write, tmp_path, output):
    (tmp_path / "link.csv").symlink_to(write("in.csv", "reviews"))
    with pytest.raises(AspectraError, match="is an input"), atomic_output(tmp_path / output, [f"{tmp_path}/i*.csv"]):
        pass


def test_redirected_standard_input_is_an_input(write, monkeypatch):
    path = write("in.csv", "reviews")
    with Path(path).open() as file:
        monkeypatch.setattr("sys.stdin", file)
        with pytest.raises(AspectraError, match="is an input"), atomic_output(path, ["-"]):
            pass


@pytest.mark.parametrize(
    ("output", "folder", "message"),
    [("full", True, "not an empty folder"), ("full", False, "not a file"), ("full/a/b", False, "cannot be written")],
)
def test_unusable_output_is_refused_before_the_work(write, tmp_path, output, folder, message):
    write("full/a", "mine")
    with pytest.raises(AspectraError, match=message), atomic_output(tmp_path / output, [], folder):
        pytest.fail("The work started.")


def test_two_runs_cannot_share_an_output(tmp_path):
    with atomic_output(tmp_path / "out.csv") as first:
        first.write_text("first")
        with pytest.raises(AspectraError, match="Another run"), atomic_output(tmp_path / "out.csv"):
            pass
        with atomic_output(tmp_path / "other.csv") as other:
            other.write_text("other")
    assert sorted(path.read_text() for path in tmp_path.iterdir()) == ["first", "other"]


def test_next_write_clears_away_what_a_killed_one_left(tmp_path):
    killed = """
import os, sys
from aspectra.tables import atomic_output
from aspectra.tables.writers.xlsx import new_workbook
with atomic_output(sys.argv[1]) as path, new_workbook(path) as book:
    book.add_worksheet().write(0, 0, "half")
    path.write_text("half")
    os._exit(1)
"""
    subprocess.run([sys.executable, "-c", killed, tmp_path / "out.xlsx"], check=False)
    assert len(list(tmp_path.glob(".aspectra-*.tmp"))) == 2
    with atomic_output(tmp_path / "out.xlsx") as temporary:
        temporary.write_text("whole")
    assert [path.name for path in tmp_path.iterdir()] == ["out.xlsx"]
