"""A real server on a free loopback port."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
import uvicorn

from aspectra import AspectClassifier
from aspectra.cli.app import main
from aspectra.integrations.server import gate, lanes
from aspectra.integrations.server.app import create_app
from aspectra.integrations.server.running import listen

TEXTS = ["Great food but the service is horrible.", "", "Half an emoji \ud83d, and the café was dirty."]


def send(port, path, body=None, **headers):
    """Send a request, and leave its answer for `answer`."""
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    content = json.dumps(body) if isinstance(body, dict | list) else body
    connection.request("GET" if body is None else "POST", path, content, headers)
    return connection


def answer(connection):
    with closing(connection):
        response = connection.getresponse()
        text = response.read().decode()
    return response.status, json.loads(text) if "json" in response.headers["content-type"] else text


def ask(*request, **headers):
    return answer(send(*request, **headers))


def wait_for_metric(port, line):
    deadline = time.monotonic() + 60
    while line not in ask(port, "/metrics")[1]:
        assert time.monotonic() < deadline, line
        time.sleep(0.01)


def wait_for_queue(port, lane, count):
    wait_for_metric(port, f'aspectra_queued_requests{{lane="{lane}"}} {count}.0')


@pytest.fixture(scope="module")
def classifier():
    return AspectClassifier.load()


@pytest.fixture(scope="module")
def start(classifier):
    def start(extractor, *options, **settings):
        listener = stack.enter_context(listen("127.0.0.1", 0))
        app = create_app(extractor, classifier, *options, **settings)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, ws="none"))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        servers.append(server)
        stack.callback(thread.join)
        return listener.getsockname()[1]

    servers = []
    with ExitStack() as stack:
        yield start
        for server in servers:
            server.should_exit = True


@pytest.fixture(scope="module")
def port(start, bundled):
    return start(bundled)


@pytest.fixture
def held(rules, monkeypatch):
    """`rules`, but a call with "hold" in a text waits for `release`, and one with "crash" fails."""
    extract, rules.release, rules.holding = rules.extract, threading.Event(), threading.Event()

    def holding(texts, **options):
        if any("hold" in text for text in texts):
            rules.holding.set()
            rules.release.wait(60)
        if any("crash" in text for text in texts):
            raise KeyError(texts)
        return extract(texts, **options)

    monkeypatch.setattr(rules, "extract", holding)
    yield rules
    rules.release.set()


@pytest.mark.parametrize("parameters", [{}, {"threshold": 0, "evidence": True, "explicit": True, "batch_size": 2}])
def test_extract_gives_what_the_model_gives(port, bundled, parameters):
    expected = list(bundled.extract(TEXTS, **parameters))
    assert ask(port, "/extract", {"inputs": TEXTS, "parameters": parameters}) == (200, expected)
    assert ask(port, "/extract", {"inputs": TEXTS[0], "parameters": parameters}) == (200, expected[0])
    assert ask(port, "/extract", {"inputs": [], "parameters": None}) == (200, [])


def test_classify_gives_what_the_model_gives(port, classifier):
    items = [{"text": TEXTS[0], "aspects": ["food", {"start": 19, "end": 26}, "wine"]}, TEXTS[2]]
    parameters = {"aspects": ["café", {"start": 0, "end": 4}], "explain": True}
    expected = list(classifier.classify(items, **parameters))
    assert ask(port, "/classify", {"inputs": items, "parameters": parameters}) == (200, expected)
    assert ask(port, "/classify", {"inputs": items[0], "parameters": parameters}) == (200, expected[0])


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/extract", b"{'inputs'}", 422, "not JSON"),
        ("/extract", b'{"inputs": "caf\xe9"}', 422, "not UTF-8"),
        ("/extract", b"[" * 200_000, 422, "nested too deeply"),
        ("/extract", b"", 422, "a JSON object"),
        ("/extract", ["a"], 422, "a JSON object"),
        ("/extract", {"text": "a"}, 422, "no 'inputs'"),
        ("/extract", {"inputs": None}, 422, "NoneType"),
        ("/extract", {"inputs": ["a", 3]}, 422, "Item 1 is 3"),
        ("/extract", {"inputs": "a", "model": "x"}, 422, "no 'model'"),
        ("/extract", {"inputs": "a", "parameters": []}, 422, "an object"),
        ("/extract", {"inputs": "a", "parameters": {"threshold": 2}}, 422, "parameters.threshold"),
        ("/extract", {"inputs": "a", "parameters": {"threshold": float("nan")}}, 422, "parameters.threshold"),
        ("/extract", {"inputs": "a", "parameters": {"explicit": "no"}}, 422, "parameters.explicit"),
        ("/extract", {"inputs": "a", "parameters": {"topics": "topics.txt"}}, 422, "a list of names"),
        ("/extract", {"inputs": "a", "parameters": {"topics": []}}, 422, "0 topics"),
        ("/extract", {"inputs": "a", "parameters": {"topics": ["\ud83d"]}}, 422, "topic"),
        ("/extract", {"inputs": "a", "parameters": {"corrections": "a.jsonl"}}, 422, "no 'parameters.corrections'"),
        ("/extract", {"inputs": ["a"] * 10_001}, 413, "10,000"),
        ("/extract", {"inputs": "a" * 5_000_000}, 413, "1,000,000 bytes"),
        ("/extract", iter([b" " * 600_000] * 2), 413, "1,000,000 bytes"),  # With no stated length.
        ("/classify", {"inputs": "a"}, 422, "aspects"),
        ("/classify", {"inputs": "a", "parameters": {"aspects": 3}}, 422, "not a list"),
        ("/classify", {"inputs": "a", "parameters": {"aspects": ["a"], "trees": "a.mrg"}}, 422, "(?i)tree"),
        ("/classify", {"inputs": {"text": "a", "aspects": [{"start": 0, "end": 9}]}}, 422, "from 0 to 9"),
        ("/classify", {"inputs": {"text": "a", "aspects": ["a"] * 1001}}, 413, "1,001 aspects"),
        ("/classify", {"inputs": {"text": "a " * 200, "aspects": ["a"] * 1000}}, 413, "100,000 results"),
        ("/other", {}, 404, "/docs"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_request_is_told_its_cause(port, path, body, status, cause):
    found, content = ask(port, path, body)
    assert found == status and re.search(cause, content["error"]), content


def test_waiting_requests_share_a_batch_if_their_parameters_agree(start, held):
    port = start(held, {"threshold": 0.4})
    first = send(port, "/extract", {"inputs": "hold"})
    assert held.holding.wait(60)
    waiting = []
    for inputs, parameters in ("A was good", {}), ("B was bad", {"threshold": 0.9}), (["C was bad", ""], None):
        waiting.append(send(port, "/extract", {"inputs": inputs, "parameters": parameters}))
        wait_for_queue(port, "small", 1 + len(waiting))
    held.release.set()
    _, a, b, c = (answer(connection)[1] for connection in (first, *waiting))
    assert (a[0]["aspect"], b[0]["aspect"], c[0][0]["aspect"], c[1]) == ("A", "B", "C", [])
    assert held.calls[1:] == [
        (["A was good", "C was bad", ""], {"threshold": 0.4}),
        (["B was bad"], {"threshold": 0.9}),
    ]


def test_a_failure_stays_with_its_request_and_its_text_is_not_logged(start, held, caplog):
    port = start(held)
    first = send(port, "/extract", {"inputs": "hold"})
    assert held.holding.wait(60)
    waiting = [send(port, "/extract", {"inputs": text}) for text in ("A was good", "private crash")]
    wait_for_queue(port, "small", 3)
    held.release.set()
    assert [answer(connection)[0] for connection in (first, *waiting)] == [200, 200, 500]
    assert "KeyError" in caplog.text and "private" not in caplog.text


def test_large_requests_that_fill_their_queue_hold_up_no_small_one(start, held):
    port, large = start(held, max_queue=2), {"inputs": "hold " * 20_000}
    accepted = [send(port, "/extract", large) for _ in range(2)]
    wait_for_queue(port, "large", 2)
    with closing(send(port, "/extract", large)) as refused:
        response = refused.getresponse()
        assert (response.status, response.headers["retry-after"]) == (429, "1")
    assert ask(port, "/extract", {"inputs": "A was good"})[0] == ask(port, "/health")[0] == 200
    held.release.set()
    assert [answer(connection) for connection in accepted] == [(200, [])] * 2
    wait_for_metric(port, 'aspectra_requests_total{path="/extract",status="429"} 1.0')
    wait_for_queue(port, "large", 0)


def test_a_request_whose_client_left_is_not_run(start, held, monkeypatch):
    monkeypatch.setattr(lanes, "_PATIENCE_SECONDS", 0)
    port = start(held)
    first = send(port, "/extract", {"inputs": "hold"})
    assert held.holding.wait(60)
    with closing(send(port, "/extract", {"inputs": "A was good"})):
        wait_for_queue(port, "small", 2)
    ask(port, "/health")
    held.release.set()
    answer(first)
    wait_for_queue(port, "small", 0)
    assert [texts for texts, _ in held.calls] == [["hold"]]


def test_a_body_that_never_comes_is_not_waited_for(port, monkeypatch):
    monkeypatch.setattr(gate, "UPLOAD_SECONDS", 0.01)
    assert ask(port, "/extract", b"{", **{"Content-Length": "100"})[0] == 408
    assert ask(port, "/extract", b"{", **{"Content-Length": str(10**12)})[0] == 413


def test_a_key_guards_the_models_and_the_metrics(start, rules):
    port = start(rules, key="sesame")
    for path, body in ("/extract", {"inputs": "a"}), ("/classify", {"inputs": []}), ("/metrics", None):
        statuses = [ask(port, path, body, Authorization=key)[0] for key in ("", "Bearer sésame", "Bearer sesame")]
        assert statuses == [401, 401, 200]
    assert ask(port, "/health") == (200, {"status": "ok"})
    assert "key" in ask(port, "/openapi.json")[1]["components"]["securitySchemes"]


def test_the_openapi_page_needs_no_other_server(port):
    links = re.findall(r"""(?:src=|href=|url: )["']([^"']+)""", page := ask(port, "/docs")[1])
    assert len(links) == 4 and "http" not in page
    for link in links:
        with closing(send(port, link)) as connection:
            assert connection.getresponse().status == 200
    assert "opinion_start" in ask(port, "/openapi.json")[1]["components"]["schemas"]["Triplet"]["required"]


def test_the_command_finishes_accepted_requests_after_sigterm(bundled, labelled, tmp_path):
    corrections, text = tmp_path / "fixed.jsonl", "The zorp was blim."
    corrections.write_text(json.dumps(labelled(text, ("zorp", "blim", "negative"))))
    command = [sys.executable, "-c", "from aspectra.cli.app import main; main()", "serve", "--port", "0"]
    environment = {name: value for name, value in os.environ.items() if name != "ASPECTRA_API_KEY"}
    arguments = [*command, "--corrections", corrections]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            address = urlsplit(server.stderr.readline().split()[-1])
            assert address.hostname == "127.0.0.1"
            corrections.unlink()
            texts = [text, *(f"The soup was cold on day {day}." for day in range(300))]
            connection = send(address.port, "/extract", {"inputs": texts})
            wait_for_metric(address.port, 'aspectra_batch_requests_count{lane="medium"} 1.0')
            server.send_signal(signal.SIGTERM)
            status, results = answer(connection)
            assert (status, len(results), results[0][0]["opinion"]) == (200, len(texts), "blim")
            assert (server.wait(60), server.stderr.read()) == (0, "")
        finally:
            server.kill()


def test_a_server_that_cannot_start_says_why(port, monkeypatch):
    with pytest.raises(SystemExit, match="Give another --port"):
        main(["serve", "--port", str(port)])
    monkeypatch.setenv("ASPECTRA_API_KEY", " ")
    with pytest.raises(SystemExit, match="ASPECTRA_API_KEY is empty"):
        main(["serve", "--port", "0"])
