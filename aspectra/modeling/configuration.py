"""The settings that every model has."""

from collections.abc import Callable
from typing import Any, ClassVar

from transformers import AutoConfig, PreTrainedConfig
from transformers.configuration_utils import SubConfigSpec

from aspectra.checkpoint_format import FORMAT_VERSION
from aspectra.errors import AspectraError


class AspectraConfig(PreTrainedConfig):
    """What a checkpoint says of itself. The fields that a subclass adds are training flags, and go in the model card.

    Args:
        backbone_config: The backbone's own configuration.
        int8_weights: Whether the weights file holds int8 matrices. They load as float32.
        format_version: The version of the checkpoint format.
    """

    sub_configs_defaults: ClassVar[dict[str, Any]] = {
        "backbone_config": SubConfigSpec(config_class=AutoConfig, model_type="bert")
    }
    # The settings that the weights' shapes depend on, and those that an exported graph fixes as well.
    shape_fields: ClassVar[tuple[str, ...]]
    onnx_fields: ClassVar[tuple[str, ...]] = ()

    backbone_config: PreTrainedConfig | dict | None = None
    int8_weights: bool = False
    format_version: int = FORMAT_VERSION

    def check(self) -> None:
        """Raise for a setting that the model cannot use."""
        self._require("at least 8", lambda tokens: tokens >= 8, "max_tokens")
        shares = (name for name in vars(self) if name == "threshold" or name.endswith("_dropout"))
        self._require("from 0 to 1", lambda share: 0 <= share <= 1, *shares)

    def _require_positive(self, *names: str) -> None:
        self._require("above 0", lambda value: value > 0, *names)

    def _require(self, wanted: str, holds: Callable[[Any], bool], *names: str) -> None:
        for name in names:
            if not holds(getattr(self, name)):
                raise AspectraError(f"{name} is {getattr(self, name)!r}; it must be {wanted}.")
