"""The task `aspect-triplet-extraction`."""

from collections.abc import Iterable, Iterator
from typing import Any

from aspectra.errors import NotTextError
from aspectra.inference import TripletExtractor
from aspectra.pipelines.base import AspectraPipeline, for_each, is_column, is_table
from aspectra.schema import Triplet


class TripletExtractionPipeline(AspectraPipeline):
    """Finds (aspect, opinion, sentiment) triplets in raw text of any length.

    >>> extract = pipeline("aspect-triplet-extraction")
    >>> [(t["aspect"], t["opinion"], t["sentiment"]) for t in extract("Great food but the service is horrible.")]
    [('food', 'Great', 'positive'), ('service', 'horrible', 'negative')]

    Args:
        backend: "onnx", "torch", or "auto": ONNX Runtime on a CPU where the checkpoint has an ONNX model.
        threads: How many CPU threads compute. By default one for each core that the process may use.
        threshold, batch_size, evidence, explicit, topics, corrections, any_language: Defaults for each call.
            See `TripletExtractor.extract`.
    """

    runner_class = TripletExtractor
    options = ("threshold", "batch_size", "evidence", "explicit", "topics", "corrections", "any_language")
    purpose = "finds triplets"

    @property
    def extractor(self) -> TripletExtractor:
        return self.runner

    def __call__(
        self, inputs: str | Iterable[str], **options: Any
    ) -> list[Triplet] | list[list[Triplet]] | Iterator[list[Triplet]]:
        """One text gives its triplets; a list or a column gives a list for each text; a generator, a lazy iterator."""
        options = self.call_options(options)
        if isinstance(inputs, str):
            return next(self.extractor.extract([inputs], **options))
        if is_table(inputs):
            raise NotTextError(f'The input is a whole {type(inputs).__name__}. Give its column, as in data["text"].')
        if not is_column(inputs):
            raise NotTextError(
                f"The input is {inputs!r:.60} ({type(inputs).__name__}), not a string, or a list or column of strings."
            )
        return for_each(self.extractor.extract, inputs, options)
