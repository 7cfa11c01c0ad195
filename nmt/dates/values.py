"""Apply plans to digits: the arithmetic that makes dates, and the checks that they exist."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime

import numpy as np
from numpy.typing import NDArray

from nmt.dates import gregorian
from nmt.dates.gregorian import Integers, month_and_day, month_length, month_start
from nmt.dates.plan import LARGER_THAN_DAY, Plan, has_day
from nmt.dates.reasons import Fault
from nmt.dates.shapes import Shapes

FIRST_YEAR, LAST_YEAR = 1000, 2999
DAY_SECONDS = 86_400
SERIAL_ZERO = gregorian.day_number(date(1899, 12, 30))  # of spreadsheets' serial numbers
_NEARBY_YEARS = np.array([0, 1, -1, 2, -2, 3, -3, 4, -4], np.int32)[:, None]  # enough to find a 29 February
_FIRST_DAY, _LAST_DAY = gregorian.day_number(date(FIRST_YEAR, 1, 1)), gregorian.day_number(date(LAST_YEAR, 12, 31))
_MONTHS_IN = {"decades": 120, "years": 12, "months": 1}
_DAYS_IN = {"fortnights": 14, "weeks": 7, "days": 1}
SECONDS_IN = {"hours": 3600, "minutes": 60, "seconds": 1}


@dataclass(frozen=True)
class Clock:
    """What dates are counted from."""

    now: date | datetime
    years_from: int  # two-digit years fall in the century that starts here


class Values:
    """The dates that plans with the same fields give, for the texts that have one of those plans."""

    def __init__(self, batch: Shapes, plans: dict[int, Plan], clock: Clock) -> None:
        """Compute the days. `plans` has one plan for each of some shapes, by the shape's index."""
        self.plans = list(plans.values())
        self.names = self.plans[0]["fields"].keys()
        self.rows: NDArray[np.intp] | slice = slice(None)
        index_of = np.full(len(batch.shapes), -1)
        index_of[list(plans)] = np.arange(len(plans))
        self.plan_of: NDArray[np.intp] = index_of[batch.shape_of]  # for each row, an index into `plans`
        if len(plans) < len(batch.shapes):
            self.rows = np.flatnonzero(self.plan_of >= 0)
            self.plan_of = self.plan_of[self.rows]
        self._digits, self._first_digit, self.clock = batch.digits, batch.first_digit[self.rows], clock
        self.fault = np.full(len(self.plan_of), Fault.NONE.value, np.uint8)
        self.seconds: Integers | None = None  # since midnight, if the day's arithmetic gives a time
        self.has_day = has_day(self.plans[0]["fields"])
        self.days = self._shifted(self._base())
        self.require(_within(self.days, _FIRST_DAY, _LAST_DAY), Fault.YEAR)
        if "past" in self.names:
            self.require(self.days <= gregorian.day_number(clock.now), Fault.DAY)
        if "its day" in self.names:  # a date written beside a relative day
            months, day = month_and_day(self.days)
            self.require((day == self["its day"]) & (months % 12 + 1 == self["its month"]), Fault.DAY)
        if "zero" in self.names:
            self.require(self["zero"] == 0, Fault.TIME)
        if "first day" in self.names:
            fault = Fault.UNVOUCHED if self.names & {"serial", "epoch"} else Fault.YEAR
            self.require((self.days >= self["first day"]) & (self.days <= self["last day"]), fault)

    def __getitem__(self, name: str) -> Integers:
        """Return a field's value in each row; zero if the plans lack it."""
        sources = [plan["fields"].get(name, [0, 0, 0]) for plan in self.plans]
        same = sources.count(sources[0]) == len(sources)
        constant, start, count = sources[0] if same else np.array(sources, np.int32).T.take(self.plan_of, axis=1)
        counts = [source[2] for source in sources]
        value: Integers = np.zeros(len(self.plan_of), np.int32 if max(counts) < 10 else np.int64)
        if max(counts):
            places = self._first_digit + start
        for index in range(max(counts)):
            longer = value * 10 + self._digits[index:].take(places, mode="clip")
            value = longer if index < min(counts) else np.where(index < count, longer, value)
        return value + constant

    def width(self, name: str) -> int:
        """Return how many digits a fraction has. Plans that differ in it are never applied together."""
        return self.plans[0]["fields"][name][2]

    def require(self, holds: NDArray[np.bool_], fault: Fault) -> None:
        """Give `fault` to the rows where a condition fails, unless they have an earlier one."""
        if not holds.all():
            np.minimum(self.fault, fault.value, out=self.fault, where=~holds)

    def _base(self) -> Integers:
        today: Integers = np.full(len(self.plan_of), gregorian.day_number(self.clock.now), np.int32)
        if "epoch" in self.names:
            epoch = self["epoch"]
            self.seconds = (epoch % DAY_SECONDS).astype(np.int32)
            return (epoch // DAY_SECONDS).astype(np.int32)
        if "serial" in self.names:
            if "day fraction" in self.names:
                scale = DAY_SECONDS / 10 ** self.width("day fraction")
                self.seconds = np.rint(self["day fraction"] * scale).astype(np.int32)
            return self["serial"] + SERIAL_ZERO
        if "week" in self.names:
            return self._iso_week()
        if self.names & LARGER_THAN_DAY:
            days = self._calendar_day(today)
        elif "weekday" in self.names and "day shift" not in self.names:
            days = self._by_weekday(today)
        else:
            days = today + self["day shift"]
        if "weekday" in self.names:
            self.require(gregorian.weekday(days) == self["weekday"], Fault.WEEKDAY)
        return days

    def _year(self) -> Integers:
        if "short year" in self.names:
            first = self["century"] + (0 if "century" in self.names else self.clock.years_from)
            return (self["short year"] - first) % 100 + first
        if "year" not in self.names:
            return self["year shift"] + self.clock.now.year
        year = self["year"]
        self.require(_within(year, FIRST_YEAR, LAST_YEAR), Fault.YEAR)
        for name in self.names:
            if name.startswith("foreign from"):
                self.require((year < self[name]) | (year > self[name.replace("from", "to")]), Fault.CALENDAR)
        return year

    def _calendar_day(self, today: Integers) -> Integers:
        months = self._year() * 12
        if "month shift" in self.names:
            months += self["month shift"] + self.clock.now.month - 1
        elif "month" in self.names:
            month = self["month"]
            self.require(_within(month, 1, 12), Fault.MONTH)
            months += month - 1
        if self.names & (LARGER_THAN_DAY - {"month"}):
            days, exists = self._day_of(months)
        else:
            candidates, existing = self._day_of(months + 12 * _NEARBY_YEARS)
            nearest = np.where(existing, np.abs(2 * (candidates - today) - 1), 10**6).argmin(axis=0)[None]
            days, exists = (np.take_along_axis(array, nearest, axis=0)[0] for array in (candidates, existing))
        self.require(exists, Fault.NO_SUCH_DAY)
        return days

    def _day_of(self, months: Integers) -> tuple[Integers, NDArray[np.bool_]]:
        start, length = month_start(months), month_length(months)
        day: Integers | int = 1
        if "day" in self.names:
            day = self["day"]
            self.require(_within(day, 1, 31), Fault.DAY)
        elif "nth" in self.names:
            nth = self["nth"]
            day = np.where(nth < 0, length, nth)
            if "weekday" in self.names:
                first = (self["weekday"] - gregorian.weekday(start)) % 7 + 1
                day = first + 7 * np.where(nth < 0, (length - first) // 7, nth - 1)
        return start + (day - 1), (day <= length) & (day > 0)

    def _by_weekday(self, today: Integers) -> Integers:
        ahead = self["weekday"] - gregorian.weekday(today)
        if "week shift" in self.names:  # weeks start on Monday
            self.require(_within(self["weekday"], 1, 7), Fault.WEEKDAY)
            return today + ahead + 7 * self["week shift"]
        shift = self["weekday shift"]
        return today + np.where(shift > 0, (ahead - 1) % 7 + 1, ahead % 7 + 7 * shift)

    def _iso_week(self) -> Integers:
        january = self._year() * 12
        fourth = month_start(january) + 3  # always in week 1
        thursday = fourth - gregorian.weekday(fourth) + 4 + 7 * (self["week"] - 1)
        in_year = (thursday >= month_start(january)) & (thursday < month_start(january + 12))
        self.require(in_year & _within(self["weekday"], 1, 7), Fault.NO_SUCH_DAY)
        return thursday + self["weekday"] - 4

    def _shifted(self, days: Integers) -> Integers:
        """Count months first, then days, then seconds: a month before 31 March is the last of February."""
        if not self.names & {"direction", "now"}:
            return days

        def total(sizes: dict[str, int]) -> Integers:
            return self["direction"] * sum(self[name] * size for name, size in sizes.items() if name in self.names)

        months, day = month_and_day(days)
        months = months + total(_MONTHS_IN)
        days = month_start(months) + np.minimum(day, month_length(months)) - 1 + total(_DAYS_IN)
        if self.names & {"now", *SECONDS_IN} and isinstance(now := self.clock.now, datetime):
            self.seconds = total(SECONDS_IN) + now.hour * 3600 + now.minute * 60 + now.second
        return days


def apply(batch: Shapes, plans: list[list[Plan]], clock: Clock) -> Iterator[Values]:
    """Apply each shape's first plan, then each shape's second, and so on. Like plans are applied together."""
    for turn in range(max(map(len, plans), default=0)):
        groups: dict[tuple[object, ...], dict[int, Plan]] = defaultdict(dict)
        for index, own in enumerate(plans):
            if turn < len(own):
                plan = own[turn]
                widths = [plan["fields"][name][2] for name in ("fraction", "day fraction") if name in plan["fields"]]
                groups[plan["rank"], plan["order"], frozenset(plan["fields"]), *widths][index] = plan
        for group in groups.values():
            yield Values(batch, group, clock)


def _within(values: Integers, least: int, most: int) -> NDArray[np.bool_]:
    return (values >= least) & (values <= most)
