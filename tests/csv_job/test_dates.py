"""Which columns and cells are converted, and how they are accounted for."""

import csv
import io
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt_worker.csv_job import ColumnError, UnsettledError

DATES = ["27/04/2021", "03/05/2021", "15/06/2021", "01/07/2021"]


def table(**columns):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([columns, *zip(*columns.values(), strict=True)])
    return text.getvalue()


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("id", ["20210427", "20210503", "20210615", "20210701"]),
        ("x", ["20210427", "20210503", "20210615", "20210701"]),
        ("invoice_no", ["2021-04-27", "2021-5-3", "2021-6-15", "2021-7-1"]),
        ("version", ["2021.4.27", "2021.5.3", "2021.6.15", "2021.7.1"]),
        ("release", ["1.10.12", "2.1.10", "2.3.11", "13.1.12"]),
        ("x", ["2015.3", "1999.12", "2020.10", "12.05"]),
        ("x", ["10115", "44313", "44319", "02134"]),
        ("x", ["1990-012", "2010-123", "1100-148", "2000-001"]),
        ("x", ["1619481600", "1620000000", "1623715200", "1625097600"]),
        ("x", ["12-34-56", "20-11-45", "40-47-84", "60-16-13"]),
        ("x", ["3-1", "2-2", "1/2", "10-12"]),
        ("x", ["10:30", "11:45", "09:00", "23:15"]),
        ("x", ["10.1.12.20", "10.1.12.21", "192.168.1.1", "8.8.8.8"]),
        ("x", ["May", "April", "June", "August"]),
        ("candidate", ["20210427", "20210503", "20210615", "20210701"]),
        ("start", ["102315", "110412", "118876", "129954"]),
        ("year", ["2018", "2019", "2020", "2021"]),
        ("note", ["sent 3 May 2021 by post", "ok", "4 May 2021", "call back"]),
    ],
)
def test_look_alikes_are_left_alone(fix, header, cells):
    run = fix(table(when=DATES, **{header: cells}))
    assert [column.name for column in run.report.columns] == ["when"]
    assert [row[1] for row in csv.reader(io.StringIO(run.text))] == [header, *cells]


def test_dates_wrapped_as_text_formulas_are_read(fix):
    run = fix('zip,when\n="02110",="27/04/2021"\n="2011","=""03/05/2021"""\n="2012",=""\n="2013",=TODAY()\n')
    assert run.text == 'zip,when\n="02110",2021-04-27\n="2011","2021-05-03"\n="2012",=""\n="2013",=TODAY()\n'
    assert "2 converted, 1 missing, 1 rejected" in run.report.summary()


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("x", DATES),
        ("x", ["27.04.21", "03.05.21", "15.06.21", "01.07.19"]),
        ("x", ["27 avril 2021", "N/A", "", "1. Juli 2021"]),
        ("x", ["April 2021", "May 2021", "June 2021", "July 2021"]),
        ("OrderDate", ["20210427", "20210503", "20210615", "20210701"]),
        ("end_date", ["27/04/2021", "Still open", "Still open", "Still open"]),
    ],
)
def test_date_columns_are_found(fix, header, cells):
    run = fix(table(id=[1, 2, 3, 4], **{header: cells}), hints={"order": "DMY"})
    assert [column.name for column in run.report.columns] == [header]
    assert run.text.splitlines()[1].startswith("1,2021-04")


def test_a_doubtful_column_is_named_in_the_summary(fix):
    summary = fix(table(when=DATES, batch=["20210427"] * 4)).report.summary()
    assert "Left alone, as perhaps codes or numbers: 'batch'" in summary


def test_a_column_that_starts_far_down_is_found(fix, small_blocks):
    run = fix(table(id=range(41), closed=[""] * 20 + ["N/A"] * 20 + ["3 May 2021"]))
    assert run.text.endswith("40,2021-05-03\n")


def test_a_file_without_dates_is_refused(fix):
    with pytest.raises(ColumnError, match="no column that is plainly dates"):
        fix("id,total\n1,2.50\n")


