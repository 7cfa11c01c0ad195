"""The ways in which people write a day."""

from babel.dates import tokenize_pattern

from nmt.dates.atoms import fold
from nmt.dates.tokens import UNITS
from nmt.training.dates.writer import SPACE, MissingWordError, Text, Writer, digits, plain, spaced

_SKELETONS = ("yMMM", "yMMMM", "yMMMd", "yMMMEd", "MMMd", "MMMMd", "MMMEd", "yMEd")


def full(w: Writer) -> Text:
    """Write a year, a month and a day."""
    text = w.pick(
        (6, lambda: numeric(w)),
        (9, lambda: worded(w)),
        (30 * _marks_months(w), lambda: marked(w, year=True, day=True)),
        (0.2, lambda: _roman(w)),
        (0.4, lambda: digits(w.rng.choice((6, 8, 8)), "compact")),
        (0.1, lambda: w.word("month", "month") + digits(6, "day and year")),
        (0.15, lambda: _iso_week(w)),
        (
            2 * w.has("era"),
            lambda: _era(w) + _three(w.mark(".", "/", "-"), w.small("year"), w.small("month"), w.small("day")),
        ),
    )
    return with_weekday(w, text, 0.25)


def standard(w: Writer) -> Text:
    """Write a date in one of CLDR's patterns for the language."""
    locale = w.rng.choice(w.locales)
    patterns = [*locale.date_formats.values()] * 3 + [locale.datetime_skeletons[name] for name in _SKELETONS]
    parts = tokenize_pattern(w.rng.choice(patterns).pattern)
    text: Text = []
    for kind, value in parts:
        if kind == "chars":
            text += plain(fold(str(value)))
        elif value[0] == "y":
            text += digits(2 if value[1] == 2 else 4, "year")
        elif value[0] == "d":
            text += w.small("day")
        elif value[0] in "ML" and int(value[1]) < 3:
            text += w.small("bare")
        elif value[0] in "ML":
            text += _marked_month(w) if _marks_months(w) and w.chance(0.7) else w.word("month", "month")
        else:
            text += w.word("weekday", "weekday") if value[0] in "Ec" else w.word("filler")
    numbered = [index for index, (_, role) in enumerate(text) if role == "bare"]
    if numbered and "after month" in w.table.get("".join(t for t, _ in text[numbered[0] + 1 :][:1]).strip(), ()):
        return [(piece, "month" if role == "bare" else role) for piece, role in text]
    return [(piece, "bare" if numbered and role in ("year", "day") else role) for piece, role in text]


def numeric(w: Writer) -> Text:
    """Write three bare numbers."""
    year = digits(w.rng.choice((4, 4, 2)), "bare")
    separators = ["/", "-", "."] * 5 + [" ", " ", ". ", ",", " - ", " / "] + ["_", ":", ", "] * (len(year[0][0]) == 4)
    first = w.mark(*separators)
    second = first if w.chance(0.96) else w.mark(" ", " ", "/", "-", ", ")
    one, two = w.small("bare"), w.small("bare")
    if first != second and len(year[0][0]) == 2:
        second = first
    text = year + first + one + second + two if w.chance(0.4) else one + first + two + second + year
    return text + plain("." * (first[0][0].startswith(".") and w.chance(0.3)))


def worded(w: Writer) -> Text:
    """Write a date with the month's name."""
    order = w.rng.choices(("dmy", "mdy", "ymd", "ydm", "myd", "dym"), (50, 28, 12, 5, 2, 2))[0]
    short = order in ("dmy", "mdy") and w.chance(0.25)
    if w.chance(0.3):
        parts = {"d": w.small("day"), "m": _month(w), "y": digits(2 if short else 4, "year")}
        separator = w.mark("-", "-", "/", ".", "" if order[1] == "m" else "-")
        first, second, third = (parts[letter] for letter in order)
        return first + separator + second + (separator if w.chance(0.9) else SPACE) + third
    parts = {"d": _day(w), "m": _month(w), "y": _year(w, short)}
    return _loosely(w, *(parts[letter] for letter in order))


def marked(w: Writer, *, year: bool, day: bool) -> Text:
    """Write a date whose numbers carry marks: 2015年3月4日, ngày 4 tháng 3 năm 2015."""
    month = _marked_month(w) if w.chance(0.8) or not w.has("month") else w.word("month", "month")
    number = w.small("day", spelled=0.2) if day else []
    if w.has("before month"):
        years = spaced(w.maybe(0.7, "unit year") or w.mark(",", "/", "-"), _year(w, False)) if year else []
        return spaced(w.maybe(0.5 * day, "unit day"), number, month, years)
    years = []
    if year and w.has("era") and w.chance(0.3):
        years = _era(w) + w.small("year", spelled=0.2) + w.word("unit year")
    elif year:
        years = _year(w, w.chance(0.1), apostrophe=False) + w.word("unit year")
    number += (w.maybe(0.3, "ordinal_ending") or w.maybe(0.9, "unit day")) if day else []
    if year and day and w.chance(0.05):
        return spaced(month, number + w.mark("", ","), digits(4, "year") + w.maybe(0.5, "unit year"))
    return spaced(years, w.maybe(0.05), month, w.maybe(0.03), number)


