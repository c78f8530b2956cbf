"""What every model shares: a backbone, and loading that never leaves a weight random."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from logging import getLogger
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import torch
from safetensors import SafetensorError
from torch import nn
from transformers import AutoModel, AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase
from transformers.utils import cached_file, logging

from aspectra.checkpoint_format import ONNX_FILE, TERMS_FILE, WEIGHTS_FILE, read_object
from aspectra.errors import AspectraError, parameter
from aspectra.modeling import int8
from aspectra.modeling.card import CARD_FILE, model_card, records_in
from aspectra.modeling.configuration import AspectraConfig
from aspectra.modeling.hub import PushOptions, push_folder
from aspectra.modeling.integrity import (
    DIGEST_KEY,
    check_config,
    check_weights,
    holds_model,
    record_weights,
    refuse_unrelated_files,
)

logger = getLogger(__name__)

TOKENIZER_FILES = ("tokenizer.json", "tokenizer_config.json")
_HUB_OPTIONS = ("cache_dir", "local_files_only", "proxies", "revision", "subfolder", "token")


@contextmanager
def no_progress_bars() -> Iterator[None]:
    """Hide transformers' bars for loading and saving, which take a moment at our sizes."""
    previous = logging.set_tqdm_hook(lambda factory, args, kwargs: factory(*args, **{**kwargs, "disable": True}))
    try:
        yield
    finally:
        logging.set_tqdm_hook(previous)


@contextmanager
def _no_load_report() -> Iterator[None]:
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)


