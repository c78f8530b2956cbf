import pytest

from aspectra.tables import ReadOptions, open_reviews


@pytest.fixture
def write(tmp_path):
    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return str(path)

    return write


@pytest.fixture
def texts():
    """The texts of a file, once their row numbers are seen to run from 0 without a gap."""

    def texts(path, text_column=None, **options):
        reviews = list(open_reviews([str(path)], text_column, options=ReadOptions(**options)))
        assert [review.row for review in reviews] == list(range(len(reviews)))
        return [review.text for review in reviews]

    return texts
