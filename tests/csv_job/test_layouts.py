"""Files as people save them: only the dates change."""

import gzip
import io
import zipfile

import pytest

from nmt.errors import NmtError
from nmt_worker.csv_job import ColumnError

FIRST, SECOND = ("27/04/2021", "2021-04-27"), ("3 May 2021", "2021-05-03")

LAYOUTS = {
    "plain": "id,date\n007,{}\n008,{}\n",
    "no last line end": "id,date\n007,{}\n008,{}",
    "crlf": "id,date\r\n007,{}\r\n008,{}\r\n",
    "bare cr": "id,date\r007,{}\r008,{}\r",
    "doubled cr": "id,date\r\r\n007,{}\r\r\n008,{}\r\r\n",
    "semicolons and decimal commas": "date;net, EUR\n{};1,5\n{};2,25\n",
    "tabs": "date\tnote\n{}\ta, b; c\n{}\td, e; f\n",
    "pipes": "id|date\n1|{}\n2|{}\n",
    "byte-order mark before a quote": '\ufeff"date","id"\n"{}","1"\n"{}","2"\n',
    "spaces after commas": 'name, date\n"a, b", "{}"\n "c, d", "{}"\n',
    "title rows": "Sales, by day\n\nid,date,total\n1,{},5\n2,{},6\n",
    "padded title rows": "Sales;;\nDate;2 June 2021;\n;;\nid;date;total\n1;{};5\n2;{};6\n",
    "a title with a far cell": "Sales,,,Page one\nid,date,shop,total\n1,{},a,5\n2,{},b,6\n",
    "titles as wide as the table": "Shop,North\nDate,2 June 2021\n\ndate,total\n{},5\n{},6\n",
    "a long preamble": "# note\n" * 400 + "id,date\n" + "1,{0}\n2,{1}\n" * 200,
    "a separator line": "sep=;\nid;date\n1;{}\n2;{}\n",
    "blank and ragged rows": "id,date,note\n\n1,{}\n,,\n2\n3,{},x,y,z\n\n\n",
    "a column without a header": "id,date\n1,{},a\n2,{},b\n",
    "empty headers": ",date,,\n1,{},,\n2,{},,\n",
    "repeated headers": "date,id,date\n{0},1,{1}\n{1},2,{0}\n",
    "quoted line ends": 'note,date\n"one\n2,3/4/2020\r\n""two""",{}\n"",{}\n',
    "stray quotes": 'size,date\n5" nail,{}\n"a "big" one",{}\n',
    "one column": "date\n{}\n\n{}\n",
    "one column below a title": "Deliveries\n\ndate\n{}\n{}\n",
    "a header in another case, with spaces": "id, DATE\u00a0\n1,{}\n2,{}\n",
    "a commented header": "# date,id\n{},1\n{},2\n",
    "a byte-order mark that was re-encoded": "ï»¿date,id\n{},1\n{},2\n",
    "stray zero bytes": "id,date\na\0é,{}\n2,{}\n\0\0\0\0",
    "a huge header": "x" * 100_000 + ";date\n1;{}\n2;{}\n",
    "many columns": "x," * 3000 + "date\n" + "," * 3000 + "{}\n" + "," * 3000 + "{}\n",
}


def before_and_after(template):
    return (template.format(*dates) for dates in zip(FIRST, SECOND, strict=True))


