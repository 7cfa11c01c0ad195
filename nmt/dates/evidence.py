"""Gather what a column's cells say about its orders, century and language, and narrow their plans to fit."""

from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np
from numpy.typing import NDArray

from nmt.dates import reasons
from nmt.dates.gregorian import Integers, day_number, month_and_day
from nmt.dates.hints import ORDERS, Hints
from nmt.dates.machine_numbers import EPOCH, SERIAL
from nmt.dates.orders import NO_DAY, Tally
from nmt.dates.plan import Fields, Plan, Reading, constant, is_relative, limits, refusal, with_fields
from nmt.dates.reasons import Fault
from nmt.dates.result import Question, Settlement
from nmt.dates.shapes import Shapes
from nmt.dates.values import Clock, apply

_YEAR_DAYS = 366
_SAMPLE = 2000
_FIRST_EPOCH_DAY = day_number(date(1980, 1, 1))
_EPOCH_YEARS_AHEAD = 5
_PLAUSIBLE_SHARE = 0.9
_SEASON_LAYOUTS = ("9999-99", "9999/99")


@dataclass
class _Group:
    """What is known of the cells of one layout."""

    tally: Tally
    short_year_orders: set[str] = field(default_factory=set)  # those under which a year has two digits
    has_days: bool = False  # and not only months, or days that count from today
    cells: int = 0  # counted where there is no order to choose
    dated_cells: int = 0
    orders: list[str] | None = None  # those that are left once it is settled


