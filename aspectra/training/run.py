"""One training run, from its flags to a finished checkpoint."""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase, set_seed

from aspectra.checkpoint_format import GRAPH_FILE, TERMS_FILE, WEIGHTS_FILE
from aspectra.errors import AspectraError
from aspectra.inference.checkpoint import Checkpoint
from aspectra.registration import architectures
from aspectra.training.arguments import AspectraTrainingArguments, RunArguments
from aspectra.training.pooling import pool_examples
from aspectra.training.recipes import Recipe
from aspectra.training.seeds import RESULTS_FILE, save_results
from aspectra.training.slimming import slim
from aspectra.training.stages import run_recipe
from aspectra.training.tasks.rli import RliTask
from aspectra.training.trainer import AspectraTrainer


def run_training(argv: Sequence[str]) -> None:
    run_recipe(Recipe.read(argv), train_model)


def train_model(run: RunArguments, args: AspectraTrainingArguments, settings: dict[str, Any]) -> None:
    folder = Path(args.output_dir)
    _check_folder(folder, run, args)

    def say(line: str) -> None:
        if args.should_save:
            print(line, file=sys.stderr)

    set_seed(args.seed)
    train, dev, pretraining, notes, test = pool_examples(run, 42 if args.data_seed is None else args.data_seed)
    model, tokenizer = _starting_point(run, settings)
    if run.keep_layers or run.keep_feed_forward:
        slim(model.backbone, tokenizer, [example["text"] for example in train], run.keep_layers, run.keep_feed_forward)
    trainer = AspectraTrainer(model, args, train, dev, tokenizer)
    task = trainer.task
    notes += [f"Out of reach: {count:,} labels with {cause}." for cause, count in task.out_of_reach.items()]
    say("\n".join([*notes, f"Training on {len(train):,} texts; {len(dev):,} dev texts choose the epoch."]))
    before = f" (before: {task.score(dev)[task.main_score]:.4f})" if run.model else ""

    if args.should_save and not args.resume_from_checkpoint:
        _remove_checkpoints(folder)
    if (run.retriever_pretraining_file or pretraining) and not args.resume_from_checkpoint:
        if not isinstance(task, RliTask):
            raise AspectraError("Only RLI has a retriever to pre-train.")
        task.pretrain_retriever(pretraining)
    seconds = trainer.train(resume_from_checkpoint=args.resume_from_checkpoint).metrics["train_runtime"]
    scored = {"dev": dev, **(test if args.do_predict else {})}
    scores = {name: task.score(examples) for name, examples in scored.items()}
    trainer.accelerator.wait_for_everyone()
    if args.should_save:
        _finish(trainer, folder, run)
        save_results(folder, {"main_score": task.main_score, "scores": scores, "seconds": seconds})
    trainer.accelerator.wait_for_everyone()
    say(f"Saved to {folder}. Dev {task.main_score_name}: {scores['dev'][task.main_score]:.4f}{before}")
    for name in list(scores)[1:]:
        say(f"Test {task.main_score_name} on {name}: {scores[name][task.main_score]:.4f}")
    if args.should_save and run.export and model.exportable:
        from aspectra.training.export import export_graph

        say(export_graph(folder, [example["text"] for example in dev]).describe())


def _check_folder(folder: Path, run: RunArguments, args: AspectraTrainingArguments) -> None:
    if (folder / WEIGHTS_FILE).exists() and not run.overwrite:
        raise AspectraError(f"{folder} holds a model. Name another --output_dir, or replace it with --overwrite.")
    if resume := args.resume_from_checkpoint:
        if not Path(resume, "trainer_state.json").is_file():
            raise AspectraError(f"{resume} is not a checkpoint to resume from. Name a folder such as checkpoint-120.")
    elif (saved := _checkpoints(folder)) and not run.overwrite:
        raise AspectraError(
            f"{folder} holds an unfinished run. Go on with --resume_from_checkpoint {saved[-1]}, "
            "or start again with --overwrite."
        )


def _starting_point(run: RunArguments, settings: dict[str, Any]) -> tuple[PreTrainedModel, PreTrainedTokenizerBase]:
    if run.model and not run.backbone:
        folder = Checkpoint(run.model).folder
        config = AutoConfig.from_pretrained(folder)
        _check_settings(settings, type(config))
        for name in config.shape_fields:
            if settings.get(name, getattr(config, name)) != getattr(config, name):
                raise AspectraError(f"--{name} is fixed by the weights of {run.model}. To change it, use --backbone.")
        return AutoModel.from_pretrained(folder, **settings), AutoTokenizer.from_pretrained(folder)
    if run.retriever_pretraining_file and not run.model:
        raise AspectraError("Pre-training the retriever needs a trained model's keys. Name one with --model.")
    if run.model or not run.backbone:
        raise AspectraError("Give either --backbone, for a new model, or --model, to continue one.")
    if run.architecture not in architectures():
        raise AspectraError(f"There is no architecture {run.architecture!r}. Choose from {', '.join(architectures())}.")
    kind = architectures()[run.architecture]
    _check_settings(settings, kind.config_class)
    return kind.from_backbone(run.backbone, **settings), kind.tokenizer_for(run.backbone)


def _check_settings(settings: dict[str, Any], config_class: Any) -> None:
    for name in settings:
        if not hasattr(config_class, name):
            raise AspectraError(f"--{name} is a setting of another architecture, not of {config_class.model_type}.")


def _finish(trainer: AspectraTrainer, folder: Path, run: RunArguments) -> None:
    for name in GRAPH_FILE, TERMS_FILE, RESULTS_FILE:
        (folder / name).unlink(missing_ok=True)
    trainer.processing_class.save_pretrained(folder)
    trainer.model.save_pretrained(folder, int8_weights=run.int8_weights)
    trainer.task.save_companions(folder)
    _remove_checkpoints(folder)


def _checkpoints(folder: Path) -> list[Path]:
    """The run's whole checkpoints, oldest first. Trainer writes the state file last."""
    states = folder.glob("checkpoint-[0-9]*/trainer_state.json")
    return sorted((state.parent for state in states), key=lambda path: (len(path.name), path.name))


def _remove_checkpoints(folder: Path) -> None:
    for checkpoint in _checkpoints(folder):
        shutil.rmtree(checkpoint)
