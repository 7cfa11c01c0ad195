"""The ways in which people write a time of day, and attach it to a date."""

from nmt.training.dates import days
from nmt.training.dates.writer import SPACE, Text, Writer, digits, plain, spaced


def alone(w: Writer) -> Text:
    """Write a time that is plainly one, with no date beside it."""
    text = w.pick((5, lambda: _with_period(w, _colons(w), 0.4)), (6, lambda: _spoken(w)))
    return text + (_zone(w, glued=False) if w.chance(0.15) else [])


def beside(w: Writer, date: Text, *, complete: bool) -> Text:
    """Put a time before or after a date. Only beside a complete date can "10.30" be a time."""
    if complete and w.chance(0.55):
        time = w.pick((9, lambda: _with_period(w, _colons(w), 0.3)), (1.5, lambda: _unusual(w)))
        time += _zone(w, glued=any(role == "second" for _, role in time)) if w.chance(0.4) else []
    else:
        time = alone(w)
    separator = w.mark(*[" "] * 8, ", ", ", ", ", ", " - ", " @ ", " , ", ". ", ",")
    if w.chance(0.82):
        return date + separator + spaced(w.fillers(0.15), w.maybe(0.15, "at"), time)
    return time + separator + spaced(w.fillers(0.3), date)


def machine(w: Writer) -> Text:
    """Write a timestamp as programs do: ISO 8601, logs, `date` and file names."""
    year, month, day = digits(4, "bare"), w.small("bare"), w.small("bare")
    iso = year + plain("-") + month + plain("-") + day
    clock = digits(w.rng.choice((2, 4, 6, 6)), "clock")
    clock += _fraction(w) if len(clock[0][0]) == 6 and w.chance(0.3) else []
    compact = digits(8, "compact")
    zone = _zone(w, glued=True) if w.chance(0.6) else []
    named_day = _named_day(w)
    return w.pick(
        (
            6,
            lambda: (
                (iso if w.chance(0.85) else days.numeric(w)) + w.mark("t", "t", "t", " t ", " t") + _colons(w) + zone
            ),
        ),
        (2, lambda: w.rng.choice([compact, compact, iso, digits(6, "compact")]) + plain("t") + clock + zone),
        (0.6, lambda: compact + w.mark(" ", "_", "-") + digits(w.rng.choice((4, 6, 6)), "clock") + zone),
        (0.2, lambda: days.full(w) + SPACE + digits(6, "clock") + zone),
        (
            0.3,
            lambda: spaced(
                days.full(w),
                w.maybe(0.3, "at"),
                digits(4, "clock"),
                w.maybe(0.4, "zone", "zone") or w.word("unit hour"),
            ),
        ),
        (0.3, lambda: compact + plain("t") + _colons(w) + zone),
        (0.6, lambda: digits(w.rng.choice((12, 14)), "compact") + zone),
        (0.2, lambda: digits(14, "compact") + _fraction(w) + zone),
        (0.7, lambda: days.full(w) + w.mark(":", "_", "-") + _colons(w, seconds=1) + zone),
        (0.4, lambda: iso + w.mark("_", "-", "t") + _separated(w, w.mark("-", ".", "_"), seconds=True)),
        (
            4,
            lambda: spaced(named_day, _with_period(w, _colons(w), 0.1) + zone + w.mark("", "", ","), digits(4, "year")),
        ),
        (0.3, lambda: spaced(named_day, _colons(w), digits(4, "year") + _zone(w, glued=False))),
    )


def _named_day(w: Writer) -> Text:
    text = w.either_way(w.word("month", "month"), spaced(w.small("day"), w.maybe(0.1)), 0.7)
    return spaced(w.maybe(0.7, "weekday", "weekday") + plain("," * w.chance(0.1)), text)


def _separated(w: Writer, separator: Text, *, seconds: bool, loose: bool = False) -> Text:
    text = w.small("hour")
    for role in ("minute", "second")[: 1 + seconds]:
        text += separator + digits(1 if loose and w.chance(0.4) else 2, role)
    return text


def _colons(w: Writer, seconds: float = 0.55) -> Text:
    with_seconds = w.chance(seconds)
    text = _separated(w, plain(":"), seconds=with_seconds, loose=w.chance(0.12))
    return text + (_fraction(w) if with_seconds and w.chance(0.3) else [])


def _fraction(w: Writer) -> Text:
    return w.mark(".", ".", ".", ".", ",") + digits(w.rng.choice((1, 2, 3, 3, 3, 4, 5, 6, 6, 7, 8, 9)), "fraction")


def _unusual(w: Writer) -> Text:
    return w.pick(
        (3, lambda: _with_period(w, _separated(w, plain("."), seconds=w.chance(0.4)), 0.2)),
        (0.5, lambda: _separated(w, w.mark("-", "/"), seconds=True)),
        (0.4, lambda: _separated(w, plain("."), seconds=True) + _fraction(w)),
        (0.4, lambda: _separated(w, plain(":"), seconds=True) + plain(":") + digits(3, "fraction")),
        (2, lambda: _with_units(w, "unit hour")),
    )


