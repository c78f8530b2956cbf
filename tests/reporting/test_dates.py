from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectra.errors import AspectraError
from aspectra.reporting.dates import DateColumn


@pytest.mark.parametrize(
    "cell",
    [
        "31-Jul-18",
        "2018-07-31",
        " 2018/7/31 ",
        "2018-07-31T23:59:59.123-08:00",
        "2018-07-31T00:10:00Z",
        "2018-07-31 10:00:00 UTC",
        "July 31st, 2018",
        "July 31, 2018 at 9:05 PM",
        "Tue, 31 Jul 2018 10:00:00 +0200",
        "Tue Jul 31 10:00:00 2018",
        "7/31/2018 3:54 pm",
        "31.07.2018",
        "07 31, 2018",
        20180731,
        date(2018, 7, 31),
        datetime(2018, 7, 31, 23, 30, tzinfo=UTC),
    ],
)
def test_dates_are_read_as_exports_have_them(cell):
    assert DateColumn("date").read(cell) == date(2018, 7, 31)


def test_a_month_is_read_as_its_first_day():
    assert {DateColumn("date").read(cell) for cell in ("July 2018", "2018-07")} == {date(2018, 7, 1)}


@pytest.mark.parametrize("cell", ["03/04/2024", "3.4.2024 10:00", "31/07/18"])
def test_an_ambiguous_date_is_refused_with_its_value_and_the_option(cell):
    with pytest.raises(AspectraError, match=f"'{cell.split()[0]}' is ambiguous.*--date-order dmy"):
        DateColumn("date").read(cell)


@given(st.dates(date(1970, 1, 1), date(2060, 1, 1)), st.sampled_from(["dmy", "mdy", "ymd"]))
def test_a_date_is_read_rightly_or_refused_and_the_order_settles_it(day, order):
    cell = day.strftime({"dmy": "%d/%m/%Y", "mdy": "%m/%d/%y", "ymd": "%y-%m-%d"}[order])
    assert DateColumn("date", order).read(cell) == day
    try:
        assert DateColumn("date").read(cell) == day
    except AspectraError as error:
        assert f"--date-order {order}" in str(error)


def test_a_date_against_the_given_order_is_refused():
    with pytest.raises(AspectraError, match="'04/25/2024' is not in the order dmy"):
        DateColumn("date", "dmy").read("04/25/2024")


def test_what_is_no_date_is_counted():
    column = DateColumn("date")
    unreadable = ["3 weeks ago", "Jul-18", "Monday", 5, 4.5, 2018, 45000, "31/02/2024", "9999-12-31", "9" * 500]
    assert {column.read(cell) for cell in [None, " ", float("nan"), *unreadable]} == {None}
    assert (column.blank, column.unreadable) == (3, len(unreadable))
    with pytest.raises(AspectraError, match=r"'date' has no dates.*'3 weeks ago'"):
        column.check()
