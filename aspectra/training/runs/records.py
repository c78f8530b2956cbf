"""What is written down of a run: in the model card, and in each checkpoint."""

import hashlib
import json
import logging
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch

from aspectra.data_scripts.corpora.statistics import count_labels
from aspectra.modeling.card import RESULTS_FILE, RunRecord
from aspectra.training.arguments import AspectraTrainingArguments, RunArguments
from aspectra.training.data.pooling import Pool
from aspectra.training.tasks import Task

logger = logging.getLogger(__name__)

SOURCE_FIELDS = ("start", "corpora")
_SETTINGS_FILE = "run_settings.json"
# Listed by name, since other arguments hold paths and tokens.
_SETTINGS = (
    "learning_rate",
    "head_learning_rate",
    "num_train_epochs",
    "max_steps",
    "per_device_train_batch_size",
    "gradient_accumulation_steps",
    "world_size",
    "warmup_steps",
    "weight_decay",
    "freeze_word_embeddings",
    "adversarial_distance",
    "starting_weight_share",
    "mixed_precision",
    "seed",
    "lora",
)


def run_record(pool: Pool, task: Task, args: AspectraTrainingArguments, start: str | None) -> RunRecord:
    names = [*_SETTINGS, *["lora_rank", "lora_alpha"] * args.lora, *task.recorded_arguments]
    distinct = {example["text"]: example for example in pool.train}.values()
    return RunRecord(
        counts={"train": count_labels(distinct), "dev": count_labels(pool.dev)},
        out_of_reach=task.out_of_reach,
        settings={name: getattr(args, name) for name in names},
        hardware=torch.cuda.get_device_name(args.device) if args.device.type == "cuda" else args.device.type.upper(),
        start=start,
        model_labelled=sum("probabilities" in label for example in distinct for label in example["triplets"]),
    )


def inherit_sources(record: RunRecord, start: Path | None) -> None:
    """A model that goes on from an earlier run's folder owes that run's sources the same credit."""
    if start and (start / RESULTS_FILE).is_file():
        earlier = json.loads((start / RESULTS_FILE).read_bytes()).get("sources", {})
        record.start, record.corpora = record.start or earlier.get("start"), earlier.get("corpora", [])


def describe_sources(record: RunRecord, run: RunArguments) -> None:
    """Add what only the flags tell."""
    taught = run.unlabelled_dataset, run.retriever_pretraining_dataset
    named = (
        record.corpora,
        run.dataset,
        run.mapped_dataset,
        run.model_labelled_dataset,
        run.opinion_free_dataset,
        *taught,
    )
    record.corpora = list(dict.fromkeys(name for names in named for name in names or ()))
    record.dev_corpora = run.dev_dataset or ([] if run.dev_file else run.dataset or [])
    record.own_labels = bool(run.train_file)
    record.start = public_name(run.model or run.backbone or "") or record.start


def public_name(model: str | Path) -> str | None:
    """The name, if it is "default" or a hub id. A local path is nobody else's business."""
    is_hub_id = isinstance(model, str) and re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?(@\S+)?", model)
    return str(model).partition("@")[0] if model == "default" or (is_hub_id and not Path(model).exists()) else None


def run_identity(pool: Pool, record: RunRecord) -> dict[str, Any]:
    """What must be the same for a resumed run to end as an unbroken one."""
    return {**record.settings, "the labels": hashlib.sha256(ascii([pool.train, pool.dev]).encode()).hexdigest()}


def save_run_settings(checkpoint: Path, identity: Mapping[str, Any]) -> None:
    (checkpoint / _SETTINGS_FILE).write_text(json.dumps(identity))


def check_same_run(checkpoint: Path, identity: Mapping[str, Any]) -> None:
    """Say where the run is resumed from, and warn if it is not the run that was stopped."""
    logger.warning("Resuming from %s.", checkpoint)
    if (checkpoint / _SETTINGS_FILE).is_file():
        saved = json.loads((checkpoint / _SETTINGS_FILE).read_bytes())
        if changed := [name for name, value in identity.items() if saved.get(name) != value]:
            logger.warning("This will not end as the stopped run would have. Changed since: %s.", ", ".join(changed))
