"""Gather what a column's cells say about its orders, century and language, and narrow their plans to fit."""

from dataclasses import replace
from datetime import date

import numpy as np

from nmt.dates import reasons
from nmt.dates.gregorian import day_number, month_and_day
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


class Evidence:
    """Observes batches, settles once, then narrows readings."""

    def __init__(self, hints: Hints, clock: Clock) -> None:
        self._hints, self._clock, self._today = hints, clock, day_number(clock.now)
        self._tallies: dict[str, Tally] = {}
        self._short_years: set[tuple[str, str]] = set()  # tallies and orders
        self._with_days: set[str] = set()
        self._cells: dict[str, list[int]] = {}  # for each layout: how many cells have a date, and how many there are
        self._languages: set[frozenset[str]] = set()  # those that each worded shape can be in
        self._rival_languages: set[frozenset[frozenset[str]]] = set()  # of the shapes whose meaning depends on them
        self._orders: dict[str, list[str]] = {}
        self._limits: dict[str, Fields] = {}
        self._seasons: set[str] = set()
        self._century_is_open = False

    def observe(self, batch: Shapes, readings: list[Reading]) -> None:
        """Count a batch's cells."""
        plans = [reading["plans"] for reading in readings]
        if self._hints.today is None:
            plans = [[] if all(map(is_relative, own)) else own for own in plans]
        layouts = [_key(own[0]) if own else None for own in plans]
        for own in filter(None, plans):
            groups = frozenset(frozenset(plan["languages"]) for plan in own)
            self._languages |= groups if len(groups) == 1 else set()
            self._rival_languages |= {groups} if len(groups) > 1 else set()
        if not any(plan["order"] or "year" not in plan["fields"] for own in plans for plan in own):
            step = max(len(batch.shape_of) // _SAMPLE, 1)  # only the period matters, and a sample shows it
            batch = replace(batch, shape_of=batch.shape_of[::step], first_digit=batch.first_digit[::step])

        count, orders = len(batch.shape_of), {plan["order"] for own in plans for plan in own}
        days = {order: np.full(count, NO_DAY, np.int32) for order in orders}
        allowed = {order: np.zeros(count, np.bool_) for order in orders}
        for values in apply(batch, plans, self._clock):
            order, rows, exists = values.plans[0]["order"], values.rows, values.fault == Fault.NONE.value
            days[order][rows] = np.where(exists, values.days, days[order][rows])
            allowed[order][rows] |= exists | (values.fault == Fault.NO_SUCH_DAY.value)  # 31 February proves nothing
            for plan in values.plans:
                key = _key(plan)
                self._tallies.setdefault(key, Tally(plan["layout"])).ranks[order] = plan["rank"]
                self._short_years |= {(key, order)} if "short year" in values.names else set()
                self._with_days |= {key} if values.has_day and not is_relative(plan) else set()
        for key in filter(None, dict.fromkeys(layouts)):
            tally = self._tallies[key]
            own_rows = slice(None) if set(layouts) == {key} else np.array([k == key for k in layouts])[batch.shape_of]
            own_days = {order: days[order][own_rows] for order in tally.ranks if order in days}
            tally.add(own_days, {order: allowed[order][own_rows] for order in own_days})
            if "" in own_days:
                first, last = self._epoch_days() if key == EPOCH else (NO_DAY + 1, -NO_DAY - 1)
                counts = self._cells.setdefault(key, [0, 0])
                counts[0] += int(((own_days[""] >= first) & (own_days[""] <= last)).sum())
                counts[1] += len(own_days[""])

    def settle(self) -> Settlement:
        """Decide what the evidence decides, and return the first question that it leaves."""
        evidence, questions, vouching = [], [], []
        for key, tally in self._tallies.items():
            decision = tally.decide()
            self._orders[key] = ["", *decision.orders]
            evidence += [decision.evidence] if decision.evidence else []
            if decision.is_open:
                choices = [order for order in ORDERS if any(o in order for o in decision.orders)]
                questions.append(
                    Question("order", f"Nothing shows the order of dates written {tally.layout}.", choices)
                )
            days = [tally.days[order] for order in self._orders[key] if len(tally.days.get(order, ()))]
            has_short_years = any((key, order) in self._short_years for order in self._orders[key])
            if has_short_years and not self._hints.years_from and not decision.is_open:
                self._century_is_open |= any(own[-1] > self._today + _YEAR_DAYS for own in days)
            if key in self._with_days and key not in (SERIAL, EPOCH) and not decision.is_open:
                vouching += [int(own[end]) for own in days for end in (0, -1)]
            if tally.layout in _SEASON_LAYOUTS and self._are_seasons(key):
                self._seasons.add(key)
        if self._century_is_open:
            choices = [str(self._clock.now.year - 99), str(self._clock.years_from)]
            questions.append(Question("years_from", "Some two-digit years may be long past or years ahead.", choices))
        for groups in self._rival_languages:
            if not self._supported(groups):
                choices = sorted(language for group in groups for language in group)
                questions.append(Question("locale", "Some words mean different dates in different languages.", choices))
        if vouching:
            self._limits[SERIAL] = limits(min(vouching) - _YEAR_DAYS, max(vouching) + _YEAR_DAYS)
        plausible, epochs = self._cells.get(EPOCH, (0, 1))
        if plausible >= _PLAUSIBLE_SHARE * epochs:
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
        if key in self._orders:
            plans = [{**plan, "rank": 0} for plan in plans if plan["order"] in self._orders[key]]
        supported = self._supported(frozenset(frozenset(plan["languages"]) for plan in plans))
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

    def _are_seasons(self, key: str) -> bool:
        """2011-12 is a school year or a season, if every other cell is like it or is no month at all."""
        months, _ = month_and_day(self._tallies[key].days[""])
        dated, cells = self._cells[key]
        return (len(months) > 1 or dated < cells) and bool((months % 12 + 1 == (months // 12 + 1) % 100).all())

    def _epoch_days(self) -> tuple[int, int]:
        return _FIRST_EPOCH_DAY, self._today + _EPOCH_YEARS_AHEAD * _YEAR_DAYS


def _key(plan: Plan) -> str:
    """Name the tally that a plan counts in. Worded dates have no layout, but their kinds must not mix."""
    return plan["layout"] or " ".join(sorted(plan["fields"].keys() & {"short year", "day"})) or "other"
