"""Keeps what a model knew, by averaging its fine-tuned and its starting weights (WiSE-FT, Wortsman et al. 2022)."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import nn


@contextmanager
def mixing_with_start(model: nn.Module, share: float) -> Iterator[None]:
    """After the block, each weight goes back by this share of the way that it moved in the block."""
    start = {name: weight.detach().to("cpu", copy=True) for name, weight in model.named_parameters()} if share else {}
    yield
    with torch.no_grad():
        for name, weight in model.named_parameters() if share else ():
            weight.lerp_(start[name].to(weight), share)
