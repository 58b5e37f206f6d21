"""Recognise columns of dates or clock times, and convert them to numbers."""

import calendar
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import islice

import numpy as np

from svmstudio.base import Floats
from svmstudio.data.tables.table import Column, DateOrder

_MONTH_NAMES = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
_MONTHS = {name[:n]: month for month, name in enumerate(_MONTH_NAMES, 1) for n in (3, 4, 9)}
_TIME = (
    r"(?:(?:T|,? )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap]m)?)?"
)
_YEAR = r"(?P<year>\d{4}|\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_FORMS = tuple(
    re.compile(form + _TIME, re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?",
        r"(?P<year>\d{4})[-/](?P<month>\d\d)",
        r"(?P<year>\d{4})年(?P<month>\d\d?)月",
        r"(?P<month>\d\d?)/(?P<year>\d{4})",
        r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})",  # With dots, the day is first.
        r"(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d\d)",
        r"(?P<first>\d\d?)/(?P<next>\d\d?)/" + _YEAR,
        r"(?P<first>\d\d?)-(?P<next>\d\d?)-(?P<year>\d{4})",
        _WEEKDAY + _DAY + r"\.?[- ]?(?P<month>[a-z]{3,9})[.,]?[- ]?" + _YEAR,
        _WEEKDAY + r"(?P<month>[a-z]{3,9})\.? " + _DAY + r",? (?P<year>\d{4})",
        r"(?P<month>[a-z]{3,9})\.?[- ](?P<year>\d{4})",
        r"(?P<month>[a-z]{3})-(?P<year>\d\d)",  # Excel writes a month as Jan-21.
    )
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_CLOCK = re.compile(
    r"(?P<hour>[01]?\d|2[0-4])(?=:|\s?[ap])"
    r"(?::(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?)?"
    r"(?:\s?(?P<half>[ap])\.?m\.?)?",
    re.IGNORECASE,
)
_SAMPLE_CELLS, _MIN_SHARE = 50, 0.8


def mark_dates(column: Column) -> Column:
    """Return the column with its order of day and month set, if it holds dates."""
    if column.texts is None or column.numeric or column.nominal:
        return column
    if are_clock_times(column.texts):
        return replace(column, date_order=DateOrder.EVIDENT)
    orders = (DateOrder.DAY_FIRST, DateOrder.MONTH_FIRST)
    sample = list(islice(filter(None, column.texts), _SAMPLE_CELLS))
    dates = sum(any(parse_date(text, order) for order in orders) for text in sample)
    if not dates or dates < _MIN_SHARE * len(sample):
        return column
    proved, matters = set(), False
    for text in set(column.texts):
        if _ISO.match(text):
            continue
        day_first, month_first = (parse_date(text, order) for order in orders)
        matters = matters or day_first != month_first
        if bool(day_first) != bool(month_first):
            proved.add(DateOrder.DAY_FIRST if day_first else DateOrder.MONTH_FIRST)
    if len(proved) == 1:
        return replace(column, date_order=proved.pop())
    return replace(column, date_order=DateOrder.UNKNOWN if matters else DateOrder.EVIDENT)


def are_clock_times(texts: Sequence[str]) -> bool:
    """Return whether the texts are times of day with no date, such as 14:30."""
    sample = list(islice(filter(None, texts), _SAMPLE_CELLS))
    n_times = sum(map(bool, map(_CLOCK.fullmatch, sample)))
    return bool(sample) and n_times >= _MIN_SHARE * len(sample)


def _hours(text: str) -> float:
    match = _CLOCK.fullmatch(text)
    if match is None:
        return math.nan
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + (12 if match["half"].lower() == "p" else 0)
    return hour + int(match["minute"] or 0) / 60 + float(match["second"] or 0) / 3600


def parse_date(text: str, order: DateOrder) -> datetime | None:
    """Return the date in the text, or None. The order matters only for forms like 1/5/2021."""
    try:
        if _ISO.match(text):
            moment = datetime.fromisoformat(text.removesuffix(" UTC"))
            return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        pass  # A spreadsheet writes 9:30 where ISO needs 09:30, which the forms below accept.
    match = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    if match is None:
        return None
    parts = match.groupdict("")
    day, month = parts.get("day", "1"), parts.get("month", "")
    if "first" in parts:
        day, month = parts["first"], parts["next"]
        if order == DateOrder.MONTH_FIRST:
            day, month = month, day
    year, hour = int(parts["year"]), int(parts["hour"] or 0)
    if len(parts["year"]) == 2:
        year += 1900 if year >= 69 else 2000  # This is the rule of strptime.
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"].lower() == "pm" else 0)
    try:
        month_number = _MONTHS.get(month.lower()) or int(month)
        moment = datetime(year, month_number, int(day), hour, int(parts["minute"] or 0))
        return moment + timedelta(seconds=float(parts["second"] or 0))
    except (ValueError, OverflowError):
        return None


def fractional_years(texts: Sequence[str], order: DateOrder) -> Floats:
    """Convert dates to years, so that 2 July 2020 is 2020.5. Any other text becomes NaN.

    A column of clock times has no years, and is measured in hours instead.
    """
    if are_clock_times(texts):
        values = {text: _hours(text) for text in set(texts)}
    else:
        values = {text: _fractional_year(parse_date(text, order)) for text in set(texts)}
    return np.fromiter(map(values.__getitem__, texts), np.float64, len(texts))


def _fractional_year(moment: datetime | None) -> float:
    if moment is None:
        return math.nan
    length = timedelta(days=366 if calendar.isleap(moment.year) else 365)
    return moment.year + (moment - datetime(moment.year, 1, 1)) / length