def partial(w: Writer) -> Text:
    """Write a year, or a month of a year."""
    separator = w.mark("/", "-", ".", " / ", " - ", "/ ", " /", " -", "- ")
    year, month = digits(4, "bare"), w.small("bare")
    return w.pick(
        (1, lambda: w.either_way(year, w.maybe(0.5, "unit year") if w.has("after month") else w.fillers(0.6))),
        (2, lambda: year + separator + month if w.chance(0.5) else month + separator + year),
        (4, lambda: _loosely(w, *w.rng.sample([_month(w), _year(w, False)], 2))),
        (
            1,
            lambda: w.rng.choice(
                [_month(w) + separator + digits(4, "year"), digits(4, "year") + separator + _month(w)]
            ),
        ),
        (0.3, lambda: _month(w) + w.mark(" '", "'") + digits(2, "year")),
        (8 * _marks_months(w), lambda: marked(w, year=True, day=False)),
    )


def yearless(w: Writer) -> Text:
    """Write a day of a month."""
    one, two = w.small("bare"), w.small("bare")
    text = w.pick(
        (6, lambda: _loosely(w, *w.rng.sample([_day(w), _month(w)], 2))),
        (1, lambda: w.small("day") + w.mark("-", "/", ".", "") + _month(w)),
        (1, lambda: _month(w) + w.mark("-", "/", ".", "") + w.small("day")),
        (1, lambda: one + plain("/") + two if w.chance(0.7) else one + w.mark(".", ". ") + two + plain(".")),
        (15 * _marks_months(w), lambda: marked(w, year=False, day=True)),
    )
    return with_weekday(w, text, 0.2)


def relative(w: Writer) -> Text:
    """Write a day that is counted from today, or by weekdays."""
    return w.pick(
        (3, lambda: w.either_way(w.word("day", "anchor"), w.maybe(0.15, "period", "period"), 0.8)),
        (0.5, lambda: with_weekday(w, w.word("day", "anchor"), 1)),
        (1.5, lambda: spaced(w.word("weekday", "weekday"), w.maybe(0.1, "period", "period"))),
        (2, lambda: w.either_way(_shift(w), w.word("weekday", "weekday"), 0.6)),
        (1.5, lambda: _shifted(w, w.rng.choice(("day", "week", "month", "year")))),
        (0.7, lambda: _loosely(w, *w.rng.sample([_shifted(w, "week"), w.word("weekday", "weekday")], 2))),
        (2 * (w.language == "zh"), lambda: w.word("shifted", "shifted") + w.word("number", "day of week")),
        (0.5, lambda: _loosely(w, *w.rng.sample([_shifted(w, "month"), _day(w)], 2))),
        (
            0.7,
            lambda: _loosely(w, *w.rng.sample([_shifted(w, "year"), yearless(w) if w.chance(0.7) else _month(w)], 2)),
        ),
        (3, lambda: _nth(w)),
        (2, lambda: _from_anchor(w)),
    )


def counted(w: Writer) -> Text:
    """Write an amount of time before or after now."""
    text = amounts(w)
    side = w.rng.choice(("ago", "ahead"))
    units = [piece for piece, role in text if role == "unit"]
    if units and w.table[units[-1]].keys() & {"ago", "ahead"}:
        return spaced(w.fillers(0.3), text)
    before, after = w.rng.choices(((1, 0), (0, 1), (1, 1)), (5, 5, 1))[0]
    if w.chance(0.04):  # the direction said again for each amount
        return spaced(w.word(side, "direction"), text + w.mark("", ","), w.word(side, "direction"), amounts(w))
    if w.chance(0.02):
        return spaced(text, w.word(side, "direction") + w.mark("", ","), amounts(w), w.word(side, "direction"))
    lead = [w.word(side, "direction") for _ in range(before)]
    trail = [w.word(side, "direction") for _ in range(after)]
    return spaced(*lead, w.fillers(0.06), text, w.fillers(0.06), *trail)


def amounts(w: Writer) -> Text:
    """Write a duration, such as "a year and 2 months"."""
    count = w.rng.choices((1, 2, 3, 4, 5), (60, 25, 9, 4, 2))[0]
    units = [unit for unit in UNITS if w.has(f"unit {unit}")]
    if len(units) < count:
        raise MissingWordError
    text: Text = []
    unit_first = w.chance(0.04 if w.has("ordinal_ending") else 0.3)
    for unit in sorted(w.rng.sample(units, count), key=UNITS.index):
        amount = w.small("amount", spelled=0.25) if w.chance(0.93) else digits(3, "amount")
        pair = w.maybe(0.08, "span", "span") or w.either_way(amount, w.word(f"unit {unit}", "unit"), not unit_first)
        text = spaced(text + plain("," * w.chance(0.25)), w.maybe(0.25), pair) if text else pair
    return text


