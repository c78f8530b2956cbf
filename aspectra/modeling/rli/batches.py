"""The tensors that RLI trains on."""

from collections.abc import Sequence

import torch
from torch import Tensor

from aspectra.modeling.triplet_targets import TrainingRow, collate
from aspectra.text.windows import WindowEncoder


def rli_batch(rows: Sequence[TrainingRow], encoder: WindowEncoder) -> dict[str, Tensor]:
    """The arguments of `RliForTripletExtraction.forward`."""
    batch = collate(rows, encoder)
    most = max(len(row.sources) for row in rows)
    batch["sources"] = torch.tensor([row.sources + (-1,) * (most - len(row.sources)) for row in rows])
    batch["probabilities"] = torch.tensor([each for row in rows for each in row.probabilities]).reshape(-1, 3)
    lone = [(i, *span) for i, row in enumerate(rows) for span in row.lone_opinions]
    batch["lone_opinions"] = torch.tensor(lone, dtype=torch.long).reshape(-1, 3)
    batch["explicit"] = torch.tensor([row.explicit for row in rows])
    batch["requests"] = torch.tensor([each for row in rows for each in row.requests], dtype=torch.float)
    batch["labelled"] = torch.tensor([row.labelled for row in rows])
    return batch