def _with_units(w: Writer, hour_word: str) -> Text:
    gap = w.mark("", " ")
    text = w.small("hour", spelled=0.2) + (gap if w.chance(0.9) else w.mark("-", "'")) + w.word(hour_word)
    for role in ("minute", "second"):
        if w.chance(0.55 if role == "minute" else 0.2):
            unit = w.maybe(0.6 if role == "minute" else 1, f"unit {role}")
            if role == "second" and not unit:
                break
            text += gap + spaced(w.maybe(0.08), w.small(role, spelled=0.15)) + (gap + unit if unit else [])
    return text


def _spoken(w: Writer) -> Text:
    hour = w.small("hour", spelled=0.25)
    dotted = _separated(w, plain("."), seconds=False)
    oclock = w.maybe(0.4, "oclock")
    minutes = spaced(w.small("minute", spelled=0.3), w.maybe(0.3, "unit minute"))
    named = w.maybe(0.1, "hour", "hour") or spaced(hour, oclock)
    return w.pick(
        (4, lambda: _with_period(w, spaced(w.maybe(0.3, "at"), hour if w.chance(0.75) else dotted), 1)),
        (
            3,
            lambda: _with_period(
                w, spaced(w.word("at"), w.rng.choice([hour, hour, dotted, _colons(w, 0.1)]), oclock), 0.3
            ),
        ),
        (
            2,
            lambda: _with_period(
                w, w.either_way(w.rng.choice([hour, dotted, _colons(w, 0.2)]), w.word("oclock"), 0.8), 0.3
            ),
        ),
        (4, lambda: _with_period(w, spaced(w.maybe(0.3, "at"), _with_units(w, "oclock")), 0.4)),
        (0.3, lambda: _with_period(w, spaced(w.word("at"), w.word("ordinal", "hour"), oclock), 0.3)),
        (0.5, lambda: w.small("hour") + plain("h") + digits(2, "minute")),
        (1, lambda: spaced(w.maybe(0.5, "at"), w.maybe(0.1), w.word("hour", "hour"))),
        (
            1.5,
            lambda: _with_period(w, spaced(w.maybe(0.5, "at"), w.either_way(named, w.word("minutes", "minutes"))), 0.4),
        ),
        (1.5, lambda: _with_period(w, spaced(w.maybe(0.4, "at"), minutes, w.word("past"), w.fillers(0.2), named), 0.4)),
        (1, lambda: _with_period(w, spaced(w.word("at"), minutes, w.word("to", "to"), w.fillers(0.1), named), 0.4)),
        (1, lambda: _with_period(w, spaced(w.word("at"), named, w.word("minus", "to"), minutes), 0.4)),
        (1, lambda: _with_period(w, spaced(w.word("at"), hour, w.maybe(0.7), minutes), 0.4)),
        (0.2, lambda: _with_period(w, spaced(w.word("number", "hour"), w.word("number", "minute")), 1)),
    )


def _with_period(w: Writer, time: Text, probability: float) -> Text:
    if not w.chance(probability):
        return time
    period = w.word("period", "period") + plain("." * w.chance(0.12))
    if w.chance(0.3):
        return spaced(period, w.fillers(0.15), time)
    return time + period if w.chance(0.25) and time[-1][0].isdigit() else spaced(time, w.fillers(0.2), period)


def _offset(w: Writer, signs: str = "+-") -> Text:
    sign: Text = [(w.rng.choice(signs), "sign")]
    return sign + w.pick(
        (4, lambda: digits(4, "offset")),
        (4, lambda: digits(2, "offset hour") + plain(":") + digits(2, "offset minute")),
        (1.5, lambda: digits(2, "offset hour")),
    )


def _zone(w: Writer, *, glued: bool) -> Text:
    """Write a zone. "10:00-12:00" is a range, so a negative offset touches the time only if `glued`."""
    name = w.word("zone", "zone")
    short: Text = [(w.rng.choice("+-"), "sign"), ("9", "offset hour")]
    short += plain(":") + digits(2, "offset minute") if w.chance(0.2) else []
    named_offset = name + w.mark("", "", "", " ") + (_offset(w) if w.chance(0.7) else short)
    offset = SPACE + _offset(w) if w.chance(0.55) else _offset(w, "+-" if glued else "+")
    comment = w.rng.choice([w.word("zone", "zone"), named_offset, _offset(w)])
    return w.pick(
        (4, lambda: w.mark(" ", " ", "") + name),
        (4, lambda: offset),
        (1, lambda: SPACE + named_offset),
        (1.3, lambda: offset + SPACE + comment),
        (1, lambda: w.rng.choice([offset, SPACE + named_offset, []]) + plain(" (") + comment + plain(")")),
        (0.1, lambda: SPACE + name + SPACE + w.word("zone", "zone")),
    )
