"""Rounds a fine-tuned model to int8 without losing the fine-tuning.

The weights of an int8 model lie on its grid, and a short run moves most of them by less than half a step. Rounded to
the nearest value, as in an export, they would go back to where they were. So each column's rounding error is passed
on to the columns that can make up for it on real inputs (GPTQ, Frantar et al. 2023).
"""

from collections.abc import Iterable, Mapping

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from aspectra.modeling.int8 import large_matrices, quantize, rounded

_DAMPING, _BLOCK = 0.01, 64


def large_layers(model: nn.Module) -> list[nn.Linear]:
    return [module for module, _, _ in large_matrices(model) if isinstance(module, nn.Linear)]


def is_rounded(model: nn.Module) -> bool:
    """Whether the linear layers hold exactly what int8 can."""
    layers = large_layers(model)
    return bool(layers) and all(torch.equal(layer.weight, rounded(layer.weight)) for layer in layers)


@torch.no_grad()
def round_layers(model: PreTrainedModel, batches: Iterable[Mapping[str, Tensor]]) -> None:
    """Put the linear layers' weights on the grid, so that their outputs on `batches` change least."""
    moments: dict[nn.Module, Tensor] = {}

    def watch(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        rows = inputs[0].flatten(0, -2).float()
        with torch.autocast(rows.device.type, enabled=False):
            moments[layer] = moments.get(layer, 0) + (rows.T @ rows).double()

    hooks = [layer.register_forward_pre_hook(watch) for layer in large_layers(model)]
    model.eval()
    for batch in batches:
        model(**{name: tensor.to(model.device) for name, tensor in batch.items()})
    for hook in hooks:
        hook.remove()
    for layer in large_layers(model):
        moment = moments.get(layer, torch.eye(layer.in_features))
        layer.weight.copy_(compensated(layer.weight.cpu(), moment.cpu()))


@torch.no_grad()
def round_to_nearest(model: nn.Module) -> None:
    for module, attribute, _ in large_matrices(model):
        matrix = getattr(module, attribute)
        matrix.copy_(rounded(matrix))


def compensated(weight: Tensor, moment: Tensor) -> Tensor:
    """`weight` [outputs, inputs] on the grid of `quantize`. `moment` [inputs, inputs] sums the inputs' xxᵀ."""
    nearest, scale = quantize(weight)
    largest = nearest.abs().max().float()
    damping = _DAMPING * moment.diagonal().mean() + 1e-8
    inverse = torch.cholesky_inverse(torch.linalg.cholesky(moment + damping * torch.eye(len(moment))))
    shares = torch.linalg.cholesky(inverse, upper=True).float()
    # In steps, with a row for each input. An output's largest weight sets its scale, so it keeps its value.
    steps, nearest = (weight / scale[:, None]).T.contiguous(), nearest.T.float()
    for start in range(0, len(steps), _BLOCK):
        stop = min(start + _BLOCK, len(steps))
        errors = torch.empty_like(steps[start:stop])
        for i in range(start, stop):
            value = torch.where(nearest[i].abs() == largest, nearest[i], steps[i].round().clamp(-largest, largest))
            errors[i - start] = (steps[i] - value) / shares[i, i]
            steps[i] = value
            steps[i + 1 : stop] -= shares[i, i + 1 : stop, None] * errors[i - start]
        steps[stop:] -= shares[start:stop, stop:].T @ errors
    return steps.T * scale[:, None]
