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
from aspectra.training.arguments import RunArguments, TripletTrainingArguments, parse_arguments
from aspectra.training.pooling import pool_examples
from aspectra.training.trainer import TripletTrainer


def run_training(argv: Sequence[str]) -> None:
    run, args, settings = parse_arguments(argv)
    folder = Path(args.output_dir)
    _check_folder(folder, run, args)

    def say(line: str) -> None:
        if args.should_save:
            print(line, file=sys.stderr)

    set_seed(args.seed)
    train, dev, pretraining, notes = pool_examples(run, args.seed)
    model, tokenizer = _starting_point(run, settings)
    trainer = TripletTrainer(model, args, train, dev, tokenizer)
    notes += [f"Out of reach: {count:,} labels with {cause}." for cause, count in trainer.out_of_reach.items()]
    say("\n".join([*notes, f"Training on {len(train):,} texts; {len(dev):,} dev texts choose the epoch."]))
    before = f" (before: {trainer.evaluate()['eval_triplet_f1']:.4f})" if run.model else ""

    if args.should_save and not args.resume_from_checkpoint:
        _remove_checkpoints(folder)
    if run.retriever_pretraining_file and not args.resume_from_checkpoint:
        trainer.pretrain_retriever(pretraining)
    trainer.train(resume_from_checkpoint=args.resume_from_checkpoint)
    after = trainer.evaluate()["eval_triplet_f1"]
    trainer.accelerator.wait_for_everyone()
    if args.should_save:
        _finish(trainer, folder, run)
    say(f"Saved to {folder}. Dev F1: {after:.4f}{before}")
    if args.should_save and run.export:
        from aspectra.training.export import export_graph

        say(export_graph(folder, [example["text"] for example in dev]).describe())


def _check_folder(folder: Path, run: RunArguments, args: TripletTrainingArguments) -> None:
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
    model = architectures()[run.architecture].from_backbone(run.backbone, **settings)
    return model, AutoTokenizer.from_pretrained(run.backbone)


def _finish(trainer: TripletTrainer, folder: Path, run: RunArguments) -> None:
    for name in GRAPH_FILE, TERMS_FILE:
        (folder / name).unlink(missing_ok=True)
    trainer.processing_class.save_pretrained(folder)
    trainer.model.save_pretrained(folder, int8_weights=run.int8_weights)
    if trainer.model.config.store_size:
        Checkpoint(folder).save_store_terms(trainer.store_refresh.terms)
    _remove_checkpoints(folder)


def _checkpoints(folder: Path) -> list[Path]:
    """The run's whole checkpoints, oldest first. Trainer writes the state file last."""
    states = folder.glob("checkpoint-[0-9]*/trainer_state.json")
    return sorted((state.parent for state in states), key=lambda path: (len(path.name), path.name))


def _remove_checkpoints(folder: Path) -> None:
    for checkpoint in _checkpoints(folder):
        shutil.rmtree(checkpoint)
