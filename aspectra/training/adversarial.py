"""Adversarial training: a batch is learned twice, the second time with the embeddings that its loss likes least."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn


def adversarial_step(learn: Callable[[], Tensor], embeddings: nn.Module, distance: float) -> Tensor:
    """Run `learn`, a forward and backward pass, and again with each window moved `distance` up its loss's gradient.

    Returns the first loss. The gradients of the two passes add up.
    """
    shifts: list[Tensor] = []

    def watch(_module: nn.Module, _ids: Any, vectors: Tensor) -> Tensor:
        shifts.append(torch.zeros_like(vectors, requires_grad=True))  # The embeddings themselves may be frozen.
        return vectors + shifts[-1]

    def move(_module: nn.Module, _ids: Any, vectors: Tensor) -> Tensor:
        gradient = shifts.pop(0).grad
        assert gradient is not None
        return vectors + distance * nn.functional.normalize(gradient.flatten(1)).view_as(vectors)

    with embeddings.register_forward_hook(watch):
        loss = learn()
    with embeddings.register_forward_hook(move):
        learn()
    return loss
