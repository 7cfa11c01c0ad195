"""Words for dates from CLDR, through Babel and unicode-rbnf."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import babel
from babel.dates import tokenize_pattern
from babel.localedata import locale_identifiers
from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import RbnfError

from nmt.dates.atoms import words
from nmt.dates.time_plans import NIGHT

Entry = tuple[str, str, Any]  # a phrase, a sense and its value

# The first of the twelve hours that a period of the day can hold.
PERIOD_STARTS = {"am": 0, "midday": 10, "afternoon": 11, "pm": 12, "evening": 13, "night": NIGHT}
_RELATIVE_UNITS = ("year", "month", "week", "day", "hour", "minute", "second")
_SHARED_BY_UNITS = 3  # words that the patterns of this many units share give the direction
_SPELLED_YEARS = range(1900, 2051)


def locales_by_language() -> dict[str, list[babel.Locale]]:
    """Return every locale, grouped by language."""
    locales = defaultdict(list)
    for identifier in sorted(locale_identifiers()):
        locales[identifier.split("_")[0]].append(babel.Locale.parse(identifier))
    return dict(locales)


def month_names(locale: babel.Locale, widths: tuple[str, ...] = ("wide", "abbreviated")) -> Iterator[tuple[str, int]]:
    """Yield each name of each month."""
    for context in locale.months.values():
        for width in widths:
            yield from ((name, month) for month, name in context[width].items())


def entries(locale: babel.Locale) -> Iterator[Entry]:
    """Yield what CLDR knows of a locale's dates, but for spelled-out numbers."""
    for name, month in month_names(locale):
        if any(character.isdigit() for character in name):  # 3月: the digits are the month, and the rest marks it
            for part, side in zip(re.split(r"\d+", name), ("before month", "after month"), strict=False):
                yield from ((part, "filler", 0), (part, side, 0))
        else:
            yield name, "month", month
    for pattern in locale.date_formats.values():  # Basque "abendua" is written "abenduaren"
        if match := re.search(r"(?:'([^']*)'|([^ -~]*))MMMM(?:'([^']*)'|([^ -~]*))", pattern.pattern):
            before = re.split(r"[\s,.-]", match[1] or match[2] or "")[-1]
            after = re.split(r"[\s,.-]", match[3] or match[4] or "")[0]
            names = locale.months["format"]["wide"].items() if words(before + after) else ()
            yield from ((before + name + after, "month", month) for month, name in names)
    for context in locale.days.values():
        for width in ("wide", "abbreviated", "short"):
            yield from ((name, "weekday", day + 1) for day, name in context[width].items())
    for pattern in (*locale.date_formats.values(), *locale.time_formats.values(), *locale.datetime_formats.values()):
        yield from ((text, "filler", 0) for text in _literals(str(pattern)))
    for width in ("wide", "abbreviated"):
        yield locale.eras[width][1], "filler", 0
    yield from _periods(locale)
    yield from _relative(locale)


def numbers(language: str, *, years: bool) -> Iterator[Entry]:
    """Yield spelled-out numbers in every gender and case that CLDR has."""
    if (name := {"nb": "no"}.get(language, language)) not in RbnfEngine.get_supported_languages():
        return
    engine = RbnfEngine.for_language(name)
    wanted = [(FormatPurpose.CARDINAL, "number", range(60)), (FormatPurpose.ORDINAL, "ordinal", range(1, 32))]
    if years:
        wanted += [(FormatPurpose.YEAR, "year", _SPELLED_YEARS), (FormatPurpose.CARDINAL, "year", _SPELLED_YEARS)]
    for purpose, sense, values in wanted:
        for value in values:
            with suppress(ValueError, RbnfError):  # the language has no rules for this purpose
                spellings = engine.format_number(value, purpose).text_by_ruleset.values()
                if sense == "year":
                    spellings = {*sorted(spellings, key=len)[:3]}  # type: ignore[assignment]
                yield from ((text, sense, value) for text in spellings)
    if years and language in ("zh", "ja"):
        for value in _SPELLED_YEARS:
            for zero in "〇零":
                yield str(value).translate(str.maketrans("0123456789", zero + "一二三四五六七八九")), "year", value


