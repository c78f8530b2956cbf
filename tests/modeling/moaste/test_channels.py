import torch
from hypothesis import given
from hypothesis import strategies as st

from aspectra.modeling.moaste.channels import END, PADDING, allowed_pointers, channel_sequences, pair_spans, writable

SPANS = st.lists(st.integers(0, 11), min_size=2, max_size=2).map(sorted)
TARGETS = st.lists(st.tuples(SPANS, SPANS).map(lambda spans: (*spans[0], *spans[1], 0)), max_size=5)


def test_figure_2():
    words = "I enjoyed a caesar salad while my wife had ( expensive ) goat cheese - both very tasty ."
    pointers = [(4, 5, 2, 2), (4, 5, 18, 18), (13, 14, 11, 11), (13, 14, 18, 18)]
    targets = [[pointer - 1 for pointer in triplet] for triplet in pointers]
    assert channel_sequences(targets, len(words.split())) == [
        [4, 5, 13, 14, END],
        [2, 2, 11, 11, 18, 18, END],
        [0, 1, 3, 3, 6, 10, 12, 12, 15, 17, 19, 20, END],
    ]


def test_a_window_with_no_triplet_is_one_auxiliary_span():
    assert channel_sequences([], 3) == [[END], [END], [0, 4, END]]


def test_of_two_aspects_that_overlap_one_is_written():
    short, long, other = (0, 0, 5, 5, 0), (0, 1, 6, 6, 0), (3, 3, 6, 6, 1)
    assert writable([long, short, other]) == [short, other]


@given(TARGETS)
def test_the_auxiliary_channel_holds_exactly_what_the_others_leave(targets):
    aspects, opinions, others = (
        {pointer for first, last in zip(s[:-1:2], s[1::2], strict=True) for pointer in range(first, last + 1)}
        for s in channel_sequences(targets, 12)
    )
    assert others == set(range(14)) - aspects - opinions


@given(TARGETS)
def test_every_target_sequence_is_allowed(targets):
    for sequence in channel_sequences(targets, 12)[:2]:
        allowed = allowed_pointers(torch.tensor([sequence[:-1]], dtype=torch.long), torch.tensor([12]), 20, 12)
        assert allowed[0, range(len(sequence)), sequence].all()


def test_a_span_is_narrow_inside_the_row_and_after_the_previous_one():
    [allowed] = allowed_pointers(torch.tensor([[1, 2, 5, 5]]), torch.tensor([5]), classes=10, max_width=3)
    assert [step.nonzero().flatten().tolist() for step in allowed] == [
        [1, 2, 3, 4, 5, 9],
        [1, 2, 3],
        [3, 4, 5, 9],
        [5],
        [9],
    ]


def test_each_aspect_is_paired_with_each_opinion_of_its_row():
    _ = PADDING
    sequences = torch.tensor([[[1, 1, END, _, _], [END, _, _, _, _]], [[1, 2, END, _, _], [4, 4, 6, 7, END]]])
    probabilities = torch.ones(2, 2, 5)
    probabilities[1] = torch.tensor([[0.5, 0.8, 0.1, 1, 1], [1, 0.5, 0.25, 1, 0.1]])
    pairs, scores = pair_spans(sequences, probabilities.log())
    assert pairs.tolist() == [[1, 0, 1, 3, 3], [1, 0, 1, 5, 6]]
    torch.testing.assert_close(scores, torch.tensor([0.2, 0.1]))
