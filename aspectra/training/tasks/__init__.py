"""What is particular to each model in training."""

from importlib import import_module

from aspectra.training.tasks.base import Task

__all__ = ["Task", "task_class"]


def task_class(architecture: str) -> type[Task]:
    """`RliTask` from the module `rli`, and so on."""
    return getattr(import_module(f"{__name__}.{architecture}"), f"{architecture.capitalize()}Task")
