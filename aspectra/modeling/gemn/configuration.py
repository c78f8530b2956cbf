"""GEMN's settings."""

from typing import ClassVar

from aspectra.errors import AspectraError
from aspectra.modeling.configuration import AspectraConfig, Paper
from aspectra.text.graphs import GRAPHS, KERNELS

_CHOICES = {
    "memory": ("transformer", "lstm", "bilstm"),
    "content_score": ("dot", "general", "concatenation"),
    "content_activation": ("softmax", "tanh"),
    "mixing": ("multiplication", "addition", "concatenation", "content_only", "graph_only"),
    "graph": GRAPHS,
    "kernel": tuple(KERNELS),
}


class GemnConfig(AspectraConfig):
    """Configuration of `GemnForAspectSentiment`.

    Args:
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
        temperature: The logits are divided by it before they become scores. `aspectra calibrate` sets it.
    """

    model_type = "gemn"
    paper = Paper(
        "GEMN",
        "Graph Enhanced Memory Networks for Sentiment Analysis",
        ("Zhao Xu", "Romain Vial", "Kristian Kersting"),
        2017,
    )
    shape_fields: ClassVar[tuple[str, ...]] = ("memory", "memory_size", "content_score", "mixing", "hops")
    onnx_fields: ClassVar[tuple[str, ...]] = ("content_activation", "mixing", "hops")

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
    temperature: float = 1.0

    def check(self) -> None:
        super().check()
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise AspectraError(f"There is no {name} {getattr(self, name)!r}. Choose from {', '.join(choices)}.")
        self._require_positive("memory_size", "hops", "length_scale", "kernel_shape", "graph_decay", "temperature")
        if self.kernel == "gamma_exponential" and self.kernel_shape > 2:
            raise AspectraError(f"kernel_shape is {self.kernel_shape}; the γ of gamma_exponential is at most 2.")
        if self.memory == "bilstm" and self.memory_size % 2:
            raise AspectraError(f"memory_size is {self.memory_size}; the two directions of bilstm need an even one.")