@pytest.mark.parametrize("columns", [["date"], []], ids=["named", "found"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_only_the_dates_change(fix, layout, columns):
    before, after = before_and_after(LAYOUTS[layout])
    run = fix(before, *columns)
    assert run.text == after
    assert run.report.rejected == 0


@pytest.mark.parametrize("layout", ["padded title rows", "quoted line ends", "a long preamble", "doubled cr"])
def test_block_boundaries_change_nothing(fix, small_blocks, layout):
    before, after = before_and_after(LAYOUTS[layout])
    assert fix(before, "date").text == after


@pytest.mark.parametrize(
    ("encoding", "header", "cell"),
    [
        ("utf-8", "reçu", "3 février 2021"),
        ("utf-8-sig", "date", "3 février 2021"),
        ("utf-16", "date", "3 février 2021"),
        ("utf-16-le", "date", "3 février 2021"),
        ("utf-16-be", "date", "3 février 2021"),
        ("utf-32", "date", "3 février 2021"),
        ("cp1252", "reçu", "3 février 2021"),
        ("cp1251", "date", "3 февраля 2021"),
        ("cp1253", "date", "3 Φεβρουαρίου 2021"),
        ("cp1255", "date", "3 בפברואר 2021"),
        ("cp932", "注文日", "2021年2月3日"),
        ("gb18030", "订单日期", "2021年2月3日"),
    ],
)
def test_the_encoding_is_detected_and_kept(fix, encoding, header, cell):
    template = f"id\t{header}\r\n1\t{{}}\r\n"
    assert fix(template.format(cell).encode(encoding), header).data == template.format("2021-02-03").encode(encoding)


def test_an_accent_far_into_the_file_decides_the_encoding(fix):
    filler = "date,note\n" + f"1 May 2021,{'x' * 1000}\n" * 1500
    assert fix(f"{filler}3 février 2021,reçu\n".encode("cp1252"), "date").data.endswith(b"2021-02-03,re\xe7u\n")


def test_bytes_that_the_encoding_lacks_are_copied(fix):
    run = fix(b"date,note\n3 May 2021,\xff\x81\n4 M\xffy 2021,\n", "date", encoding="utf-8")
    assert run.data == b"date,note\n2021-05-03,\xff\x81\n4 M\xffy 2021,\n"
    assert run.report.rejected == 1


def test_a_pipe_inside_a_japanese_character_is_no_delimiter(fix):
    template = "名前|date\nポスト|{}\n"
    run = fix(template.format("3 May 2021").encode("cp932"), "date", encoding="shift_jis")
    assert run.data == template.format("2021-05-03").encode("cp932")


def test_one_column_may_hold_unquoted_commas(fix):
    assert fix("date\nMay 3, 2021\nJune 4, 2021\n", "date").text == "date\n2021-05-03\n2021-06-04\n"


@pytest.mark.parametrize("columns", [["2"], []], ids=["numbered", "found"])
def test_a_file_without_a_header_is_converted_from_its_first_row(fix, columns):
    before, after = before_and_after("a,{}\n2,{}\n")
    run = fix(before, *columns)
    assert (run.text, run.report.header_row, run.report.rows) == (after, 0, 2)


@pytest.mark.parametrize("columns", [["date"], []], ids=["named", "found"])
def test_joined_files_are_converted_from_the_first_header(fix, columns):
    before, after = before_and_after("id,date\n1,{0}\n\nid,date,a,b\n2,{1},x,y\n3,{0},x,y\n")
    assert fix(before, *columns).text == after


def test_the_layout_can_be_stated(fix):
    before, after = before_and_after("date~x\n1 May 2020~\nid~date\n1~{}\n2~{}\n")
    assert fix(before, "date", delimiter="~", header_row=3).text == after


def test_a_missing_column_is_answered_with_the_headers(fix):
    with pytest.raises(ColumnError, match=r"no column 'when'.*row 2 has the columns 'id', 'date'") as raised:
        fix("Title\nid,date\n1,3 May 2021\n", "when")
    assert raised.value.headers == ["id", "date"]


def workbook():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "fields", "message"),
    [
        pytest.param(workbook(), {}, "not a CSV file: it is a workbook", id="workbook"),
        pytest.param(gzip.compress(b"date\n", mtime=0), {}, "it is compressed", id="gzip"),
        pytest.param(bytes(range(256)) * 8, {}, "binary data", id="binary"),
        ('[{"date": "3 May 2021"}]', {}, "it is JSON"),
        ("<html><table>", {}, "it is HTML"),
        ("", {}, "is empty"),
        pytest.param("date\n" + "," * 200_000, {}, "Row 2 has more cells than the limit", id="too wide"),
        ("\ufeff\r\n,,\r\n", {}, "is empty"),
        ("date\n3 May 2021\n".encode("utf-16")[:-1], {}, "not valid utf-16"),
        ("date\n", {"encoding": "klingon"}, "not an encoding"),
        ("date\n", {"encoding": "base64"}, "not an encoding"),
        ("date\n", {"delimiter": "-"}, "delimiter must be"),
        ("date\n", {"header_row": 9}, "no row 9"),
    ],
)
def test_bad_input_gets_its_cause(fix, content, fields, message):
    with pytest.raises(NmtError, match=message):
        fix(content, "date", **fields)
