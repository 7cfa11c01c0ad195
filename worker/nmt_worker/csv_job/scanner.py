"""Finds the rows and fields of a CSV file, a block of bytes at a time, without decoding it.

The rules are those of the `csv` module with `skipinitialspace`: a row ends at LF, CRLF or a bare CR,
and a quote is special only at the start of a field.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import IO

import numpy as np
from numpy.typing import NDArray

from nmt.errors import NmtError

BLOCK_BYTES = 4 << 20
_BLOCK_ROWS = 1 << 18  # memory goes by rows, so very short ones get smaller blocks
LONGEST_ROW_BYTES = 16 << 20
_QUOTE, _SPACE, _LF, _CR = b'" \n\r'

Bytes = NDArray[np.uint8]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Block:
    """Whole rows of a file. Every position is an offset into `data`."""

    data: Bytes
    first_row: int  # the number in the file, from 1, of this block's first row
    stop: int  # the offset in the file just past this block
    field_ends: Indices  # per field: the delimiter or line end that follows it
    first_fields: Indices  # per row: the index of its first field
    widths: Indices  # per row: how many fields it has
    row_starts: Indices
    quoted: bool  # whether there is any quote
    padded: bool  # whether spaces may stand between a delimiter and an opening quote

    def __len__(self) -> int:
        return len(self.widths)

    def spans(self, rows: Indices, column: int) -> tuple[Indices, Indices]:
        """Give the start and end of one field in each of the rows, inside its quotes if it has them."""
        fields = self.first_fields[rows] + column
        starts = self.field_ends[fields - 1] + 1 if column else self.row_starts[rows]
        ends = self.field_ends[fields]
        if not self.quoted:
            return starts, ends
        opening = self._solid[np.searchsorted(self._solid, starts)] if self.padded else starts
        enclosed = (ends - opening >= 2) & (self.data.take(opening, mode="clip") == _QUOTE)
        enclosed &= self.data[ends - 1] == _QUOTE
        return np.where(enclosed, opening + 1, starts), ends - enclosed

    def fields(self, row: int) -> list[bytes]:
        """Give one row's fields as they are written, quotes included."""
        first = self.first_fields[row]
        ends = self.field_ends[first : first + self.widths[row]].tolist()
        starts = [self.row_starts[row], *(end + 1 for end in ends[:-1])]
        return [self.data[start:end].tobytes() for start, end in zip(starts, ends, strict=True)]

    @cached_property
    def _solid(self) -> Indices:
        return np.append(np.flatnonzero(self.data != _SPACE), len(self.data))


class _QuoteError(Exception):
    """The quote at this offset in a block is not closed."""


