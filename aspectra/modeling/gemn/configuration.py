"""GEMN's settings."""

from typing import Any, ClassVar

from transformers import AutoConfig, PreTrainedConfig
from transformers.configuration_utils import SubConfigSpec

from aspectra.checkpoint_format import FORMAT_VERSION
from aspectra.errors import AspectraError
from aspectra.text.graphs import KERNELS

_CHOICES = {
    "memory": ("transformer", "lstm", "bilstm"),
    "content_score": ("dot", "general", "concatenation"),
    "content_activation": ("softmax", "tanh"),
    "mixing": ("multiplication", "addition", "concatenation", "content_only", "graph_only"),
    "graph": ("chain", "dependency", "constituency"),
    "kernel": tuple(KERNELS),
}


class GemnConfig(PreTrainedConfig):
    """Configuration of `GemnForAspectSentiment`.

    Args:
        backbone_config: The encoder's own configuration, or that of the word vectors under an LSTM.
        max_tokens: The size of a window. A longer sentence is read in overlapping windows.
        memory: What makes the memories: the backbone itself, or an LSTM over its word vectors, as in the paper.
        memory_size: The size of a memory, and of the question.
        content_score: The f of Eq. 2.
        content_activation: What turns scores into attention, in Eq. 1 and 11.
        mixing: The h of Eq. 10, or one of the two attentions alone.
        hops: The levels of Eq. 12 and 13.
        graph: What links the words: their order, spaCy's dependency tree, or the user's constituency tree.
        kernel: Eq. 4, 5 or 6.
        length_scale: The kernel's ℓ, as a share of the graph's diameter.
        kernel_shape: The α of Eq. 5, or the γ of Eq. 6.
        graph_decay: The ε that is added to the Laplacian, as a share of the mean degree.
        head_dropout: Dropout before the last layer.
        input_dropout: Dropout on the LSTM's input.
        recurrent_dropout: Dropout on the LSTM's recurrent connections.
        int8_weights: Whether the weights file holds int8 matrices. They load as float32.
        format_version: The version of the checkpoint format.
    """

    model_type = "gemn"
    sub_configs_defaults: ClassVar[dict[str, Any]] = {
        "backbone_config": SubConfigSpec(config_class=AutoConfig, model_type="bert")
    }
    # The settings that the weights' shapes depend on, and those that an exported graph fixes as well.
    shape_fields: ClassVar[tuple[str, ...]] = ("memory", "memory_size", "content_score", "mixing", "hops")
    graph_fields: ClassVar[tuple[str, ...]] = ("content_activation", "mixing", "hops")

    backbone_config: PreTrainedConfig | dict | None = None
    max_tokens: int = 128
    memory: str = "transformer"
    memory_size: int = 128
    content_score: str = "general"
    content_activation: str = "softmax"
    mixing: str = "multiplication"
    hops: int = 2
    graph: str = "dependency"
    kernel: str = "squared_exponential"
    length_scale: float = 0.1
    kernel_shape: float = 1.0
    graph_decay: float = 0.1
    head_dropout: float = 0.2
    input_dropout: float = 0.5
    recurrent_dropout: float = 0.3
    int8_weights: bool = False
    format_version: int = FORMAT_VERSION

    def check(self) -> None:
        """Raise for a setting that the model cannot use."""
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise AspectraError(f"There is no {name} {getattr(self, name)!r}. Choose from {', '.join(choices)}.")
        for name in "memory_size", "hops", "length_scale", "kernel_shape", "graph_decay":
            if not getattr(self, name) > 0:
                raise AspectraError(f"{name} is {getattr(self, name)}; it must be above 0.")
        if self.kernel == "gamma_exponential" and self.kernel_shape > 2:
            raise AspectraError(f"kernel_shape is {self.kernel_shape}; the γ of gamma_exponential is at most 2.")
        if self.memory == "bilstm" and self.memory_size % 2:
            raise AspectraError(f"memory_size is {self.memory_size}; the two directions of bilstm need an even one.")