def test_each_column_has_its_own_order(fix):
    run = fix(table(a=["03/04/2021", "25/04/2021"], b=["03/04/2021", "04/25/2021"]))
    assert run.text == table(a=["2021-04-03", "2021-04-25"], b=["2021-03-04", "2021-04-25"])
    assert all(column.evidence for column in run.report.columns)


def test_evidence_in_the_last_block_settles_the_first(fix, small_blocks):
    run = fix(table(date=["03/04/2021"] * 50 + ["04/25/2021"]), "date")
    assert run.text == table(date=["2021-03-04"] * 50 + ["2021-04-25"])
    assert (run.report.rows, run.report.columns[0].converted) == (51, 51)


def test_an_open_order_stops_the_job(fix):
    content = table(date=["03/04/2020", "11/02/2019"])
    with pytest.raises(UnsettledError) as raised:
        fix(content)
    assert (raised.value.column, raised.value.question.hint) == ("date", "order")
    assert fix(content, hints={"order": "MDY"}).text == table(date=["2020-03-04", "2019-11-02"])


def test_times_are_kept_unless_dropped(fix):
    content = table(date=["Aug 10 2018 7:00pm"])
    assert fix(content).text == table(date=["2018-08-10T19:00:00"])
    assert fix(content, date_only=True).text == table(date=["2018-08-10"])


def test_rejected_cells_stay_and_are_listed_in_row_order(fix, small_blocks):
    run = fix('Title\na,b\n3 May 2021,31 February 2021\nN/A,\n"=1+""2""",4 May 2021\n\nTotal\n', "a", "b")
    assert run.text == 'Title\na,b\n2021-05-03,31 February 2021\nN/A,\n"=1+""2""",2021-05-04\n\nTotal\n'
    header, *rejects = csv.reader(io.StringIO(run.rejects))
    assert header == ["row", "column", "value", "reason"]
    assert [row[:3] for row in rejects] == [["3", "b", "31 February 2021"], ["5", "a", '\'=1+"2"'], ["7", "a", "Total"]]
    assert all(reason for *_, reason in rejects)
    assert [(c.converted, c.missing, c.rejected) for c in run.report.columns] == [(1, 2, 2), (1, 3, 1)]


def test_new_columns_line_up_with_their_headers_in_ragged_rows(fix):
    run = fix(
        "Title\r\na,b,a_iso\r\n3 May 2021,4 May 2021,x\r\n5 May 2021\r\n\r\nsoon,6 May 2021,x,y\r\nTotal",
        "a",
        "b",
        suffix="_iso",
    )
    assert run.text.split("\r\n") == [
        "Title",
        "a,b,a_iso,a_iso_2,b_iso",
        "3 May 2021,4 May 2021,x,2021-05-03,2021-05-04",
        "5 May 2021,,,2021-05-05,",
        "",
        "soon,6 May 2021,x,,2021-05-06,y",
        "Total",
    ]
    assert "1 row had more cells than the header" in run.report.summary()


def test_a_new_header_is_no_formula(fix):
    assert fix("=a\n3 May 2021\n", "=a", suffix=",iso").text == '=a,"\'=a,iso"\n3 May 2021,2021-05-03\n'


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.tuples(st.text(' ab,;"\n\té', max_size=6), st.integers(0, 20_000)), min_size=1, max_size=8),
    st.sampled_from(["%d %B %Y", "%b %d, %Y", "%Y/%m/%d"]),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_a_quoted_file_differs_only_in_its_dates(fix, rows, spelling, delimiter, line_end, encoding):
    def written(spelling):
        text = io.StringIO()
        writer = csv.writer(text, delimiter=delimiter, lineterminator=line_end, quoting=csv.QUOTE_ALL)
        writer.writerow(["note", "date"])
        writer.writerows([note, (date(1970, 1, 1) + timedelta(days)).strftime(spelling)] for note, days in rows)
        return text.getvalue().encode(encoding)

    assert fix(written(spelling), "date").data == written("%Y-%m-%d")
