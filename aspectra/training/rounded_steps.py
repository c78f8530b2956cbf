"""Training with quantisation: each step is computed on the weights as int8 will round them."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import TrainerCallback

from aspectra.modeling.int8 import large_matrices, rounded


class RoundedSteps(TrainerCallback):
    """The gradient of the rounded weights is applied to the exact ones: the straight-through estimate."""

    def __init__(self) -> None:
        self._exact: list[tuple[Tensor, Tensor]] = []

    @torch.no_grad()
    def on_step_begin(self, *_: Any, model: nn.Module, **__: Any) -> None:
        for module, attribute, _name in large_matrices(model):
            if isinstance(weight := getattr(module, attribute), nn.Parameter):
                self._exact.append((weight, weight.clone()))
                weight.copy_(rounded(weight))

    @torch.no_grad()
    def on_pre_optimizer_step(self, *_: Any, **__: Any) -> None:
        while self._exact:
            weight, exact = self._exact.pop()
            weight.copy_(exact)
