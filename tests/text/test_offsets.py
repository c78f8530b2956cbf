from itertools import combinations, product

from aspectra.text.offsets import overlap


def test_spans_overlap_if_they_share_a_character():
    for first, second in product(combinations(range(6), 2), repeat=2):
        assert overlap(first, second) == bool(set(range(*first)) & set(range(*second)))


def test_a_missing_span_overlaps_nothing():
    assert not overlap(None, (0, 3))
    assert not overlap((0, 3), None)
    assert not overlap(None, None)
