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


@pytest.fixture(scope="session")
def run_with_hub():
    """Run Python in a folder, with the real client pointed at a hub on the loopback. Gives the server."""

    def run(folder, *arguments):
        with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
            server.repos, server.received, server.created = {}, {}, {}
            threading.Thread(target=server.serve_forever, daemon=True).start()
            env = {name: value for name, value in os.environ.items() if not re.match("(?i)HF_|.*_proxy$", name)}
            env |= {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_TOKEN": "hf_dummy"}
            env |= {"HF_HOME": str(folder / "cache"), "HF_HUB_DISABLE_XET": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
            env["CUDA_VISIBLE_DEVICES"] = ""
            command = [sys.executable, *arguments]
            server.done = subprocess.run(command, capture_output=True, text=True, cwd=folder, env=env, timeout=900)
            server.shutdown()
        assert server.done.returncode == 0, server.done.stderr
        return server

    return run
