"""All registration with transformers. It waits until the program imports transformers."""

import logging
from types import ModuleType
from typing import Any

from wrapt import register_post_import_hook

from aspectra.schema import SENTIMENT_TASK, TRIPLET_TASK


def register_on_import() -> None:
    register_post_import_hook(_register_models, "transformers")
    register_post_import_hook(_register_tasks, "transformers.pipelines")


def _register_models(_: ModuleType) -> None:
    from transformers import AutoConfig, AutoModel

    from aspectra.modeling.architectures import ARCHITECTURES
    from aspectra.modeling.gemn.word_vectors import WordVectors

    models: list[Any] = [*ARCHITECTURES.values(), WordVectors]
    for model in models:
        AutoConfig.register(model.config_class.model_type, model.config_class)
        AutoModel.register(model.config_class, model)


def _register_tasks(pipelines: ModuleType) -> None:
    from transformers import AutoModel

    from aspectra.inference.checkpoint import BUNDLED_SENTIMENT_MODEL, BUNDLED_TRIPLET_MODEL
    from aspectra.pipelines.aspect_sentiment import AspectSentimentPipeline
    from aspectra.pipelines.triplet_extraction import TripletExtractionPipeline

    for task, pipeline, bundled in (
        (TRIPLET_TASK, TripletExtractionPipeline, BUNDLED_TRIPLET_MODEL),
        (SENTIMENT_TASK, AspectSentimentPipeline, BUNDLED_SENTIMENT_MODEL),
    ):
        default = {"model": (str(bundled), None)}
        pipelines.PIPELINE_REGISTRY.register_pipeline(task, pipeline, pt_model=AutoModel, default=default, type="text")
    # transformers warns that a default model may change under the user. Ours changes only with the package.
    warning = f"No model was supplied, defaulted to {BUNDLED_TRIPLET_MODEL.parent}"
    logging.getLogger(pipelines.__name__).addFilter(lambda record: not str(record.msg).startswith(warning))
