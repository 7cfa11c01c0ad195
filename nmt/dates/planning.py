"""Make plans of a text's labelled tokens, or refuse it."""

from nmt.dates import calendars, reasons
from nmt.dates.day_plans import Day, read_day
from nmt.dates.labelled import Labelled, RefusedError, combine
from nmt.dates.lexicon import Locale
from nmt.dates.plan import MONTH_AND_NUMBER, MONTH_BETWEEN_NUMBERS, Fields, Plan, constant, has_day
from nmt.dates.time_plans import read_time
from nmt.dates.tokens import Label, Token
from nmt.dates.values import SECONDS_IN

_VERDICTS = {"range": reasons.RANGE, "duration": reasons.DURATION}
_TIME_WORDS = {"at", "oclock", "time_mark", "unit hour"}
# Folded words that bring in a day as readily as a time: Greek "στις 12" is "at 12" and "on the 12th".
_AT_OR_ON = {"ca": "a", "el": "στισ", "es": "a", "ga": "ar", "he": "ב", "pt": "a", "ro": "la", "vi": "hoi"}
_RELATIVE_ROLES = {"weekday", "anchor", "shift", "shifted", "amount", "unit", "span", "direction"}
_NEED_AN_HOUR = {"minute", "second", "fraction", "extra minutes", "minutes to", "utc", "offset sign"}


def make_plans(
    tokens: list[Token], labels: list[Label], language: str, locale: Locale | None, script: str
) -> list[Plan]:
    """Return every reading that the labels allow. `script` is the language that the digits' script suggests."""
    index, verdict = labels[-1] if labels else (-1, "")
    if index < 0:
        raise RefusedError(_VERDICTS.get(verdict, reasons.NO_DATE))
    is_lone_number = [role for _, role in labels] == ["hour"] and tokens[index].text.isdigit()
    if is_lone_number and _is_at_or_on(tokens, language):
        raise RefusedError(reasons.HOUR_OR_DAY)
    if not _is_unmarked_pair(tokens, labels, language):
        return _plans(tokens, labels, language, locale, script)
    day_roles = {role for _, role in labels} - {"hour", "minute"}
    if not day_roles:
        raise RefusedError(reasons.DOTTED_PAIR)
    times = _plans(tokens, labels, language, locale, script)
    # The days come first, because a column settles a shape by the layout of its first plan.
    if day_roles == {"weekday"}:
        as_day = [(index, role if role == "weekday" else "bare") for index, role in labels]
        return _plans(tokens, as_day, language, locale, script) + times
    return [day for time in times for day in _restatements(time)] + times


def _time_words(tokens: list[Token]) -> set[str]:
    return {token.text for token in tokens if token.senses.keys() & _TIME_WORDS or token.text == "@"}


def _is_at_or_on(tokens: list[Token], language: str) -> bool:
    """Say whether the only word that marks a time can mark a day too."""
    return _time_words(tokens) == {_AT_OR_ON.get(language)}


def _is_unmarked_pair(tokens: list[Token], labels: list[Label], language: str) -> bool:
    """Say whether the time is a pair such as 12.10 that nothing marks as one, so that it can be a day or a decimal."""
    places = {role: index for index, role in labels}
    if places.keys() - _RELATIVE_ROLES != {"hour", "minute"}:
        return False
    is_dotted = [token.text for token in tokens[places["hour"] + 1 : places["minute"]]] == ["."]
    # The "в" of "в пятницу 19.06" goes with the day, and so does the "в" of "в следующую пятницу".
    day_places = {index for role, index in places.items() if role in _RELATIVE_ROLES}
    words = [t for index, t in enumerate(tokens) if index + 1 not in day_places or "filler" not in t.senses]
    return is_dotted and (not _time_words(words) or _is_at_or_on(words, language))


def _restatements(time: Plan) -> list[Plan]:
    """Read the pair of "morgen 13.06" as that day's date, in either order. Such a plan lasts only if they agree."""
    fields = dict(time["fields"])
    first, second = fields.pop("hour"), fields.pop("minute")
    if "period" in fields:
        return []
    days = [fields]
    if "weekday shift" in fields and "direction" not in fields:  # to some, "next Friday" is a week further off
        days.append(fields | {"direction": fields["weekday shift"], "weeks": constant(1)})
    return [
        {**time, "fields": day | {"its day": one, "its month": other}, "format": time["format"].replace("hh.mm", order)}
        for day in days
        for one, other, order in ((first, second, "D.M"), (second, first, "M.D"))
    ]


def _plans(tokens: list[Token], labels: list[Label], language: str, locale: Locale | None, script: str) -> list[Plan]:
    text = Labelled(tokens, labels)
    month_is_named = any(token.senses for token in text.peek("month"))
    times, days = read_time(text), read_day(text)
    text.finish()
    languages = {language, script, locale.language if locale else ""}
    roles = [(tokens[index].start, tokens[index].end, role) for index, role in labels]
    plans: list[Plan] = []
    for day in days:
        if "short year" in day.fields and calendars.doubts_short_years(languages):
            raise RefusedError(reasons.OTHER_CALENDAR)
        foreign = calendars.foreign_years(languages, day.layout, has_locale=bool(locale), month_is_named=month_is_named)
        foreign = foreign if "year" in day.fields else {}
        rank, written = _rank(day, locale), text.format(day.symbols)
        plans += [
            Plan(
                fields=fields,
                order=day.order,
                layout=day.layout,
                rank=rank,
                format=written,
                languages=[language],
                roles=roles,
            )
            for fields in combine([day.fields | foreign], times)
            if _time_fits(fields)
        ]
    if not plans:
        raise RefusedError
    return plans


def _time_fits(fields: Fields) -> bool:
    """A time needs an hour, and one day to be on."""
    names = fields.keys()
    if "hour" not in names:
        return not names & _NEED_AN_HOUR
    return has_day(fields) and not names & SECONDS_IN.keys()


def _rank(day: Day, locale: Locale | None) -> int:
    if day.layout == MONTH_AND_NUMBER:
        return int(day.order == "Month YY")
    if day.layout == MONTH_BETWEEN_NUMBERS:
        return int((day.order == "YMD") != (locale is not None and locale.worded_order == "YMD"))
    if locale is None or day.order in ("", "YM"):  # no locale speaks for or against YYYYMM
        return 0
    orders = [locale.numeric_orders[-1].replace("Y", "")] if len(day.order) == 2 else locale.numeric_orders
    return orders.index(day.order) if day.order in orders else len(orders)
