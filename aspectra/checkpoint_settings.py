"""The settings that a checkpoint's config.json must hold, checked without importing its model."""

import math
from collections.abc import Mapping
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from aspectra.errors import AspectraError
from aspectra.schema import CONVENTIONS

_SHARED = {"backbone_config": dict, "int8_weights": bool, "max_tokens": int}
_OF_BACKBONE = {"model_type": str, "vocab_size": int}
_OF_TRIPLETS = {"max_span_width": int, "head_size": int, "pair_features": bool, "threshold": float}
# Those that change a model's results. A default must not stand in for one that was lost or misspelt.
_REQUIRED: dict[str, dict[str, Any]] = {
    "rli": {
        **_OF_TRIPLETS,
        **dict.fromkeys(("key_size", "max_candidates", "num_neighbors", "store_size"), int),
        **dict.fromkeys(("candidate_ratio", "min_span_score"), float),
        "interpolate_labels": bool,
    },
    "moaste": {
        **_OF_TRIPLETS,
        **dict.fromkeys(("num_beams", "graph_layers"), int),
        **dict.fromkeys(("auxiliary_channel", "share_decoder", "calibrate", "pointer_feedback", "joint_scores"), bool),
        "graph": str,
    },
    "gemn": {
        **dict.fromkeys(("memory", "content_score", "content_activation", "mixing", "graph", "kernel"), str),
        **dict.fromkeys(("memory_size", "hops"), int),
        **dict.fromkeys(("length_scale", "kernel_shape", "graph_decay"), float),
    },
}
_REQUIRED_FROM_FORMAT_2: dict[str, dict[str, Any]] = {
    "rli": {
        **dict.fromkeys(("score_scale", "score_shift"), float),
        **dict.fromkeys(("explicit_threshold", "explicit_score_scale", "explicit_score_shift"), float),
        "convention": str,
        "topic_size": int,
    },
}
_OPTIONAL: dict[str, Any] = {"languages": list[str], "topic_names": list[str] | None, "measured": dict | None}
_OPTIONAL |= dict.fromkeys(("temperature", "context_weight"), float)
_TYPE_NAMES = {int: "a whole number", float: "a number", bool: "true or false", str: "a string", dict: "an object"}
_FEWEST_TOKENS = 8


def check_saved_settings(config: Mapping[str, Any], source: object) -> None:
    """Raise for a setting of the config read from `source` that is missing, of the wrong type or out of range."""
    newer = _REQUIRED_FROM_FORMAT_2.get(config["model_type"], {})
    required = _SHARED | _REQUIRED.get(config["model_type"], {}) | (newer if config["format_version"] >= 2 else {})
    if missing := [name for name in required if name not in config]:
        raise AspectraError(f"{source} lacks the setting {missing[0]}. Check its spelling, or copy the file again.")
    try:
        check_types(config, required | newer | _OPTIONAL)
        backbone = {f"backbone_config.{name}": config["backbone_config"].get(name) for name in _OF_BACKBONE}
        check_types(backbone, dict(zip(backbone, _OF_BACKBONE.values(), strict=True)))
        check_ranges(config)
    except AspectraError as error:
        raise AspectraError(f"In {source}, {error}") from None


def check_types(settings: Mapping[str, Any], types: Mapping[str, Any]) -> None:
    for name, annotation in types.items():
        if name in settings and not _is_instance(settings[name], annotation):
            raise AspectraError(f"{name} is {settings[name]!r:.60}; it must be {_describe(annotation)}.")


def check_ranges(settings: Mapping[str, Any]) -> None:
    """The limits of the settings that are read without the model too."""
    if settings["max_tokens"] < _FEWEST_TOKENS:
        raise AspectraError(f"max_tokens is {settings['max_tokens']}; it must be at least {_FEWEST_TOKENS}.")
    if (convention := settings.get("convention", "explicit")) not in CONVENTIONS:
        raise AspectraError(f"convention is {convention!r}; it must be one of {', '.join(CONVENTIONS)}.")
    for name, value in settings.items():
        if name.endswith("score_scale") and value <= 0:
            raise AspectraError(f"{name} is {value}; it must be above 0.")
        if name.endswith(("threshold", "_dropout")) and isinstance(value, int | float) and not 0 <= value <= 1:
            raise AspectraError(f"{name} is {value}; it must be from 0 to 1.")


def _is_instance(value: Any, annotation: Any) -> bool:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        return any(_is_instance(value, member) for member in arguments)
    if origin is Literal:
        return value in arguments
    if origin in (list, tuple):
        return isinstance(value, list | tuple) and all(_is_instance(item, arguments[0]) for item in value)
    if isinstance(value, bool):
        return annotation is bool
    if annotation is float:
        return isinstance(value, int | float) and math.isfinite(value)
    return isinstance(value, origin or annotation)


def _describe(annotation: Any) -> str:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (list, tuple):
        return f"a list, each item {_describe(arguments[0])}"
    if origin in (Union, UnionType, Literal):
        return " or ".join(map(repr if origin is Literal else _describe, arguments))
    return _TYPE_NAMES.get(annotation, "null" if annotation is NoneType else annotation.__name__)
