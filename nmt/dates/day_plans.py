"""Turn the labels that name a day into fields. Each function returns the alternatives that the text leaves open."""

from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise, product

from nmt.dates import reasons
from nmt.dates.gregorian import day_number
from nmt.dates.labelled import Labelled, RefusedError, combine, cut, each, numbers
from nmt.dates.plan import MONTH_AND_NUMBER, MONTH_BETWEEN_NUMBERS, Fields, constant, limits
from nmt.dates.tokens import UNITS, Token

_FIELDS = {"D": "day", "M": "month", "Y": "year", "y": "short year"}
_SYMBOLS = {"D": "D", "M": "M", "Y": "YYYY", "y": "YY"}
_CLOCK = (("hour", 2), ("minute", 2), ("second", 2))
_SHIFTS = {"next": 1, "last": -1, "this": 0}
_DIRECTIONS = {"ahead": 1, "ago": -1}
# Runs of digits are often codes, so their years are held to those of working records.
_COMPACT_YEARS = limits(day_number(date(1700, 1, 1)), day_number(date(2199, 12, 31)))


@dataclass
class Day:
    """One way to read the day."""

    fields: Fields
    order: str = ""
    layout: str = ""
    symbols: dict[int, str] = field(default_factory=dict)  # for the format, by token start


def read_day(text: Labelled) -> list[Day]:
    """Read everything but the time of day."""
    days = _bare(text) or _compact(text) or _named(text)
    extras = combine(_weekday(text), _anchor(text), _shift(text), _amounts(text))
    return [
        Day(_checked(fields), day.order, day.layout, day.symbols)
        for day in days
        for fields in combine([day.fields], extras)
    ]


def _bare(text: Labelled) -> list[Day]:
    tokens = text.take_all("bare")
    if not tokens:
        return []
    if any(token.digit < 0 for token in tokens):
        raise RefusedError
    lengths = [len(token.text) for token in tokens]
    fitting = {"D": (1, 2), "M": (1, 2), "Y": (4,), "y": (2,)}
    orders = [
        order
        for order in ("Y", "YM", "MY", "DM", "MD", "YMD", "DMY", "MDY", "DMy", "MDy", "yMD")
        if len(order) == len(tokens) and all(n in fitting[letter] for letter, n in zip(order, lengths, strict=True))
    ]
    if not orders:
        raise RefusedError
    if orders == ["Y"] and any(t.start >= tokens[0].end and _makes_a_decade(t) for t in text.tokens):
        raise RefusedError(reasons.RANGE)
    marks = ["".join(token.text for token in text.between(*pair)) or " " for pair in pairwise(tokens)]
    layout = "".join(("9999" if n == 4 else "99") + mark for n, mark in zip(lengths, [*marks, ""], strict=True))
    return [
        Day(
            {_FIELDS[letter]: [0, token.digit, len(token.text)] for letter, token in zip(order, tokens, strict=True)},
            "" if order in ("Y", "YM", "MY", "YMD") else order.upper(),
            layout,
            {token.start: _SYMBOLS[letter] for letter, token in zip(order, tokens, strict=True)},
        )
        for order in orders
    ]


def _makes_a_decade(token: Token) -> bool:
    """Say whether a word after a year is an ending, as in 1950s and 1950er."""
    return "unit year" not in token.senses and ("ordinal_ending" in token.senses or token.text == "s")


def _compact(text: Labelled) -> list[Day]:
    if not (token := text.take("compact")):
        return []
    length = len(token.text)
    orders = {6: ("DMy", "MDy", "yMD", "YM"), 8: ("YMD", "DMY", "MDY"), 12: ("YMD",), 14: ("YMD", "DMY", "MDY")}
    if length not in orders:
        raise RefusedError
    days = []
    for order in orders[length]:
        widths = [(_FIELDS[letter], 4 if letter == "Y" else 2) for letter in order]
        symbol = "".join("YYYY" if letter == "Y" else letter.upper() * 2 for letter in order) + "hhmmss"
        fields = cut(token, *widths, *_CLOCK) | _COMPACT_YEARS
        days.append(Day(fields, "" if order == "YMD" else order.upper(), "9" * length, {token.start: symbol[:length]}))
    return days