class Evidence:
    """Observes batches, settles once, then narrows readings."""

    def __init__(self, hints: Hints, clock: Clock) -> None:
        self._hints, self._clock, self._today = hints, clock, day_number(clock.now)
        self._groups: dict[str, _Group] = {}
        self._languages: set[frozenset[str]] = set()  # those that each worded shape can be in
        self._rival_languages: set[frozenset[frozenset[str]]] = set()  # of the shapes whose meaning depends on them
        self._limits: dict[str, Fields] = {}
        self._seasons: set[str] = set()
        self._century_is_open = False

    def observe(self, batch: Shapes, readings: list[Reading]) -> None:
        """Count a batch's cells."""
        plans = [reading["plans"] for reading in readings]
        if self._hints.today is None:
            plans = [[] if all(map(is_relative, own)) else own for own in plans]
        for own in filter(None, plans):
            if len(groups := _language_groups(own)) == 1:
                self._languages |= groups
            else:
                self._rival_languages.add(groups)
        if not any(plan["order"] or "year" not in plan["fields"] for own in plans for plan in own):
            step = max(len(batch.shape_of) // _SAMPLE, 1)  # only the period matters, and a sample shows it
            batch = replace(batch, shape_of=batch.shape_of[::step], first_digit=batch.first_digit[::step])

        days, allowed = self._days_by_order(batch, plans)
        keys = [_key(own[0]) if own else None for own in plans]
        for key in filter(None, dict.fromkeys(keys)):
            group = self._groups[key]
            rows = slice(None) if set(keys) == {key} else np.array([each == key for each in keys])[batch.shape_of]
            own_days = {order: days[order][rows] for order in group.tally.ranks if order in days}
            group.tally.add(own_days, {order: allowed[order][rows] for order in own_days})
            if "" in own_days:
                first, last = self._epoch_days() if key == EPOCH else (NO_DAY + 1, -NO_DAY - 1)
                group.dated_cells += int(((own_days[""] >= first) & (own_days[""] <= last)).sum())
                group.cells += len(own_days[""])

    def _days_by_order(
        self, batch: Shapes, plans: list[list[Plan]]
    ) -> tuple[dict[str, Integers], dict[str, NDArray[np.bool_]]]:
        """Return each cell's day under each order and whether that order may be meant, and note the layouts met."""
        count, orders = len(batch.shape_of), {plan["order"] for own in plans for plan in own}
        days: dict[str, Integers] = {order: np.full(count, NO_DAY, np.int32) for order in orders}
        allowed = {order: np.zeros(count, np.bool_) for order in orders}
        for values in apply(batch, plans, self._clock):
            order, rows, exists = values.plans[0]["order"], values.rows, values.fault == Fault.NONE.value
            days[order][rows] = np.where(exists, values.days, days[order][rows])
            allowed[order][rows] |= exists | (values.fault == Fault.NO_SUCH_DAY.value)  # 31 February proves nothing
            for plan in values.plans:
                group = self._groups.setdefault(_key(plan), _Group(Tally(plan["layout"])))
                group.tally.ranks[order] = plan["rank"]
                group.has_days |= values.has_day and not is_relative(plan)
                if "short year" in values.names:
                    group.short_year_orders.add(order)
        return days, allowed

    def settle(self) -> Settlement:
        """Decide what the evidence decides, and return the first question that it leaves."""
        evidence, questions, vouching = [], [], []
        for key, group in self._groups.items():
            tally, decision = group.tally, group.tally.decide()
            group.orders = ["", *decision.orders]
            evidence += [decision.evidence] if decision.evidence else []
            if tally.layout in _SEASON_LAYOUTS and _are_seasons(group):
                self._seasons.add(key)
            if decision.is_open:
                choices = [order for order in ORDERS if any(o in order for o in decision.orders)]
                question = f"Nothing shows the order of dates written {tally.layout}."
                questions.append(Question("order", question, choices))
                continue
            days = [tally.days[order] for order in group.orders if len(tally.days.get(order, ()))]
            if group.short_year_orders.intersection(group.orders) and not self._hints.years_from:
                self._century_is_open |= any(own[-1] > self._today + _YEAR_DAYS for own in days)
            if group.has_days and key not in (SERIAL, EPOCH):
                vouching += [int(own[end]) for own in days for end in (0, -1)]
        if self._century_is_open:
            choices = [str(self._clock.now.year - 99), str(self._clock.years_from)]
            questions.append(Question("years_from", "Some two-digit years may be long past or years ahead.", choices))
        for groups in self._rival_languages:
            if not self._supported(groups):
                choices = sorted(language for group in groups for language in group)
                questions.append(Question("locale", "Some words mean different dates in different languages.", choices))
        if vouching:
            self._limits[SERIAL] = limits(min(vouching) - _YEAR_DAYS, max(vouching) + _YEAR_DAYS)
        if (epochs := self._groups.get(EPOCH)) and epochs.dated_cells >= _PLAUSIBLE_SHARE * max(epochs.cells, 1):
            self._limits[EPOCH] = limits(*self._epoch_days())
        return Settlement(evidence, questions[0] if questions else None)

    def narrow(self, reading: Reading) -> Reading:
        """Keep the plans of a shape that the settled evidence allows."""
        if not (plans := reading["plans"]):
            return reading
        key = _key(plans[0])
        if key in self._seasons:
            return refusal(reasons.SEASON)
        if key in (SERIAL, EPOCH):
            if key not in self._limits:
                return refusal(reasons.FAULTS[Fault.UNVOUCHED])
            return {"plans": [with_fields(plan, self._limits[key]) for plan in plans], "reason": None}
        if (group := self._groups.get(key)) and group.orders:
            plans = [{**plan, "rank": 0} for plan in plans if plan["order"] in group.orders]
        supported = self._supported(_language_groups(plans))
        if len(supported) == 1:
            plans = [plan for plan in plans if frozenset(plan["languages"]) in supported]
        if self._century_is_open:
            past = {"century": constant(self._clock.now.year - 99)}
            plans = plans + [with_fields(plan, past) for plan in plans if "short year" in plan["fields"]]
        return {"plans": plans, "reason": None} if plans else refusal(reasons.AGAINST_ORDER)

    def _supported(self, groups: frozenset[frozenset[str]]) -> list[frozenset[str]]:
        """Return the groups of languages that some other cell belongs to, and to none of their rivals."""
        if len(groups) < 2:
            return list(groups)
        # "Januar" is Croatian among others, so a word that only these languages have is the better witness.
        exclusive = [group for group in groups if any(languages <= group for languages in self._languages)]
        touched = ([group for group in groups if group & languages] for languages in self._languages)
        return exclusive or list({found[0] for found in touched if len(found) == 1})

    def _epoch_days(self) -> tuple[int, int]:
        return _FIRST_EPOCH_DAY, self._today + _EPOCH_YEARS_AHEAD * _YEAR_DAYS


def _key(plan: Plan) -> str:
    """Name the tally that a plan counts in. Worded dates have no layout, but their kinds must not mix."""
    return plan["layout"] or " ".join(sorted(plan["fields"].keys() & {"short year", "day"})) or "other"


def _language_groups(plans: list[Plan]) -> frozenset[frozenset[str]]:
    return frozenset(frozenset(plan["languages"]) for plan in plans)


def _are_seasons(group: _Group) -> bool:
    """2011-12 is a school year or a season, if every other cell is like it or is no month at all."""
    months, _ = month_and_day(group.tally.days[""])
    runs_on = (months % 12 + 1 == (months // 12 + 1) % 100).all()
    return (len(months) > 1 or group.dated_cells < group.cells) and bool(runs_on)
