"""Matrices as int8 with a scale for each row: the bundled weights and the ONNX model hold the same numbers."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

SCALE_SUFFIX = "_scale"
SMALLEST_MATRIX = 2**14  # A smaller one saves too little to be worth its rounding error.
# Without VNNI, x86 adds two uint8 × int8 products in 16 bits: 2 × 255 × 63 fits there, and 2 × 255 × 127 saturates.
_LARGEST_VALUE = 63


def large_matrices(model: nn.Module) -> Iterator[tuple[nn.Module, str, str]]:
    """Each matrix that is worth quantising: its module, its name there, and its name in the state dict."""
    for name, tensor in model.state_dict().items():
        if tensor.ndim == 2 and tensor.is_floating_point() and tensor.numel() >= SMALLEST_MATRIX:
            path, _, attribute = name.rpartition(".")
            yield model.get_submodule(path), attribute, name


def quantize(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """[rows, columns] to int8 values and scales [rows]. Quantising the product again gives the same of both."""
    matrix = matrix.detach().float()
    # A scale with few digits makes that product exact.
    scale = (matrix.abs().amax(1) / _LARGEST_VALUE).clamp(min=1e-12).bfloat16().float()
    return (matrix / scale.unsqueeze(1)).round().to(torch.int8), scale


def rounded(matrix: Tensor) -> Tensor:
    """The nearest matrix that int8 can hold, in float32."""
    values, scale = quantize(matrix)
    return values * scale.unsqueeze(1)


def int8_state_dict(model: nn.Module) -> dict[str, Tensor]:
    state = model.state_dict()
    for _, _, name in large_matrices(model):
        state[name], state[name + SCALE_SUFFIX] = quantize(state[name])
    return state


def expect_scales(model: nn.Module) -> None:
    """Make room for the scales, so that the stock loader reads them. It reads the int8 values as floats."""
    for module, attribute, _ in large_matrices(model):
        module.register_buffer(attribute + SCALE_SUFFIX, torch.ones(len(getattr(module, attribute))))


@torch.no_grad()
def apply_scales(model: nn.Module) -> None:
    for module, attribute, _ in large_matrices(model):
        getattr(module, attribute).mul_(getattr(module, attribute + SCALE_SUFFIX).unsqueeze(1))
        delattr(module, attribute + SCALE_SUFFIX)
