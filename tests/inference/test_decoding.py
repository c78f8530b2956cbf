from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from aspectra.inference.batching import sorted_batches
from aspectra.inference.decoding import drop_duplicates


def triplet(aspect, opinion, score):
    offsets = dict(zip(["aspect_start", "aspect_end", "opinion_start", "opinion_end"], aspect + opinion, strict=True))
    return {**offsets, "score": score}


def test_of_overlapping_duplicates_the_best_stays():
    best = triplet((0, 9), (14, 22), 0.9)
    assert drop_duplicates([triplet((5, 9), (14, 22), 0.8), best, triplet((0, 9), (18, 22), 0.6), best]) == [best]


def test_a_shared_aspect_or_opinion_is_no_duplicate_and_results_are_in_text_order():
    triplets = [triplet((0, 4), (10, 14), 0.6), triplet((0, 4), (14, 20), 0.9), triplet((4, 8), (10, 14), 0.7)]
    assert drop_duplicates(triplets[::-1]) == triplets


@given(st.lists(st.integers(1, 30)), st.booleans(), st.none() | st.integers(1, 5))
def test_batches_hold_each_window_once_within_their_limits(lengths, pads, batch_size):
    windows = [((i,),) * length for i, length in enumerate(lengths)]
    batches = list(sorted_batches(windows, SimpleNamespace(pads=pads, token_budget=40), batch_size))
    assert sorted(window for batch in batches for window in batch) == sorted(windows)
    for batch in batches:
        assert len(batch) <= batch_size if batch_size else len(batch) * max(map(len, batch)) <= 40
        assert pads or len(set(map(len, batch))) == 1
