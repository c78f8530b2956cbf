"""Runs a recipe: each of its stages, for each of its seeds. Started again, it skips what is finished."""

import hashlib
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from aspectra.errors import AspectraError
from aspectra.modeling.card import RESULTS_FILE
from aspectra.modeling.hub import create_repo
from aspectra.training.arguments import AspectraTrainingArguments, RunArguments, parse_arguments
from aspectra.training.runs.output_folder import refuse_model
from aspectra.training.runs.recipes import Recipe
from aspectra.training.runs.seeds import is_summary, save_results, seed_folder, summarize

# They say how a run is started, and change nothing in its model.
_STARTING_FLAGS = ("seeds", "overwrite", "resume_from_checkpoint", "output_dir", "disable_tqdm", "local_rank")


def run_recipe(recipe: Recipe, train: Callable[..., None]) -> None:
    """`train` takes the results of `parse_arguments`, and makes one model."""
    run, args, _ = parse_arguments(recipe.without_stages())
    top, resume = Path(args.output_dir), args.resume_from_checkpoint
    seeds = [args.seed] if not run.seeds or _names_one_seed(recipe) else list(dict.fromkeys(run.seeds))
    _check_the_end(recipe, run, args)
    for seed in seeds:
        for folder, flags in recipe.runs(seed_folder(top, seed) if run.seeds else top):
            stage, stage_args, settings = parse_arguments([*flags, "--seed", str(seed)] if run.seeds else flags)
            digest = _digest({**vars(stage), **stage_args.to_dict(), **settings})
            if folder != top and not run.overwrite and _is_finished(folder, digest):
                if args.should_save:
                    print(f"{folder} is finished already. To train it again, add --overwrite.", file=sys.stderr)
                continue
            stage_args.resume_from_checkpoint, resume = resume, None  # It is the first unfinished run's.
            train(stage, stage_args, settings)
            if folder != top and args.should_save:
                save_results(folder, json.loads((folder / RESULTS_FILE).read_bytes()) | {"flags": digest})
    if run.seeds and args.should_save:
        print("\n".join(summarize(seeds, top)), file=sys.stderr)


def _names_one_seed(recipe: Recipe) -> bool:
    """`--seed` on the command line overrides a recipe's `seeds`."""
    named = {flag.partition("=")[0] for flag in recipe.flags}
    return "--seed" in named and "--seeds" not in named


def _check_the_end(recipe: Recipe, run: RunArguments, args: AspectraTrainingArguments) -> None:
    """What would stop the last stage is reported before the first one starts."""
    if run.seeds and args.push_to_hub:
        raise AspectraError("--seeds makes several models. Push the one that you choose afterwards.")
    top = Path(args.output_dir)
    if not (run.seeds and is_summary(top)):
        refuse_model(top, run.overwrite)
    if recipe.stages:
        for _, flags in recipe.runs(top):
            parse_arguments(flags)
        if args.push_to_hub and args.hub_model_id and args.should_save:
            create_repo(args.hub_model_id, args.hub_private_repo, args.hub_token)


def _digest(flags: dict[str, Any]) -> str:
    kept = {name: value for name, value in flags.items() if name not in _STARTING_FLAGS and "hub" not in name}
    return hashlib.sha256(json.dumps(kept, sort_keys=True, default=str).encode()).hexdigest()


def _is_finished(folder: Path, digest: str) -> bool:
    if not (folder / RESULTS_FILE).exists():
        return False
    if json.loads((folder / RESULTS_FILE).read_bytes()).get("flags", digest) != digest:
        raise AspectraError(f"{folder} was trained with other flags. Name another --output_dir, or add --overwrite.")
    return True
