"""LoRA (Hu et al. 2021) on the backbone, through peft. The heads train in full."""

from collections.abc import Iterator
from contextlib import contextmanager

from torch import nn
from transformers import PreTrainedModel

from aspectra.errors import AspectraError, require_extra


def lora_targets(model: PreTrainedModel) -> list[str]:
    require_extra("train", "peft")
    targets = [name for name, module in model.backbone.named_modules() if isinstance(module, nn.Linear)]
    if not targets:
        raise AspectraError("This model's backbone is only word vectors, so LoRA has nothing to adapt. Leave it off.")
    return targets


@contextmanager
def lora_adapters(model: PreTrainedModel, rank: int, alpha: float) -> Iterator[None]:
    """Inside the block the backbone is frozen, with an adapter on each linear layer. After it, they are merged in.

    The model stays the same object, so a checkpoint holds the heads and the store too. An adapter file would not.
    """
    from peft import LoraConfig, LoraModel

    trained = {name: parameter.requires_grad for name, parameter in model.backbone.named_parameters()}
    config = LoraConfig(r=rank, lora_alpha=alpha, target_modules=lora_targets(model))
    adapted = LoraModel(model.backbone, config, "default")
    try:
        yield
    finally:
        adapted.merge_and_unload()
        for name, parameter in model.backbone.named_parameters():
            parameter.requires_grad_(trained[name])