class AspectraModel(PreTrainedModel):
    """A pretrained encoder, `self.backbone`, under heads of our own."""

    backbone: PreTrainedModel
    # Where its ONNX model and its store's terms are, for as long as the rows of its store are those of that folder.
    source_folder: Path | None = None
    exportable = True  # Whether it can be exported to ONNX.
    fixed_width_inputs: tuple[str, ...] = ()  # Those of `example_inputs` of which only the number of rows varies.
    added_tokens = 0  # How many tokens of its own it puts into a window.
    accepts_loss_kwargs = False
    supports_gradient_checkpointing = True
    _supports_sdpa = True

    def __init__(self, config: AspectraConfig) -> None:
        config.check()
        super().__init__(config)
        try:
            self.backbone = AutoModel.from_config(config.backbone_config)
        except (ArithmeticError, KeyError, TypeError, ValueError, RuntimeError) as error:
            raise AspectraError(f"A setting in backbone_config is wrong: {error!r:.200}") from error
        if hasattr(self.backbone, "pooler"):
            self.backbone.pooler = None

    @classmethod
    def from_backbone(cls, name_or_path: str, **settings: Any) -> Self:
        """An untrained model on a pretrained encoder. `settings` are fields of the model's config."""
        with no_progress_bars(), _no_load_report():  # The encoder's own head and pooler are left out on purpose.
            backbone, info = AutoModel.from_pretrained(
                name_or_path, dtype=torch.float32, use_kernels=False, output_loading_info=True
            )
        if isinstance(backbone, AspectraModel):
            raise AspectraError(
                f"{name_or_path} is a trained model, not a backbone. To continue it, give it as {parameter('model')}."
            )
        _refuse_missing(name_or_path, [key for key in info["missing_keys"] if not key.startswith("pooler.")])
        backbone.config.name_or_path = ""
        model = cls(cls.config_class(backbone_config=backbone.config, **settings))
        weights = backbone.state_dict()
        model.backbone.load_state_dict({name: weights[name] for name in model.backbone.state_dict()})
        return model

    @classmethod
    def tokenizer_for(cls, backbone: str) -> PreTrainedTokenizerBase:
        """The tokenizer that goes with `from_backbone`."""
        return AutoTokenizer.from_pretrained(backbone)

    @classmethod
    def from_pretrained(cls, name_or_path: str | Path, *args: Any, **kwargs: Any) -> Any:
        """As in transformers, but int8 weights become floats, and a file that does not fit is an error."""
        wants_info = kwargs.pop("output_loading_info", False)
        kwargs.setdefault("use_kernels", False)  # On a GPU, transformers would fetch code from the hub.
        hub = {name: kwargs[name] for name in _HUB_OPTIONS if name in kwargs}
        folder = _fetch_folder(name_or_path, hub) if name_or_path else None
        if folder:
            check_config(folder, cls.config_class.model_type, name_or_path)
        kwargs["ignore_mismatched_sizes"] = True  # They are refused below, in one line.
        try:
            with no_progress_bars(), _no_load_report():
                model, info = super().from_pretrained(name_or_path, *args, output_loading_info=True, **kwargs)
        except SafetensorError as error:
            raise AspectraError(f"The weights in {name_or_path} are damaged: {error}") from error
        _refuse_missing(name_or_path, info["missing_keys"])
        if misfits := [*(key for key, *_ in info["mismatched_keys"]), *info["unexpected_keys"]]:
            raise AspectraError(
                f"{len(misfits)} weights in {name_or_path} do not fit its settings, such as {min(misfits)}."
            )
        if folder:
            check_weights(folder, name_or_path)
        vars(model.config).pop(DIGEST_KEY, None)  # It is the file's, not the model's.
        if model.config.int8_weights:
            int8.apply_scales(model)
            model.config.int8_weights = False
        model.source_folder = folder
        return (model, info) if wants_info else model

    def save_pretrained(
        self, save_directory: str | Path, *args: Any, int8_weights: bool = False, overwrite: bool = False, **kwargs: Any
    ) -> None:
        """As in transformers, but the weights are always one file, and only an Aspectra model is replaced unasked.

        Args:
            int8_weights: Round the weights to int8, for a file of a quarter of the size.
            overwrite: Replace a config.json or weights that are not an Aspectra model's.
        """
        folder = Path(save_directory)
        if kwargs.pop("push_to_hub", False):
            raise AspectraError("`save_pretrained` does not push. Call `push_to_hub`, which adds the tokenizer.")
        if folder.is_file():  # transformers would only log this, and save nothing.
            raise AspectraError(f"{folder} is a file. Name a folder to save the model in.")
        if not overwrite:
            refuse_unrelated_files(folder, ("config.json", WEIGHTS_FILE, "model-*-of-*.safetensors"))
        kwargs.pop("max_shard_size", None)
        records = records_in(folder) if holds_model(folder) else []
        is_rounded_now = records and int8_weights and not read_object(folder / "config.json").get("int8_weights")
        outdated = records if is_rounded_now or (records and not self.is_saved_in(folder)) else []
        if int8_weights:
            kwargs["state_dict"] = int8.int8_state_dict(self)
        self.config.int8_weights = int8_weights
        try:
            with no_progress_bars():
                super().save_pretrained(folder, *args, **kwargs)
        finally:
            self.config.int8_weights = False
        for weights in folder.glob("model*.safetensors"):
            shutil.copymode(folder / "config.json", weights)  # safetensors lets only their owner read them.
        record_weights(folder)
        for record in outdated:
            record.unlink()
        if folder / CARD_FILE in outdated:
            (folder / CARD_FILE).write_text(model_card(self.config), encoding="utf-8")

    def is_saved_in(self, folder: Path) -> bool:
        """Whether the folder holds a model with these settings and weights."""
        try:
            saved = type(self).from_pretrained(folder)
        except (AspectraError, OSError):
            return False
        return saved.state_digest() == self.state_digest() and saved.config.settings() == self.config.settings()

    def push_to_hub(self, repo_id: str, *, tokenizer: PreTrainedTokenizerBase | None = None, **options: Any) -> Any:
        """Upload the model with its tokenizer and a card, and no training text. `hub.PushOptions` has the options.

        A model that is as it was loaded, or as its trainer last saved it, goes with that folder's ONNX model and card.
        """
        push = PushOptions.from_keywords(options).with_tags(self.model_tags)
        if self.source_folder and self.is_saved_in(self.source_folder):
            return push_folder(self.source_folder, repo_id, push, tokenizer)
        if tokenizer is None and not (self.source_folder or self.name_or_path):
            raise AspectraError("This model came from no checkpoint. Give `push_to_hub` its `tokenizer`.")
        tokenizer = tokenizer or AutoTokenizer.from_pretrained(self.source_folder or self.name_or_path)
        logger.warning("The model is not that of a saved folder, so it goes without an ONNX model or measured scores.")
        with TemporaryDirectory(prefix="aspectra-") as temporary:
            self.save_pretrained(temporary)
            return push_folder(Path(temporary), repo_id, push, tokenizer)

    def load_state_dict(self, *args: Any, **kwargs: Any) -> Any:
        self.source_folder = None
        return super().load_state_dict(*args, **kwargs)

    def state_digest(self) -> str:
        """A hash of the weights as they are now."""
        digest = hashlib.sha256()
        for name, tensor in sorted(self.state_dict().items()):
            digest.update(name.encode())
            digest.update(tensor.cpu().contiguous().view(torch.uint8).numpy().data)
        return digest.hexdigest()

    def check_window(self) -> None:
        """Raise if a full window would run past the backbone's positions. Short training texts would not show it."""
        table = getattr(getattr(self.backbone, "embeddings", None), "position_embeddings", None)
        if isinstance(table, nn.Embedding):
            room = len(table.weight) - (0 if table.padding_idx is None else table.padding_idx + 1)  # As RoBERTa counts.
            room -= self.added_tokens
            if self.config.max_tokens > room:
                raise AspectraError(f"max_tokens is {self.config.max_tokens}; this backbone has room for {room}.")

    def onnx_settings(self) -> dict[str, Any]:
        """The fields of the config that change the output for given weights, and so are fixed in an ONNX export."""
        return {name: getattr(self.config, name) for name in self.config.onnx_fields}

    def example_inputs(self, word_tokens: torch.Tensor) -> dict[str, torch.Tensor]:
        """What `forward` takes beside a batch of windows, made up for tracing and checking an ONNX model."""
        return {}

    def post_init(self) -> None:
        if self.config.int8_weights:
            int8.expect_scales(self)
        super().post_init()

    def get_input_embeddings(self) -> nn.Module:
        return self.backbone.get_input_embeddings()

    def set_input_embeddings(self, embeddings: nn.Module) -> None:
        self.backbone.set_input_embeddings(embeddings)


def _fetch_folder(name_or_path: str | Path, hub: dict[str, Any]) -> Path | None:
    """The checkpoint's folder, with those files that transformers would not fetch from a hub."""
    config, *_ = (
        cached_file(name_or_path, name, _raise_exceptions_for_missing_entries=False, **hub)
        for name in ("config.json", ONNX_FILE, TERMS_FILE, CARD_FILE, *TOKENIZER_FILES)
    )
    return Path(config).parent.absolute() if config else None


def _refuse_missing(name_or_path: str | Path, missing: list[str]) -> None:
    if missing:
        raise AspectraError(f"{name_or_path} lacks {len(missing)} weights, such as {min(missing)}.")
