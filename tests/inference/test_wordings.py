import numpy as np
import pytest

from aspectra.inference.wordings import read_points

POSITIVE, NEGATIVE = 0, 1


def points(*pairs, threshold=0.3):
    """Each pair is (aspect or None, opinion, sentiment, chance), and may end with the chance of a request."""
    output = {
        "pairs": np.array([(0, *(aspect or opinion), *opinion) for aspect, opinion, *_ in pairs]),
        "scores": np.array([pair[3] * np.eye(3)[pair[2]] for pair in pairs]),
        "requests": np.array([(*pair, 0)[4] for pair in pairs]),
    }
    return read_points(output, threshold)


def test_wordings_that_are_each_unlikely_make_one_likely_point():
    [point] = points((None, (2, 4), NEGATIVE, 0.2), (None, (2, 6), NEGATIVE, 0.25), (None, (3, 6), NEGATIVE, 0.1))
    assert (point.aspect, point.opinion, point.label) == (None, (2, 6), NEGATIVE)
    assert point.score == pytest.approx(0.55, abs=0.02)


@pytest.mark.parametrize(("unnamed", "aspect"), [(0.3, (0, 1)), (0.5, None)])
def test_doubt_about_the_aspect_is_no_doubt_about_the_complaint(unnamed, aspect):
    named = ((0, 1), (3, 3), NEGATIVE, 0.25), ((1, 1), (3, 3), NEGATIVE, 0.15)
    [point] = points((None, (3, 3), NEGATIVE, unnamed), *named, threshold=0.6)
    assert point.aspect == aspect


def test_two_aspects_can_share_an_opinion_and_a_doubtful_third_does_not():
    found = points(*(((word, word), (6, 6), POSITIVE, chance) for word, chance in ((0, 0.9), (2, 0.8), (4, 0.2))))
    assert [point.aspect for point in found] == [(0, 0), (2, 2)]
    assert all(0.7 < point.score < 1 for point in found)


def test_opinions_side_by_side_stay_apart():
    found = points(((3, 3), (0, 0), NEGATIVE, 0.9), ((3, 3), (2, 2), POSITIVE, 0.8), ((3, 3), (0, 2), NEGATIVE, 0.1))
    assert [(point.opinion, point.label) for point in found] == [((0, 0), NEGATIVE), ((2, 2), POSITIVE)]


@pytest.mark.parametrize(
    ("label", "chance", "request_"), [(NEGATIVE, 0.9, True), (NEGATIVE, 0.1, False), (0, 0.9, False)]
)
def test_only_a_negative_point_is_a_request(label, chance, request_):
    assert points((None, (0, 1), label, 0.9, chance))[0].request is request_
