"""What to train and how: flags, over a recipe, over defaults that suit the backbone."""

import argparse
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from types import NoneType, UnionType
from typing import Any, Literal, NoReturn, Union, get_args, get_origin

import torch
from transformers import HfArgumentParser, TrainingArguments
from transformers.hf_argparser import string_to_bool

from aspectra.errors import AspectraError, parameter
from aspectra.modeling.architectures import ARCHITECTURES
from aspectra.training.data_arguments import DataArguments
from aspectra.training.flags import flag
from aspectra.training.runs.output_folder import LAST
from aspectra.training.runs.recipes import Recipe
from aspectra.training.tasks import Task

_LORA_RATE_FACTOR = 8  # Adapters start at zero, and take steps this many times as large as the weights themselves.


@dataclass
class RunArguments(DataArguments):
    """The model to start from, the labels, and what to save."""

    architecture: str | None = flag(None, "rli, moaste or gemn. Default: that of --model, or else rli.")
    backbone: str | None = flag(None, "The pretrained encoder of a new model: a hub id or a folder.")
    model: str | None = flag(None, "A checkpoint to continue instead: a folder, a hub id, or 'default'.")
    keep_layers: int = flag(0, "Cut the encoder to this many layers before training. 0 keeps all.")
    keep_feed_forward: int = flag(0, "Cut its feed-forward layers to this width. 0 keeps all.")
    seeds: list[int] | None = flag(None, "Train once with each of these seeds, and give the mean and deviation.")
    overwrite: bool = flag(False, "Replace the model, or the unfinished run, that is in --output_dir.")
    int8_weights: bool = flag(False, "Save the weights as int8, at a quarter of the size.")
    export: bool = flag(True, "Add the int8 ONNX model to the saved model.")


@dataclass
class AspectraTrainingArguments(TrainingArguments):
    """`TrainingArguments`, with the defaults that train these models well."""

    learning_rate: float | None = flag(
        None, "The backbone's learning rate. Default: by its width; a quarter with --model."
    )
    head_learning_rate: float | None = flag(None, "The heads' learning rate. Default: 1e-3; a quarter with --model.")
    num_train_epochs: float | None = flag(None, "Default: 15 for a small backbone, 10 for a base one, 8 with --model.")
    freeze_word_embeddings: bool = flag(True, "Keep the backbone's word embeddings as they are.")
    lora: bool = flag(False, "Train low-rank adapters in place of the backbone. They are merged in at the end.")
    lora_rank: int = flag(16, "The adapters' rank.")
    lora_alpha: float = flag(32.0, "The adapters' output is scaled by this over their rank.")
    starting_weight_share: float | None = flag(
        None, "Average the final weights with those of --model, at this share. Default: 0.5 for a few labels, else 0."
    )
    fit_threshold: bool | None = flag(
        None, "Set a triplet model's threshold from its dev F1. Default: when fine-tuning on your own labels alone."
    )
    run_on_rate: float = flag(0.15, "The share of batches whose sentences are run together, as hurried writers do.")
    adversarial_distance: float = flag(
        0.0, "Learn each batch again, with its word embeddings moved this far in the worst direction. Try 0.5."
    )
    topic_embedder: str | None = flag(
        None, "The sentence-transformers model that RLI's topic vectors learn from. Default: the model itself."
    )
    short_texts: int = flag(0, "Also teach the vectors of this many topic names, aspects and single words.")
    topic_name_count: int = flag(0, "Replace the model's topic names by this many of the labels'. 0 adds to them.")
    most_stored_sentences: int = flag(0, "Keep a sample of this many sentences in RLI's store. 0 keeps all.")
    tree_file: str | None = flag(None, "For GEMN's --graph constituency: all texts' trees, in Penn bracket notation.")
    per_device_train_batch_size: int = flag(16, "Windows in a batch, on each device.")
    warmup_steps: float = flag(0.1, "Steps of warm-up, or below 1, their share of all steps.")
    weight_decay: float = flag(0.01, "AdamW's weight decay.")
    train_sampling_strategy: str = flag("group_by_length", "group_by_length, random or sequential.")
    eval_strategy: str = flag("epoch", "When to score the dev set: epoch, steps or no.")
    save_strategy: str = flag("epoch", "When to save a checkpoint to resume from: epoch, steps or no.")
    logging_strategy: str = flag("epoch", "When to log the loss: epoch, steps or no.")
    save_total_limit: int | None = flag(1, "How many checkpoints to keep, beside the best one.")
    load_best_model_at_end: bool = flag(
        True, "End with the epoch that was best on dev, if epochs are scored and saved."
    )
    metric_for_best_model: str = flag("main", "The dev score that chooses the epoch. Default: triplet_f1 or accuracy.")
    do_predict: bool = flag(False, "Score the test sets of the corpora at the end.")
    resume_from_checkpoint: str | None = field(
        default=None,
        metadata={"help": "A checkpoint of a stopped run. Alone: its last one, if any.", "nargs": "?", "const": LAST},
    )
    push_to_hub: bool = flag(False, "Upload the finished model to --hub_model_id.")
    push_store_terms: bool = flag(False, "Upload the aspects and opinions of the training labels too, for `evidence`.")
    hub_strategy: str = flag("end", "Must stay `end`: a run's checkpoints are never uploaded.")
    ddp_broadcast_buffers: bool | None = flag(False, "Off, since each process rebuilds the same store.")
    remove_unused_columns: bool = flag(False, "Must stay off: the rows are not dicts.")
    dataloader_pin_memory: bool = flag(False, "Pin batches in memory.")

    def __post_init__(self) -> None:
        if int(os.environ.get("WORLD_SIZE", 1)) > 1 and not torch.accelerator.is_available():
            self.use_cpu = True  # Or each process would make a run of its own, in the same folder.
        if "no" in (self.eval_strategy, self.save_strategy):
            self.load_best_model_at_end = False
        super().__post_init__()
        if self.hub_strategy != "end":
            raise AspectraError(f"Only the finished model is pushed: leave {parameter('hub_strategy')} out.")
        if self.lora and not (self.lora_rank > 0 and self.lora_alpha > 0):
            raise AspectraError(f"{parameter('lora_rank')} and {parameter('lora_alpha')} must be above 0.")
        if not 0 <= (self.starting_weight_share or 0) < 1:
            raise AspectraError(f"{parameter('starting_weight_share')} must be at least 0 and below 1.")
        if not self.adversarial_distance >= 0:
            raise AspectraError(f"{parameter('adversarial_distance')} must be 0 or more.")

    @property
    def split_seed(self) -> int:
        """What a held-out dev set depends on. It stays the same when only --seed changes."""
        return 42 if self.data_seed is None else self.data_seed

    def fill_defaults(self, task: Task) -> None:
        """Fill in what was left open."""
        rate, head_rate, epochs = task.schedule()
        if self.lora:
            rate *= _LORA_RATE_FACTOR
        if task.is_correction:
            head_rate, epochs = min(head_rate, 5e-4), 3
            self.fit_threshold = bool(self.fit_threshold)
        if self.starting_weight_share is None:
            self.starting_weight_share = 0.5 if task.is_correction else 0.0
        for name, default in ("learning_rate", rate), ("head_learning_rate", head_rate), ("num_train_epochs", epochs):
            if getattr(self, name) is None:
                setattr(self, name, default)
        if self.metric_for_best_model in ("main", None):
            self.metric_for_best_model = task.main_score


