"""Turn the labels that name a time of day and a zone into fields."""

import re

from nmt.dates.labelled import Labelled, RefusedError, combine, cut, each, numbers
from nmt.dates.plan import Fields, constant
from nmt.dates.tokens import Token

NIGHT = 18  # the period that runs past midnight
_LONGEST_FRACTION = 9
# These match a text's format.
_DECIMAL = re.compile(r"hh\.mm(?!\.ss)|hh:mm\.ss")
_PERIOD_AND_NO_CLOCK = re.compile(r"\bam ?hh(?! ?[:\w])")


def read_time(text: Labelled) -> list[Fields]:
    """Read the time of day and its zone. Call it first: a word such as "tonight" gives a period as well as a day."""
    if text.peek("hour") or text.peek("fraction"):
        _check_punctuation(text)
    hour, minute, period = text.take("hour"), text.take("minute"), text.take("period")
    if period and "day" in period.senses:  # "last night" also names a day, which would be lost
        raise RefusedError
    if period and not hour and "hour" in period.senses:  # "noon" is a period only beside an hour
        hour, period = period, None
    parts = [_zone(text)]
    if clock := text.take("clock"):
        parts.append([cut(clock, ("hour", 2), ("minute", 2), ("second", 2))])
    if second := text.take("second"):
        parts.append(each(second=numbers(second, "number")))
    if fraction := text.take("fraction"):
        parts.append(each(fraction=numbers(fraction, lengths=tuple(range(1, _LONGEST_FRACTION + 1)))))
    if words := text.take("minutes"):
        parts.append(each(extra_minutes=numbers(words, "minutes", lengths=())))
    if minute:
        sources = numbers(minute, "number")
        parts.append(each(minutes_to=sources) if _counts_down(text, hour, minute) else each(minute=sources))
    if hour:
        parts.append(each(hour=numbers(hour, "hour", "number", "ordinal")))
        period = period or next((token for token in text.peek("anchor") if "period" in token.senses), None)
    names_a_day = bool(text.peek("anchor") or text.peek("weekday"))
    is_on_named_day = names_a_day and not text.peek("month")
    overnight = {"overnight": constant(1)}
    if period and (hour or clock):
        starts = numbers(period, "period", lengths=())
        if not (hour and "hour" in hour.senses):  # noon is noon in any period
            parts.append(each(period=starts))
        if constant(NIGHT) in starts and is_on_named_day:
            # "Friday night at 1" is Saturday to some, and "в пятницу в 1 ночи" is Friday.
            parts.append([overnight] if hour and "hour" in hour.senses else [{}, overnight])
    elif period and not names_a_day:
        raise RefusedError
    elif hour and 0 in hour.senses.get("hour", ()) and is_on_named_day:  # either end of Friday is "Friday at midnight"
        parts.append([{}, overnight])
    return combine(*parts)


def _check_punctuation(text: Labelled) -> None:
    """Refuse a time that is written like a decimal, or like a day."""
    written = text.format({})
    if any(len(last.text) == 1 for last in text.peek("second") or text.peek("minute")) and _DECIMAL.search(written):
        raise RefusedError  # 3.5 h, 10:30.5
    if "Thh:mm.ss" in written or (text.peek("fraction") and "ss" not in written):
        raise RefusedError  # a fraction of a minute, as ISO 8601 allows
    if any(period.text in ("am", "pm") for period in text.peek("period")) and _PERIOD_AND_NO_CLOCK.search(written):
        raise RefusedError  # "am 12.10.20" is a day in German, and PM 10 is dust


def _counts_down(text: Labelled, hour: Token | None, minute: Token) -> bool:
    """Say whether the minutes come off the hour, checking that the word between them fits their order."""
    if hour is None:
        raise RefusedError
    word = text.take("to")
    between = text.between(*sorted((hour, minute), key=lambda token: token.start))
    senses = {sense for token in between for sense in token.senses}
    if minute.start < hour.start:
        fits = ("to" if word else "past") in senses
    elif word:
        fits = "minus" in senses
    else:
        apart = bool(between) or (hour.end < minute.start and "hour" not in hour.senses)
        fits = apart and not senses & {"to", "past", "minus", "range"}
    if not fits:
        raise RefusedError
    return word is not None


def _zone(text: Labelled) -> list[Fields]:
    """Read the zone. An offset in digits outranks a name, and a second one must repeat the first."""
    names = text.take_all("zone")
    if not all("zone" in name.senses for name in names):
        raise RefusedError
    signs = text.take_all("sign")
    runs = sorted(
        (token for role in ("offset", "offset hour", "offset minute") for token in text.take_all(role)),
        key=lambda token: token.start,
    )
    if (
        len(signs) > 2
        or any(sign.text not in "+-" for sign in signs)
        or (runs and (not signs or runs[0].start < signs[0].start))
    ):
        raise RefusedError
    fields: Fields = {}
    for sign, prefix in zip(reversed(signs), ("offset", "other offset"), strict=False):
        own = [run for run in runs if run.start > sign.start]
        runs = runs[: len(runs) - len(own)]
        fields[f"{prefix} sign"] = constant(1 if sign.text == "+" else -1)
        if len(own) == 1 and len(own[0].text) == 4:
            fields |= cut(own[0], (f"{prefix} hour", 2), (f"{prefix} minute", 2))
        elif len(own) in (1, 2):
            fields |= {f"{prefix} {name}": numbers(run)[0] for name, run in zip(("hour", "minute"), own, strict=False)}
        else:
            raise RefusedError
    if signs or not names:
        return [fields]
    offsets = set.intersection(*(set(name.senses["zone"]) for name in names)) - {None}
    if not offsets:
        raise RefusedError
    return [{"utc": constant(1)} if offset == "Z" else _named_offset(offset) for offset in sorted(offsets)]


def _named_offset(offset: str) -> Fields:
    sign, hour, minute = int(offset[0] + "1"), int(offset[1:3]), int(offset[4:])
    return {"offset sign": constant(sign), "offset hour": constant(hour), "offset minute": constant(minute)}
