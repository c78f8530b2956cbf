"""One hop of the output module (Eq. 1, 2 and 9 to 11). Graph attention itself is in `aspectra.text.graphs`.

Memories are [aspects, words, size], questions [aspects, size], and attention is [aspects, words].
"""

import torch
from torch import Tensor, nn

from aspectra.modeling.gemn.configuration import GemnConfig


class ContentScore(nn.Module):
    """Eq. 2: f(m, u) for each word."""

    def __init__(self, kind: str, size: int) -> None:
        super().__init__()
        self.question = nn.Identity() if kind == "dot" else nn.Linear(size, size, bias=False)
        # A[u; m] is the sum of two products, so the question is not repeated for each word.
        self.memory = nn.Linear(size, size, bias=False) if kind == "concatenation" else None
        self.vector = nn.Linear(size, 1, bias=False) if kind == "concatenation" else None

    def forward(self, memories: Tensor, question: Tensor) -> Tensor:
        question = self.question(question).unsqueeze(1)
        if self.memory is None or self.vector is None:
            return (question * memories).sum(-1)
        return self.vector((question + self.memory(memories)).tanh()).squeeze(-1)


class Hop(nn.Module):
    """Reads the memories for a question, by their content and by their place in the graph."""

    def __init__(self, config: GemnConfig) -> None:
        super().__init__()
        size = config.memory_size
        self.config = config
        self.score = None if config.mixing == "graph_only" else ContentScore(config.content_score, size)
        self.join = nn.Linear(2 * size, size, bias=False) if config.mixing == "concatenation" else None  # B in Eq. 10.

    def forward(self, memories: Tensor, question: Tensor, graph: Tensor, real: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The output o [aspects, size], the content attention p, and the mixed attention. `real` is not padding."""
        if self.score is None:
            return _read(memories, graph), torch.zeros_like(graph), graph
        scores = self.score(memories, question).float()
        content = self._activate(scores, real)
        if self.config.mixing == "multiplication":
            mixed = self._activate(graph * scores, real)  # Eq. 11.
        else:
            mixed = content if self.config.mixing == "content_only" else content + graph
        if self.join is None:
            return _read(memories, mixed), content, mixed
        return self.join(torch.cat([_read(memories, content), _read(memories, graph)], -1)), content, mixed

    def _activate(self, scores: Tensor, real: Tensor) -> Tensor:
        if self.config.content_activation == "tanh":
            return scores.tanh() * real
        return scores.masked_fill(~real, -torch.inf).softmax(-1)


def _read(memories: Tensor, attention: Tensor) -> Tensor:
    """Σ aᵢ mᵢ, as in Eq. 1 and 9."""
    return (attention.unsqueeze(-1) * memories).sum(1).to(memories.dtype)
