"""Takes one column's cells out of a block as Arrow strings, and splices new ones into it.

Arrays are built from buffers throughout: `pyarrow.array` imports pandas if it is installed, which costs half a second.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nmt_worker.csv_job.scanner import Block, Indices

_SCATTERED = np.arange(4096) ** 3  # rows to probe for repeats, unevenly spaced so that no cycle can hide from them


@dataclass(frozen=True)
class Cells:
    """One column of a block, without the rows that are too short to have it."""

    rows: Indices  # in the block
    starts: Indices
    ends: Indices
    codes: Indices  # per row: an index into `texts`
    texts: pa.StringArray


@dataclass(frozen=True)
class Edit:
    """Puts `values[codes[i]]` in place of the bytes from `starts[i]` to `ends[i]`, which may be none."""

    starts: Indices
    ends: Indices
    codes: Indices
    values: pa.BinaryArray


def read_cells(block: Block, rows: Indices, column: int, codec: str) -> Cells:
    """Decode a column in some rows, each distinct cell once where that pays."""
    rows = rows[block.widths[rows] > column]
    starts, ends = block.spans(rows, column)
    raw = _pieces(block, starts, ends).take(_arrow(np.arange(1, 2 * len(rows), 2)))
    if _seldom_repeats(raw):
        codes = np.arange(len(rows))
    else:
        encoded = pc.dictionary_encode(raw)
        raw, codes = encoded.dictionary, np.from_dlpack(encoded.indices).astype(np.intp)
    return Cells(rows, starts, ends, codes, _decode(raw, codec))


def splice(block: Block, edits: Sequence[Edit]) -> memoryview:
    """Give a block's bytes with the edits made. Insertions at one place keep the order of the edits."""
    if not edits:
        return block.data.data
    firsts = np.cumsum([0, *(len(edit.values) for edit in edits[:-1])])
    starts = np.concatenate([edit.starts for edit in edits])
    ends = np.concatenate([edit.ends for edit in edits])
    codes = np.concatenate([edit.codes + first for edit, first in zip(edits, firsts, strict=True)])
    if len(edits) > 1:
        order = np.argsort(starts, kind="stable")
        starts, ends, codes = starts[order], ends[order], codes[order]
    pieces = _pieces(block, starts, ends)
    chosen = np.arange(len(pieces))
    chosen[1::2] = codes + len(pieces)
    joined = pa.concat_arrays([pieces, *(edit.values for edit in edits)]).take(_arrow(chosen))
    _, offsets, data = joined.buffers()
    return memoryview(data)[: np.frombuffer(offsets, np.int32)[len(joined)]]


def binary_array(values: Sequence[bytes]) -> pa.BinaryArray:
    """Make an Arrow array of byte strings."""
    offsets = np.cumsum([0, *map(len, values)], dtype=np.int32)
    return pa.Array.from_buffers(
        pa.binary(), len(values), [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(values))]
    )


def string_array(values: Sequence[str]) -> pa.StringArray:
    """Make an Arrow array of strings."""
    return binary_array([value.encode() for value in values]).view(pa.string())


def pick(strings: pa.StringArray, indices: Indices) -> list[str]:
    """Give some of an Arrow array's strings."""
    picked: list[str] = strings.take(_arrow(indices)).to_pylist()
    return picked


def _seldom_repeats(raw: pa.BinaryArray) -> bool:
    if len(raw) < 4 * len(_SCATTERED):
        return False
    probed = np.zeros(len(raw), bool)
    probed[_SCATTERED % len(raw)] = True
    probe = raw.take(_arrow(np.flatnonzero(probed)))
    return len(pc.unique(probe)) > 0.97 * len(probe)


def _pieces(block: Block, starts: Indices, ends: Indices) -> pa.BinaryArray:
    """View a block, without copying it, as the spans (odd entries) and what lies around them (even entries)."""
    offsets = np.empty(2 * len(starts) + 2, np.int32)
    offsets[0], offsets[1:-1:2], offsets[2::2], offsets[-1] = 0, starts, ends, len(block.data)
    return pa.Array.from_buffers(pa.binary(), len(offsets) - 1, [None, pa.py_buffer(offsets), pa.py_buffer(block.data)])


def _arrow(indices: Indices) -> pa.Int64Array:
    return pa.Array.from_buffers(
        pa.int64(), len(indices), [None, pa.py_buffer(np.ascontiguousarray(indices, np.int64))]
    )


def _decode(raw: pa.BinaryArray, codec: str) -> pa.StringArray:
    """Decode cells, with U+FFFD for the bytes that the codec does not have."""
    data = raw.buffers()[2]
    if data is None or np.frombuffer(data, np.uint8).max(initial=0) < 0x80:
        return raw.view(pa.string())
    if codec == "utf-8":
        try:
            return raw.cast(pa.string())
        except pa.ArrowInvalid:
            pass
    return string_array([cell.decode(codec, "replace") for cell in raw.to_pylist()])
