"""Aspectra: what customer reviews praise and complain about.

Importing it registers the models and the pipeline tasks with transformers, whether that is imported before or after.
It imports neither transformers nor PyTorch by itself, and it turns off the telemetry of ONNX Runtime and of the hub.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from aspectra.errors import AspectraError
from aspectra.registration import register_on_import
from aspectra.telemetry import disable_telemetry

if TYPE_CHECKING:
    from aspectra.inference import AspectClassifier, TripletExtractor
    from aspectra.integrations.frames import extract_frame
    from aspectra.modeling.gemn.configuration import GemnConfig
    from aspectra.modeling.gemn.modeling import GemnForAspectSentiment
    from aspectra.modeling.moaste.configuration import MoasteConfig
    from aspectra.modeling.moaste.modeling import MoasteForTripletGeneration
    from aspectra.modeling.rli.configuration import RliConfig
    from aspectra.modeling.rli.modeling import RliForTripletExtraction

__all__ = [
    "AspectClassifier",
    "AspectraError",
    "GemnConfig",
    "GemnForAspectSentiment",
    "MoasteConfig",
    "MoasteForTripletGeneration",
    "RliConfig",
    "RliForTripletExtraction",
    "TripletExtractor",
    "extract_frame",
]

_HOMES = {
    "AspectClassifier": "aspectra.inference",
    "GemnConfig": "aspectra.modeling.gemn.configuration",
    "GemnForAspectSentiment": "aspectra.modeling.gemn.modeling",
    "MoasteConfig": "aspectra.modeling.moaste.configuration",
    "MoasteForTripletGeneration": "aspectra.modeling.moaste.modeling",
    "RliConfig": "aspectra.modeling.rli.configuration",
    "RliForTripletExtraction": "aspectra.modeling.rli.modeling",
    "TripletExtractor": "aspectra.inference",
    "extract_frame": "aspectra.integrations.frames",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


disable_telemetry()
register_on_import()
