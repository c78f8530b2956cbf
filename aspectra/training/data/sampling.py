"""An epoch's batches depend on the seed and the epoch's number alone.

So all processes share one order, and a run that resumes in the middle of an epoch goes on with the same batches.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import torch
from torch.utils.data import Sampler
from transformers.trainer_pt_utils import get_length_grouped_indices


class EpochSampler(Sampler[int]):
    """Batches of like length, in random order. The stock order ends each epoch on its shortest sentences."""

    def __init__(self, lengths: Sequence[int], batch_size: int, epoch_seed: Callable[[], int]) -> None:
        self.lengths, self.batch_size, self.epoch_seed = list(lengths), batch_size, epoch_seed

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[int]:
        generator = torch.Generator().manual_seed(self.epoch_seed())
        rows = torch.tensor(get_length_grouped_indices(self.lengths, self.batch_size, generator=generator))
        whole = len(rows) - len(rows) % self.batch_size
        batches = rows[:whole].view(-1, self.batch_size)
        order = torch.randperm(len(batches), generator=generator)
        return iter([*batches[order].flatten().tolist(), *rows[whole:].tolist()])


@contextmanager
def seeded_random(seed: int) -> Iterator[None]:
    """Seed `random` for the block only."""
    state = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(state)
