"""The task `aspect-sentiment-classification`."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from aspectra.aspect_schema import AspectSentiment
from aspectra.errors import NotTextError
from aspectra.inference import AspectClassifier
from aspectra.inference.given_aspects import ITEM_FORM, Item
from aspectra.pipelines.base import AspectraPipeline, for_each, is_column


class AspectSentimentPipeline(AspectraPipeline):
    """Gives the sentiment of aspects that you name, in raw text of any length.

    >>> classify = pipeline("aspect-sentiment-classification")
    >>> results = classify({"text": "Great food but the service is horrible.", "aspects": ["service", "wine"]})
    >>> [(result["aspect"], result["sentiment"]) for result in results]
    [('service', 'negative'), ('wine', None)]

    Args:
        backend: "onnx", "torch", or "auto": ONNX Runtime on a CPU where the checkpoint has an ONNX model.
        threads: How many CPU threads compute. By default one for each core that the process may use.
        aspects, batch_size, explain, trees, any_language: Defaults for each call. See `AspectClassifier.classify`.
    """

    runner_class = AspectClassifier
    options = ("aspects", "batch_size", "explain", "trees", "any_language")
    purpose = "classifies given aspects"

    def __call__(
        self, inputs: Item | Iterable[Item], **options: Any
    ) -> list[AspectSentiment] | list[list[AspectSentiment]] | Iterator[list[AspectSentiment]]:
        """One item gives its results; a list or a `Dataset` gives a list for each; a generator, a lazy iterator."""
        options = self.call_options(options)
        if isinstance(inputs, str | Mapping):
            return next(self.runner.classify([inputs], **options))
        if not (is_column(inputs) or hasattr(inputs, "features")):  # The rows of a `Dataset` are items.
            raise NotTextError(f"The input is a {type(inputs).__name__}, not {ITEM_FORM} or a list of those.")
        return for_each(self.runner.classify, inputs, options)
