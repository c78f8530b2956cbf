import random

import pytest

from aspectra.reporting import summarize


def service_trend(reviews):
    return next(aspect.trend for aspect in summarize(reviews, date_column="date").aspects if aspect.name == "service")


@pytest.mark.parametrize(
    ("before", "after", "direction"),
    [
        ((100, 5), (100, 30), "rising"),
        ((100, 30), (100, 5), "falling"),
        ((100, 10), (100, 14), "no clear change"),
        ((50, 10), (500, 100), "no clear change"),  # Ten times the complaints, in ten times the reviews.
        ((100, 50), (1000, 100), "falling"),
        ((15, 0), (15, 15), "too few reviews"),
        ((100, 0), (100, 9), "too few reviews"),
    ],
)
def test_a_trend_takes_a_change_of_share_and_enough_reviews(month, before, after, direction):
    assert service_trend(month("2024-06", *after) + month("2024-01", *before)).direction == direction


def test_shares_and_periods_include_the_empty_ones(month):
    reviews = month("2024-01", 100, 5) + month("2024-03", 50, 20)
    summary = summarize([*reviews, {"text": "", "triplets": [], "date": None}], date_column="date")
    trend = service_trend(reviews)
    assert (trend.earlier, trend.later, summary.timeline.split, summary.blank_dates) == (0.05, 0.4, "2024-03-15", 1)
    assert summary.timeline.unit == "week"
    assert [period.reviews for period in summary.timeline.periods] == [100, 0, 0, 0, 0, 0, 0, 0, 50]
    assert trend.complaints == [5, 0, 0, 0, 0, 0, 0, 0, 20]


def test_one_day_has_no_trend(month):
    assert service_trend(month("2024-01", 200, 50)).direction == "too few reviews"


def test_chance_among_many_aspects_is_not_called_a_trend(says):
    pick = random.Random(0)
    reviews = [
        says(f"item{pick.randrange(150)}", "bad", "negative", date=f"2024-{pick.randint(1, 12):02}-01")
        for _ in range(4000)
    ]
    assert {aspect.trend.direction for aspect in summarize(reviews, date_column="date").aspects} == {"no clear change"}