def zone_names() -> Iterator[Entry]:
    """Yield English zone names, which JavaScript writes after an offset. They have no offset of their own."""
    for zone in babel.Locale("en").meta_zones.values():
        yield from ((name, "zone", None) for name in zone.get("long", {}).values())


def field_order(pattern: str) -> str:
    """Return the order of year, month and day in a CLDR pattern, such as "DMY"."""
    letters = {"y": "Y", "M": "M", "L": "M", "d": "D"}
    return "".join(letters.get(value[0], "") for kind, value in tokenize_pattern(pattern) if kind == "field")


def _literals(pattern: str) -> Iterator[str]:
    for kind, text in tokenize_pattern(pattern):
        if kind == "chars":
            yield from re.split(r"\{\d\}", str(text))


def _periods(locale: babel.Locale) -> Iterator[Entry]:
    rules = locale.day_period_rules.get(None, {})
    names = [
        item
        for context in locale.day_periods.values()
        for width in ("wide", "abbreviated")
        for item in context[width].items()
    ]
    halves = {name for period, name in names if period in ("am", "pm")}
    for period, name in names:
        kind = period.rstrip("12")
        if period in ("am", "pm"):
            yield name, "period", PERIOD_STARTS[period]
        elif period in ("noon", "midnight"):
            yield name, "hour", 12 if period == "noon" else 0
        elif name not in halves and period in rules:
            small_hours = rules[period][0]["from"] < 6 * 3600
            yield name, "period", PERIOD_STARTS["am" if kind == "morning" or small_hours else kind]


def _relative(locale: babel.Locale) -> Iterator[Entry]:
    data = locale._data
    patterns = set()
    for unit in _RELATIVE_UNITS:
        for width in ("long", "short"):
            for form, pattern in data["unit_patterns"].get(f"duration-{unit}", {}).get(width, {}).items():
                sides = [side for side in pattern.split("{0}") if words(side)]
                if len(sides) == 1 and "{0}" in pattern and form != "per":
                    yield sides[0], f"unit {unit}", 0
        for name in (unit, f"{unit}-short"):
            field = data["date_fields"].get(name, {})
            for amount, text in field.get("relative", {}).items():
                if unit in ("year", "month", "week", "day"):
                    yield (text, "day", amount) if unit == "day" else (text, "shifted", [amount, unit])
            for tense, direction in (("past", "ago"), ("future", "ahead")):
                for pattern in field.get(tense, {}).values():
                    if "{0}" in pattern and not pattern.startswith(("+", "-")):
                        patterns.add((unit, direction, tuple(tuple(words(side)) for side in pattern.split("{0}"))))
    yield from _factor(patterns)


def _factor(patterns: set[tuple[str, str, tuple[tuple[str, ...], ...]]]) -> Iterator[Entry]:
    """Split patterns such as "{0} days ago" into the words for the unit and the words for the direction."""
    units: dict[tuple[str, tuple[str, ...]], set[str]] = defaultdict(set)
    for unit, direction, sides in patterns:
        for side in sides:
            for cut in range(len(side)):
                units[direction, side[cut:]].add(unit)
                units[direction, side[: cut + 1]].add(unit)

    def shared(direction: str, phrase: tuple[str, ...]) -> bool:
        return len(units.get((direction, phrase), ())) >= _SHARED_BY_UNITS

    for unit, direction, sides in sorted(patterns):
        opposite = "ago" if direction == "ahead" else "ahead"
        if (unit, opposite, sides) in patterns:
            continue  # CLDR gives both directions the same words
        affixes, stems = [], []
        for side in sides:
            tail = next((cut for cut in range(len(side)) if shared(direction, side[cut:])), len(side))
            head = next((cut for cut in range(tail, 0, -1) if shared(direction, side[:cut])), 0)
            affixes += [part for part in (side[:head], side[tail:]) if part]
            stems += [side[head:tail]] if head < tail else []
        if len(stems) != 1:
            continue
        telling = [affix for affix in affixes if not shared(opposite, affix)]
        yield from ((" ".join(affix), direction if affix in telling else "filler", 0) for affix in affixes)
        yield " ".join(stems[0]), f"unit {unit}", 0
        if not telling:  # the unit's own ending gives the direction
            yield " ".join(stems[0]), direction, 0
