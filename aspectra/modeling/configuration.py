"""The settings that every model has."""

import re
from collections.abc import Callable
from dataclasses import field, fields
from typing import Any, ClassVar, NamedTuple

from huggingface_hub.errors import StrictDataclassError
from transformers import AutoConfig, PreTrainedConfig
from transformers.configuration_utils import SubConfigSpec

from aspectra.checkpoint_format import FORMAT_VERSION
from aspectra.checkpoint_settings import check_ranges, check_saved_settings, check_types
from aspectra.errors import AspectraError

# The fields that say how a model is stored, and are no choice of whoever trains it.
_STORAGE_FIELDS = ("backbone_config", "int8_weights", "format_version")


class Paper(NamedTuple):
    """The paper of a model's method, for its card."""

    method: str
    title: str
    authors: tuple[str, ...]
    year: int


class AspectraConfig(PreTrainedConfig):
    """What a checkpoint says of itself. The fields that a subclass adds are training flags, and go in the model card.

    Args:
        backbone_config: The backbone's own configuration.
        languages: The ISO 639 codes of the languages that the model reads. With none, it is given any text.
        int8_weights: Whether the weights file holds int8 matrices. They load as float32.
        format_version: The version of the checkpoint format.
    """

    sub_configs_defaults: ClassVar[dict[str, Any]] = {
        "backbone_config": SubConfigSpec(config_class=AutoConfig, model_type="bert")
    }
    # The settings that the weights' shapes depend on, and those that an ONNX export fixes as well.
    shape_fields: ClassVar[tuple[str, ...]]
    onnx_fields: ClassVar[tuple[str, ...]] = ()
    # The fields that training or calibration fills in. They are no flags, and the card does not list them.
    learned_fields: ClassVar[tuple[str, ...]] = ()
    paper: ClassVar[Paper]

    backbone_config: PreTrainedConfig | dict | None = None
    languages: list[str] = field(default_factory=list)
    int8_weights: bool = False
    format_version: int = FORMAT_VERSION

    @classmethod
    def from_dict(cls, config_dict: dict[str, Any], **kwargs: Any) -> Any:
        """As in transformers, but a saved config that is incomplete or wrong is an error that names the setting."""
        source = f"the config.json of {kwargs.get('name_or_path') or 'this model'}"
        if config_dict.get("format_version") in range(1, FORMAT_VERSION + 1):
            check_saved_settings({"model_type": cls.model_type, **config_dict}, source)
        try:
            return super().from_dict(config_dict, **kwargs)
        except (StrictDataclassError, AttributeError, KeyError, TypeError, ValueError) as error:
            raise AspectraError(f"A setting in {source} is wrong: {' '.join(str(error).split()):.200}") from error

    @classmethod
    def setting_types(cls) -> dict[str, Any]:
        """The type of each field that this class adds to those of transformers, apart from how the model is stored."""
        others = {*_STORAGE_FIELDS, *(setting.name for setting in fields(PreTrainedConfig))}
        return {setting.name: setting.type for setting in fields(cls) if setting.name not in others}

    def settings(self) -> dict[str, Any]:
        """The values of `setting_types`."""
        return {name: getattr(self, name) for name in self.setting_types()}

    def check(self) -> None:
        """Raise for a setting that the model cannot use."""
        check_types(self.settings(), self.setting_types())
        check_ranges(self.settings())
        is_code = re.compile(r"[a-z]{2,3}([-_]\w+)*").fullmatch
        self._require("ISO 639 codes, such as en or de", lambda codes: all(map(is_code, codes)), "languages")

    def _require_positive(self, *names: str) -> None:
        self._require("above 0", lambda value: value > 0, *names)

    def _require(self, wanted: str, holds: Callable[[Any], bool], *names: str) -> None:
        for name in names:
            if not holds(getattr(self, name)):
                raise AspectraError(f"{name} is {getattr(self, name)!r}; it must be {wanted}.")
