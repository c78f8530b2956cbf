from math import comb

import pytest

from aspectra.reporting.statistics.intervals import net_interval, standard_errors


def test_the_interval_of_a_case_worked_by_hand():
    # 13 and 5 of 25 after the adjustment: 0.32 ± 1.96 × sqrt((0.72 − 0.32²) / 25).
    assert net_interval(12, 4, 23) == pytest.approx((0.0119, 0.6281), abs=1e-4)


def test_a_few_reviews_that_agree_prove_nothing():
    low, high = net_interval(3, 0, 3)
    assert low < 0 and high == 1


@pytest.mark.parametrize("reviews", [3, 10, 40])
@pytest.mark.parametrize(("p", "q"), [(0.9, 0.05), (0.5, 0.4), (0.2, 0.2), (0.02, 0.7)])
def test_the_interval_holds_the_estimate_and_nearly_always_the_truth(reviews, p, q):
    covered = 0
    for good in range(reviews + 1):
        for bad in range(reviews + 1 - good):
            low, high = net_interval(good, bad, reviews)
            assert -1 <= low <= (good - bad) / reviews <= high <= 1
            ways = comb(reviews, good) * comb(reviews - good, bad)
            covered += (low <= p - q <= high) * ways * p**good * q**bad * (1 - p - q) ** (reviews - good - bad)
    assert covered > 0.92


@pytest.mark.parametrize(("degrees", "tabled"), [(5, 2.571), (10, 2.228), (30, 2.042), (1000, 1.962)])
def test_students_t_agrees_with_its_table(degrees, tabled):
    assert standard_errors(degrees) == pytest.approx(tabled, abs=0.025)
