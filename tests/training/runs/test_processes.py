import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from accelerate.commands.config import load_config_from_file
from transformers import AutoModel

from aspectra.data_scripts.label_files import write_json_lines
from aspectra.training import AspectraTrainer, AspectraTrainingArguments

CONFIGS = Path(__file__).parents[3] / "recipes" / "accelerate"
RUNS = ["rli", "moaste", "gemn", "lora", "adversarial"]

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")


@pytest.fixture(scope="module")
def folder(tmp_path_factory, new_model_flags, quick_flags, toy_checkpoint, toy_examples):
    """Where two ranks made each run. The dev set has an odd size, and labels that no model gets right."""
    folder = tmp_path_factory.mktemp("ranks")
    dev = toy_examples[1::3][:7]
    dev[0] = {**dev[0], "triplets": [{"aspect": "The", "opinion": "was", "sentiment": "neutral"}]}
    write_json_lines(folder / "dev.jsonl", dev)
    common = [*(flag for flag in quick_flags if flag != "--use_cpu"), "--dev_file", str(folder / "dev.jsonl")]
    starts = {**new_model_flags, "lora": ["--model", str(toy_checkpoint), "--lora"]}
    starts["adversarial"] = [*starts["rli"], "--adversarial_distance", "0.5"]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--config_file", CONFIGS / "cpus.yaml"]
    launch += ["--main_process_port", str(port), Path(__file__).with_name("rank.py"), folder]
    done = subprocess.run(
        [*launch, json.dumps({name: [*flags, *common] for name, flags in starts.items()})],
        capture_output=True,
        text=True,
        env={**os.environ, "GLOO_SOCKET_IFNAME": "lo", "CUDA_VISIBLE_DEVICES": "", "OMP_NUM_THREADS": "1"},
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("Saved to") == len(RUNS)
    return folder


def ranks(folder, run):
    return [json.loads((folder / f"rank-{rank}.json").read_text())[run] for rank in (0, 1)]


@pytest.mark.parametrize("run", RUNS)
def test_both_ranks_end_with_the_saved_weights_and_store(folder, run):
    first, second = ranks(folder, run)
    assert first["world_size"] == second["world_size"] == 2
    assert first["state"] == second["state"] == AutoModel.from_pretrained(folder / run).state_digest()


@pytest.mark.parametrize("run", RUNS)
def test_the_ranks_share_out_every_epoch(folder, run):
    first, second = ranks(folder, run)
    for one, other in zip(first["epochs"], second["epochs"], strict=True):
        assert {*one, *other} == set(range(first["rows"]))
        assert len(one) == len(other) < first["rows"]


@pytest.mark.parametrize("run", RUNS)
def test_the_dev_scores_are_those_of_one_process(folder, run, private_labels, tmp_path):
    args = AspectraTrainingArguments(tmp_path, use_cpu=True)
    alone = AspectraTrainer(folder / run, args, private_labels, folder / "dev.jsonl")
    first, second = ranks(folder, run)
    assert first["scores"] == second["scores"] == alone.score(alone.pool.dev)
    assert run != "lora" or 0 < first["scores"]["triplet_recall"] < 1


@pytest.mark.parametrize("run", RUNS)
def test_one_rank_writes_the_model(folder, run):
    first, second = ranks(folder, run)
    assert {"config.json", "README.md", "results.json"} <= set(first["writes"])
    assert set(second["writes"]) <= {"rng_state_1.pth"}


@pytest.mark.parametrize("config", sorted(CONFIGS.iterdir()), ids=lambda path: path.name)
def test_accelerate_reads_each_config(config):
    assert load_config_from_file(str(config)).num_processes > 1