class _Parser(HfArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise AspectraError(f"{message}. See --help.")


def parse_arguments(argv: Sequence[str]) -> tuple[RunArguments, AspectraTrainingArguments, dict[str, Any]]:
    """Read `[RECIPE.yaml] [FLAGS]`. The third result holds the fields of the model's config that were set."""
    argv = Recipe.read(argv).without_stages()
    parser = _Parser(
        [RunArguments, AspectraTrainingArguments], usage="%(prog)s [RECIPE.yaml] [FLAGS]", allow_abbrev=False
    )
    group = parser.add_argument_group("fields of the model's config")
    for name, annotation in _config_fields().items():
        if reading := _how_to_read(annotation):
            group.add_argument(f"--{name}", f"--{name.replace('_', '-')}", default=argparse.SUPPRESS, **reading)
    try:
        run, training, *settings = parser.parse_args_into_dataclasses(list(argv), look_for_args_file=False)
    except ValueError as error:
        raise AspectraError(str(error)) from error
    if not any(word.replace("-", "_").startswith("__output_dir") for word in argv):
        raise AspectraError("Name the folder to save the model in, with --output_dir.")
    return run, training, vars(settings[0]) if settings else {}


def _config_fields() -> dict[str, Any]:
    """The type of each setting of each model."""
    return {
        name: annotation
        for model in ARCHITECTURES.values()
        for name, annotation in model.config_class.setting_types().items()
        if name not in model.config_class.learned_fields
    }


def _how_to_read(annotation: Any) -> dict[str, Any]:
    """The keywords of `add_argument` for a setting of this type. A list takes any number of words, or none."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        return _how_to_read(next(member for member in arguments if member is not NoneType))
    if origin in (list, tuple):
        return {**_how_to_read(arguments[0]), "nargs": "*"}
    if origin is Literal:
        return {"choices": arguments}
    readers = {int: int, float: float, bool: string_to_bool, str: str}
    return {"type": readers[annotation]} if annotation in readers else {}
