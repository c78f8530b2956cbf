"""What the tasks share: the choice of a back end, saving and pushing."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

from transformers import Pipeline

from aspectra.errors import AspectraError, UnknownOptionError
from aspectra.inference.backends import backend_for, default_device
from aspectra.inference.checkpoint import Checkpoint, require_task
from aspectra.modeling.base import TOKENIZER_FILES, AspectraModel
from aspectra.modeling.integrity import refuse_unrelated_files

# Other pipelines take these, and they change nothing here: texts of any length are read whole, in batches made here.
_STOCK_OPTIONS = ("max_length", "num_workers", "padding", "truncation")


class AspectraPipeline(Pipeline):
    """A task names its `runner_class`, its `options` and its `purpose`, and defines `__call__` over `runner`."""

    runner_class: ClassVar[Any]  # From `aspectra.inference`. It takes (back end, tokenizer, config, checkpoint).
    options: ClassVar[tuple[str, ...]]  # What a call takes, and the constructor takes as defaults.
    purpose: ClassVar[str]  # Ends the phrase "a model that".

    _load_processor = _load_image_processor = _load_video_processor = _load_feature_extractor = False
    _load_tokenizer = True

    def __init__(
        self,
        model: AspectraModel,
        *,
        device: Any = None,
        backend: str = "auto",
        threads: int | None = None,
        **kwargs: Any,
    ) -> None:
        if not isinstance(model, AspectraModel):
            raise AspectraError(f"{model.name_or_path} is a {type(model).__name__}, not a model that {self.purpose}.")
        require_task(self.runner_class.task, model.config.model_type, model.name_or_path)
        if device is None and not hasattr(model, "hf_device_map"):
            stays = backend == "onnx" or model.device.type != "cpu"
            device = model.device if stays else default_device()
        kwargs.pop("local_files_only", None)
        super().__init__(model, device=device, **kwargs)
        self._backend, self._threads = backend, threads
        self._seen: object = None
        self._refresh()

    @property
    def runner(self) -> Any:
        self._refresh()
        return self._runner

    def _refresh(self) -> None:
        """Choose the back end again whenever the model has changed, so that an outdated ONNX model never runs."""
        tensors = chain(self.model.parameters(), self.model.buffers())
        versions = [(tensor.data_ptr(), tensor.is_inference() or tensor._version) for tensor in tensors]
        if (state := (versions, self.model.onnx_settings())) != self._seen:
            checkpoint = _checkpoint_of(self.model)
            backend = backend_for(self.model, checkpoint, self._backend, self._threads)
            tokenizer, config = self.tokenizer.backend_tokenizer, vars(self.model.config)
            self._runner = self.runner_class(backend, tokenizer, config, checkpoint)
            self._seen = state

    def call_options(self, options: dict[str, Any]) -> dict[str, Any]:
        """A call's options, over the constructor's."""
        return {"batch_size": self._batch_size, **self._forward_params, **self._sanitize_parameters(**options)[1]}

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        options = {name: value for name, value in options.items() if name not in _STOCK_OPTIONS}
        UnknownOptionError.check(options, self.options)
        # The constructor's options serve many calls, and a generator would be empty after the first.
        return {}, {name: list(value) if isinstance(value, Iterator) else value for name, value in options.items()}, {}

    # `Pipeline` requires these three steps. Batches span inputs here, so the middle one does all the work.
    def preprocess(self, item: Any) -> Any:
        return item

    def _forward(self, item: Any, **options: Any) -> Any:
        return self(item, **options)

    def postprocess(self, results: Any) -> Any:
        return results

    def save_pretrained(self, save_directory: str | Path, *, overwrite: bool = False, **kwargs: Any) -> None:
        """The model and tokenizer only. The stock method adds code and a local path to the checkpoint."""
        if not overwrite:
            refuse_unrelated_files(Path(save_directory), TOKENIZER_FILES)
        self.model.save_pretrained(save_directory, overwrite=overwrite, **kwargs)
        self.tokenizer.save_pretrained(save_directory)

    def push_to_hub(self, repo_id: str, **options: Any) -> Any:
        """As `AspectraModel.push_to_hub`."""
        return self.model.push_to_hub(repo_id, tokenizer=self.tokenizer, **options)


def is_table(inputs: object) -> bool:
    return hasattr(inputs, "columns") or hasattr(inputs, "column_names")


def is_column(inputs: object) -> bool:
    """Whether this is a list, a column or a stream of items. A table would iterate over its column names."""
    if is_table(inputs) or isinstance(inputs, str | bytes | bytearray | Mapping):
        return False
    return isinstance(inputs, Iterable) or (hasattr(inputs, "__getitem__") and hasattr(inputs, "__len__"))


def for_each(run: Callable[..., Iterator[Any]], column: Any, options: dict[str, Any]) -> Any:
    """The results of `run`: lazily for an iterator, else as a list."""
    # A PyTorch dataset has a length, and need not raise IndexError past it.
    items = column if isinstance(column, Iterable) else map(column.__getitem__, range(len(column)))
    results = run(items, **options)
    return results if isinstance(column, Iterator) else list(results)


def _checkpoint_of(model: AspectraModel) -> Checkpoint | None:
    try:
        return Checkpoint(model.source_folder) if model.source_folder else None
    except AspectraError:
        return None  # The folder is gone or incomplete. The model in memory is whole, and PyTorch runs it.
