"""Beam search over pointers.

transformers' own search runs every beam of every row until the longest row of the batch ends. Most channels end after
one span and most beams are hopeless by then, so here a hypothesis leaves the batch as soon as it ends or falls behind.
"""

from collections.abc import Callable
from itertools import count
from math import inf

import torch
from torch import Tensor, nn

from aspectra.modeling.moaste.channels import END, PADDING

# Takes each live hypothesis's sequence number [live], its pointers [live, steps], and the hypothesis of the previous
# call that it continues [live]. Gives the log-probabilities of what follows [live, classes], -inf where forbidden.
Step = Callable[[Tensor, Tensor, Tensor], Tensor]


def beam_search(step: Step, sequences: int, beams: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """The best pointers [sequences, steps], padded and without `END`, and the log-probability of each.

    Best is by mean log-probability, which is a length penalty of 1. With one beam the search is greedy.
    """
    owner = parent = torch.arange(sequences, device=device)
    slot = torch.zeros_like(owner)
    written, scores = owner.new_zeros(sequences, 0), torch.zeros(sequences, 0, device=device)
    best, best_scores, best_mean = written, scores, torch.full((sequences,), -inf, device=device)
    for length in count(1):
        following = step(owner, written, parent)
        classes = following.shape[1]
        totals = following.new_full((sequences, beams, classes), -inf)
        totals[owner, slot] = following + scores.sum(1, keepdim=True)
        hypothesis = owner.new_zeros(sequences, beams)
        hypothesis[owner, slot] = torch.arange(len(owner), device=device)
        top, choice = totals.flatten(1).topk(beams)
        source, pointer = hypothesis.gather(1, choice // classes), choice % classes
        ends = pointer == END % classes

        mean, which = (top / length).masked_fill(~ends, -inf).max(1, keepdim=True)
        better, ended = mean > best_mean.unsqueeze(1), source.gather(1, which).squeeze(1)
        best = torch.where(better, written[ended], best)
        best_scores = torch.where(better, scores[ended], best_scores)
        best_mean = torch.maximum(best_mean, mean.squeeze(1))

        # A hypothesis goes on if it would win by closing its span and ending at no further cost.
        owner, slot = (~ends & (top / (length + 1 + length % 2) > best_mean.unsqueeze(1))).nonzero().unbind(1)
        if not len(owner):
            break
        parent, pointer = source[owner, slot], pointer[owner, slot]
        written = torch.cat([written[parent], pointer.unsqueeze(1)], 1)
        scores = torch.cat([scores[parent], following[parent, pointer].unsqueeze(1)], 1)
        best, best_scores = nn.functional.pad(best, (0, 1), value=PADDING), nn.functional.pad(best_scores, (0, 1))
    return best, best_scores
