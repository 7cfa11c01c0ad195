"""Add the time of day to computed days, and write them as ISO 8601."""

from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from nmt.dates.gregorian import Integers, month_and_day
from nmt.dates.reasons import Fault
from nmt.dates.values import DAY_SECONDS, Values

Part = bytes | NDArray[np.bytes_]  # the same in every row, or one entry per row

_PAIRS = np.array([f"{number:02}" for number in range(100)], "S2")
_SIGNS = np.array(["-", "+"], "S1")
_SMALL_HOURS = 6 * 3600
_LARGEST_OFFSET_MINUTES = 14 * 60


def write(values: Values, *, date_only: bool) -> NDArray[np.bytes_]:
    """Return each row's ISO text, and record the faults of its time. The text of a row with a fault is junk."""
    days, seconds = values.days, _seconds(values)
    zone = [] if seconds is None else _zone(values)
    if date_only and "hour" in values.names:
        seconds = None  # 24:00 then stays on the day that it was written with
    if seconds is not None and (seconds.max() >= DAY_SECONDS or seconds.min() < 0):
        days, seconds = days + seconds // DAY_SECONDS, seconds % DAY_SECONDS
    parts: list[Part] = [_date_text(days, values)]
    if seconds is not None and not date_only:
        minutes = seconds // 60
        hours = minutes // 60
        parts += [b"T", _pairs(hours), b":", _pairs(minutes - hours * 60), b":", _pairs(seconds - minutes * 60)]
        if "fraction" in values.names:
            parts += [b".", *_digits(values["fraction"], values.width("fraction"))]
        parts += zone
    return _join(parts, len(days))


def _seconds(values: Values) -> Integers | None:
    if "hour" not in values.names:
        return values.seconds
    hour, minute, second = values["hour"], values["minute"], values["second"]
    exists = (minute < 60) & (second < 60) & ((hour < 24) | ((hour == 24) & (minute + second == 0)))
    if "period" in values.names:
        start = values["period"]
        placed = (hour - start) % 12 + start  # in the period's twelve hours
        exists &= (hour <= 12) | (hour == placed)
        hour = np.where(hour <= 12, placed % 24, hour)
    values.require(exists, Fault.TIME)
    seconds = hour * 3600 + minute * 60 + second
    if values.names & {"extra minutes", "minutes to"}:
        values.require(values["minutes to"] < 60, Fault.TIME)
        seconds = (seconds + 60 * (values["extra minutes"] - values["minutes to"])) % DAY_SECONDS
    return seconds + DAY_SECONDS * (seconds < _SMALL_HOURS) if "overnight" in values.names else seconds


def _zone(values: Values) -> list[Part]:
    if "utc" in values.names:
        return [b"Z"]
    if "offset sign" not in values.names:
        counted_from_now = values.names & {"direction", "now"} and values.seconds is not None
        now = values.clock.now
        return [now.isoformat("T", "seconds")[19:].encode()] if counted_from_now and isinstance(now, datetime) else []
    sign, hour, minute = (values[f"offset {name}"] for name in ("sign", "hour", "minute"))
    exists = (minute < 60) & (hour * 60 + minute <= _LARGEST_OFFSET_MINUTES)
    if "other offset sign" in values.names:
        other = values["other offset sign"] * (values["other offset hour"] * 60 + values["other offset minute"])
        exists &= other == sign * (hour * 60 + minute)
    values.require(exists, Fault.OFFSET)
    return [_SIGNS.take(sign > 0), _pairs(hour), b":", _pairs(minute)]


def _date_text(days: Integers, values: Values) -> NDArray[np.bytes_]:
    first, last = int(days.min()), int(days.max())
    if last - first < len(days) // 2:  # many rows share each day, so write each day once
        return _date_text(np.arange(first, last + 1, dtype=np.int32), values).take(days - first)
    months, day = month_and_day(days)
    parts: list[Part] = [*_digits(months // 12, 4)]
    if values.has_day or values.names & {"month", "month shift"}:
        parts += [b"-", _pairs(months % 12 + 1)]
    return _join([*parts, b"-", _pairs(day)] if values.has_day else parts, len(days))


def _pairs(numbers: Integers) -> NDArray[np.bytes_]:
    return _PAIRS.take(numbers, mode="clip")


def _digits(numbers: Integers, width: int) -> list[NDArray[np.bytes_]]:
    parts = [_pairs(numbers // 10**place % 100) for place in range(width - 2, -1, -2)]
    return parts + [(numbers % 10 + ord("0")).astype(np.uint8).view("S1")] * (width % 2)


def _join(parts: list[Part], rows: int) -> NDArray[np.bytes_]:
    if len(parts) == 1 and not isinstance(parts[0], bytes):
        return parts[0]
    template = b"".join(part if isinstance(part, bytes) else bytes(part.itemsize) for part in parts)
    joined = np.full(rows, template, f"S{len(template)}")
    offset = 0
    for part in parts:
        if not isinstance(part, bytes):
            joined.getfield(part.dtype, offset)[:] = part
        offset += len(part) if isinstance(part, bytes) else part.itemsize
    return joined