def scan(file: IO[bytes], delimiter: str, start: int = 0, block_bytes: int = BLOCK_BYTES) -> Iterator[Block]:
    """Cut a seekable file into blocks of whole rows, from the offset `start`."""
    row, size = 1, block_bytes
    while True:
        file.seek(start)
        chunk = file.read(size)
        if not chunk:
            return
        at_limit = size >= LONGEST_ROW_BYTES
        try:
            block = _split(chunk, ord(delimiter), row, start, last=len(chunk) < size, at_limit=at_limit)
        except _QuoteError as error:
            line = _line_number(file, start + error.args[0])
            raise NmtError(f"The quote that opens a cell on line {line} is not closed. Close or remove it.") from None
        if block is not None:
            yield block
            start, row = block.stop, row + len(block)
            size = min(block_bytes, _BLOCK_ROWS * len(block.data) // len(block))
        elif at_limit:
            raise NmtError(f"Line {_line_number(file, start)} is longer than the limit, {LONGEST_ROW_BYTES >> 20} MB.")
        else:
            size = min(size * 4, LONGEST_ROW_BYTES)


def _split(chunk: bytes, delimiter: int, first_row: int, offset: int, *, last: bool, at_limit: bool) -> Block | None:
    """Take the whole rows from the front of a chunk, if there are any."""
    size = len(chunk)
    has_cr = b"\r" in chunk
    if last:
        chunk += b"" if chunk.endswith((b"\n", b"\r")) else b"\n"
        length = len(chunk)
    else:  # a CR in the last place may be half of a CRLF
        length = max(chunk.rfind(b"\n"), chunk.rfind(b"\r", 0, -1) if has_cr else -1) + 1
    data = np.frombuffer(chunk, np.uint8, length)  # ends with a line end, so data[-1] also stands before data[0]

    is_end = data == _LF
    if has_cr:
        is_cr = data == _CR
        is_end[1:] &= ~is_cr[:-1]
        is_end |= is_cr
    is_end |= data == delimiter
    quoted, padded, unclosed = chunk.find(b'"', 0, length) >= 0, False, None
    if quoted:
        outside, padded, unclosed = _follow_quotes(data, delimiter)
        is_end &= outside

    field_ends = np.flatnonzero(is_end)
    last_fields = np.flatnonzero(data[field_ends] != delimiter)
    if unclosed is not None and (last or (at_limit and not len(last_fields))):
        raise _QuoteError(unclosed)
    if not len(last_fields):
        return None
    row_ends = field_ends[last_fields]
    next_starts = row_ends + 1
    if has_cr:
        next_starts += is_cr[row_ends] & (data.take(next_starts, mode="clip") == _LF)
    size = min(size, int(next_starts[-1]))
    first_fields = np.concatenate(([0], last_fields[:-1] + 1))
    return Block(
        data=data[:size],
        first_row=first_row,
        stop=offset + size,
        field_ends=field_ends,
        first_fields=first_fields,
        widths=last_fields + 1 - first_fields,
        row_starts=np.concatenate(([0], next_starts[:-1])),
        quoted=quoted,
        padded=padded,
    )


def _follow_quotes(data: Bytes, delimiter: int) -> tuple[Mask, bool, int | None]:
    """Say which bytes are outside quotes, whether any quote follows a space, and where a quote is left open.

    A run of quotes of even length changes nothing. An odd run at the start of a field toggles
    "inside", and any other odd run ends it.
    """
    quotes = np.flatnonzero(data == _QUOTE)
    firsts = np.flatnonzero(np.diff(quotes, prepend=-2) != 1)
    runs, lengths = quotes[firsts], np.diff(firsts, append=len(quotes))
    before = data[runs - 1]
    padded = delimiter != _SPACE and bool((before == _SPACE).any())
    if padded:
        solid = np.flatnonzero(data != _SPACE)
        before = data[solid[np.searchsorted(solid, runs) - 1]]
    odd = (lengths & 1).astype(bool)
    runs, lengths, toggles = runs[odd], lengths[odd], _is_boundary(before[odd], delimiter)

    count = np.cumsum(toggles, dtype=np.int32)
    inside = np.zeros(len(runs) + 1, bool)  # before each run, and after the last
    inside[1:] = (count - np.maximum.accumulate(count * ~toggles)) & 1

    # A quoted cell that spans lines and goes on after its closing quote has swallowed rows.
    loose = np.flatnonzero(inside[:-1] & ~_is_boundary(data[runs + lengths], delimiter))
    if len(loose):
        line_ends = np.flatnonzero((data == _LF) | (data == _CR))
        spanning = np.searchsorted(line_ends, runs[loose - 1]) != np.searchsorted(line_ends, runs[loose])
        if spanning.any():
            raise _QuoteError(int(runs[loose[spanning][0] - 1]))
    outside = np.repeat(~inside, np.diff(runs, prepend=0, append=len(data)))
    return outside, padded, int(runs[-1]) if inside[-1] else None


def _is_boundary(characters: Bytes, delimiter: int) -> Mask:
    boundary: Mask = (characters == delimiter) | (characters == _LF) | (characters == _CR)
    return boundary


def _line_number(file: IO[bytes], offset: int) -> int:
    """Count lines as a text editor does, which differs from rows where cells hold line ends."""
    file.seek(0)
    line, previous = 1, b""
    while chunk := file.read(min(BLOCK_BYTES, offset - file.tell())):
        line += chunk.count(b"\n") + chunk.count(b"\r") - (previous + chunk).count(b"\r\n")
        previous = chunk[-1:]
    return line
