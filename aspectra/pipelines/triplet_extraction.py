"""The task `aspect-triplet-extraction`."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from transformers import Pipeline

from aspectra.errors import AspectraError, NotTextError
from aspectra.inference import TripletExtractor
from aspectra.inference.backends import backend_for, default_device
from aspectra.inference.checkpoint import Checkpoint
from aspectra.modeling.base import AspectraModel
from aspectra.schema import Triplet


class TripletExtractionPipeline(Pipeline):
    """Finds (aspect, opinion, sentiment) triplets in raw text of any length.

    >>> extract = pipeline("aspect-triplet-extraction")
    >>> [(t["aspect"], t["opinion"], t["sentiment"]) for t in extract("Great food but the service is horrible.")]
    [('food', 'Great', 'positive'), ('service', 'horrible', 'negative')]

    Args:
        backend: "onnx", "torch", or "auto": ONNX Runtime on a CPU where the checkpoint has a graph.
        threshold, batch_size, evidence: Defaults for each call. See `TripletExtractor.extract`.
    """

    _load_processor = _load_image_processor = _load_video_processor = _load_feature_extractor = False
    _load_tokenizer = True

    def __init__(self, model: AspectraModel, *, device: Any = None, backend: str = "auto", **kwargs: Any) -> None:
        if not isinstance(model, AspectraModel):
            raise AspectraError(f"{model.name_or_path} is a {type(model).__name__}, not a model that finds triplets.")
        if device is None and not hasattr(model, "hf_device_map"):
            stays = backend == "onnx" or model.device.type != "cpu"
            device = model.device if stays else default_device()
        kwargs.pop("local_files_only", None)
        super().__init__(model, device=device, **kwargs)
        self._backend = backend
        self._seen: object = None
        self._refresh()

    @property
    def extractor(self) -> TripletExtractor:
        self._refresh()
        return self._extractor

    def _refresh(self) -> None:
        """Choose the back end again whenever the model has changed, so that a graph never stands in for another."""
        tensors = chain(self.model.parameters(), self.model.buffers())
        versions = [(tensor.data_ptr(), tensor.is_inference() or tensor._version) for tensor in tensors]
        if (state := (versions, self.model.graph_settings())) != self._seen:
            checkpoint = _checkpoint_of(self.model)
            backend = backend_for(self.model, checkpoint, self._backend)
            tokenizer, config = self.tokenizer.backend_tokenizer, vars(self.model.config)
            self._extractor = TripletExtractor(backend, tokenizer, config, checkpoint)
            self._seen = state

    def __call__(
        self, inputs: str | Iterable[str], **options: Any
    ) -> list[Triplet] | list[list[Triplet]] | Iterator[list[Triplet]]:
        """One text gives its triplets; a list or a column gives a list for each text; a generator, a lazy iterator."""
        options = {"batch_size": self._batch_size, **self._forward_params, **self._sanitize_parameters(**options)[1]}
        if isinstance(inputs, str):
            return next(self.extractor.extract([inputs], **options))
        is_table = hasattr(inputs, "columns") or hasattr(inputs, "column_names")
        if is_table or isinstance(inputs, bytes | bytearray | Mapping) or not _is_iterable(inputs):
            raise NotTextError(
                f"The input is {inputs!r:.60} ({type(inputs).__name__}), not a string, or a list or column of strings."
            )
        results = self.extractor.extract(inputs, **options)
        return results if isinstance(inputs, Iterator) else list(results)

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        if unknown := options.keys() - {"threshold", "batch_size", "evidence"}:
            raise TypeError(f"There is no option {min(unknown)!r}. The options are threshold, batch_size and evidence.")
        return {}, options, {}

    # `Pipeline` requires these three steps. Batches span texts here, so the middle one does all the work.
    def preprocess(self, text: str) -> str:
        return text

    def _forward(self, text: str, **options: Any) -> Any:
        return self(text, **options)

    def postprocess(self, triplets: list[Triplet]) -> list[Triplet]:
        return triplets

    def save_pretrained(self, save_directory: str | Path, **kwargs: Any) -> None:
        """The model and tokenizer only. The stock method adds code and a local path to the checkpoint."""
        self.model.save_pretrained(save_directory, **kwargs)
        self.tokenizer.save_pretrained(save_directory)


def _is_iterable(inputs: object) -> bool:
    return isinstance(inputs, Iterable) or (hasattr(inputs, "__getitem__") and hasattr(inputs, "__len__"))


def _checkpoint_of(model: AspectraModel) -> Checkpoint | None:
    try:
        return Checkpoint(model.source_folder) if model.source_folder else None
    except AspectraError:
        return None  # The folder is gone or incomplete. The model in memory is whole, and PyTorch runs it.
