"""`aspectra distill`."""

import typer

from aspectra.cli.train import require_training

_USAGE = """usage: aspectra distill FILES --teacher MODEL --output_dir DIR [FLAGS]
       aspectra distill RECIPE.yaml [FLAGS]

A teacher labels the sentences of your reviews, and a fast student learns from its scores. With --train_file or
--dataset, the student then ends on those labels. The student is the bundled model, unless --model or --backbone names
another; --keep_layers and --keep_feed_forward cut it down. --text_column names the column of reviews.
It takes every flag of `aspectra train`."""


def distill(context: typer.Context) -> None:
    """Train a fast model on your unlabelled reviews, from a slower and better one."""
    if not context.args or {"-h", "--help"} & set(context.args):
        return typer.echo(_USAGE)
    require_training()
    from aspectra.training.distillation.recipe import distillation_recipe
    from aspectra.training.runs.run import train_model
    from aspectra.training.runs.stages import run_recipe

    run_recipe(distillation_recipe(context.args), train_model)
