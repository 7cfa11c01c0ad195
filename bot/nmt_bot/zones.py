"""Time zones by the names that people type: a city, a country, an abbreviation or an offset."""

import re
from collections import defaultdict
from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

import babel
import discord
from babel.core import get_global
from discord.app_commands import Choice

from nmt_bot.limits import MAX_CHOICES
from nmt_bot.texts import CATALOGUES, ProblemError, folded, literal

# Offered before anything is typed, from west to east.
COMMON = (
    *("America/Los_Angeles", "America/Denver", "America/Mexico_City", "America/Chicago", "America/Bogota"),
    *("America/New_York", "America/Caracas", "America/Santiago", "America/Argentina/Buenos_Aires"),
    *("America/Sao_Paulo", "UTC", "Europe/London", "Europe/Madrid", "Europe/Berlin", "Africa/Lagos", "Europe/Athens"),
    *("Europe/Moscow", "Asia/Dubai", "Asia/Kolkata", "Asia/Jakarta", "Asia/Shanghai", "Asia/Manila", "Asia/Tokyo"),
    *("Australia/Sydney", "Pacific/Auckland"),
)
# People write "EST" all year round, while the database's zone of that name has no summer time.
_ABBREVIATIONS = {
    "America/New_York": "et est edt eastern",
    "America/Chicago": "ct cst cdt central",
    "America/Denver": "mt mst mdt mountain",
    "America/Los_Angeles": "pt pst pdt pacific",
    "Europe/London": "uk bst",
    "Europe/Berlin": "cet cest",
    "Europe/Athens": "eet eest",
    "Asia/Tokyo": "jst",
    "Asia/Seoul": "kst",
    "UTC": "utc gmt z",
}
_OFFSET = re.compile(r"(?:utc|gmt)? ?([-+]) ?(0?\d|1[0-4])(?::?([0-5]\d))?", re.ASCII | re.IGNORECASE)


class Zones:
    """Finds the name under which a zone is stored: its IANA name, or an offset such as "UTC+05:30"."""

    def __init__(self) -> None:
        """Read the tables. This blocks."""
        available = available_timezones()
        locales = [babel.Locale(language) for language in CATALOGUES]
        self._by_name: dict[str, set[str]] = defaultdict(set)
        for country, zones in get_global("territory_zones").items():
            for zone in available.intersection(zones):
                names = [zone, zone.rpartition("/")[2]]
                names += [locale.time_zones.get(zone, {}).get("city", "") for locale in locales]
                names += [locale.territories.get(country, "") for locale in locales]
                for name in filter(None, names):
                    self._by_name[folded(name)].add(zone)
        for zone, words in _ABBREVIATIONS.items():
            self._by_name |= {name: {zone} for name in words.split()}
        self._older_names = {folded(zone): zone for zone in available if "/" in zone}  # such as US/Eastern

    def parse(self, typed: str) -> str:
        """Return the one zone that the text names."""
        name = folded(typed.partition("(")[0])
        if zone := _offset_name(name) or self._older_names.get(name):
            return zone
        zones = sorted(self._by_name.get(name, ()), key=_rank)
        if not zones:
            raise ProblemError("unknown_zone", typed=literal(typed))
        if len(set(map(_seasons, zones))) > 1:
            raise ProblemError("several_zones", typed=literal(typed), example=literal(zones[0]))
        return zones[0]

    async def suggest(self, interaction: discord.Interaction, typed: str) -> list[Choice[str]]:
        """Complete a zone, showing the time there so that users can tell theirs."""
        typed = folded(typed)
        if offset := _offset_name(typed):
            found = [offset]
        elif typed:
            exact = self._by_name.get(typed, set())
            others = {zone for name, zones in self._by_name.items() if typed in name for zone in zones} - exact
            found = sorted(exact, key=_rank) + sorted(others, key=_rank)
        else:
            found = list(COMMON)
        return [Choice(name=with_time(zone, interaction.created_at), value=zone) for zone in found[:MAX_CHOICES]]


def zone_named(name: str) -> tzinfo:
    """Return the zone for a name that `Zones.parse` gave."""
    if match := _OFFSET.fullmatch(name):
        offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
        return timezone(-offset if match[1] == "-" else offset)
    return ZoneInfo(name)


def with_time(name: str, now: datetime) -> str:
    """Write a zone's name with the time there."""
    return f"{name.replace('_', ' ')} ({now.astimezone(zone_named(name)):%H:%M})"


def _offset_name(text: str) -> str | None:
    return zone_named(text).tzname(None) if _OFFSET.fullmatch(text) else None


def _rank(zone: str) -> tuple[bool, str]:
    return zone not in COMMON, zone


def _seasons(zone: str) -> tuple[timedelta | None, ...]:
    """Return the zone's offsets in January and July, which tell zones that keep different time apart."""
    year = discord.utils.utcnow().year
    return tuple(datetime(year, month, 15, tzinfo=ZoneInfo(zone)).utcoffset() for month in (1, 7))
