import random
from datetime import UTC, date, datetime, timedelta

import pyarrow as pa
from babel.dates import format_date, format_time, format_timedelta
from babel.localedata import locale_identifiers
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt import normalize_date, normalize_dates
from nmt.checkpoint import BUNDLED_DATES
from nmt.dates.lexicon import Lexicon
from nmt.dates.shapes import Shapes

TODAY = date(2024, 6, 12)
LANGUAGES = sorted({identifier.split("_")[0] for identifier in locale_identifiers()})
seeded = settings(derandomize=True, deadline=None, max_examples=300, database=None)
PIECES = (
    "0 7 12 31 99 2020 0000 20200503 123456789012345678901 May mar pm ago in days next Z T UTC at 年 月 ٣ ² \x00 \ud800"
)
DATE_LIKE = st.lists(st.sampled_from([*PIECES.split(), *" -/.:+,'"]), max_size=12).map("".join)


def check(cases, least_right):
    results = [
        (text, locale, expected, normalize_date(text, locale, today=TODAY).iso) for text, locale, expected in cases
    ]
    assert [result for result in results if result[3] not in (None, result[2])] == []
    refused = [result[:2] for result in results if result[3] is None]
    assert len(refused) <= (1 - least_right) * len(results), refused


def test_every_locales_standard_formats_come_back():
    rng = random.Random(1)
    cases = []
    for locale in sorted(locale_identifiers()):
        for length in ("short", "medium", "long", "full") * 2:
            day = TODAY + timedelta(days=rng.randint(-78 * 365, 19 * 365))
            cases.append((format_date(day, length, locale), locale, day.isoformat()))
    check(cases, 0.99)


def test_every_languages_times_come_back():
    rng = random.Random(2)
    cases = []
    for language in LANGUAGES * 2:
        moment = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(seconds=rng.randrange(10**8))
        text = f"{format_date(moment, 'long', language)} {format_time(moment, 'medium', locale=language)}"
        cases.append((text, language, moment.isoformat()[:19]))
    check(cases, 0.95)


def test_every_languages_relative_days_come_back():
    cases = []
    for language in LANGUAGES:
        for days, unit in ((3, "day"), (-5, "day"), (21, "week"), (-28, "week")):
            text, opposite = (
                format_timedelta(timedelta(sign * days), unit, 99, add_direction=True, locale=language)
                for sign in (1, -1)
            )
            if text != opposite and not text.startswith(("+", "-")):  # else CLDR lacks the language's phrase
                cases.append((text, language, str(TODAY + timedelta(days))))
    check(cases, 0.9)


def test_a_filler_in_front_never_changes_the_date():
    lexicon = Lexicon(BUNDLED_DATES)
    cases = [
        (f"{word} {day}", language, normalize_date(day, language).iso)
        for day in ("12.10.2020", "3.5.2020")
        for language in sorted(lexicon.main_languages)
        for word, senses in lexicon.table(language).items()
        if "filler" in senses and len(senses) > 1
    ]
    check(cases, 0.5)


@seeded
@given(st.datetimes(datetime(1000, 1, 1), datetime(2999, 12, 31)), st.integers(-14 * 4, 14 * 4))  # noqa: DTZ001
def test_iso_text_is_left_as_it_is(moment, quarters):
    text = f"{moment.isoformat()}{'-' if quarters < 0 else '+'}{abs(quarters) // 4:02}:{abs(quarters) % 4 * 15:02}"
    assert normalize_date(text).iso == text


@seeded
@given(st.lists(st.text() | DATE_LIKE, max_size=6), st.sampled_from([None, "ja", "ar"]), st.sampled_from([None, TODAY]))
def test_random_text_never_raises(texts, locale, today):
    results = [normalize_date(text, locale, today=today) for text in texts] + normalize_dates(
        texts, locale, today=today
    )
    assert len(results) == 2 * len(texts)
    for result in results:
        assert (result.status == "ok") == (result.iso is not None) == (result.reason is None)
        assert (result.status == "ambiguous") == (len(result.alternatives) > 1)


@seeded
@given(st.lists(st.text("0189 a/é٣", max_size=8), min_size=1, max_size=8))
def test_arrow_and_python_strings_split_alike(texts):
    ours, theirs = Shapes.of_texts(texts), Shapes.of_array(pa.array(["skipped 1", *texts])[1:])
    assert ours.shapes == theirs.shapes
    assert not any(digit in shape for shape in ours.shapes for digit in "012345678٣")
    for name in ("shape_of", "digits", "first_digit"):
        assert getattr(ours, name).tolist() == getattr(theirs, name).tolist()


DAY_FORMATS = """%Y-%m-%d|%Y/%-m/%-d|%Y.%m.%d|%d/%m/%Y|%-d/%-m/%y|%d-%m-%Y|%d.%m.%y|%-d. %-m. %Y|%d-%b-%Y
%-d-%b-%y|%d%b%Y|%-d %b %y
%-d %B %Y|%-d %B, %Y|%-d. %B %Y|%B %-d, %Y|%b %d %Y|%b. %-d, %Y|%b-%d-%Y|%Y %b %d|%Y-%b-%d|%a, %d %b %Y|%A, %B %-d, %Y
%A %-d %B %Y|%a %d/%m/%Y|%d/%b/%Y|%-dth %B %Y|%B %-dth, %Y|%A the %-dth of %B, %Y|%Y-%m-%d (%a)|%Y年%-m月%-d日"""
TIME_FORMATS = {
    "": "",
    **dict.fromkeys(
        (" %H:%M", ", %-H:%M", " - %H:%M", " at %H:%M", " %-I:%M %p", " %I:%M%p", " at %-I:%M %p"), "T%H:%M:00"
    ),
    **dict.fromkeys((" %H:%M:%S", ", %-I:%M:%S %p", " %I:%M:%S %p"), "T%H:%M:%S"),
    " %-I%p": "T%H:00:00",
    " %H:%M:%S.%f": "T%H:%M:%S.%f",
    " %H:%M:%S UTC": "T%H:%M:%SZ",
    " %H:%M:%S -0700": "T%H:%M:%S-07:00",
    " %H:%M:%S+01:00": "T%H:%M:%S+01:00",
    " %-I:%M %p EST": "T%H:%M:00-05:00",
}


def test_every_usual_format_comes_back():
    rng = random.Random(3)
    cases = []
    for day_format in DAY_FORMATS.replace("\n", "|").split("|") * 6:
        for time_format, iso_format in TIME_FORMATS.items():
            moment = datetime(1990, 1, 1, tzinfo=UTC) + timedelta(seconds=rng.random() * 10**9)
            cases.append((moment.strftime(day_format + time_format), "en_GB", moment.strftime("%Y-%m-%d" + iso_format)))
    check(cases, 1)