def with_weekday(w: Writer, text: Text, probability: float) -> Text:
    """Put a weekday before or after a date, with this probability."""
    if not w.chance(probability):
        return text
    weekday = w.word("weekday", "weekday") + plain("." * w.chance(0.15))
    if w.chance(0.7):
        return spaced(weekday + w.mark("", "", ",", ",", " -"), w.fillers(0.15), text)
    return text + (
        w.mark(" (", "(") + weekday + plain(")") if w.chance(0.25) else w.mark(" ", " ", ", ", ",") + weekday
    )


def _day(w: Writer) -> Text:
    ending = w.maybe(1, "ordinal_ending")
    return w.pick(
        (6, lambda: w.small("day")),
        (1.5, lambda: w.small("day") + plain(".")),
        (2.5, lambda: w.small("day") + (w.mark("", "", "", "", "-", ".", ":", "'", " ") + ending if ending else [])),
        (1, lambda: w.maybe(0.7, "ordinal", "day") or w.word("number", "day")),
    )


def _month(w: Writer) -> Text:
    return w.word("month", "month") + plain("." * w.chance(0.12))


def _year(w: Writer, short: bool, apostrophe: bool = True) -> Text:
    if short:
        return plain("'" * (apostrophe and w.chance(0.25))) + digits(2, "year")
    return w.maybe(0.06, "year", "year") or digits(4, "year")


def _loosely(w: Writer, first: Text, *rest: Text) -> Text:
    for part in rest:
        glue = w.mark(*[""] * 12, ",", ",", ",", " ,", ".", " -")
        filler = w.fillers(0.25)
        first = spaced(first + glue, filler + plain("'") + part if filler and w.chance(0.08) else spaced(filler, part))
    return first


def _three(separator: Text, first: Text, second: Text, third: Text) -> Text:
    return first + separator + second + separator + third


def _roman(w: Writer) -> Text:
    first, last = (w.small("day"), digits(4, "year"))[:: 1 if w.chance(0.8) else -1]
    return _three(w.mark(".", ". ", " ", "-", "/"), first, w.word("roman", "month"), last)


def _iso_week(w: Writer) -> Text:
    if w.chance(0.3):
        return digits(4, "year") + plain("w") + digits(3, "week")
    return digits(4, "year") + plain("-w") + digits(2, "week") + plain("-") + digits(1, "day of week")


def _era(w: Writer) -> Text:
    return w.word("era", "era") + plain("." * w.chance(0.1))


def _marks_months(w: Writer) -> bool:
    return w.has("before month") or w.has("after month")


def _marked_month(w: Writer) -> Text:
    number = w.small("month", spelled=0.1)
    if w.has("before month") and (w.chance(0.5) or not w.has("after month")):
        return w.word("before month") + w.mark("", " ", " ") + number
    return number + w.mark("", "", "", "", "-") + w.word("after month")


def _shift(w: Writer) -> Text:
    return w.word(w.rng.choice(("next", "last", "this")), "shift")


def _shifted(w: Writer, unit: str) -> Text:
    return w.maybe(0.5, "shifted", "shifted") or w.either_way(_shift(w), w.word(f"unit {unit}", "unit"), 0.6)


def _nth(w: Writer) -> Text:
    nth = w.pick(
        (4, lambda: w.word("ordinal", "nth")),
        (3, lambda: w.word("final", "nth")),
        (1.5, lambda: digits(1, "nth") + w.word("ordinal_ending")),
        (
            5 * w.has("ordinal_prefix"),
            lambda: w.word("ordinal_prefix") + (w.maybe(0.5, "number", "nth") or digits(1, "nth")),
        ),
    )
    what = w.word("weekday", "weekday") if w.chance(0.75) else w.word("unit day", "unit")
    month = w.pick(
        (5, lambda: _loosely(w, *[_month(w), digits(4, "year")][:: 1 if w.chance(0.85) else -1])),
        (2, lambda: _month(w)),
        (0.7, lambda: _shifted(w, "month")),
        (12 * _marks_months(w), lambda: marked(w, year=w.chance(0.7), day=False)),
    )
    day = w.either_way(spaced(nth, w.maybe(0.08)), what, 0.85)
    if w.chance(0.8 if w.has("after month") else 0.15):
        return spaced(month, w.fillers(0.4), day)
    return spaced(day, w.fillers(0.8), month)


def _from_anchor(w: Writer) -> Text:
    direction = w.word(w.rng.choice(("ago", "ahead")), "direction")
    length = amounts(w) if w.chance(0.85) else w.word("unit day", "unit")
    anchor = w.word("day", "anchor") if w.chance(0.85) else worded(w)
    return w.pick(
        (
            6,
            lambda: spaced(w.maybe(0.1, "ahead", "direction"), length, w.maybe(0.1), direction, w.fillers(0.2), anchor),
        ),
        (3, lambda: spaced(anchor, w.maybe(0.5), w.either_way(length, direction, 0.7))),
        (1, lambda: spaced(anchor, w.word("ahead", "direction"), length, w.maybe(0.5, "ahead", "direction"))),
    )
