import json
import os
import socket
from pathlib import Path
from unittest.mock import patch

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from aspectra.cli.app import app
from aspectra.errors import AspectraError, MissingExtraError
from aspectra.jobs.cluster import connect

distributed = pytest.importorskip("distributed")

TEXTS = [f"Cup {number}" for number in range(60)]


@pytest.fixture(scope="module")
def address():
    # Without a dashboard, the scheduler still serves its health page, by default on every interface.
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    # Dask sets OMP_NUM_THREADS here for its workers, and the processes that later tests start would inherit it.
    with patch.dict(os.environ), distributed.LocalCluster(n_workers=2, threads_per_worker=2, **options) as cluster:
        yield cluster.scheduler_address


@pytest.fixture(autouse=True)
def small_tasks(monkeypatch):
    monkeypatch.setattr("aspectra.jobs.cluster.TASK_TEXTS", 3)


def fake_model(folder, fatal=None, differs=False):
    """A loader that notes each load. Made in a function, it reaches the workers without an import of this file."""

    class Extractor:
        conventions, has_topics = ("complete", "explicit"), True

        def threshold(self, explicit=False):
            return 0.5

        def __init__(self, *_, **options):
            self.config = {}
            self.fingerprint = os.getpid() if differs else "same"
            with (folder / "loads").open("a") as file:
                print(os.getpid(), file=file)

        def extract(self, texts, threshold=None, **_):
            for text in texts:
                if text == fatal and not (folder / "died").exists():
                    (folder / "died").touch()
                    os._exit(1)
                yield [{"sentiment": "neutral", "aspect": text, "score": threshold}]

    return Extractor


def expected(threshold=None):
    return [[{"sentiment": "neutral", "aspect": text, "score": threshold}] for text in TEXTS]


def test_results_keep_their_order_and_each_worker_loads_once(address, tmp_path):
    with connect(address, fake_model(tmp_path)) as cluster:
        assert list(cluster.extract(iter(TEXTS), threshold=0.7)) == expected(0.7)
    loads = (tmp_path / "loads").read_text().split()
    assert len(loads) == len(set(loads)) == 2


def test_input_is_read_only_a_little_ahead(address, tmp_path):
    texts = iter(TEXTS)
    with connect(address, fake_model(tmp_path)) as cluster:
        assert next(cluster.extract(texts)) == expected()[0]
    assert list(texts)


def test_workers_with_different_models_are_refused(address, tmp_path):
    with connect(address, fake_model(tmp_path, differs=True)) as cluster, pytest.raises(AspectraError, match="differ"):
        list(cluster.extract(TEXTS))


def test_failure_on_a_worker_is_one_line(address):
    def load(threads):
        raise MemoryError("too\nlarge")

    with connect(address, load) as cluster, pytest.raises(AspectraError, match="MemoryError: too large"):
        list(cluster.extract(TEXTS))


def test_command_writes_the_rows_of_one_process_though_a_worker_dies(address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, texts in {"a": TEXTS[:40], "b": TEXTS[40:]}.items():
        pq.write_table(pa.table({"id": range(len(texts)), "review": texts}), f"{name}.parquet")
    monkeypatch.setattr("aspectra.inference.TripletExtractor.load", fake_model(tmp_path, fatal="Cup 31"))
    arguments = ["extract", "*.parquet", "--keep", "id"]
    CliRunner().invoke(app, [*arguments, "--scheduler", address, "-o", "out/"], catch_exceptions=False)
    assert Path("died").exists()
    assert str(os.getpid()) not in Path("loads").read_text().split()
    parts = [part.read_text() for part in sorted(Path("out").iterdir())]
    assert [len(part.splitlines()) for part in parts] == [40, 20]
    assert "".join(parts) == CliRunner().invoke(app, arguments, catch_exceptions=False).stdout
    assert json.loads(parts[1].splitlines()[0])["aspect"] == "Cup 40"


def test_workers_get_the_options_and_the_content_of_files(address, tmp_path, monkeypatch):
    class Echo(fake_model(tmp_path)):
        def extract(self, texts, explicit, topics, corrections, **_):
            point = {"aspect": None, "opinion": corrections.examples[0]["text"], "sentiment": "negative"}
            return [[point | {"request": not explicit, "topic": next(iter(topics))}] for _ in texts]

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("aspectra.inference.TripletExtractor.load", Echo)
    Path("topics.txt").write_text("drinks: tea")
    Path("fixed.jsonl").write_text('{"text": "Hello", "triplets": []}')
    options = "--topics topics.txt --corrections fixed.jsonl -o out.parquet --scheduler"
    CliRunner().invoke(app, ["extract", "--text", "Too hot", *options.split(), address], catch_exceptions=False)
    [row] = pq.read_table("out.parquet").to_pylist()
    assert [row[key] for key in ("aspect", "opinion", "request", "topic")] == [None, "Hello", True, "drinks"]


def test_no_scheduler_at_the_address(monkeypatch):
    monkeypatch.setattr("aspectra.jobs.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        scheduler = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(AspectraError, match="No Dask scheduler answers"), connect(scheduler, dict):
            pass


def test_malformed_address():
    with pytest.raises(AspectraError, match="unknown address scheme"), connect("tpc://127.0.0.1:1", dict):
        pass


def test_missing_extra_names_the_install_command(address, monkeypatch):
    monkeypatch.setattr("aspectra.errors.find_spec", lambda name: None)
    with pytest.raises(MissingExtraError, match=r"\[cluster\]"), connect(address, dict):
        pass
