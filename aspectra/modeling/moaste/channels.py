"""The sequences that the three channels write (§3.2.2 and Figure 2).

A pointer is a position in `<s>, the words, </s>`, so word i has pointer i + 1. A sequence is each span's first and last
pointer, in text order, and then `END`. The two symbols that open it are the decoder's prompt, and are not predicted.
"""

from collections.abc import Iterable, Sequence
from itertools import chain

import torch
from torch import Tensor

ASPECT, OPINION, AUXILIARY = range(3)
END = -1  # As an index it is the last class, after all pointers.
PADDING = -100

Span = tuple[int, int]


def _separate(spans: Iterable[Span]) -> list[Span]:
    """The spans that one channel can write: in order, and of two that overlap, the one that ends first."""
    kept: list[Span] = []
    for first, last in sorted(spans, key=lambda span: span[::-1]):
        if not kept or first > kept[-1][1]:
            kept.append((first, last))
    return kept


def _terms(targets: Sequence[Sequence[int]]) -> list[list[Span]]:
    """The aspects and the opinions that get written. A target starts with the first and last word of each."""
    return [_separate((target[i], target[i + 1]) for target in targets) for i in (0, 2)]


def writable(targets: Sequence[Sequence[int]]) -> list[Sequence[int]]:
    """The targets whose aspect and opinion both get written."""
    aspects, opinions = _terms(targets)
    return [target for target in targets if tuple(target[:2]) in aspects and tuple(target[2:4]) in opinions]


def channel_sequences(targets: Sequence[Sequence[int]], length: int) -> list[list[int]]:
    """The three sequences of a window of `length` words."""
    aspects, opinions = ([(first + 1, last + 1) for first, last in spans] for spans in _terms(targets))
    others, free = [], 0
    for first, last in [*sorted(aspects + opinions), (length + 2, length + 2)]:
        if first > free:
            others.append((free, first - 1))
        free = max(free, last + 1)
    return [[*chain.from_iterable(spans), END] for spans in (aspects, opinions, others)]


def target_sequences(labels: Tensor, lengths: Tensor, channels: int) -> Tensor:
    """From labels [triplets, 6] to the first `channels` sequences of each row: [batch, channels, steps], padded."""
    targets: list[list[list[int]]] = [[] for _ in range(len(lengths))]
    for row, *target in labels.tolist():
        targets[row].append(target)
    sequences = [
        torch.tensor(sequence)
        for of_row, length in zip(targets, lengths.tolist(), strict=True)
        for sequence in channel_sequences(of_row, length)[:channels]
    ]
    padded = torch.nn.utils.rnn.pad_sequence(sequences, batch_first=True, padding_value=PADDING)
    return padded.unflatten(0, (-1, channels)).to(labels.device)


def allowed_pointers(written: Tensor, lengths: Tensor, classes: int, max_width: int) -> Tensor:
    """What the aspect or the opinion channel may write before and after each of `written` [rows, steps].

    A span starts at a word after the previous span, and ends at a word within `max_width`. `END` comes between spans.
    Returns a mask [rows, steps + 1, classes].
    """
    pointer = torch.arange(classes, device=written.device)
    previous = torch.nn.functional.pad(written, (1, 0)).unsqueeze(2)
    inside = pointer <= lengths.view(-1, 1, 1)
    opens = (inside & (pointer > previous)) | (pointer == classes - 1)
    closes = inside & (pointer >= previous) & (pointer < previous + max_width)
    is_open = torch.arange(previous.shape[1], device=written.device).unsqueeze(1) % 2 == 1
    return torch.where(is_open, closes, opens)


def pair_spans(sequences: Tensor, log_probabilities: Tensor) -> tuple[Tensor, Tensor]:
    """Each aspect with each opinion of its row, as words [pairs, 5], and the probability of their four pointers.

    Both arguments are [batch, channels, steps].
    """
    whole = sequences.shape[2] // 2
    spans = sequences[..., : 2 * whole].unflatten(2, (whole, 2)) - 1
    scores = log_probabilities[..., : 2 * whole].unflatten(2, (whole, 2)).sum(3)
    exists = spans[..., 0] >= 0
    row, i, j = (exists[:, ASPECT, :, None] & exists[:, OPINION, None, :]).nonzero().unbind(1)
    pairs = torch.cat([row.unsqueeze(1), spans[row, ASPECT, i], spans[row, OPINION, j]], 1)
    return pairs, (scores[row, ASPECT, i] + scores[row, OPINION, j]).exp()
