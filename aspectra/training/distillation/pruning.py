"""Makes a faster encoder of a BERT-like one: fewer layers, and narrower feed-forward layers."""

import random
from collections.abc import Sequence
from copy import deepcopy

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from aspectra.errors import AspectraError

_SAMPLE = 256


def prune_encoder(
    backbone: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, texts: Sequence[str], layers: int, width: int
) -> None:
    """Keep `layers` evenly spaced layers, and in each the `width` neurons that do most on `texts`. 0 keeps all."""
    config, stack = backbone.config, getattr(getattr(backbone, "encoder", None), "layer", None)
    if stack is None or not hasattr(stack[0], "intermediate"):
        raise AspectraError(f"Only a BERT-like encoder can be made smaller, and this one is a {config.model_type}.")
    layers, width = layers or len(stack), width or config.intermediate_size
    if not (0 < layers <= len(stack) and 0 < width <= config.intermediate_size):
        raise AspectraError(
            f"The encoder has {len(stack)} layers, with {config.intermediate_size} feed-forward neurons in each. "
            f"It cannot keep {layers} with {width}."
        )
    kept = [stack[i] for i in torch.linspace(0, len(stack) - 1, layers).round().int()]
    backbone.encoder.layer = nn.ModuleList(kept)
    if width < config.intermediate_size:
        for layer, activity in zip(kept, _activations(backbone, tokenizer, texts), strict=True):
            _narrow(layer.intermediate.dense, layer.output.dense, activity, width)
    config.num_hidden_layers, config.intermediate_size = layers, width


@torch.no_grad()
def _activations(backbone: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, texts: Sequence[str]) -> list[Tensor]:
    """[tokens, neurons] of each layer, on a sample of the texts."""
    sample = random.Random(0).sample(list(texts), min(len(texts), _SAMPLE))
    tokenizer = deepcopy(tokenizer)  # It remembers the truncation, and would be saved with it.
    batch = tokenizer(sample, padding=True, truncation=True, max_length=32, return_tensors="pt").to(backbone.device)
    found: list[Tensor] = []
    hooks = [
        layer.intermediate.register_forward_hook(lambda _, __, output: found.append(output[batch.attention_mask > 0]))
        for layer in backbone.encoder.layer
    ]
    backbone.eval()(**batch)
    for hook in hooks:
        hook.remove()
    return found


@torch.no_grad()
def _narrow(up: nn.Linear, down: nn.Linear, activity: Tensor, width: int) -> None:
    """A neuron counts by how much its output varies. The mean output of one that goes is added to the bias."""
    order = (activity.std(0) * down.weight.norm(dim=0)).argsort(descending=True)
    keep, drop = order[:width], order[width:]
    down.bias.add_(down.weight[:, drop] @ activity.mean(0)[drop])
    up.weight, up.bias, down.weight = map(nn.Parameter, (up.weight[keep], up.bias[keep], down.weight[:, keep]))
    up.out_features = down.in_features = width
