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


def refusal(action, *arguments, **options):
    try:
        action(*arguments, **options)
    except aspectra.AspectraError as error:
        return str(error)


def trainer_for(name, **settings):
    args = AspectraTrainingArguments(work / name, use_cpu=True, **settings)
    trainer = AspectraTrainer(work / "rli", args, labels)
    trainer.save_model(export=False)
    return trainer


original = AutoModel.from_pretrained(work / "rli")
trainer = trainer_for("named", hub_model_id="user/intended", hub_private_repo=True)
trainer.create_model_card(license="mit")
trainer.push_to_hub("final", private=None)
trainer.push_to_hub("user/intended", blocking=False, language="en", tags="absa", dataset_tags="some/data").result()
seen["ambiguous"] = refusal(trainer.push_to_hub, "user/other")
seen["public, by the trainer"] = refusal(trainer.push_to_hub, repo_id="user/rli-model")
seen["public"] = refusal(model.push_to_hub, "user/rli-model", private=True)
seen["public, by a run"] = refusal(
    trainer_for, "open", push_to_hub=True, hub_model_id="user/rli-model", hub_private_repo=True
)
seen["unknown option"] = refusal(original.push_to_hub, "user/other", privat=True)

args = AspectraTrainingArguments(work / "set", max_steps=2, save_strategy="steps", save_steps=1, eval_strategy="no")
AspectraTrainer(work / "rli", args.set_push_to_hub("user/on-the-way"), labels).train()

original.push_to_hub("user/branches", max_shard_size="1kB")
AutoModel.from_pretrained("user/branches", cache_dir=work / "empty").push_to_hub("user/again")
model.push_to_hub("user/branches", revision="v2")
model.push_to_hub("user/branches", revision="new", create_pr=True, blocking=False).result()
load = aspectra.TripletExtractor.load
seen["revisions"] = {
    "main": load("user/branches").checkpoint.weights_digest,
    "keyword": load("user/branches", revision="v2").checkpoint.weights_digest,
    "name": load("user/branches@v2").checkpoint.weights_digest,
    "request": load("user/branches@refs/pr/1").checkpoint.weights_digest,
    "pipeline": pipeline(TRIPLET_TASK, "user/branches", revision="v2").runner.checkpoint.weights_digest,
}
seen["no revision"] = refusal(load, "user/branches@v3")
(work / "seen.json").write_text(json.dumps(seen))
