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
