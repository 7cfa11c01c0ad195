"""A plan: one way to read a shape, as the places of its digits. It is JSON-able and holds no digit's value."""

from collections.abc import Callable
from typing import TypedDict

# [constant, first digit, digit count]: the constant, plus the number that those digits of the text spell.
Source = list[int]
Fields = dict[str, Source]

# The layouts with a month's name that still have two orders. One is the usual one, and the other needs evidence.
MONTH_BETWEEN_NUMBERS = "99 Month 99"
MONTH_AND_NUMBER = "Month 99"

LARGER_THAN_DAY = {"year", "short year", "year shift", "month", "month shift"}  # fields


class Plan(TypedDict):
    """One candidate reading. `values.py` says what each field means."""

    fields: Fields
    order: str  # such as "DMY", where the shape allows several; otherwise empty
    layout: str  # shapes that differ only in zero padding, words and time have the same layout
    rank: int  # a plan counts only if all plans of a lower rank fail
    format: str
    languages: list[str]
    roles: list[tuple[int, int, str]]  # the start, end and role of each labelled token, in the folded text


class Reading(TypedDict):
    """The plans of a shape, or why it has none."""

    plans: list[Plan]
    reason: str | None


# Reads shapes under a locale: a date reader's `read`, or a client's `read_shapes`.
ReadShapes = Callable[[list[str], str | None], list[Reading]]


def constant(value: int) -> Source:
    """Return the source of a field whose value the shape gives."""
    return [value, 0, 0]


def limits(first_day: int, last_day: int) -> Fields:
    """Return the fields that hold a plan's dates between two day numbers."""
    return {"first day": constant(first_day), "last day": constant(last_day)}


def with_fields(plan: Plan, fields: Fields) -> Plan:
    """Return a copy of a plan with more fields."""
    return {**plan, "fields": plan["fields"] | fields}


def refusal(reason: str) -> Reading:
    """Return the reading of a shape that is not a date."""
    return {"plans": [], "reason": reason}


def has_day(fields: Fields) -> bool:
    """Say whether the fields name one day, and not only a month or a year."""
    return bool(fields.keys() & {"day", "nth", "week"}) or not fields.keys() & LARGER_THAN_DAY


def is_relative(plan: Plan) -> bool:
    """Say whether the date depends on the day when it was written."""
    return not plan["fields"].keys() & {"year", "short year", "serial", "epoch"}
