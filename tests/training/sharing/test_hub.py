import base64
import hashlib
import json
import os
import re
import subprocess
import sys
import sysconfig
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest

import aspectra

MODELS = ["rli", "moaste", "gemn"]
FILES = {"README.md", "config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"}


class Hub(BaseHTTPRequestHandler):
    """As much of the hub as a push and a load need. The server keeps `repos`, and every byte `received`."""

    def answer(self, body, status=200, **headers):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        path, address = urlparse(self.path).path, f"http://{self.headers['Host']}"
        repo = "/".join(path.split("/")[3:5])
        self.server.received.setdefault(repo, []).append(f"{self.path}{self.headers}".encode() + body)
        if path == "/api/repos/create":
            asked = json.loads(body)
            if asked["organization"] != "user":
                return self.answer({"error": "Not your namespace"}, 401)
            self.server.repos.setdefault(f"user/{asked['name']}", {})
            self.server.created[f"user/{asked['name']}"] = asked
            return self.answer({"url": f"{address}/user/{asked['name']}"})
        if "/preupload/" in path:
            regular = {"uploadMode": "regular", "shouldIgnore": False}
            return self.answer({"files": [{"path": file["path"], **regular} for file in json.loads(body)["files"]]})
        if "/commit/" in path:
            for line in map(json.loads, body.splitlines()):
                if line["key"] == "file":
                    self.server.repos[repo][line["value"]["path"]] = base64.b64decode(line["value"]["content"])
                    self.server.received[repo].append(self.server.repos[repo][line["value"]["path"]])
                elif line["key"] == "deletedFile":
                    del self.server.repos[repo][line["value"]["path"]]
            return self.answer({"commitUrl": f"{address}/{repo}/commit/{'0' * 40}", "commitOid": "0" * 40})
        return self.answer({})

    def do_GET(self):
        path = unquote(urlparse(self.path).path).removeprefix("/api/models")
        repo, rest = re.fullmatch(r"/([^/]*/?[^/]*)(.*)", path).groups()
        if (files := self.server.repos.get(repo)) is None:
            return self.answer({}, 404, X_Error_Code="RepoNotFound")
        oids = {name: hashlib.sha1(content).hexdigest() for name, content in files.items()}
        commit = hashlib.sha1(str(oids).encode()).hexdigest()
        if re.fullmatch(r"/tree/\w+", rest):
            return self.answer([{"type": "file", "path": n, "size": len(files[n]), "oid": oids[n]} for n in files])
        if not rest.startswith(("/resolve/", "/tree/")):
            return self.answer({"id": repo, "sha": commit, "siblings": [{"rfilename": name} for name in files]})
        if (name := rest.split("/", 3)[3]) in files:
            return self.answer(files[name], ETag=f'"{oids[name]}"', X_Repo_Commit=commit)
        return self.answer({}, 404, X_Error_Code="EntryNotFound", X_Repo_Commit=commit)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def hub(tmp_path_factory, new_model_flags, quick_flags, private_labels, secret):
    """The server, after pusher.py has pushed each kind of model by each way, and loaded them back."""
    work = tmp_path_factory.mktemp(secret)
    runs = {name: [*flags, *quick_flags, "--export", str(name == "rli")] for name, flags in new_model_flags.items()}
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.repos, server.received, server.created, server.work = {}, {}, {}, work
        threading.Thread(target=server.serve_forever, daemon=True).start()
        env = {name: value for name, value in os.environ.items() if not re.match("(?i)HF_|.*_proxy$", name)}
        env |= {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_TOKEN": "hf_dummy"}
        env |= {"HF_HOME": str(work / "cache"), "HF_HUB_DISABLE_XET": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
        command = [sys.executable, Path(__file__).with_name("pusher.py"), work, private_labels, json.dumps(runs)]
        done = subprocess.run(command, capture_output=True, text=True, env=env, timeout=600)
        server.shutdown()
    assert done.returncode == 0, done.stderr
    server.seen = json.loads((work / "seen.json").read_text())
    return server


@pytest.mark.parametrize("way", ["run", "model", "pipeline"])
@pytest.mark.parametrize("model", MODELS)
def test_a_pushed_model_loads_by_its_name_with_its_graph_and_card(hub, model, way):
    loaded, local = hub.seen[f"{model}-{way}"]
    assert loaded == local
    assert loaded[2] == ("onnx" if model == "rli" else "torch")
    files = hub.repos[f"user/{model}-{way}"]
    assert files.keys() == FILES | ({"model.onnx"} if model == "rli" else set())
    assert f'model="user/{model}-{way}"'.encode() in files["README.md"]
    assert b"| dev | " in files["README.md"]


def test_no_push_uploads_a_training_word_or_a_local_path(hub, secret, tmp_path_factory):
    assert secret in (hub.work / "rli" / "store_terms.json").read_text()
    paths = tmp_path_factory.getbasetemp(), Path(aspectra.__file__).parent, sysconfig.get_path("purelib")
    pushed = {f"user/{model}-{way}" for model in MODELS for way in ("run", "model", "pipeline", "trainer")}
    assert all(hub.repos[repo].keys() >= FILES for repo in pushed)
    for repo in hub.received.keys() - {"user/terms", "user/changed"}:
        for private in secret, *map(str, paths):
            assert not any(private.encode() in content for content in hub.received[repo]), (repo, private)


def test_the_terms_go_when_they_are_asked_for(hub, secret):
    assert any(secret.encode() in content for content in hub.received["user/terms"])
    assert [secret, "great"] in hub.seen["terms"]


def test_a_changed_model_goes_without_the_old_graph_terms_and_scores(hub):
    assert hub.repos["user/changed"].keys() == FILES
    assert b"## Scores" not in hub.repos["user/changed"]["README.md"]
    assert len(set(hub.seen["changed"])) == 1


def test_a_private_push_asks_for_a_private_repository(hub):
    asked = hub.created["user/rli-pipeline"]
    assert asked.get("private") or asked.get("visibility") == "private"


def test_a_refused_name_stops_the_run_before_it_trains(hub):
    assert hub.seen["refused"].startswith("Could not push to other/name")
    assert not (hub.work / "refused").exists()
