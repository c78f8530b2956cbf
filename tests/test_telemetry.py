import os
import re
import socket
import subprocess
import sys

import pytest

COMMAND = """
from aspectra.cli.app import main
main(["extract", "../reviews.csv"])
"""
PIPELINES = """
from transformers import pipeline
import aspectra
pipeline("aspect-triplet-extraction")("The soup was cold.")
pipeline("aspect-sentiment-classification")({"text": "The soup was cold.", "aspects": ["soup"]})
from huggingface_hub import constants
assert constants.HF_HUB_DISABLE_TELEMETRY
"""
# A stand-in for the runtime, since the real one would report its start.
RUNTIME_FIRST = """
import os, sys, types
calls = []
sys.modules["onnxruntime"] = types.ModuleType("onnxruntime")
sys.modules["onnxruntime"].disable_telemetry_events = lambda: calls.append(1)
import aspectra
assert calls and os.environ["ORT_DISABLE_TELEMETRY"] == "1"
"""


@pytest.mark.parametrize("program", [COMMAND, PIPELINES, RUNTIME_FIRST], ids=["command", "pipelines", "runtime first"])
def test_a_run_with_a_bundled_model_leaves_no_file_and_asks_for_no_address(tmp_path, program):
    (home := tmp_path / "home").mkdir()
    (tmp_path / "reviews.csv").write_text("text\nThe soup was cold.\n")
    ours = "(?i)HF_|ORT_|XDG_|DO_NOT_TRACK|DISABLE_TELEMETRY|CI$|.*_proxy$"
    env = {name: value for name, value in os.environ.items() if not re.match(ours, name)}
    env |= dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA"), str(home))
    with socket.create_server(("127.0.0.1", 0)) as proxy:  # Any request would come here, and go no further.
        address = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        env |= dict.fromkeys(("http_proxy", "https_proxy", "all_proxy", "HF_ENDPOINT"), address)
        done = subprocess.run([sys.executable, "-c", program], env=env, cwd=home, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()
    assert list(home.rglob("*")) == []
