"""Dates become one axis of fractional years."""

import pytest

from svmstudio.base import InputError
from svmstudio.data.columns.choice import choose
from svmstudio.data.columns.selecting import select, select_like
from svmstudio.data.tables.dates import fractional_years
from svmstudio.data.tables.reading import read_pasted
from tests.support.saving import delimited

MARCH_14 = 2021 + 72 / 365


def series(*dates):
    return read_pasted(delimited([["day", "level"], *([d, k + 0.5] for k, d in enumerate(dates))]))


def dataset_of(table):
    return select(table, choose(table, "day", "level"))


def years(*dates):
    return dataset_of(series(*dates)).data.points[:, 0].tolist()


def near(*values):
    return pytest.approx(list(values), abs=1e-9, rel=0)


@pytest.mark.parametrize(
    "date",
    [
        "2021-03-14", "2021/3/14", "14.03.2021", "14.03.21", "14/3/2021", "3/14/21", "14-03-2021",
        "14-Mar-21", "14th March 2021", "March 14, 2021", "Sun, 14 Mar 2021", "2021年3月14日",
        "2021-03-14T01:00:00+01:00", "3/14/2021 12:00 AM",
    ],
)  # fmt: skip
def test_every_spelling_of_a_day_gives_the_same_year(date):
    assert years(date, date) == near(MARCH_14, MARCH_14)


@pytest.mark.parametrize("month", ["2021-03", "3/2021", "March 2021", "Mar-21", "2021年3月"])
def test_a_month_stands_for_its_first_day(month):
    assert years(month, month) == near(2021 + 59 / 365, 2021 + 59 / 365)


def test_times_of_day_and_leap_years_count():
    assert years("2020-07-02", "2021-01-01 6:00") == near(2020.5, 2021 + 0.25 / 365)


@pytest.mark.parametrize(
    ("proof", "days", "note"), [("14/3/2021", 31, "day first"), ("3/14/2021", 1, "month first")]
)
def test_one_date_settles_the_order_for_its_column(proof, days, note):
    assert years("1/2/2021", proof) == near(2021 + days / 365, MARCH_14)
    assert note in " ".join(dataset_of(series("1/2/2021", proof)).notes)


@pytest.mark.parametrize("dates", [("1/2/2021", "3/4/2021"), ("14/3/2021", "3/14/2021")])
def test_an_unproved_order_is_refused_with_a_remedy(dates):
    with pytest.raises(InputError, match=r"ambiguous.*year-month-day"):
        years(*dates)


def test_a_test_file_takes_the_order_of_the_training_file():
    table = series("1/2/2021", "14/3/2021")
    choice = choose(table, "day", "level")
    test = select_like(
        series("2/1/2021", "3/1/2021"), select(table, choice).conventions, {0}, False, choice.task
    )
    assert test.data.points[:, 0].tolist() == near(2021 + 1 / 365, 2021 + 2 / 365)


def test_an_impossible_date_is_skipped_and_named():
    dataset = dataset_of(series(*["2021-03-14"] * 5, "2021-02-30"))
    assert (len(dataset.data), dataset.skipped) == (5, 1)
    assert "'2021-02-30', in row 6 of the data, is not a date" in " ".join(dataset.notes)


@pytest.mark.parametrize(
    ("times", "hours"),
    [
        (("06:30", "14:45"), [6.5, 14.75]),
        (("6:30:36", "0:00:00"), [6.51, 0]),
        (("12:30 AM", "2:15 p.m."), [0.5, 14.25]),
        (("9am", "12 pm"), [9, 12]),
    ],
)
def test_clock_times_become_hours(times, hours):
    column = series(*times).columns[0]
    assert column.date_order is not None
    assert fractional_years(column.texts, column.date_order).tolist() == near(*hours)


def test_ratios_are_not_clock_times():
    assert series("50:50", "70:30").columns[0].date_order is None


def test_ranges_and_version_numbers_are_not_dates():
    assert series("10-19", "20-29").columns[0].date_order is None
    assert series("1.2.10", "1.3.11").columns[0].date_order is None
