"""One date at a time, through the bundled checkpoint. Today is Wednesday 12 June 2024."""

from datetime import date, datetime, timedelta, timezone

import pytest

from nmt import NmtError, normalize_date
from nmt.dates import reasons
from nmt.dates.reasons import FAULTS, Fault

TODAY = date(2024, 6, 12)


def table(rows):
    return [tuple(cell.strip() for cell in line.split("=>")) for line in rows.strip().splitlines()]


READ = table("""
3 May 1979 => 1979-05-03
5 April 09 => 2009-04-05
21th of August 2016 => 2016-08-21
Tue 10 Jul 2007 => 2007-07-10
March 3rd 2001 => 2001-03-03
4 July 1776 => 1776-07-04
14 October 1066 => 1066-10-14
2999-12-31 => 2999-12-31
MAY 3RD, '79 => 1979-05-03
the twenty-first of August, two thousand sixteen => 2016-08-21
July fourth, nineteen ninety-five => 1995-07-04
12 Septmber 2019 => 2019-09-12
Febuary 3, 2021 => 2021-02-03
3 de mayo de 1979 => 1979-05-03
treinta y uno de diciembre de 2020 => 2020-12-31
1er août 2020 => 2020-08-01
Sonntag, den 3. März 2019 => 2019-03-03
3 мая 1979 г. => 1979-05-03
1979. május 3. => 1979-05-03
3.V.1979 => 1979-05-03
١٥ مارس ٢٠٢١ => 2021-03-15
१५ मार्च २०२१ => 2021-03-15
２０２１年３月１５日 => 2021-03-15
二〇二一年三月十五日 => 2021-03-15
令和元年5月1日 => 2019-05-01
1971년 3월 29일 월요일 => 1971-03-29
2021년 3월 15일 (월) => 2021-03-15
ngày 15 tháng 3 năm 2021 => 2021-03-15
12 tháng 10 => 2024-10-12
10月12 => 2024-10-12
15 มกราคม ค.ศ. 2020 => 2020-01-15
25\\12\\2020 => 2020-12-25
2020_12_25 => 2020-12-25
20201225 => 2020-12-25
25122020 => 2020-12-25
2020-W53-5 => 2021-01-01
2020W011 => 2019-12-30
October 2019 => 2019-10
10/2019 => 2019-10
2019 => 2019
2018-08-10T19:00:00+02:00 => 2018-08-10T19:00:00+02:00
2018-08-10T19:00:00.120Z => 2018-08-10T19:00:00.120Z
2018-08-10 19:00:00,000123456 -0330 => 2018-08-10T19:00:00.000123456-03:30
20180810T190000Z => 2018-08-10T19:00:00Z
2018-08-10T19:00-05:00 => 2018-08-10T19:00:00-05:00
2018-08-10T24:00:00 => 2018-08-11T00:00:00
Fri, 10 Aug 2018 19:00:00 EDT => 2018-08-10T19:00:00-04:00
Fri Aug 10 19:00:00 UTC 2018 => 2018-08-10T19:00:00Z
Fri Aug 10 2018 19:00:00 GMT+0200 (Central European Summer Time) => 2018-08-10T19:00:00+02:00
Fri Aug 10 2018 19:00:00 GMT+0530 (IST) => 2018-08-10T19:00:00+05:30
[10/Aug/2018:19:00:00 -0700] => 2018-08-10T19:00:00-07:00
10-AUG-18 07.00.00.000000 PM => 2018-08-10T19:00:00.000000
Aug 10 2018 7:00PM => 2018-08-10T19:00:00
10 Aug 2018 12:15 am => 2018-08-10T00:15:00
10 Aug 2018 12:15 pm => 2018-08-10T12:15:00
10 August 2018 at noon => 2018-08-10T12:00:00
10 août 2018 à 19h30 => 2018-08-10T19:30:00
2018年8月10日下午3点半 => 2018-08-10T15:30:00
today => 2024-06-12
the day after tomorrow => 2024-06-14
a year and 2 months ago => 2023-04-12
in three weeks => 2024-07-03
2 days before yesterday => 2024-06-09
1 day before yesterday => 2024-06-10
10 days after 25 February 2020 => 2020-03-06
hace 2 días => 2024-06-10
через неделю => 2024-06-19
4 bulan lalu => 2024-02-12
3天前 => 2024-06-09
Wednesday => 2024-06-12
next Wednesday => 2024-06-19
last Wednesday => 2024-06-05
Friday => 2024-06-14
next Friday => 2024-06-14
last Friday => 2024-06-07
Friday next week => 2024-06-21
下周五 => 2024-06-21
next month => 2024-07
后年 => 2026
the 3rd of next month => 2024-07-03
January 3 => 2024-01-03
December 20 => 2023-12-20
Aug 96 => 1996-08
December 1 => 2024-12-01
Feb 29 => 2024-02-29
second Wednesday of October 2014 => 2014-10-08
last Friday of May 2024 => 2024-05-31
last day of February 2024 => 2024-02-29
8pm => 2024-06-12T20:00:00
tomorrow 8pm => 2024-06-13T20:00:00
last night at 11 => 2024-06-11T23:00:00
noon tomorrow => 2024-06-13T12:00:00
tonight at 9 => 2024-06-12T21:00:00
tonight at midnight => 2024-06-13T00:00:00
mañana a las 9 => 2024-06-13T09:00:00
mañana a las 9 de la noche => 2024-06-13T21:00:00
mañana a las 9 menos 20 => 2024-06-13T08:40:00
tomorrow at 20 to 9 => 2024-06-13T08:40:00
tomorrow at 10 past 9 => 2024-06-13T09:10:00
morgen um halb acht => 2024-06-13T07:30:00
next Friday at 7:30 pm CET => 2024-06-14T19:30:00+01:00
morgen half 3 => 2024-06-13T02:30:00
Jan. 1, 2020, midnight => 2020-01-01T00:00:00
1950 r. => 1950
AD 1950 => 1950
en 1950 => 1950
in 1y2m => 2025-08-12
am 25.10.2020 => 2020-10-25
PM 3:00 => 2024-06-12T15:00:00
3.05 pm => 2024-06-12T15:05:00
kl. 15 => 2024-06-12T15:00:00
3 maj 2020 kl. 15 => 2020-05-03T15:00:00
jutro o godz. 15 => 2024-06-13T15:00:00
12.30 hs => 2024-06-12T12:30:00
at 12.10 => 2024-06-12T12:10:00
Friday 19.30 => 2024-06-14T19:30:00
Friday @ 14.06 => 2024-06-14T14:06:00
в пятницу в 14.06 => 2024-06-14T14:06:00
morgen 14.06 => 2024-06-13T14:06:00
αύριο στις 12.10 => 2024-06-13T12:10:00
στις 12 η ώρα => 2024-06-12T12:00:00
a mediodía => 2024-06-12T12:00:00
à uma => 2024-06-12T01:00:00
завтра в 13.06 => 2024-06-13T13:06:00
next Friday 8.30 => 2024-06-14T08:30:00
in 13 days 25.06 => 2024-06-25
""")

