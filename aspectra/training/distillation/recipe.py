"""Distillation: a student learns from a teacher's soft labels, and then from gold ones."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from aspectra.errors import AspectraError
from aspectra.training.arguments import parse_arguments
from aspectra.training.runs.recipes import Recipe

# A store holds gold labels only, so this stage has none. Its rates are those of a new model, as it has much to learn.
_SOFT = {"num_neighbors": 0, "num_train_epochs": 3, "per_device_train_batch_size": 32, "learning_rate": 2e-4}
_GOLD = {"model": "soft", "num_neighbors": 5, "num_train_epochs": 4, "most_soft_labels": 2000}


def distillation_recipe(argv: Sequence[str]) -> Recipe:
    """From `FILES FLAGS` or `RECIPE.yaml FLAGS`. A recipe that has stages of its own keeps them."""
    files = list(takewhile(lambda word: not word.startswith("-"), argv))
    if len(files) == 1 and files[0].endswith((".yaml", ".yml")):
        recipe = Recipe.read(argv)
    else:
        recipe = Recipe({"unlabelled_file": files or None}, {}, argv[len(files) :])
    if recipe.stages:
        return recipe
    run, _, _ = parse_arguments(recipe.without_stages())
    if not (run.teacher or run.soft_label_file):
        raise AspectraError("Name the model to learn from with --teacher, or its labels with --soft_label_file.")
    student: dict[str, Any] = {} if run.model or run.backbone else {"model": "default"}
    stages = {"soft": student | {name: value for name, value in _SOFT.items() if name not in recipe.common}}
    if run.train_file or run.dataset or run.mapped_dataset:
        stages["gold"] = _GOLD
    return recipe._replace(stages=stages)
