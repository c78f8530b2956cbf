from datetime import date
from math import comb

import pytest

from aspectra.reporting import summarize
from aspectra.reporting.statistics.chance import MORE, RISK, Comparison, Split, beyond_chance
from aspectra.reporting.wording import changes, days_named
from benchmarks.report_statistics import UNEVEN, is_alarm, simulated_trends


def service_trend(reviews):
    return next(topic.trend for topic in summarize(reviews, date_column="date").topics if topic.name == "service")


@pytest.fixture
def year(month):
    """A year of 60 reviews a month, with these numbers of complaints about the service."""
    return lambda *complaints: [r for n, count in enumerate(complaints, 1) for r in month(f"2024-{n:02}", 60, count)]


@pytest.mark.parametrize(
    ("before", "after", "direction"),
    [
        ((100, 5), (100, 30), "rising"),
        ((100, 30), (100, 5), "falling"),
        ((100, 10), (100, 14), "no clear change"),
        ((50, 10), (500, 100), "no clear change"),  # Ten times the complaints, in ten times the reviews.
        ((100, 50), (1000, 100), "falling"),
        ((15, 0), (15, 15), "too few reviews"),
        ((100, 0), (100, 4), "too few reviews"),
    ],
)
def test_a_trend_takes_a_change_of_share_and_enough_reviews(month, before, after, direction):
    assert service_trend(month("2024-06", *after) + month("2024-01", *before)).direction == direction


def test_shares_and_periods_include_the_empty_ones(month):
    reviews = month("2024-01", 100, 5) + month("2024-03", 50, 20)
    summary = summarize([*reviews, {"text": "", "triplets": [], "date": None}], date_column="date")
    trend = service_trend(reviews)
    assert (trend.earlier, trend.later, trend.later_period.reviews, summary.blank_dates) == (0.05, 0.4, 50, 1)
    assert summary.timeline.unit == "week"
    assert [period.reviews for period in summary.timeline.periods] == [100, 0, 0, 0, 0, 0, 0, 0, 50]
    assert trend.complaints == [5, 0, 0, 0, 0, 0, 0, 0, 20]


def test_one_day_has_no_trend(month):
    assert service_trend(month("2024-01", 200, 50)).direction == "too few reviews"


def test_a_rise_in_the_last_of_sixteen_years_is_found_and_named(month):
    trend = service_trend([r for n in range(2009, 2025) for r in month(f"{n}-12", 125, 18 if n == 2024 else 2)])
    assert (trend.direction, trend.earlier, trend.later) == ("rising", 0.016, 0.144)
    assert (trend.earlier_period.name, trend.later_period.name) == ("Dec 2009 – Dec 2023", "2024")


def test_the_latest_period_of_a_long_export_is_a_week_or_more(says, year):
    last_days = [says("food", date=f"2024-12-{30 + n % 2}") for n in range(1000)]
    assert service_trend(year(*[3] * 12) + last_days).later_period.first <= "2024-12-25"


@pytest.mark.parametrize(
    ("complaints", "found"),
    [
        ([2] * 9 + [14] * 3, [("rising", "Oct–Dec 2024")]),
        ([2] * 4 + [14] * 8, [("rising", "May–Dec 2024")]),
        ([0] * 10 + [5] * 2, [("new", "Nov–Dec 2024")]),
        ([14] * 6 + [2] * 6, [("falling", "Jul–Dec 2024")]),
        ([2] * 3 + [30] + [2] * 8, [("past spike", "Apr 2024")]),  # And no fall since.
        ([2] * 9 + [30] + [2] * 2, [("past spike", "Oct 2024")]),  # And no rise of late.
        ([2] * 5 + [25] * 2 + [2] * 5, [("past spike", "Jun–Jul 2024")]),
        ([2, 4, 1, 3, 5, 2, 0, 3, 4, 2, 5, 3], []),
    ],
)
def test_each_kind_of_change_is_told_apart_and_dated(year, complaints, found):
    summary = summarize(year(*complaints), date_column="date")
    assert [(change.kind, change.period.name) for change in changes(summary) if change.topic] == found


def test_a_tripling_from_3_percent_in_the_last_250_reviews_is_found_9_times_in_10():
    runs = [simulated_trends(seed, UNEVEN[:10], days=365, changed=slice(-250, None), to=0.09) for seed in range(50)]
    assert sum(trends[0].direction == "rising" for trends in runs) >= 45


def test_without_a_change_at_most_1_report_in_20_has_an_alarm():
    runs = [simulated_trends(seed, UNEVEN[:10], reviews=1000, days=365) for seed in range(60)]
    assert sum(any(map(is_alarm, trends)) for trends in runs) <= 3


@pytest.mark.parametrize("copies", [1, 20])
def test_the_exact_risks_of_all_comparisons_stay_within_the_bound_and_use_much_of_it(copies):
    def risk(hits):
        return comb(100, hits) * comb(900, 60 - hits) / comb(1000, 60)

    alarms = [h for h in range(61) if beyond_chance([Comparison(Split(h, 100, 60, 1000), MORE)] * copies)[0]]
    assert RISK / 5 < copies * sum(map(risk, alarms)) <= RISK


@pytest.mark.parametrize(
    ("first", "last", "name"),
    [
        ("2024-01-01", "2024-12-31", "2024"),
        ("2009-01-01", "2023-12-31", "2009–2023"),
        ("2024-02-01", "2024-02-29", "Feb 2024"),
        ("2023-11-01", "2024-11-30", "Nov 2023 – Nov 2024"),
        ("2024-06-03", "2024-06-03", "3 Jun 2024"),
        ("2024-06-03", "2024-06-09", "3–9 Jun 2024"),
        ("2024-05-03", "2024-06-03", "3 May – 3 Jun 2024"),
    ],
)
def test_periods_are_named_briefly(first, last, name):
    assert days_named(date.fromisoformat(first), date.fromisoformat(last)) == name
