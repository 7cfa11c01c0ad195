"""Settle the order of day, month and year in one layout of a column, from all its cells."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from nmt.dates.gregorian import Integers, month_and_day, month_length
from nmt.dates.plan import MONTH_AND_NUMBER, MONTH_BETWEEN_NUMBERS

NO_DAY = np.iinfo(np.int32).min
_NAMES = {
    "DMY": "day first",
    "MDY": "month first",
    "YMD": "year first",
    "DM": "day first",
    "MD": "month first",
    "YM": "year and month",
    "Month YY": "month and year",
}
_ENOUGH_DATES = 12
_SHORTER_BY = 10
_STRAY_SHARE = 0.02  # this few cells may be slips
_HABIT_SHARE = 0.25


@dataclass(frozen=True)
class Decision:
    """The orders that a layout's cells may still have."""

    orders: list[str]
    evidence: str | None = None
    is_open: bool = False  # the user has to choose


class Tally:
    """What one layout's cells say under each order."""

    def __init__(self, layout: str) -> None:
        self.layout = layout
        self.ranks: dict[str, int] = {}
        self.days: dict[str, Integers] = {}  # the distinct days that each order gives, sorted
        self._allowed: Counter[frozenset[str]] = Counter()  # how many cells allow just these orders
        self._differing: set[frozenset[str]] = set()  # pairs of orders that give some cell two dates

    def add(self, days: dict[str, Integers], allowed: dict[str, NDArray[np.bool_]]) -> None:
        """Count cells. By order, `days` has each cell's day or NO_DAY, and `allowed` whether it could be meant."""
        for order, own in days.items():
            self.days[order] = distinct(np.concatenate([self.days.get(order, own[:0]), own[own != NO_DAY]]))
        orders = [order for order in days if order]
        if orders:
            codes = np.bincount(sum(allowed[order].view(np.uint8) << bit for bit, order in enumerate(orders)))
            for code in np.flatnonzero(codes[1:]) + 1:
                self._allowed[frozenset(o for bit, o in enumerate(orders) if code >> bit & 1)] += int(codes[code])
        for one, other in combinations(orders, 2):
            if ((days[one] != days[other]) & (days[one] != NO_DAY) & (days[other] != NO_DAY)).any():
                self._differing.add(frozenset((one, other)))

    def decide(self) -> Decision:
        """Weigh a part above 12 or a weekday, then the locale, then the run of the dates."""
        orders = [order for order in self.ranks if order]
        if len(orders) < 2 or not self._allowed:
            return Decision(orders)
        if self.layout in (MONTH_BETWEEN_NUMBERS, MONTH_AND_NUMBER):
            return self._decide_worded(orders)
        possible = [order for order in orders if not self._against(order)]
        if not possible:
            return Decision(orders, f"{self.layout} mixes orders: only cells with one possible reading are converted")
        if possible == ["YMD"]:
            # Nearly every dd/mm/yy is also a yy/mm/dd, so a few slips must not decide against the run of the dates.
            strays = [order for order in orders if self._against(order) <= max(1, _STRAY_SHARE * self._allowed.total())]
            if (by_run := self._by_run(strays)[0]) and "YMD" not in by_run:
                return Decision(strays, is_open=True)
        if len(possible) == 1:
            return self._chosen(possible[0], "a part above 12, or a weekday, rules out the other orders")
        if preferred := self._preferred(possible):
            return self._chosen(preferred, "the locale writes it so")
        possible, why = self._by_run(possible)
        if len(possible) == 1:
            return self._chosen(possible[0], why)
        return Decision(possible, is_open=any(pair <= set(possible) for pair in self._differing))

    def _decide_worded(self, orders: list[str]) -> Decision:
        usual = min(orders, key=self.ranks.__getitem__)
        [other] = set(orders) - {usual}
        if self._against(usual) > max(self._against(other), _HABIT_SHARE * self._allowed.total(), 1):
            return self._chosen(other, "many cells fit no other order")
        by_run, why = self._by_run(orders)
        return self._chosen(other, why) if by_run == [other] and not self._against(other) else Decision([usual])

    def _against(self, order: str) -> int:
        return sum(count for allowed, count in self._allowed.items() if order not in allowed)

    def _preferred(self, orders: list[str]) -> str | None:
        first, second = sorted(orders, key=self.ranks.__getitem__)[:2]
        return first if self.ranks[first] < self.ranks[second] else None

    def _chosen(self, order: str, why: str) -> Decision:
        return Decision([order], f"{self.layout} is {_NAMES[order]}: {why}")

    def _by_run(self, orders: list[str]) -> tuple[list[str], str]:
        """Return the orders that the run of the dates leaves, and why."""
        if min(len(self.days[order]) for order in orders) < _ENOUGH_DATES:
            return orders, ""
        steps = {order: step for order in orders if (step := _even_step(self.days[order]))}
        if len(steps) > 1:
            return orders, ""
        for order, step in steps.items():
            if step in ("day", "week", "month"):
                return [order], f"only then do the dates step evenly, every {step}"
        spans = {order: int(np.ptp(self.days[order])) for order in orders}
        if "YMD" in orders and (year_last := [order for order in orders if order.endswith("Y")]):
            for short, long in ((["YMD"], year_last), (year_last, ["YMD"])):
                # Monthly figures share one day of the month, which makes a short span when it is read as a year.
                is_shorter = max(spans[order] for order in short) * _SHORTER_BY <= min(spans[order] for order in long)
                if is_shorter and not any(order in steps or _on_period_ends(self.days[order]) for order in long):
                    why = f"the dates span {spans[short[0]]:,} days, against {spans[long[0]]:,} if read the other way"
                    return [order for order in orders if order not in long], why
        return orders, ""


def distinct(days: Integers) -> Integers:
    """Return the distinct days, sorted."""
    first = days.min(initial=0)
    seen = np.zeros(days.max(initial=0) - first + 1, np.bool_)
    seen[days - first] = True
    return (np.flatnonzero(seen) + int(first)).astype(np.int32)


def _even_step(days: Integers) -> str | None:
    if len(gaps := set(np.diff(days).tolist())) == 1 and gaps <= {1, 7}:
        return "day" if gaps == {1} else "week"
    months, day = month_and_day(days)
    if len(gaps := set(np.diff(months).tolist())) == 1 and (day == np.minimum(day.max(), month_length(months))).all():
        return "month" if gaps == {1} else "few months"
    return None


def _on_period_ends(days: Integers) -> bool:
    months, day = month_and_day(days)
    return bool(((day == 1) | (day == 15) | (day == month_length(months))).all())