NOT_DATES = """
hello world|call me on 3 May 2020|before 3 May 2020|since yesterday|every Friday|not today|May|at|3 days|years ago
next 3 days|Q1 2020|the 1990s|555-123-4567|192.168.1.10|1.2.3|3.14|12,345|1234567890|$2020|2020%|A4 A5|32_11_4|5 10
3-5 May 2020|May 3-5, 2020|3 May 2020 - 5 May 2020|2019-2020|2020-05-03 10:00-12:00|Monday to Friday|3/5 May 2020
3 May 2020 7|3 May 2020?|<2020|May 3¹, 2015|3 May 202|3 Mya 2020|Septmber 2019|3 May 44 BC|2-3 days ago|3 or 4 May 2020
tomorrow 8-9pm|3, 4 May 2020|3 and 4 May 2020|2020-05-03/2020-05-09|May-June 2020|5 May 2020 5 May 2020|2020-123
da 3 giorni|från 3 dagar|August 32|Feb 30|32 Jan 20
c. 1950|um 1950|d. 1950|Est. 1950|Vol 2020|ID 2020|No. 2020|No. 03/2020|v2020|E2020|1950 m|1950 h|at 2030|a las 2030
A3|3 in|ch. 3|pg 12|M-3|5 g|12.30 m|3/4 c|h 3.5|3.5 h|7.5 hrs|PM 10|am 3.|10:30.5|2020-05-03T10:30.5|2020-05-03T10:30.25
15/8/2020 âm|âm 15/8/2020|1.25 h|7.50 hrs
"""


@pytest.mark.parametrize(("text", "expected"), READ)
def test_reads(text, expected):
    assert normalize_date(text, today=TODAY).iso == expected


@pytest.mark.parametrize("text", NOT_DATES.strip().replace("\n", "|").split("|"))
def test_refuses_what_is_not_one_date(text):
    result = normalize_date(text, today=TODAY)
    assert (result.status, result.iso, result.alternatives) == ("invalid", None, [])
    assert result.reason


