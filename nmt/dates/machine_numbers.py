"""Spreadsheets' serial numbers and Unix times: bare numbers that only a column can vouch for."""

import re

from nmt.dates.plan import Fields, Plan, constant

SERIAL, EPOCH = "serial number", "Unix time"
_SERIAL = re.compile(r"9{5}(?:[.,](9{1,15}))?")
_EPOCH = re.compile(r"(9{9,10})(?:\.(9{1,9}))?|(9{10})((?:999){1,3})")


def plans(shape: str) -> list[Plan]:
    """Return the plans of a shape that may be such a number. They hold no limits yet."""
    if match := _SERIAL.fullmatch(shape.strip()):
        return _with_fraction(SERIAL, {"serial": [0, 0, 5]}, "day fraction", [0, 5, min(len(match[1] or ""), 9)])
    if match := _EPOCH.fullmatch(shape.strip()):
        whole, fraction = len(match[1] or match[3]), len(match[2] or match[4] or "")
        return _with_fraction(EPOCH, {"epoch": [0, 0, whole], "utc": constant(1)}, "fraction", [0, whole, fraction])
    return []


def _with_fraction(kind: str, fields: Fields, name: str, fraction: list[int]) -> list[Plan]:
    """A fraction of zero is only padding, so try the plan that leaves it out first."""
    options = [fields | {"zero": fraction}, fields | {name: fraction}] if fraction[2] else [fields]
    return [
        {"fields": option, "order": "", "layout": kind, "rank": rank, "format": kind, "languages": [], "roles": []}
        for rank, option in enumerate(options)
    ]
