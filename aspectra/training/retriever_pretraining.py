"""RLI's §5.1: before joint training, teach the relevance function that like sentiments are relevant."""

import torch
from torch import Tensor

from aspectra.errors import AspectraError
from aspectra.modeling.rli.retrieval import Retriever

_EPOCHS, _BATCH, _LEARNING_RATE = 10, 64, 1e-3


def ranking_loss(same: Tensor, different: Tensor) -> Tensor:
    """(1 − s₊)² + s₋², where s is the sigmoid of the relevance to a triplet of the same or of another sentiment."""
    return ((1 - same.sigmoid()) ** 2 + different.sigmoid() ** 2).mean()


def draw_partners(labels: Tensor) -> tuple[Tensor, Tensor]:
    """For each triplet, a random one with its sentiment and a random one with another."""
    same, different = torch.empty_like(labels), torch.empty_like(labels)
    for label in labels.unique():
        members = labels == label
        for partners, pool in (same, members.nonzero()[:, 0]), (different, (~members).nonzero()[:, 0]):
            partners[members] = pool[torch.randint(len(pool), (int(members.sum()),))]
    return same, different


def pretrain_retriever(retriever: Retriever, keys: Tensor, labels: Tensor) -> None:
    """Train W alone, on the fixed `keys` [triplets, key_size] of model-labelled triplets."""
    if not retriever.config.num_neighbors or not retriever.config.train_retriever:
        raise AspectraError("Pre-training the retriever needs --num_neighbors above 0 and --train_retriever true.")
    if len(labels.unique()) < 2:
        raise AspectraError("Pre-training the retriever needs triplets of at least two sentiments.")
    optimizer = torch.optim.Adam(retriever.relevance.parameters(), _LEARNING_RATE)
    for _ in range(_EPOCHS):
        same, different = draw_partners(labels)
        for batch in torch.randperm(len(keys), device=keys.device).split(_BATCH):
            queries = retriever.query(keys[batch])
            ranking_loss((queries * keys[same[batch]]).sum(1), (queries * keys[different[batch]]).sum(1)).backward()
            optimizer.step()
            optimizer.zero_grad()