@pytest.mark.parametrize(
    ("text", "hints", "reason"),
    [
        ("31 February 2020", {}, FAULTS[Fault.NO_SUCH_DAY]),
        ("29/02/1900", {}, FAULTS[Fault.NO_SUCH_DAY]),
        ("31/02/20", {}, FAULTS[Fault.NO_SUCH_DAY]),
        ("fifth Monday of February 2021", {}, FAULTS[Fault.NO_SUCH_DAY]),
        ("2021-W53-1", {}, FAULTS[Fault.NO_SUCH_DAY]),
        ("2020-13-01", {"order": "DMY"}, FAULTS[Fault.MONTH]),
        ("04/25/2019", {"order": "DMY"}, FAULTS[Fault.MONTH]),
        ("04/05/2019", {"order": "YMD"}, reasons.AGAINST_ORDER),
        ("Saturday May 9 2018", {}, FAULTS[Fault.WEEKDAY]),
        ("3 May 2020 25:00", {}, FAULTS[Fault.TIME]),
        ("3 May 2020 15:00 am", {}, FAULTS[Fault.TIME]),
        ("3 May 2020 15:00:00 +0300 +0400", {}, FAULTS[Fault.OFFSET]),
        ("3 May 3000", {}, FAULTS[Fault.YEAR]),
        ("3 - 5 May 2020", {}, reasons.RANGE),
        ("12.30 in", {}, reasons.DOTTED_PAIR),
        ("on 12.10", {}, reasons.DOTTED_PAIR),
        ("den 12.10", {"locale": "sv"}, reasons.DOTTED_PAIR),
        ("il 12.10", {"locale": "it"}, reasons.DOTTED_PAIR),
        ("στις 12.10.", {}, reasons.DOTTED_PAIR),
        ("ב12.10", {}, reasons.DOTTED_PAIR),
        ("a 12.10", {"locale": "pt"}, reasons.DOTTED_PAIR),
        ("στις 12", {}, reasons.HOUR_OR_DAY),
        ("la 12", {"locale": "ro"}, reasons.HOUR_OR_DAY),
        ("next week", {}, reasons.WHOLE_WEEK),
        ("in 2 hours", {"today": TODAY}, reasons.NEEDS_CLOCK),
        ("3 May 2020" + " " * 200, {}, reasons.TOO_LONG),
        ("15 มกราคม 2563", {}, FAULTS[Fault.CALENDAR]),
        ("15 ม.ค. 63", {}, reasons.OTHER_CALENDAR),
        ("15 มกราคม พ.ศ. 2563", {}, reasons.OTHER_CALENDAR),
        ("15/01/2563", {}, FAULTS[Fault.CALENDAR]),
        ("15 January 2563", {}, FAULTS[Fault.CALENDAR]),
        ("2563-01-15", {"locale": "th"}, FAULTS[Fault.CALENDAR]),
        ("1445/09/01", {}, FAULTS[Fault.CALENDAR]),
        ("۱۳۰۲-۰۵-۱۲", {}, FAULTS[Fault.CALENDAR]),
        ("1 رمضان 1445", {}, reasons.OTHER_CALENDAR),
        ("民國99年5月3日", {}, reasons.OTHER_CALENDAR),
    ],
)
def test_gives_the_reason(text, hints, reason):
    result = normalize_date(text, **hints)
    assert (result.status, result.reason) == ("invalid", reason)


@pytest.mark.parametrize(
    ("text", "alternatives", "reason"),
    [
        ("03/04/2020", ["2020-04-03", "2020-03-04"], reasons.WHICH_ORDER),
        ("01/02/03", ["2003-02-01", "2003-01-02", "2001-02-03"], reasons.WHICH_ORDER),
        ("am 12.10.2020", ["2020-10-12", "2020-12-10"], reasons.WHICH_ORDER),
        ("3/4", ["2024-04-03", "2024-03-04"], reasons.WHICH_ORDER),
        ("3 listopad 2020", ["2020-11-03", "2020-10-03"], reasons.WHICH_MONTH),
        ("कल", ["2024-06-11", "2024-06-13"], reasons.WHICH_MEANING),
        ("half 3", ["2024-06-12T02:30:00", "2024-06-12T03:30:00"], reasons.WHICH_MEANING),
        ("Friday at midnight", ["2024-06-14T00:00:00", "2024-06-15T00:00:00"], reasons.WHICH_MEANING),
        ("Freitag 14.06", ["2024-06-14", "2024-06-14T14:06:00"], reasons.WHICH_MEANING),
        ("в пятницу 14.06", ["2024-06-14", "2024-06-14T14:06:00"], reasons.WHICH_MEANING),
        ("morgen, 13.06.", ["2024-06-13", "2024-06-13T13:06:00"], reasons.WHICH_MEANING),
        ("yesterday 6.11", ["2024-06-11", "2024-06-11T06:11:00"], reasons.WHICH_MEANING),
        ("в следующую пятницу 14.06", ["2024-06-14", "2024-06-14T14:06:00"], reasons.WHICH_MEANING),
        ("next Friday 21.06", ["2024-06-21", "2024-06-14T21:06:00"], reasons.WHICH_MEANING),
        ("tonight at 1", ["2024-06-12T01:00:00", "2024-06-13T01:00:00"], reasons.WHICH_MEANING),
        ("3 May 2020 9:00 BST", ["2020-05-03T09:00:00+01:00", "2020-05-03T09:00:00+06:00"], reasons.WHICH_ZONE),
    ],
)
def test_lists_the_readings_of_an_ambiguous_date(text, alternatives, reason):
    result = normalize_date(text, today=TODAY)
    assert (result.status, result.iso, result.reason) == ("ambiguous", None, reason)
    assert sorted(result.alternatives) == sorted(alternatives)


