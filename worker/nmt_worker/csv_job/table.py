"""A file as a table: its delimiter, its header below any title rows, and its columns by name."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nmt.errors import NmtError
from nmt_worker.csv_job.report import shown
from nmt_worker.csv_job.request import ColumnError, CsvRequest
from nmt_worker.csv_job.scanner import BLOCK_BYTES, Block, Indices, scan
from nmt_worker.csv_job.source import HEAD_BYTES, Source

DELIMITERS = ",;\t|"
_MOST_COLUMNS = 200_000
# The header is looked for in this many rows, or in fewer if they are wide.
_SAMPLE_ROWS, _SAMPLE_FIELDS, _FEWEST_SAMPLE_ROWS = 1000, 20_000, 20
_SNIFFED_LINES = 60
_HEADERS_LISTED = 20
_QUOTED = re.compile(r' *"((?:[^"]|"")*+)"(.*)', re.DOTALL)
_VALUE = re.compile(r"\W*\d|.*\d[-/., ]+\d", re.DOTALL)  # a number or a date, and so seldom a header

Row = list[str]


@dataclass(frozen=True)
class Table:
    """Where a file's cells are."""

    source: Source
    delimiter: str
    header_row: int  # counted from 1; 0 if there is none
    headers: Row  # empty strings if there is no header
    rows_above: int  # how many rows come before the data

    def blocks(self) -> Iterator[Block]:
        """Scan the whole file, title rows and header included."""
        return scan(self.source.file, self.delimiter, len(self.source.bom()), BLOCK_BYTES)

    def body(self, block: Block) -> Indices:
        """List a block's rows of data."""
        return np.arange(max(0, self.rows_above + 1 - block.first_row), len(block))

    def without_header(self) -> "Table":
        """Treat the row that was taken for the header as data."""
        return replace(self, header_row=0, headers=[""] * len(self.headers), rows_above=self.rows_above - 1)

    def name(self, column: int) -> str:
        """Name a column for people: by its header, or else by its number."""
        return self.headers[column].strip() or str(column + 1)

    def find(self, names: Sequence[str]) -> list[int]:
        """Give the index of every column that is named or numbered, repeated headers included."""
        found: set[int] = set()
        for name in names:
            if matches := _matches(self.headers, name):
                found.update(matches)
            elif name.isdecimal() and 1 <= int(name[:9]) <= len(self.headers):
                found.add(int(name) - 1)
            else:
                raise self.column_error(f"There is no column {shown(name)}.")
        return sorted(found)

    def column_error(self, problem: str) -> ColumnError:
        """Follow a problem with the headers as they were read, which also shows a wrong guess at the layout."""
        names = [self.name(column) for column in range(len(self.headers))]
        listed = ", ".join(map(shown, names[:_HEADERS_LISTED]))
        if len(names) > _HEADERS_LISTED:
            listed += f" and {len(names) - _HEADERS_LISTED:,} more"
        layout = f"encoding {self.source.encoding} and delimiter {self.delimiter!r}"
        holder = f"row {self.header_row}" if self.header_row else "the file"
        return ColumnError(f"{problem} Read with {layout}, {holder} has the columns {listed}.", names)


def choose_delimiter(source: Source, request: CsvRequest) -> str:
    """Check the stated delimiter, or detect one."""
    if request.delimiter is not None:
        if not re.fullmatch(r"[\x01-\x7f]", request.delimiter) or re.match(r'[A-Za-z0-9"\r\n.:+-]', request.delimiter):
            raise NmtError("The delimiter must be one ASCII mark that is no quote and cannot be part of an ISO date.")
        return request.delimiter
    text = source.head().decode(source.codec, "replace").lstrip("\ufeff")
    candidates = [delimiter for delimiter in DELIMITERS if delimiter in text]
    names = {_key(name) for name in (*request.columns, *request.translate) if not name.isdecimal()}
    if names and len(candidates) > 1:  # the right delimiter is one that sets a known header apart
        candidates = [d for d in candidates if names & set(map(_key, re.split(f'[{d}\r\n"]', text)))] or candidates
    if len(candidates) < 2:
        return candidates[0] if candidates else ","
    import clevercsv

    lines = re.split(r"\r\n?|\n", text)
    sample = "\n".join(lines[:_SNIFFED_LINES] if len(lines) > _SNIFFED_LINES else lines[:-1] or lines)
    dialect = clevercsv.Detector().detect(sample[: 4 * HEAD_BYTES], candidates)
    return str(dialect.delimiter) if dialect and dialect.delimiter in candidates else candidates[0]


