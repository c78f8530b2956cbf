"""Reading words and spans out of encoded words [batch, words, size]."""

from typing import NamedTuple

from torch import Tensor, nn


class Spans(NamedTuple):
    """Three integer tensors of one shape. `first` and `last` are words of `row`."""

    row: Tensor
    first: Tensor
    last: Tensor


def pick(words: Tensor, row: Tensor, position: Tensor) -> Tensor:
    """`words[row, position]`, in a form whose backward pass is fast on a CPU."""
    return nn.functional.embedding(row * words.shape[1] + position, words.flatten(0, 1))


def span_mean(words: Tensor, spans: Spans) -> Tensor:
    sums = nn.functional.pad(words.float().cumsum(1), (0, 0, 1, 0))
    total = pick(sums, spans.row, spans.last + 1) - pick(sums, spans.row, spans.first)
    return (total / (spans.last - spans.first + 1).unsqueeze(-1)).to(words.dtype)
