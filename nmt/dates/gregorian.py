"""Calendar arithmetic on arrays. A day is counted from 1970-01-01, and a month from January of the year 0."""

from datetime import date

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int32]

_YEARS = 4000
_MONTH_STARTS = (np.arange(_YEARS * 12 + 1) - 1970 * 12).astype("M8[M]").astype("M8[D]").astype(np.int32)
_MONTH_LENGTHS = np.diff(_MONTH_STARTS)


def day_number(day: date) -> int:
    """Return the number of a day."""
    return day.toordinal() - date(1970, 1, 1).toordinal()


def month_start(months: Integers) -> Integers:
    """Return each month's first day. Months out of range give a day out of range."""
    return _MONTH_STARTS.take(months, mode="clip")


def month_length(months: Integers) -> Integers:
    """Return how many days each month has."""
    return _MONTH_LENGTHS.take(months, mode="clip")


def month_and_day(days: Integers) -> tuple[Integers, Integers]:
    """Return the month that each day is in, and its day of that month."""
    months = days.astype("M8[D]").astype("M8[M]").astype(np.int32) + 1970 * 12
    return months, days - month_start(months) + 1


def weekday(days: Integers) -> Integers:
    """Return each day's weekday, from 1 for Monday."""
    return (days + 3) % 7 + 1
