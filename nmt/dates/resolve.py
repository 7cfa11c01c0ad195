"""Choose among each text's plans: what survives its digits is the answer, or the alternatives."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime

import numpy as np
from numpy.typing import NDArray

from nmt.dates import iso, reasons
from nmt.dates.hints import Hints
from nmt.dates.plan import MONTH_AND_NUMBER, MONTH_BETWEEN_NUMBERS, Plan, Reading, constant, refusal, with_fields
from nmt.dates.reasons import FAULTS, Fault
from nmt.dates.result import DateResult, Status
from nmt.dates.shapes import Shapes
from nmt.dates.values import SECONDS_IN, Clock, apply

_YEARS_BACK = 79  # a two-digit year falls within 80 years before and 20 after today
_UNRANKED = 255


@dataclass
class Outcome:
    """A batch's dates, with one entry per text in each array."""

    iso: NDArray[np.bytes_]
    status: NDArray[np.uint8]
    note: NDArray[np.int32]  # an index into `notes`: the format of an OK text, or the reason
    notes: list[str]
    rivals: list[tuple[NDArray[np.intp], NDArray[np.bytes_]]] = field(default_factory=list)  # rows, other readings

    def results(self) -> list[DateResult]:
        """Return an object for each text."""
        alternatives: dict[int, list[str]] = defaultdict(list)
        for rows, texts in self.rivals:
            for row, text in zip(rows.tolist(), texts.tolist(), strict=True):
                alternatives[row].append(text.decode())
        ok, ambiguous, notes = Status.OK.value, Status.AMBIGUOUS.value, self.notes
        results = []
        for text, status, note in zip(self.iso.tolist(), self.status.tolist(), self.note.tolist(), strict=True):
            if status == ok:
                results.append(DateResult(text.decode(), "ok", [], None, notes[note]))
            elif status == ambiguous:
                readings = list(dict.fromkeys([text.decode(), *alternatives[len(results)]]))
                results.append(DateResult(None, "ambiguous", readings, notes[note]))
            else:
                results.append(DateResult(None, "invalid", [], notes[note]))
        return results


def clock_of(hints: Hints) -> Clock:
    """Return what dates count from under these hints."""
    now: date = hints.today or datetime.now().astimezone()
    return Clock(now, hints.years_from or now.year - _YEARS_BACK)


def narrow(reading: Reading, hints: Hints) -> Reading:
    """Drop the plans that the hints rule out."""
    plans = reading["plans"]
    if hints.order and plans:
        plans = [plan for plan in plans if _fits(plan, hints.order)]
        if not plans:
            return refusal(reasons.AGAINST_ORDER)
    if (
        hints.today
        and not isinstance(hints.today, datetime)
        and any(p["fields"].keys() & SECONDS_IN.keys() for p in plans)
    ):
        return refusal(reasons.NEEDS_CLOCK)
    return {"plans": sorted(plans, key=lambda plan: plan["rank"]), "reason": reading["reason"]}


def cautious(reading: Reading) -> Reading:
    """With no column to vouch for it, take the day's place for a year only in the past: Aug 96, but not August 32."""
    plans = reading["plans"]
    if plans and plans[0]["layout"] in (MONTH_AND_NUMBER, MONTH_BETWEEN_NUMBERS):
        plans = [with_fields(p, {"past": constant(1)}) if p["rank"] > plans[0]["rank"] else p for p in plans]
    return {"plans": plans, "reason": reading["reason"]}


def resolve(batch: Shapes, readings: list[Reading], clock: Clock, *, date_only: bool = False) -> Outcome:
    """Read each text by the plans of its shape, which are in order of rank."""
    count, shapes = len(batch.shape_of), len(readings)
    # The notes are each shape's reason for refusal or doubt, then the faults, then the formats.
    notes = [reading["reason"] or _doubt(reading["plans"]) for reading in readings] + list(FAULTS.values())
    out = Outcome(
        np.zeros(count, "S1"), np.full(count, Status.INVALID.value, np.uint8), batch.shape_of.astype(np.int32), notes
    )
    ranks = np.full(count, _UNRANKED, np.uint8)
    faults = np.full(count, -1, np.int8)  # the furthest that a failed plan got
    for values in apply(batch, [reading["plans"] for reading in readings], clock):
        texts, rows, plan = iso.write(values, date_only=date_only), values.rows, values.plans[0]
        formats = values.plan_of + len(notes)
        notes += [own["format"] for own in values.plans]
        if texts.itemsize > out.iso.itemsize:
            out.iso = out.iso.astype(texts.dtype)
        works = values.fault == Fault.NONE.value
        if plan["order"] in ("YMD", "Month YY"):  # 31/02/20 is a slip, not a day of 2031
            works &= faults[rows] != Fault.NO_SUCH_DAY.value
        first = works & (ranks[rows] == _UNRANKED)
        if not first.all():
            rows = np.arange(count)[rows]
            failed = values.fault != Fault.NONE.value
            faults[rows[failed]] = np.maximum(faults[rows[failed]], values.fault[failed])
            rival = works & (ranks[rows] == plan["rank"]) & (out.iso[rows] != texts)
            out.rivals.append((rows[rival], texts[rival]))
            rows, texts, formats = rows[first], texts[first], formats[first]
        out.iso[rows], out.note[rows], out.status[rows], ranks[rows] = texts, formats, Status.OK.value, plan["rank"]
    for rows, _ in out.rivals:
        out.status[rows], out.note[rows] = Status.AMBIGUOUS.value, batch.shape_of[rows]
    failed = (ranks == _UNRANKED) & (faults >= 0)
    out.note[failed] = faults[failed].astype(np.int32) + shapes
    return out


def _fits(plan: Plan, order: str) -> bool:
    if plan["layout"] == MONTH_BETWEEN_NUMBERS:  # a stated order says only where the year is
        return (plan["order"] == "YMD") == (order == "YMD")
    return plan["layout"] == MONTH_AND_NUMBER or plan["order"] in (
        "",
        order,
        order.replace("Y", ""),
        order.removesuffix("D"),
    )


def _doubt(plans: list[Plan]) -> str:
    """Return the reason for a text of this shape being ambiguous."""
    if len(plans) < 2:
        return reasons.NO_DATE

    def differ(name: str) -> bool:
        return len({str(plan["fields"].get(name)) for plan in plans}) > 1

    if len({"hour" in plan["fields"] for plan in plans}) > 1:  # a date or a time
        return reasons.WHICH_MEANING
    if len({plan["order"] for plan in plans if plan["rank"] == plans[0]["rank"]}) > 1:
        return reasons.WHICH_ORDER
    if differ("century"):
        return reasons.WHICH_CENTURY
    if differ("offset hour"):
        return reasons.WHICH_ZONE
    if differ("month"):
        return reasons.WHICH_ORDER if plans[0]["fields"]["month"][2] else reasons.WHICH_MONTH
    return reasons.WHICH_MEANING