def read_table(source: Source, delimiter: str, request: CsvRequest) -> Table:
    """Find the header, which is the stated row, or a row with the named columns, or the first that looks like one."""
    rows = _first_rows(source, delimiter, request.header_row or 0)
    if not any(map(_extent, rows)):
        raise NmtError("The file is empty.")
    if request.header_row == 0:
        return Table(source, delimiter, 0, [""] * max(map(len, rows)), 0)
    if request.header_row is not None and not 0 < request.header_row <= len(rows):
        raise NmtError(f"The file has no row {request.header_row}.")
    number = request.header_row or 1 + _locate_header(rows, [*request.columns, *request.translate])
    headers = rows[number - 1]
    if len(headers) == 1 and request.delimiter is None and any(len(row) > 1 for row in rows[number:]):
        # One column, whose cells were not quoted: the comma in "May 3, 2020" separates nothing.
        delimiter = next((other for other in DELIMITERS if other.encode() not in source.head()), delimiter)
    return Table(source, delimiter, number, headers, number)


def _first_rows(source: Source, delimiter: str, at_least: int) -> list[Row]:
    rows: list[Row] = []
    fields = 0
    for block in scan(source.file, delimiter, len(source.bom()), HEAD_BYTES):
        for row in range(len(block)):
            if block.widths[row] > _MOST_COLUMNS:
                raise NmtError(f"Row {len(rows) + 1} has more cells than the limit, {_MOST_COLUMNS:,}.")
            rows.append([_unquote(field.decode(source.codec, "replace")) for field in block.fields(row)])
            fields += len(rows[-1])
            enough = _SAMPLE_ROWS if fields < _SAMPLE_FIELDS else _FEWEST_SAMPLE_ROWS
            if len(rows) >= max(enough, at_least):
                return rows
    return rows


def _unquote(field: str) -> str:
    quoted = _QUOTED.match(field)
    return quoted[1].replace('""', '"') + quoted[2] if quoted else field


def _locate_header(rows: list[Row], names: list[str]) -> int:
    best = _likely_header(rows)
    names = [name for name in names if not name.isdecimal()]
    if not all(_matches(rows[best], name) for name in names):
        holders = [index for index, row in enumerate(rows) if any(_matches(row, name) for name in names)]
        # A title such as "Date: 3 May" may hold the name too, but it has fewer labels.
        best = max(holders, key=lambda index: _labels(rows[index]), default=best)
    # Files that were joined repeat their header, at times with more columns. The data starts at the first.
    columns = [column for name in names for column in _matches(rows[best], name)] or [0, 1]
    for index, row in enumerate(rows[:best]):
        if _filled(row) > 1 and _is_labels(row) and all(row[c : c + 1] == rows[best][c : c + 1] for c in columns):
            return index
    return best


def _likely_header(rows: list[Row]) -> int:
    """Take the first row that is as wide as the table, unless a neighbour is a better header."""
    extents = list(map(_extent, rows))
    width = max(set(extents), key=lambda extent: extent * extents.count(extent))  # the one that holds most cells
    wide = [index for index, extent in enumerate(extents) if extent >= width]
    first = wide[0]
    if width > 2 and _filled(rows[first]) * 2 <= width:  # a title with something far to its right
        below = [index for index in wide[1:4] if _is_labels(rows[index]) and _filled(rows[index]) * 2 > width]
        return below[0] if below else first
    if width <= 2:  # titles are as wide as this table, and only a blank row sets them apart
        apart = [index for index in wide[1:20] if not extents[index - 1] and _is_labels(rows[index])]
        if apart:
            return apart[-1]
    if _is_labels(rows[first]):
        return first
    # The last columns may have no header.
    above = [index for index in range(first) if _is_labels(rows[index]) and _filled(rows[index]) * 2 >= width]
    return max(reversed(above), key=extents.__getitem__, default=first)


def _extent(row: Row) -> int:
    return next((index for index in range(len(row), 0, -1) if row[index - 1].strip()), 0)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _labels(row: Row) -> int:
    return _filled(row) - sum(map(_is_value, row))


def _is_labels(row: Row) -> bool:
    return not any(map(_is_value, row))


def _is_value(cell: str) -> bool:
    return _VALUE.match(cell[:100]) is not None


def _matches(row: Row, name: str) -> list[int]:
    """Find a name exactly, or else whatever its case and spacing."""
    key = _key(name)
    exact = [index for index, cell in enumerate(row) if cell == name]
    return exact or [index for index, cell in enumerate(row) if _key(cell) == key]


def _key(name: str) -> str:
    if not name.isascii():  # invisible marks, such as a stray byte-order mark or a right-to-left one
        name = unicodedata.normalize("NFKC", name.removeprefix("ï»¿"))
        name = "".join(char for char in name if unicodedata.category(char) != "Cf")
    return " ".join(name.casefold().split()).strip("#'\" ") or name.strip()
