"""An ISO value as people read it: placed in a time zone, in words, and as Discord timestamps."""

from dataclasses import dataclass
from datetime import UTC, datetime, timezone, tzinfo
from typing import Literal, Self

import babel
from babel.dates import format_date, format_skeleton, format_time
from discord.utils import format_dt

_YEAR, _MONTH, _DAY = len("2000"), len("2000-01"), len("2000-01-01")


@dataclass(frozen=True)
class Moment:
    """A year, a month, a day or a time."""

    iso: str

    @property
    def value(self) -> datetime:
        """The start of the moment, with an offset only if it has one."""
        return datetime.fromisoformat(self.iso + "2000-01-01"[len(self.iso) :])

    @property
    def has_time(self) -> bool:
        """Whether it is finer than a day."""
        return len(self.iso) > _DAY

    @property
    def needs_zone(self) -> bool:
        """Whether it is a time on a clock that could be anywhere."""
        return self.has_time and self.value.tzinfo is None

    def placed(self, zone: tzinfo) -> list[Self]:
        """Return the instants at which clocks in the zone show this: none or two when they are being changed."""
        if not self.needs_zone:
            return [self]
        instants = [self.value.replace(tzinfo=zone, fold=fold) for fold in (0, 1)]
        real = [at for at in instants if at.astimezone(UTC).astimezone(zone).replace(tzinfo=None) == self.value]
        # ISO 8601 has no place for the seconds in a town's mean time, which is what zones were before about 1900.
        offsets = dict.fromkeys(f"{at:%z}"[:3] + ":" + f"{at:%z}"[3:5] for at in real)
        return [type(self)(self.iso + ("Z" if offset == "+00:00" else offset)) for offset in offsets]

    def in_words(self, locale: babel.Locale, width: Literal["full", "long"] = "full") -> str:
        """Write it out, with nothing that the ISO value does not have but its weekday."""
        value = self.value
        if len(self.iso) == _YEAR:
            return format_skeleton("y", value, locale=locale)
        if len(self.iso) == _MONTH:
            return format_skeleton("yMMMM", value, locale=locale)
        words = format_date(value, width, locale)
        if self.has_time:
            words += ", " + format_time(value.time(), "medium" if value.second else "short", locale=locale)
        offset = value.utcoffset()
        return words if offset is None else f"{words} ({timezone(offset)})"

    def timestamps(self, zone: tzinfo) -> list[str]:
        """Return Discord's markup for it. A day is given as its noon in the zone, so most readers see that day."""
        if self.has_time:
            return [format_dt(self.value, style) for style in ("F", "f", "D", "d", "T", "t", "R")]
        if len(self.iso) == _DAY:
            return [format_dt(self.value.replace(hour=12, tzinfo=zone), style) for style in ("D", "d", "R")]
        return []