def _named(text: Labelled) -> list[Day]:
    year, month, day, era = (text.take(role) for role in ("year", "month", "day", "era"))
    parts = [_year(year, era), _nth(text), _iso_week(text)]
    if month:
        parts.append(each(month=numbers(month, "month", "roman", "number")))
    if day:
        parts.append(each(day=numbers(day, "ordinal", "number")))
    if run := text.take("day and year"):
        parts.append([cut(run, ("day", 2), ("year", 4))])
    readings = combine(*parts)
    if not (month and day and day.text == "99") or era or any(_is_telling(token) for token in text.tokens):
        return [Day(fields) for fields in readings]
    if year and year.text == "99" and day.start < month.start < year.start:  # 20-Feb-21
        swapped = [{**fields, "day": fields["short year"], "short year": fields["day"]} for fields in readings]
        return [Day(fields, "DMY", MONTH_BETWEEN_NUMBERS) for fields in readings] + [
            Day(fields, "YMD", MONTH_BETWEEN_NUMBERS, {day.start: "YY", year.start: "D"}) for fields in swapped
        ]
    if list(text.roles.values()) == ["month", "day"] and "month" in month.senses:  # Feb-21
        years = [{"month": fields["month"], "short year": fields["day"]} for fields in readings]
        return [Day(fields, "Month D", MONTH_AND_NUMBER) for fields in readings] + [
            Day(fields, "Month YY", MONTH_AND_NUMBER, {day.start: "YY"}) for fields in years
        ]
    return [Day(fields) for fields in readings]


def _is_telling(token: Token) -> bool:
    """Say whether a token marks a two-digit number as a day or as a year: 21st, '21, 21日."""
    return token.text == "'" or not token.senses.keys().isdisjoint(("ordinal_ending", "unit day"))


def _year(year: Token | None, era: Token | None) -> list[Fields]:
    if year and era:
        starts = [first for first, _, _ in numbers(era, "era", lengths=())]
        return each(year=[[start - 1 + value, *place] for start in starts for value, *place in numbers(year, "number")])
    if era:
        raise RefusedError
    if year and year.text == "99":
        return each(short_year=numbers(year))
    return each(year=numbers(year, "year", lengths=(4,))) if year else [{}]


def _nth(text: Labelled) -> list[Fields]:
    if not (token := text.take("nth")):
        return [{}]
    if not text.peek("weekday") and not ((unit := text.take("unit")) and "unit day" in unit.senses):
        raise RefusedError
    return each(nth=[constant(-1)] if "final" in token.senses else numbers(token, "ordinal", "number"))


def _iso_week(text: Labelled) -> list[Fields]:
    token = text.take("week")
    return [cut(token, ("week", 2), ("weekday", 1)) if token else {}]


def _weekday(text: Labelled) -> list[Fields]:
    if token := text.take("weekday"):
        # Before a day's number, Hebrew "ה" is "the" as well as Thursday, so it is no evidence of the order.
        may_be_filler = token.senses.keys() - {"at"} == {"filler", "weekday"}
        if may_be_filler and {*text.roles.values()} & {"day", "bare", "compact"}:
            return [{}]
        return each(weekday=numbers(token, "weekday", lengths=()))
    token = text.take("day of week")
    return each(weekday=numbers(token, "number", lengths=(1,))) if token else [{}]


def _anchor(text: Labelled) -> list[Fields]:
    token = text.take("anchor")
    if token and "now" in token.senses and len(text.roles) == 1:
        return [{"day shift": constant(0), "now": constant(1)}]
    return each(day_shift=numbers(token, "day", lengths=())) if token else [{}]


def _shift(text: Labelled) -> list[Fields]:
    """Read "next Friday", "last month" and 去年."""
    if token := text.take("shifted"):
        return [{f"{unit} shift": constant(amount)} for amount, unit in _senses(token, "shifted")]
    if not (token := text.take("shift")):
        # Tagalog "noong" is a filler before a date, but before a lone weekday it means "last".
        roles = {*text.roles.values()}
        is_lone_weekday = "weekday" in roles and not roles & {"anchor", "day", "month", "bare", "compact", "nth"}
        is_past = is_lone_weekday and any("last" in other.senses for other in text.tokens)
        return [{"weekday shift": constant(-1)} if is_past else {}]
    units = _units(unit) if (unit := text.take("unit")) else ["weekday"]
    shifts = [{f"{name} shift": constant(step)} for name in units for s, step in _SHIFTS.items() if s in token.senses]
    if not shifts:
        raise RefusedError
    return shifts


