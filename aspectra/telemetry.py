"""Turns off the usage reports of the libraries that Aspectra runs on, whichever is imported first.

A variable that the user has set is left as it is. Child processes inherit the variables.
"""

import os
from types import ModuleType

from wrapt import register_post_import_hook


def disable_telemetry() -> None:
    if _switch_on("ORT_DISABLE_TELEMETRY"):
        register_post_import_hook(_in_onnx_runtime, "onnxruntime")
    if _switch_on("HF_HUB_DISABLE_TELEMETRY"):
        register_post_import_hook(_in_hub_client, "huggingface_hub.constants")


def _switch_on(variable: str) -> bool:
    """Set the variable unless the user has, and say whether it is on."""
    os.environ[variable] = os.environ.get(variable) or "1"
    return os.environ[variable].lower() in ("1", "true", "yes", "on")


def _in_onnx_runtime(onnxruntime: ModuleType) -> None:
    """The runtime reads its variable when it starts. In a program that started it first, this stops further events."""
    onnxruntime.disable_telemetry_events()


def _in_hub_client(constants: ModuleType) -> None:
    vars(constants)["HF_HUB_DISABLE_TELEMETRY"] = True
