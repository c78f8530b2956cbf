"""Runs a recipe: each of its stages, for each of its seeds. Started again, it skips what is finished."""

import sys
from collections.abc import Callable
from pathlib import Path

from aspectra.training.arguments import parse_arguments
from aspectra.training.recipes import Recipe
from aspectra.training.seeds import RESULTS_FILE, seed_folder, summarize


def run_recipe(recipe: Recipe, train: Callable[..., None]) -> None:
    """`train` takes the results of `parse_arguments`, and makes one model."""
    run, args, _ = parse_arguments(recipe.without_stages())
    top, resume = Path(args.output_dir), args.resume_from_checkpoint
    for seed in run.seeds or [args.seed]:
        runs = recipe.runs(seed_folder(top, seed) if run.seeds else top)
        for _, flags in runs:
            parse_arguments(flags)  # A mistake in the last stage is reported before the first one starts.
        for folder, flags in runs:
            if folder != top and (folder / RESULTS_FILE).exists() and not run.overwrite:
                if args.should_save:
                    print(f"{folder} is finished already. To train it again, add --overwrite.", file=sys.stderr)
                continue
            stage, stage_args, settings = parse_arguments([*flags, "--seed", str(seed)])
            stage_args.resume_from_checkpoint, resume = resume, None  # It is the first unfinished run's.
            train(stage, stage_args, settings)
    if run.seeds and args.should_save:
        print("\n".join(summarize(run.seeds, top)), file=sys.stderr)
