"""The scanner and the splicer, with the `csv` module as their oracle."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.errors import NmtError
from nmt_worker.csv_job import scanner
from nmt_worker.csv_job.cells import Edit, binary_array, pick, read_cells, splice
from nmt_worker.csv_job.scanner import scan

seeded = settings(max_examples=400, derandomize=True, deadline=None, database=None)
soup = st.lists(st.sampled_from(["a", "é", " ", ",", ",", '"', '"', '""', "\n", "\r", "\r\n"]), max_size=30).map(
    "".join
)
block_sizes = st.integers(1, 64)


def oracle(text, **options):
    return [row or [""] for row in csv.reader(io.StringIO(text, newline=""), skipinitialspace=True, **options)]


def scanned(text, block_bytes=1000):
    return list(scan(io.BytesIO(text.encode()), ",", block_bytes=block_bytes))


@seeded
@given(soup, block_sizes)
def test_any_text_is_cut_as_the_csv_module_cuts_it(text, block_bytes):
    try:
        blocks = scanned(text, block_bytes)
    except NmtError:
        with pytest.raises(csv.Error):
            oracle(text, strict=True)
        return
    rows = [block.fields(row) for block in blocks for row in range(len(block))]
    assert [[(oracle(field.decode()) or [[""]])[0][0] for field in row] for row in rows] == oracle(text)
    assert b"".join(block.data.tobytes() for block in blocks) == text.encode()
    assert [block.first_row for block in blocks] == [1 + sum(map(len, blocks[:i])) for i in range(len(blocks))]


@seeded
@given(
    st.lists(st.lists(soup.map(str.strip), max_size=4), max_size=6),
    st.integers(0, 3),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    block_sizes,
)
def test_a_column_is_read_and_replaced_and_nothing_else_moves(rows, column, quoting, block_bytes):
    def written(rows):
        text = io.StringIO()
        csv.writer(text, quoting=quoting).writerows(rows)
        return text.getvalue()

    read, output = [], b""
    for block in scanned(written(rows), block_bytes):
        cells = read_cells(block, np.arange(len(block)), column, "utf-8")
        read += pick(cells.texts, cells.codes)
        edit = Edit(cells.starts, cells.ends, np.zeros_like(cells.codes), binary_array([b"new"]))
        output += splice(block, [edit])
    rows = [row or [""] for row in rows]
    assert read == [row[column].replace('"', '""') for row in rows if len(row) > column]
    assert oracle(output.decode()) == [["new" if i == column else cell for i, cell in enumerate(row)] for row in rows]


def test_a_column_without_repeats_is_read_in_order():
    values = [str(number) for number in range(20_000)]
    [block] = scanned("".join(f"x,{value}\n" for value in values), 1 << 20)
    cells = read_cells(block, np.arange(len(block)), 1, "utf-8")
    assert pick(cells.texts, cells.codes) == values


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("later", ["e,f", 'e,"f"', 'e,5" nail'], ids=["never closed", "next cell", "inch mark"])
def test_an_unclosed_quote_names_its_line(end, later):
    with pytest.raises(NmtError, match="line 3 is not closed"):
        scanned(end.join(['a,"two', 'lines"', 'c,"open', later, ""]), 8)


def test_a_row_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(scanner, "LONGEST_ROW_BYTES", 64)
    with pytest.raises(NmtError, match="Line 2 is longer than the limit"):
        scanned("a\n" + "x" * 200 + "\n", 8)
    with pytest.raises(NmtError, match="line 2 is not closed"):
        scanned('a\n"' + "x\n" * 200, 8)
