from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aspectra.errors import AspectraError
from aspectra.tables import DateColumn


def days(*cells, order=None):
    return list(map(DateColumn.of("date", cells, order).read, cells))


@pytest.mark.parametrize(
    "cell",
    [
        "31-Jul-18",
        "2018-07-31",
        " 2018/7/31 ",
        "2018-07-31T23:59:59.123-08:00",
        "2018-07-31T00:10:00Z",
        "2018-07-31 10:00:00 UTC",
        "2018/07/31 10:00:00 AM GMT+1",
        "July 31st, 2018",
        "July 31, 2018 at 9:05 PM",
        "Tue, 31 Jul 2018 10:00:00 +0200",
        "Tue Jul 31 10:00:00 2018",
        "Tue Jul 31 10:00:00 +0000 2018",
        "Tue Jul 31 2018 10:00:00 GMT+0200 (Central European Summer Time)",
        "7/31/2018 3:54 pm",
        "31.07.2018",
        "07 31, 2018",
        "31JUL2018",
        "2018 07 31",
        "31 July 2018 10.30",
        "2018年7月31日",
        "Reviewed in the United States on July 31, 2018",
        "Reviewed: 31 July 2018",
        "Posted on the 31st of July, 2018.",
        "Submitted 31/07/2018 by a guest of room 12",
        20180731,
        "20180731093000",
        1533031200,
        "1533031200.5",
        1533031200000,
        "1.53303E+12",
        1533031200000000000,
        "/Date(1533031200000)/",
        43312,
        "43312,75",
        date(2018, 7, 31),
        datetime(2018, 7, 31, 23, 30, tzinfo=UTC),
    ],
)
def test_dates_are_read_as_exports_have_them(cell):
    assert days(cell) == [date(2018, 7, 31)]


def test_a_month_is_read_as_its_first_day():
    assert set(days("July 2018", "2018-07", "07/2018", "Stayed 2 nights in July 2018")) == {date(2018, 7, 1)}


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["3/4/2024", "7/31/2024"], date(2024, 3, 4)),
        (["3/4/2024", "2024-01-05", "31/7/2024"], date(2024, 4, 3)),
        (["03/04/24", "31/07/24"], date(2024, 4, 3)),
        (["24/03/04", "24/07/31"], date(2024, 3, 4)),
        (["3/3/2024", "4/4/2024"], date(2024, 3, 3)),
    ],
)
def test_other_rows_settle_the_order(cells, first):
    assert days(*cells)[0] == first


@pytest.mark.parametrize("cell", ["03/04/2024", "3.4.2024 10:00", "31/07/18"])
def test_an_order_that_no_row_settles_is_refused_with_the_value_and_the_choices(cell):
    with pytest.raises(AspectraError, match=f"'{cell}' in row 1 is ambiguous.*date_order='dmy'"):
        days("2024-01-20", cell)


def test_rows_that_disagree_are_shown():
    with pytest.raises(AspectraError, match="'7/31/2024' in row 1 and '31/7/2024' in row 2"):
        days("1/2/2024", "7/31/2024", "31/7/2024")


def is_no_placeholder(day):
    return (day.month, day.day) not in ((1, 1), (12, 31))


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.dates(date(2012, 1, 2), date(2019, 12, 30)).filter(is_no_placeholder), min_size=1, max_size=5),
    st.sampled_from([("dmy", "%d/%m/%Y"), ("mdy", "%m/%d/%Y"), ("mdy", "%m-%d-%Y %H:%M")]),
)
def test_a_column_is_read_rightly_or_refused_and_the_order_settles_it(written, style):
    order, pattern = style
    cells = [day.strftime(pattern) for day in written]
    assert days(*cells, order=order) == written
    try:
        assert days(*cells) == written
    except AspectraError as error:
        assert f"date_order='{order}'" in str(error)
        assert all(day.day <= 12 for day in written)


def test_a_date_against_the_given_order_is_refused():
    with pytest.raises(AspectraError, match="'04/25/2024' in row 0 is not in the order dmy"):
        days("04/25/2024", order="dmy")


@pytest.mark.parametrize(
    "placeholder", ["1970-01-01", "12/31/1969", "01/01/70", "0", "0001-01-01", "1899-12-30", "2000-01-01", "2099-12-31"]
)
def test_a_placeholder_is_no_date(placeholder):
    assert days(placeholder, "31/07/2024", "2024-01-01") == [None, date(2024, 7, 31), date(2024, 1, 1)]


def test_what_is_no_date_is_counted():
    unreadable = ["3 weeks ago", "Jul-18", "Monday", 5, 4.5, 2018, "31/02/2024", "9999-12-31", "9" * 500, "1e99"]
    column = DateColumn.of("date", [None, " ", float("nan"), *unreadable, "2024-07-31"])
    assert (column.blank, column.unreadable, column.dated) == (3, len(unreadable), 1)
    with pytest.raises(AspectraError, match=r"'date' has no dates.*'3 weeks ago'"):
        days(*unreadable)


@pytest.mark.parametrize(("cell", "day"), [("Stayed in January 2025", date(2025, 1, 1)), ("1 Jan 2000", None)])
def test_a_january_far_from_the_other_dates_is_no_placeholder_but_a_new_year_is(cell, day):
    column = DateColumn("date")
    for each in "2021-07-03", cell:
        column.add(each)
    column.decide()
    assert column.read(cell) == day
