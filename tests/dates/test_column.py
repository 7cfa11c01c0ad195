import random
from datetime import date, timedelta

import pyarrow as pa
import pytest

from nmt import normalize_dates
from nmt.dates.column import Column
from nmt.dates.hints import Hints
from nmt.dates.reader import bundled_reader
from nmt.dates.result import Status

TODAY = date(2024, 6, 12)


def read(cells, *, batch=1000, named=True, date_only=False, **hints):
    column = Column(Hints(**hints), bundled_reader().read, named=named, date_only=date_only)
    batches = [pa.array(cells[first : first + batch], pa.string()) for first in range(0, len(cells), batch)]
    for cells_of_batch in batches:
        column.observe(cells_of_batch)
    settlement = column.settle()
    return [iso or None for own in batches for iso in column.convert(own).iso.to_pylist()], settlement


@pytest.mark.parametrize("batch", [1, 1000])
@pytest.mark.parametrize(
    ("cells", "hints", "expected"),
    [
        (["03.05.2021", "27.4.2021 10:00"], {}, ["2021-05-03", "2021-04-27T10:00:00"]),
        (["03/04/2020", "Mon 06/04/2020"], {}, ["2020-04-03", "2020-04-06"]),
        (["03/04/2020", "04/25/2020"], {"locale": "en_GB"}, ["2020-03-04", "2020-04-25"]),
        (["03/04/2020", "05/06/2020"], {"locale": "en_GB"}, ["2020-04-03", "2020-06-05"]),
        (["03/03/2020", "04/04/2020"], {}, ["2020-03-03", "2020-04-04"]),
        (["13/04/2019", "04/25/2019"], {"order": "DMY"}, ["2019-04-13", None]),
        (["25/03/2021", "03/26/2021", "04/05/2021"], {"locale": "en_US"}, ["2021-03-25", "2021-03-26", None]),
        (["25/03/21", "31/02/21"], {"locale": "en_GB"}, ["2021-03-25", None]),
        (["30-May-23", "02-Jun-23"], {}, ["2023-05-30", "2023-06-02"]),
        (["99-May-30", "98-Jun-02", "01-Jun-03"], {}, ["1999-05-30", "1998-06-02", "2001-06-03"]),
        (["Jan-21", "Dec-98", "Nov-98"], {}, ["2021-01", "1998-12", "1998-11"]),
        (["Jan-21", "Feb-21"], {}, [None, None]),
        (["201203", "201911"], {}, ["2012-03", "2019-11"]),
        (["17062012", "01022013", "20140305"], {}, ["2012-06-17", "2013-02-01", "2014-03-05"]),
        (["3/15/45", "7/21/88"], {"years_from": 1925}, ["1945-03-15", "1988-07-21"]),
        (["3 listopada 2020", "5 stycznia 2021"], {}, ["2020-11-03", "2021-01-05"]),
        (["3 listopada 2020", "5 stycznia 2021", "5. Januar 2021"], {}, ["2020-11-03", "2021-01-05", "2021-01-05"]),
        (["3 listopada 2020", "5 siječnja 2021"], {}, ["2020-10-03", "2021-01-05"]),
        (["5 May 2020", "yesterday", "March 3", "11:34"], {}, ["2020-05-05", None, None, None]),
        (["yesterday", "March 3"], {"today": TODAY}, ["2024-06-11", "2024-03-03"]),
        (["16/06/2015", "42171", "42171.75", "12345"], {}, ["2015-06-16", "2015-06-16", "2015-06-16T18:00:00", None]),
        (["42171", "42172"], {}, [None, None]),
        (
            ["1623758400", "1623758400123", "1623758400000"],
            {},
            [f"2021-06-15T12:00:00{end}" for end in ("Z", ".123Z", "Z")],
        ),
        (["1623758400"], {"named": False}, [None]),
        (["1623758400", "4155550123", "2125550123"], {}, [None, None, None]),
        (["2010-11", "2011-12", "2012-13"], {}, [None, None, None]),
        (["2010-11", "2011-12", "2012-01"], {}, ["2010-11", "2011-12", "2012-01"]),
        (["3 May 2020 9:00 IST", "4 May 2020 25:00"], {"date_only": True}, ["2020-05-03", None]),
        (["31.12.2020 24:00"], {"date_only": True}, ["2020-12-31"]),
        (["٠٣/٠٥/٢٠٢١", "27/04/2021"], {}, ["2021-05-03", "2021-04-27"]),
    ],
)
def test_cells_share_their_evidence(cells, hints, expected, batch):
    isos, settlement = read(cells, batch=batch, **hints)
    assert (isos, settlement.question) == (expected, None)


