"""Make plans of a text's labelled tokens, or refuse it."""

from nmt.dates import calendars, reasons
from nmt.dates.day_plans import Day, read_day
from nmt.dates.labelled import Labelled, RefusedError, combine
from nmt.dates.lexicon import Locale
from nmt.dates.plan import MONTH_AND_NUMBER, MONTH_BETWEEN_NUMBERS, Fields, Plan, has_day
from nmt.dates.time_plans import read_time
from nmt.dates.tokens import Label, Token
from nmt.dates.values import SECONDS_IN

_VERDICTS = {"range": reasons.RANGE, "duration": reasons.DURATION}
_TIME_WORDS = {"at", "oclock", "time_mark", "unit hour"}
_NEED_AN_HOUR = {"minute", "second", "fraction", "extra minutes", "minutes to", "utc", "offset sign"}


def make_plans(
    tokens: list[Token], labels: list[Label], language: str, locale: Locale | None, script: str
) -> list[Plan]:
    """Return every reading that the labels allow. `script` is the language that the digits' script suggests."""
    index, verdict = labels[-1] if labels else (-1, "")
    if index < 0:
        raise RefusedError(_VERDICTS.get(verdict, reasons.NO_DATE))
    return [plan for each in _labellings(tokens, labels) for plan in _plans(tokens, each, language, locale, script)]


def _labellings(tokens: list[Token], labels: list[Label]) -> list[list[Label]]:
    """Doubt a time such as 12.10 that no word marks as one, for it can be a day or a decimal.

    Beside a weekday it is read both as a time and as a day, which lasts only if it falls on that weekday.
    """
    places = {role: index for index, role in labels}
    if places.keys() - {"weekday"} != {"hour", "minute"}:
        return [labels]
    is_dotted = [token.text for token in tokens[places["hour"] + 1 : places["minute"]]] == ["."]
    # The "в" of "в пятницу 19.06" goes with the weekday.
    words = [t for index, t in enumerate(tokens) if index + 1 != places.get("weekday") or "filler" not in t.senses]
    if not is_dotted or any(word.senses.keys() & _TIME_WORDS or word.text == "@" for word in words):
        return [labels]
    if "weekday" not in places:
        raise RefusedError(reasons.DOTTED_PAIR)
    # The day comes first, because a column settles a shape by the layout of its first plan.
    return [[(index, role if role == "weekday" else "bare") for index, role in labels], labels]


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
