"""One training run, from its flags to a finished checkpoint."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase, set_seed

from aspectra.checkpoint_format import TASKS
from aspectra.errors import AspectraError
from aspectra.evaluation.bootstrap import describe_score
from aspectra.inference.checkpoint import Checkpoint
from aspectra.modeling.architectures import ARCHITECTURES
from aspectra.training.arguments import AspectraTrainingArguments, RunArguments
from aspectra.training.data.pooling import pool_examples
from aspectra.training.distillation.pruning import prune_encoder
from aspectra.training.runs.output_folder import check_folder
from aspectra.training.runs.recipes import Recipe
from aspectra.training.runs.records import describe_sources
from aspectra.training.runs.stages import run_recipe
from aspectra.training.trainer import AspectraTrainer

_SMALL_DEV_SET = 1000  # Up to this many texts, the dev score comes with its interval.


def run_training(argv: Sequence[str]) -> None:
    run_recipe(Recipe.read(argv), train_model)


def train_model(run: RunArguments, args: AspectraTrainingArguments, settings: dict[str, Any]) -> None:
    folder = Path(args.output_dir)
    resume = check_folder(folder, args.resume_from_checkpoint, run.overwrite)

    def say(line: str) -> None:
        if args.should_save:
            print(line, file=sys.stderr)

    set_seed(args.seed)
    pool = pool_examples(run, args.split_seed)
    model, tokenizer = _starting_point(run, settings)
    if run.keep_layers or run.keep_feed_forward:
        texts = [example["text"] for example in pool.train]
        prune_encoder(model.backbone, tokenizer, texts, run.keep_layers, run.keep_feed_forward)
    if args.fit_threshold is None and (run.dataset or not run.train_file or "threshold" in settings):
        args.fit_threshold = False
    languages = settings.get("languages")
    trainer = AspectraTrainer(model, args, pool, None, tokenizer, overwrite=run.overwrite, languages=languages)
    describe_sources(trainer.record, run)
    task = trainer.task
    use = "choose the epoch" if args.load_best_model_at_end else "are scored"
    say(f"Training on {len(pool.train):,} texts; {len(pool.dev):,} dev texts {use}.")
    is_small = len(pool.dev) <= _SMALL_DEV_SET
    counts_before = task.count(pool.dev) if is_small and run.model else None
    if (run.retriever_pretraining_file or pool.retriever_pretraining) and not resume:
        trainer.before = trainer.score(pool.dev) if run.model else None
        task.pretrain_retriever(pool.retriever_pretraining)
    trainer.train()
    trainer.save_model(int8_weights=run.int8_weights, export=run.export)

    scores = {name: scores[task.main_score] for name, scores in trainer.results["scores"].items()}
    for name in list(scores)[1:]:
        say(f"Test {task.main_score_name} on {name}: {scores[name]:.4f}")
    pushed = f", and pushed to {args.hub_model_id}" if args.push_to_hub else ""
    before = f" (before: {trainer.before[task.main_score]:.4f})" if trainer.before else ""
    result = describe_score(task.count(pool.dev), counts_before) if is_small else f"{scores['dev']:.4f}{before}"
    say(f"Saved to {folder}{pushed}. Dev {task.main_score_name}: {result}")


def _starting_point(run: RunArguments, settings: dict[str, Any]) -> tuple[PreTrainedModel, PreTrainedTokenizerBase]:
    if (architecture := run.architecture or "rli") not in ARCHITECTURES:
        raise AspectraError(f"There is no architecture {architecture!r}. Choose from {', '.join(ARCHITECTURES)}.")
    if run.model and not run.backbone:
        folder = Checkpoint(run.model, TASKS[architecture] if run.model == "default" else None).folder
        config = AutoConfig.from_pretrained(folder)
        if run.architecture not in (None, config.model_type):
            raise AspectraError(
                f"{run.model} is a {config.model_type} model. For a new {architecture}, use --backbone."
            )
        _check_settings(settings, type(config))
        for name in config.shape_fields:
            if settings.get(name, getattr(config, name)) != getattr(config, name):
                raise AspectraError(f"--{name} is fixed by the weights of {run.model}. To change it, use --backbone.")
        return AutoModel.from_pretrained(folder, **settings), AutoTokenizer.from_pretrained(folder)
    if run.model or not run.backbone:
        raise AspectraError("Give either --backbone, for a new model, or --model, to continue one.")
    kind = ARCHITECTURES[architecture]
    _check_settings(settings, kind.config_class)
    return kind.from_backbone(run.backbone, **settings), kind.tokenizer_for(run.backbone)


def _check_settings(settings: dict[str, Any], config_class: Any) -> None:
    for name in settings:
        if name not in config_class.setting_types():
            raise AspectraError(f"--{name} is a setting of another architecture, not of {config_class.model_type}.")