def _amounts(text: Labelled) -> list[Fields]:
    """Read "a year and 2 months ago" and "the day after"."""
    amounts, units, spans, words = (text.take_all(role) for role in ("amount", "unit", "span", "direction"))
    if not (amounts or units or spans or words):
        return [{}]
    parts = [[{f"{unit}s": constant(amount)} for amount, unit in _senses(span, "span")] for span in spans]
    if len(amounts) == len(units):
        for amount, names in zip(amounts, _units_together(units), strict=True):
            sources = numbers(amount, "number", lengths=(1, 2, 3))
            parts.append([{f"{name}s": source} for name in names for source in sources])
    elif not amounts and len(units) == 1 and "unit day" in units[0].senses and "anchor" in text.roles.values():
        parts.append([{"days": constant(1)}])
    else:
        raise RefusedError
    # Hindi "से" and English "in" are often mere fillers, so they count only when no other word gives a direction.
    telling = [word for word in words if "filler" not in word.senses] or words or units[-1:]
    if (
        telling
        and all(_needs_a_start(word) for word in telling)
        and not {"anchor", "weekday", "day"} & {*text.roles.values()}
    ):
        raise RefusedError(reasons.DURATION)
    signs = [sign for sense, sign in _DIRECTIONS.items() if telling and all(sense in word.senses for word in telling)]
    if not parts or not signs or not all(word.senses.keys() & _DIRECTIONS.keys() for word in words):
        raise RefusedError(reasons.NO_DATE if words else reasons.DURATION)
    return combine(*parts, each(direction=[constant(sign) for sign in signs]))


def _needs_a_start(word: Token) -> bool:
    """Say whether a word gives a direction only beside a day: "3 days from today", but not "from 3 days"."""
    return {"ahead", "range"} <= word.senses.keys() or {"ago", "filler"} <= word.senses.keys()


def _units(token: Token) -> list[str]:
    if not (units := [unit for unit in UNITS if f"unit {unit}" in token.senses]):
        raise RefusedError
    return units


def _units_together(tokens: list[Token]) -> list[list[str]]:
    """Return what each unit can be. Units run from large to small in short steps, so the m of 1h30m is minutes."""
    options = [_units(token) for token in tokens]
    if not 1 < len(options) <= len(UNITS):
        return options
    runs = [run for run in product(*options) if all(UNITS.index(a) < UNITS.index(b) for a, b in pairwise(run))]
    if not runs:
        return options
    return [[name] for name in min(runs, key=lambda run: UNITS.index(run[-1]) - UNITS.index(run[0]))]


def _senses(token: Token, sense: str) -> list[tuple[int, str]]:
    if sense not in token.senses:
        raise RefusedError
    return token.senses[sense]


def _checked(fields: Fields) -> Fields:
    """Refuse a combination of fields that names no single day, month or year."""
    kinds = {"short year": "year", "year shift": "year", "month shift": "month", "nth": "day"}
    names = [kinds.get(name, name) for name in fields]
    core = sorted(n for n in names if n in ("year", "month", "day", "week", "day shift", "week shift", "weekday shift"))
    needs_weekday = core in (["week shift"], ["weekday shift"], ["week", "year"])
    if needs_weekday and "weekday" not in fields:
        raise RefusedError(reasons.WHOLE_WEEK)
    partial = core in (["year"], ["month", "year"]) or (core == ["month"] and "month shift" in fields)
    whole = needs_weekday or core in ([], ["day shift"], ["day", "month"], ["day", "month", "year"])
    other_shift = any(name.endswith(" shift") and name not in kinds and name not in core for name in fields)
    if other_shift or not (whole or (partial and not fields.keys() & {"weekday", "direction"})):
        raise RefusedError
    return fields