def daily(count, step=1):
    return [date(2020, 2, 21) + timedelta(step * index) for index in range(count)]


@pytest.mark.parametrize(
    ("days", "pattern", "why"),
    [
        (daily(40), "%y-%m-%d", "every day"),
        (daily(20, 7), "%d/%m/%y", "every week"),
        ([date(2010 + month // 12, month % 12 + 1, 1) for month in range(144)], "%d/%m/%y", "every month"),
        ([date(2010 + month // 12, month % 12 + 1, 1) for month in range(30)], "%m/%d/%Y", "every month"),
        (random.Random(1).sample(daily(300), 40), "%d/%m/%y", "span"),
        (random.Random(2).sample(daily(300), 40), "%y/%m/%d", "span"),
        (daily(40), "%y-%b-%d", "every day"),
    ],
)
def test_the_run_of_the_dates_settles_the_order(days, pattern, why):
    isos, settlement = read([day.strftime(pattern) for day in days], batch=7)
    assert isos == [str(day) for day in days]
    assert why in settlement.evidence[0]


@pytest.mark.parametrize(
    ("cells", "hint"),
    [
        (["03/04/2020", "11/02/2019"], "order"),
        (["25/03/2020", "03-04-2020"], "order"),  # another layout may be another source
        ([f"01/{month:02}/2020" for month in range(1, 13)], "order"),  # every month, or twelve days
        ([f"31/12/{year:02}" for year in range(1, 20)], "order"),  # every year, or nineteen days
        ([f"01/{month:02}/{year}" for year in range(10, 24) for month in (1, 4, 5, 11)], "order"),
        ([day.strftime("%d/%m/%y") for day in daily(100, 2)] + ["00/05/20"], "order"),  # one slip proves nothing
        (["25/03/21", "31/02/21"], "order"),
        (["3/15/40", "7/21/88"], "years_from"),
        (["15-Mar-40", "21-Jul-88"], "years_from"),
        (["3 listopada 2020"], "locale"),
    ],
)
def test_what_nothing_settles_is_asked(cells, hint):
    isos, settlement = read(cells, today=TODAY)
    assert settlement.question.hint == hint
    assert None in isos


def test_blanks_and_placeholders_are_missing_not_rejected():
    cells, column = pa.array(["", " N/A ", "-", "NULL", "soon", "3 May 2020"]), Column(Hints(), bundled_reader().read)
    column.observe(cells)
    column.settle()
    converted = column.convert(cells)
    assert converted.status.tolist() == [Status.MISSING] * 4 + [Status.INVALID, Status.OK]
    assert converted.notes[converted.note[-1]] == "D Month YYYY"


def test_a_list_gets_alternatives_where_a_file_would_stop():
    results = normalize_dates(["3/15/40", "7/21/88", None, float("nan")], today=TODAY)
    assert [result.status for result in results] == ["ambiguous", "ok", "invalid", "invalid"]
    assert results[0].alternatives == ["2040-03-15", "1940-03-15"]
    assert normalize_dates([]) == []


def test_a_weekday_and_a_dotted_pair_stay_ambiguous_where_both_a_day_and_a_time_fit():
    time, either = normalize_dates(["Freitag 19.30", "Freitag 14.06"], today=TODAY)
    assert time.iso == "2024-06-14T19:30:00"
    assert (either.iso, either.alternatives) == (None, ["2024-06-14", "2024-06-14T14:06:00"])
