"""Length-sorted batches, and what a back end does with them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Protocol

import numpy as np

from aspectra.text.windows import Words, count_tokens

Arrays = Mapping[str, np.ndarray]


class Backend(Protocol):
    """Runs a model. Its inputs are those of `WindowEncoder.pack`, its outputs the fields of the model's output."""

    name: str
    token_budget: int  # The tokens in a batch, unless the user sets a batch size.
    pads: bool  # If not, all windows in a batch have the same number of tokens.

    def run(self, batches: Iterable[Arrays]) -> Iterator[Arrays]: ...


def sorted_batches(windows: Iterable[Words], backend: Backend, batch_size: int | None) -> Iterator[list[Words]]:
    """Batches of like length. The longest come first, so that parallel streams end together."""
    batch: list[Words] = []
    longest = 0
    for words in sorted(windows, key=count_tokens, reverse=True):
        length = count_tokens(words)
        full = len(batch) >= batch_size if batch_size else (len(batch) + 1) * longest > backend.token_budget
        if batch and (full or (length != longest and not backend.pads)):
            yield batch
            batch = []
        if not batch:
            longest = length
        batch.append(words)
    if batch:
        yield batch
