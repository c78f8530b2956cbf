import base64
import hashlib
import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlparse

import pytest

SECRET = "zanzibarqux"  # A word that only the training labels hold.


@pytest.fixture(scope="session")
def secret():
    return SECRET


@pytest.fixture(scope="session")
def private_labels(tmp_path_factory, toy_examples, labelled):
    """A label file with the secret in its name, its texts and its terms."""
    planted = [labelled(f"The {SECRET} {n} was great.", (SECRET, "great", "positive")) for n in "abc"]
    path = tmp_path_factory.mktemp("private") / f"{SECRET}.jsonl"
    path.write_text("".join(json.dumps(example) + "\n" for example in [*toy_examples[::3], *planted]))
    return path


@pytest.fixture(scope="session")
def small_bart(tmp_path_factory, tiny_backbone):
    from transformers import AutoTokenizer, BartConfig, BartModel, set_seed

    folder, tokenizer = tmp_path_factory.mktemp("bart"), AutoTokenizer.from_pretrained(tiny_backbone)
    tokenizer.save_pretrained(folder)
    half = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
    sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in half.items()}
    ids = {"pad_token_id": 0, "bos_token_id": 2, "eos_token_id": 3, "decoder_start_token_id": 3}
    set_seed(0)
    BartModel(BartConfig(vocab_size=len(tokenizer), d_model=32, **sizes, **ids)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session", params=["rli", "moaste", "gemn"])
def architecture(request):
    return request.param


@pytest.fixture(scope="session")
def quick_flags(private_labels):
    flags = "--num_train_epochs 2 --per_device_train_batch_size 4 --export false --use_cpu --disable_tqdm true"
    return ["--train_file", str(private_labels), *flags.split()]


@pytest.fixture(scope="session")
def new_model_flags(tiny_backbone, small_bart):
    """The flags of a tiny new model of each kind. None needs a parser."""
    flags = {
        "rli": (tiny_backbone, "--head_size 16 --key_size 16"),
        "moaste": (small_bart, "--graph none --head_size 16"),
        "gemn": (tiny_backbone, "--graph chain --memory_size 16"),
    }
    return {name: ["--architecture", name, "--backbone", str(b), *more.split()] for name, (b, more) in flags.items()}


@pytest.fixture(scope="session")
def trained(architecture, new_model_flags, quick_flags, tmp_path_factory):
    """A checkpoint of each kind, after a few steps."""
    from aspectra.training.runs.run import run_training

    folder = tmp_path_factory.mktemp("private") / f"{SECRET}-model"
    run_training([*new_model_flags[architecture], *quick_flags, "--output_dir", str(folder)])
    return folder


def place_of(repo, revision):
    return repo if revision in ("", "main") else f"{repo}@{revision}"


def commit_of(files):
    return hashlib.sha1(b"".join(name.encode() + content for name, content in sorted(files.items()))).hexdigest()


class Hub(BaseHTTPRequestHandler):
    """As much of the hub as a push and a load need.

    The server keeps the files of `repos`, a branch's under "repo@branch", and every byte `received`.
    """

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
        url, address = urlparse(self.path), f"http://{self.headers['Host']}"
        repo, (action, revision) = "/".join(url.path.split("/")[3:5]), [*url.path.split("/")[5:], "", ""][:2]
        repos, place = self.server.repos, place_of(repo, unquote(revision))
        self.server.received.setdefault(repo, []).append(f"{self.path}{self.headers}".encode() + body)
        if url.path == "/api/repos/create":
            asked = json.loads(body)
            if asked["organization"] not in ("user", None):
                return self.answer({"error": "Not your namespace"}, 401)
            repo = f"user/{asked['name']}"
            status = 409 if repo in repos else 200
            repos.setdefault(repo, {})
            self.server.created.setdefault(repo, asked)
            return self.answer({"url": f"{address}/{repo}"}, status)
        if action == "branch":
            repos.setdefault(place, dict(repos[repo]))
        elif action in ("preupload", "commit") and place not in repos:
            return self.answer({}, 404, X_Error_Code="RevisionNotFound")
        elif action == "preupload":
            regular = {"uploadMode": "regular", "shouldIgnore": False}
            return self.answer({"files": [{"path": file["path"], **regular} for file in json.loads(body)["files"]]})
        elif action == "commit":
            opens_request = "create_pr" in url.query
            self.commit(
                repo,
                repos.setdefault(place_of(repo, "refs/pr/1"), dict(repos[place])) if opens_request else repos[place],
                body,
            )
            request = {"pullRequestUrl": f"{address}/{repo}/discussions/1"} if opens_request else {}
            return self.answer({"commitUrl": f"{address}/{repo}/commit/{'0' * 40}", "commitOid": "0" * 40, **request})
        return self.answer({})

    def commit(self, repo, files, body):
        for line in map(json.loads, body.splitlines()):
            if line["key"] == "header":
                self.server.messages.setdefault(repo, []).append(line["value"]["summary"])
            elif line["key"] == "file":
                files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
                self.server.received[repo].append(files[line["value"]["path"]])
            elif line["key"] == "deletedFile":
                del files[line["value"]["path"]]

    def do_GET(self):
        self.server.asked.append(f"{self.path} {self.headers['User-Agent']}")
        owner, name, action, revision, *rest = [
            *urlparse(self.path).path.removeprefix("/api/models").split("/")[1:],
            "",
            "",
            "",
        ]
        repo, repos = f"{owner}/{name}", self.server.repos
        if repo not in repos:
            return self.answer({}, 404, X_Error_Code="RepoNotFound")
        commits = {commit_of(files): files for place, files in repos.items() if place.partition("@")[0] == repo}
        if (files := repos.get(place_of(repo, unquote(revision)), commits.get(revision))) is None:
            return self.answer({}, 404, X_Error_Code="RevisionNotFound")
        oids, commit = {name: hashlib.sha1(content).hexdigest() for name, content in files.items()}, commit_of(files)
        if action == "tree" and not rest[0]:
            return self.answer([{"type": "file", "path": n, "size": len(files[n]), "oid": oids[n]} for n in files])
        if action not in ("resolve", "tree"):
            private = self.server.created[repo].get("visibility") == "private"
            return self.answer(
                {"id": repo, "sha": commit, "private": private, "siblings": [{"rfilename": n} for n in files]}
            )
        if (name := rest[0]) in files:
            return self.answer(files[name], ETag=f'"{oids[name]}"', X_Repo_Commit=commit)
        return self.answer({}, 404, X_Error_Code="EntryNotFound", X_Repo_Commit=commit)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def run_with_hub():
    """Run Python in a folder, with the real client pointed at a hub on the loopback. Gives the server."""

    def run(folder, *arguments):
        with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
            server.repos, server.received, server.created, server.messages, server.asked = {}, {}, {}, {}, []
            threading.Thread(target=server.serve_forever, daemon=True).start()
            env = {name: value for name, value in os.environ.items() if not re.match("(?i)HF_|.*_proxy$", name)}
            env |= {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_TOKEN": "hf_dummy"}
            env |= {"HF_HOME": str(folder / "cache"), "HF_HUB_DISABLE_XET": "1"}
            env["CUDA_VISIBLE_DEVICES"] = ""
            command = [sys.executable, *arguments]
            server.done = subprocess.run(command, capture_output=True, text=True, cwd=folder, env=env, timeout=900)
            server.shutdown()
        assert server.done.returncode == 0, server.done.stderr
        return server

    return run