@pytest.mark.parametrize(
    ("text", "hints", "expected"),
    [
        ("03/04/2020", {"locale": "en_US"}, "2020-03-04"),
        ("03/04/2020", {"locale": "en-GB"}, "2020-04-03"),
        ("03/04/2020", {"locale": "de_DE.UTF-8"}, "2020-04-03"),
        ("03/04/2020", {"locale": "en_US", "order": "DMY"}, "2020-04-03"),
        ("25/04/2020", {"locale": "en_US"}, "2020-04-25"),
        ("Fri 03/04/2020", {}, "2020-04-03"),
        ("2020/03/04", {"order": "DMY"}, "2020-03-04"),
        ("10 Jan 02", {"order": "YMD"}, "2010-01-02"),
        ("10 Jan 02", {"order": "MDY"}, "2002-01-10"),
        ("3 listopad 2020", {"locale": "hr"}, "2020-10-03"),
        ("3 May 2020", {"locale": "ja"}, "2020-05-03"),
        ("15/07/1410", {"locale": "pl"}, "1410-07-15"),
        ("2020-05-03T10:00:00Z", {"locale": "pl"}, "2020-05-03T10:00:00Z"),
        ("H22.1.29", {"locale": "ja"}, "2010-01-29"),
        ("am 12.10.2020", {"locale": "de"}, "2020-10-12"),
        ("am 03.05.20", {"locale": "de"}, "2020-05-03"),
        ("am 12.10.", {"locale": "de"}, "2024-10-12"),
        ("ה-12.10.2020", {"locale": "he"}, "2020-10-12"),  # 10 December was a Thursday, which ה can also mean
        ("9.30 h", {"locale": "de"}, "2024-06-12T09:30:00"),
        ("3 ch", {"locale": "vi"}, "2024-06-12T15:00:00"),
        ("3 May 44", {}, "2044-05-03"),
        ("3 May 45", {}, "1945-05-03"),
    ],
)
def test_follows_the_hints(text, hints, expected):
    assert normalize_date(text, today=TODAY, **hints).iso == expected


def test_readings_of_different_kinds_are_ambiguous():
    result = normalize_date("H 12.10", today=TODAY)
    assert (result.status, result.reason) == ("ambiguous", reasons.WHICH_MEANING)
    # A month of the Heisei era, a time, or a time on a Hungarian Monday.
    assert sorted(result.alternatives) == ["2000-10", "2024-06-12T12:10:00", "2024-06-17T12:10:00"]


def test_a_month_before_a_long_month_ends_is_the_short_months_end():
    assert normalize_date("1 month ago", today=date(2024, 3, 31)).iso == "2024-02-29"


def test_hours_count_from_a_datetime_and_keep_its_offset():
    now = datetime(2024, 6, 12, 23, 30, tzinfo=timezone(timedelta(hours=2)))
    assert normalize_date("in 90 minutes", today=now).iso == "2024-06-13T01:00:00+02:00"
    assert normalize_date("in 1h30m", today=now).iso == "2024-06-13T01:00:00+02:00"
    assert normalize_date("in 2m30s", today=now).iso == "2024-06-12T23:32:30+02:00"
    assert normalize_date("now", today=now).iso == "2024-06-12T23:30:00+02:00"
    assert normalize_date("now", today=now.date()).iso == "2024-06-12"


@pytest.mark.parametrize("hints", [{"locale": "xx"}, {"locale": "../en"}, {"order": "dym"}, {"today": "2020-01-01"}])
def test_a_bad_hint_is_an_error(hints):
    with pytest.raises(NmtError):
        normalize_date("3 May 2020", **hints)
