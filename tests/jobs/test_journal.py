import pytest

from aspectra.errors import AspectraError
from aspectra.jobs.journal import open_journal

RUN = {"model": "a"}


@pytest.fixture
def stopped(tmp_path):
    """The output of a run that was stopped after two reviews."""
    with pytest.raises(KeyboardInterrupt), open_journal(tmp_path / "out.csv", RUN) as journal:
        journal.append([{"aspect": "tea"}])
        journal.append([])
        raise KeyboardInterrupt
    return tmp_path / "out.csv"


@pytest.mark.parametrize("tail", [b"", b'[{"asp', b"[]", b"\0\0\0\n[]\n"])
def test_unfinished_line_is_done_again(stopped, tail):
    with stopped.with_name("out.csv.partial").open("ab") as file:
        file.write(tail)
    with open_journal(stopped, RUN) as journal:
        assert journal.done == 2
        journal.append([{"aspect": "bed"}])
        assert list(journal) == [[{"aspect": "tea"}], [], [{"aspect": "bed"}]]
    assert not list(stopped.parent.iterdir())


def test_another_run_is_refused_until_restarted(stopped):
    with pytest.raises(AspectraError, match="differs in its model"), open_journal(stopped, {"model": "b"}):
        pass
    with open_journal(stopped, {"model": "b"}, resume=False) as journal:
        assert (journal.done, list(journal)) == (0, [])


def test_file_of_the_users_is_left_alone(tmp_path):
    (tmp_path / "out.csv.partial").write_text("mine")
    with pytest.raises(AspectraError, match="in the way"), open_journal(tmp_path / "out.csv", RUN, resume=False):
        pass
    assert (tmp_path / "out.csv.partial").read_text() == "mine"
