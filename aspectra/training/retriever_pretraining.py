"""RLI's §5.1: before joint training, teach the retriever that triplets of one sentiment are relevant to each other."""

from collections.abc import Mapping, Sequence
from copy import deepcopy

import torch
from torch import Tensor, nn

from aspectra.errors import AspectraError
from aspectra.modeling.rli.modeling import RliForTripletExtraction
from aspectra.modeling.rli.retrieval import Retriever

RETRIEVER_RATE = 1e-5  # The paper's.
_EPOCHS, _BATCH = 10, 64  # Where only W learns.
_ENCODER_EPOCHS = 2

# The loss is lowest where every query of a sentiment finds the same few entries, so W alone is trained only for as long
# as a sample of queries finds this share of the distinct entries that it found before.
_LEAST_VARIETY = 0.8
_SAMPLED_QUERIES = 1000


def ranking_loss(queries: Tensor, same: Tensor, different: Tensor) -> Tensor:
    """(1 − s₊)² + s₋², where s is a query's cosine with the key of a triplet of the same or of another sentiment."""
    cosine = nn.functional.cosine_similarity
    return ((1 - cosine(queries, same)) ** 2 + cosine(queries, different) ** 2).mean()


def draw_partners(labels: Tensor) -> tuple[Tensor, Tensor]:
    """For each triplet, a random one with its sentiment and a random one with another."""
    same, different = torch.empty_like(labels), torch.empty_like(labels)
    for label in labels.unique():
        members = labels == label
        for partners, pool in (same, members.nonzero()[:, 0]), (different, (~members).nonzero()[:, 0]):
            partners[members] = pool[torch.randint(len(pool), (int(members.sum()),))]
    return same, different


def pretrain_relevance(retriever: Retriever, keys: Tensor, labels: Tensor) -> None:
    """For a trained model: train W alone, on the fixed `keys` [triplets, key_size] of model-labelled triplets."""
    _check(retriever, labels)
    shuffled = keys[torch.randperm(len(keys))]
    least = _LEAST_VARIETY * _distinct_neighbors(retriever, shuffled)
    optimizer = torch.optim.Adam(retriever.relevance.parameters(), RETRIEVER_RATE)
    for _ in range(_EPOCHS):
        before = deepcopy(retriever.relevance.state_dict())
        same, different = draw_partners(labels)
        for batch in torch.randperm(len(keys), device=keys.device).split(_BATCH):
            ranking_loss(retriever.query(keys[batch]), keys[same[batch]], keys[different[batch]]).backward()
            optimizer.step()
            optimizer.zero_grad()
        if _distinct_neighbors(retriever, shuffled) < least:
            retriever.relevance.load_state_dict(before)
            return


def pretrain_encoder(model: RliForTripletExtraction, batches: Sequence[Mapping[str, Tensor]]) -> None:
    """For a new model: train all that the relevance depends on. A triplet's partners come from its own batch."""
    _check(model.retriever, torch.cat([batch["labels"][:, 5] for batch in batches]))
    mixed = [batch for batch in batches if len(batch["labels"][:, 5].unique()) > 1]
    optimizer = torch.optim.Adam(model.parameters(), RETRIEVER_RATE)
    model.train()
    for _ in range(_ENCODER_EPOCHS):
        for number in torch.randperm(len(mixed)).tolist():
            batch = {name: tensor.to(model.device) for name, tensor in mixed[number].items()}
            keys, (same, different) = model.label_keys(batch), draw_partners(batch["labels"][:, 5])
            ranking_loss(model.retriever.query(keys), keys[same], keys[different]).backward()
            optimizer.step()
            optimizer.zero_grad()


@torch.no_grad()
def _distinct_neighbors(retriever: Retriever, keys: Tensor) -> int:
    """How many of the other keys the first ones retrieve."""
    count = min(_SAMPLED_QUERIES, max(len(keys) // 4, 1))
    relevance = retriever.query(keys[:count]) @ keys[count:].T
    return len(relevance.topk(min(retriever.config.num_neighbors, len(keys) - count)).indices.unique())


def _check(retriever: Retriever, labels: Tensor) -> None:
    if not retriever.config.num_neighbors or not retriever.config.train_retriever:
        raise AspectraError("Pre-training the retriever needs num_neighbors above 0, and train_retriever.")
    if len(labels.unique()) < 2:
        raise AspectraError("Pre-training the retriever needs triplets of at least two sentiments.")
