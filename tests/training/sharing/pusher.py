"""The client of test_hub.py, in a process of its own, since the hub's address is read at import."""

import json
import shutil
import sys
from pathlib import Path

import torch
from huggingface_hub import constants
from transformers import AutoModel, pipeline

import aspectra
from aspectra.checkpoint_format import TASKS
from aspectra.schema import TRIPLET_TASK
from aspectra.training import AspectraTrainer, AspectraTrainingArguments
from aspectra.training.runs.run import run_training

assert constants.ENDPOINT.startswith("http://127.0.0.1:")
work, labels, runs = Path(sys.argv[1]), sys.argv[2], json.loads(sys.argv[3])
text, seen = "The food was great.", {}

for name, flags in runs.items():
    folder, task = work / name, TASKS[name]
    folder.mkdir()
    (folder / "labels.jsonl").write_bytes(Path(labels).read_bytes())
    run_training([*flags, "--output_dir", str(folder), "--push_to_hub", "--hub_model_id", f"user/{name}-run"])
    AutoModel.from_pretrained(folder).push_to_hub(f"user/{name}-model")
    local = pipeline(task, model=folder, device="cpu")
    local.push_to_hub(f"user/{name}-pipeline", private=True)
    trainer = AspectraTrainer(folder, AspectraTrainingArguments(work / "py", max_steps=2), labels, overwrite=True)
    trainer.save_model(export=False)
    trainer.train()
    trainer.save_model(work / "later", export=False)
    trainer.push_to_hub(f"user/{name}-trainer")
    seen[f"{name}-trainer"] = [
        m.state_digest() for m in (AutoModel.from_pretrained(f"user/{name}-trainer"), trainer.model)
    ]

    call = {"inputs": text, "threshold": 0} if task == TRIPLET_TASK else {"inputs": {"text": text, "aspects": ["food"]}}
    for way in "run", "model", "pipeline":
        loaded = pipeline(task, model=f"user/{name}-{way}", device="cpu")
        seen[f"{name}-{way}"] = [[p(**call), p.model.state_digest(), p.runner.backend.name] for p in (loaded, local)]

model = AutoModel.from_pretrained(work / "rli")
for repo in "user/terms", "user/changed":
    model.push_to_hub(repo, store_terms=True)
seen["terms"] = aspectra.TripletExtractor.load("user/terms").checkpoint.store_terms
with torch.no_grad():
    model.classifier[0].bias += 1
model.push_to_hub("user/changed")
seen["changed"] = [AutoModel.from_pretrained("user/changed").state_digest(), model.state_digest()]
model.save_pretrained(shutil.copytree(work / "rli", work / "over"))
AutoModel.from_pretrained(work / "over").push_to_hub("user/over")
try:
    AutoModel.from_pretrained(work / "over").push_to_hub("user/over", store_terms=True)
except aspectra.AspectraError as error:
    seen["stale terms"] = str(error)
try:
    run_training([*runs["rli"], "--output_dir", str(work / "refused"), "--push_to_hub", "--hub_model_id", "other/name"])
except aspectra.AspectraError as error:
    seen["refused"] = str(error)
(work / "seen.json").write_text(json.dumps(seen))
