"""Length-sorted batches, and what a back end does with them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Protocol, TypeVar

import numpy as np

from aspectra.text.windows import count_tokens

Arrays = Mapping[str, np.ndarray]
Row = TypeVar("Row")


class Backend(Protocol):
    """Runs a model. Its inputs are those of `WindowEncoder.pack`, its outputs the fields of the model's output."""

    name: str
    token_budget: int  # The tokens in a batch, unless the user sets a batch size.
    pads: bool  # If not, all windows in a batch have the same number of tokens.

    def run(self, batches: Iterable[Arrays]) -> Iterator[Arrays]: ...


def sorted_batches(
    rows: Iterable[Row], backend: Backend, batch_size: int | None, tokens: Callable[[Any], int] = count_tokens
) -> Iterator[list[Row]]:
    """Batches of rows with like numbers of `tokens`. The longest come first, so that parallel streams end together."""
    batch: list[Row] = []
    longest = 0
    for row in sorted(rows, key=tokens, reverse=True):
        length = tokens(row)
        full = len(batch) >= batch_size if batch_size else (len(batch) + 1) * longest > backend.token_budget
        if batch and (full or (length != longest and not backend.pads)):
            yield batch
            batch = []
        if not batch:
            longest = length
        batch.append(row)
    if batch:
        yield batch
