import math

import pytest
import torch

from aspectra.modeling.moaste.channels import PADDING
from aspectra.modeling.moaste.search import beam_search

# After each prefix, the probabilities of pointers 0, 1 and 2 and of the end. After any other, the end is certain.
TRAP = {(): [0, 0.6, 0.4, 0], (1,): [0, 0.55, 0.45, 0], (2,): [0, 0, 1, 0]}
# The empty sequence is the likeliest, 0.4 against 0.36, but not by the mean of its steps.
SHORT = {(): [0, 0.36, 0.24, 0.4], (1,): [0, 1, 0, 0], (2,): [0, 0, 1, 0]}
EMPTY = {}


def search(tables, beams):
    calls = []

    def step(owner, written, parent):
        prefixes = [(i, tuple(prefix)) for i, prefix in zip(owner.tolist(), written.tolist(), strict=True)]
        if calls:
            assert [calls[-1][i] for i in parent] == [(i, prefix[:-1]) for i, prefix in prefixes]
        calls.append(prefixes)
        return torch.tensor([tables[i].get(prefix, [0, 0, 0, 1.0]) for i, prefix in prefixes]).log()

    pointers, scores = beam_search(step, len(tables), beams, torch.device("cpu"))
    return [row[row != PADDING].tolist() for row in pointers], scores, calls


@pytest.mark.parametrize(("beams", "expected"), [(1, [[1, 1], [], []]), (4, [[2, 2], [], [1, 1]])])
def test_beams_find_what_greedy_search_misses(beams, expected):
    assert search([TRAP, EMPTY, SHORT], beams)[0] == expected


def test_the_scores_are_those_of_the_best_hypothesis():
    assert search([TRAP], 2)[1].tolist() == [[pytest.approx(math.log(0.4)), 0]]


def test_a_sequence_that_has_ended_leaves_the_batch():
    calls = search([EMPTY, TRAP, EMPTY], 4)[2]
    assert [{i for i, _ in call} for call in calls] == [{0, 1, 2}, {1}, {1}]
