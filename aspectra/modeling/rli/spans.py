"""From words [batch, words, size] to candidate spans (Eq. 3)."""

import torch
from torch import Tensor, nn

from aspectra.modeling.pairs import SpanEncoder
from aspectra.modeling.rli.configuration import RliConfig
from aspectra.modeling.words import Spans

INVALID, ASPECT, OPINION = range(3)


class SpanDetector(nn.Module):
    """Eq. 3: is a span invalid, an aspect or an opinion?

    Span number `first * max_span_width + width - 1` of a row starts at word `first`.
    """

    def __init__(self, config: RliConfig, word_size: int) -> None:
        super().__init__()
        self.max_width = config.max_span_width
        self.encoder = SpanEncoder(word_size, config.head_size, config.max_span_width, config.pair_features)
        self.dropout = nn.Dropout(config.hidden_dropout)
        self.output = nn.Linear(config.head_size, 3 * len(config.conventions))

    def forward(self, words: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """The logits [batch, spans, 3 for each convention], and which spans end inside their row [batch, spans]."""
        row = torch.arange(words.shape[0], device=words.device).unsqueeze(1)
        first, last = self.bounds(torch.arange(words.shape[1] * self.max_width, device=words.device).unsqueeze(0))
        exists = last < lengths.unsqueeze(1)
        encoded = self.encoder(words, Spans(row, first, torch.where(exists, last, first)))
        return self.output(self.dropout(encoded.relu())), exists

    def number(self, spans: Spans) -> Tensor:
        return spans.first * self.max_width + spans.last - spans.first

    def bounds(self, number: Tensor) -> tuple[Tensor, Tensor]:
        first = number // self.max_width
        return first, first + number % self.max_width


def prune(scores: Tensor, quota: Tensor, most: int, floor: float) -> tuple[Tensor, Tensor]:
    """§4.2: the numbers of each row's best `most` spans, and which to keep, both [batch, most].

    A row keeps its best span, and more up to its `quota` while they score at least `floor`. Scores of spans that do
    not exist are negative.
    """
    best, numbers = nn.functional.pad(scores, (0, most), value=-1.0).topk(most)
    rank = torch.arange(most, device=scores.device)
    return numbers, (rank == 0) | ((rank < quota.unsqueeze(1)) & (best >= floor))


def best_of_each_row(rows: Tensor, scores: Tensor, most: int) -> Tensor:
    """The numbers of each row's `most` best pairs, for pairs with `rows` and `scores` [pairs]."""
    order = scores.argsort(descending=True, stable=True)
    rows, by_row = rows[order].sort(stable=True)
    rank = torch.arange(len(rows), device=rows.device) - torch.searchsorted(rows, rows)
    return order[by_row][rank < most]
