"""The triplet store, retrieval from it, and label interpolation (Eq. 2, 4 and 5)."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from aspectra.modeling.rli.configuration import RliConfig
from aspectra.modeling.rli.index import StoreIndex
from aspectra.schema import SENTIMENTS

LABEL_SIZE = 32


class Neighbors(NamedTuple):
    """For each pair, [pairs, L]: rows of the store, their sentiments, and the α of Eq. 5."""

    entries: Tensor
    labels: Tensor
    weights: Tensor


class TripletStore(nn.Module):
    """§4.1: a key [store, key_size] and a sentiment [store] for each training triplet. It holds no text.

    With `config.false_pairs`, pairs that are no triplet follow the triplets, with the class after `SENTIMENTS`.
    """

    keys: Tensor
    labels: Tensor

    def __init__(self, config: RliConfig) -> None:
        super().__init__()
        self.config = config
        self.register_buffer("keys", torch.zeros(config.store_size, config.key_size))
        self.register_buffer("labels", torch.zeros(config.store_size, dtype=torch.uint8))
        self.index: StoreIndex | None = None

    def fill(self, keys: Tensor, labels: Tensor) -> None:
        self.keys, self.labels = keys.to(self.keys, copy=True), labels.to(self.labels, copy=True)
        self.config.store_size = len(keys)
        self.index = None

    def search(self, queries: Tensor, count: int) -> Tensor:
        """The best entries [queries, count] by inner product, as `StoreIndex` finds them in training."""
        return (queries @ self.keys.T).topk(min(count, len(self.keys))).indices

    def _load_from_state_dict(self, state_dict: dict[str, Tensor], prefix: str, *args: Any, **kwargs: Any) -> None:
        # The saved store may have another number of rows.
        if f"{prefix}keys" in state_dict:
            self.fill(state_dict[f"{prefix}keys"], state_dict[f"{prefix}labels"])
        super()._load_from_state_dict(state_dict, prefix, *args, **kwargs)


class Retriever(nn.Module):
    """Eq. 4 and 5: from keys [pairs, key_size] to h(A, O) [pairs, key_size + LABEL_SIZE]."""

    def __init__(self, config: RliConfig) -> None:
        super().__init__()
        self.config = config
        self.store = TripletStore(config)
        self.relevance = nn.Linear(config.key_size, config.key_size, bias=False)  # The W of Eq. 4.
        classes = len(SENTIMENTS) + bool(config.false_pairs)
        self.sentiment = nn.Embedding(classes, LABEL_SIZE)  # The f_sentiment of Eq. 2.

    def query(self, keys: Tensor) -> Tensor:
        """KᵀW, scaled: its dot product with a stored key is the relevance d of Eq. 4."""
        queries = self.relevance(keys) * self.config.key_size**-0.5
        return queries if self.config.train_retriever else queries.detach()

    def forward(self, keys: Tensor, rows: Tensor, sources: Tensor | None) -> tuple[Tensor, Neighbors]:
        if not self.config.num_neighbors or not self.config.store_size:
            nothing = rows.unsqueeze(1)[:, :0]
            return nn.functional.pad(keys, (0, LABEL_SIZE)), Neighbors(nothing, nothing, nothing.float())
        queries = self.query(keys)
        if not self.training:
            entries = self.store.search(queries, self.config.num_neighbors)
        elif self.store.index is None or sources is None:
            raise RuntimeError("Training needs `rebuild_store` first, and each row's `sources`, as `collate` gives.")
        else:
            entries = self.store.index.search(queries, self.config.num_neighbors, rows, sources)
        return self.interpolate(keys, queries, entries)

    def interpolate(self, keys: Tensor, queries: Tensor, entries: Tensor) -> tuple[Tensor, Neighbors]:
        """Eq. 5. The relevance of the chosen entries is computed again here, so that W gets a gradient."""
        found, entries = entries >= 0, entries.clamp(min=0)
        stored, labels = nn.functional.embedding(entries, self.store.keys), self.store.labels[entries].long()
        relevance = (stored * queries.unsqueeze(1)).sum(-1)
        weights = relevance.masked_fill(~found, -1e4).softmax(-1) * found
        values = (weights.unsqueeze(-1) * self.sentiment(labels)).sum(1) * float(self.config.interpolate_labels)
        mixed = keys + (weights.unsqueeze(-1) * stored).sum(1) if self.config.interpolate_keys else keys
        return torch.cat([mixed, values], -1), Neighbors(entries, labels, weights)
