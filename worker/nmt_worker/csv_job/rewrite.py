"""Rewrites one block: converts its chosen cells, splices them in, and accounts for each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
import pyarrow as pa

from nmt.dates.result import Converted, Status
from nmt_worker.csv_job.cells import Cells, Edit, binary_array, pick, read_cells, splice
from nmt_worker.csv_job.output import csv_field
from nmt_worker.csv_job.report import EXAMPLES, ColumnReport, Example
from nmt_worker.csv_job.scanner import Block, Indices
from nmt_worker.csv_job.table import Table


class Converter(Protocol):
    """Sees all of a column's cells, and then converts them."""

    def observe(self, cells: pa.StringArray) -> None:
        """Take note of a batch."""

    def convert(self, cells: pa.StringArray) -> Converted:
        """Convert a batch. Several threads may do so at once."""


@dataclass(frozen=True)
class Task:
    """One column to convert or translate."""

    column: int
    converter: Converter
    report: ColumnReport


@dataclass(frozen=True)
class Rewritten:
    """What became of one block."""

    data: bytes | memoryview  # for the output
    rejects: bytes  # lines for the rejects file
    reports: list[ColumnReport]  # per task
    rows: int
    long_rows: int  # with more cells than the header
    stop: int  # the offset in the file just past the block


@dataclass(frozen=True)
class _Outcome:
    task: Task
    cells: Cells
    converted: Converted
    ok: Indices  # indices into the cells' rows
    rejected: Indices


def rewrite(table: Table, tasks: Sequence[Task], block: Block) -> Rewritten:
    """Rewrite a block. It changes nothing that it is given, so blocks can be rewritten side by side."""
    body = table.body(block)
    outcomes = [_convert(table, task, block, body) for task in tasks]
    edits = [_replacement(table, outcome) for outcome in outcomes if outcome.task.report.new_name is None]
    added = [outcome for outcome in outcomes if outcome.task.report.new_name is not None]
    if added:
        edits += _additions(table, block, body, added)
    rejects = sorted((line for outcome in outcomes for line in _reject_lines(block, outcome)), key=lambda line: line[0])
    return Rewritten(
        data=table.source.restore(splice(block, edits)),
        rejects="".join([f"{row},{rest}" for row, rest in rejects]).encode(),
        reports=[_account(block, len(body), outcome) for outcome in outcomes],
        rows=len(body),
        long_rows=_count_long(table, block, body),
        stop=block.stop,
    )


def _convert(table: Table, task: Task, block: Block, body: Indices) -> _Outcome:
    cells = read_cells(block, body, task.column, table.source.codec)
    converted = task.converter.convert(cells.texts)
    status = converted.status[cells.codes]
    ok = status == Status.OK.value
    return _Outcome(task, cells, converted, np.flatnonzero(ok), np.flatnonzero(~ok & (status != Status.MISSING.value)))


def _replacement(table: Table, outcome: _Outcome) -> Edit:
    cells, ok = outcome.cells, outcome.ok
    if outcome.task.report.kind == "dates":  # an ISO date is ASCII, starts with a digit and needs no quotes
        values = outcome.converted.iso.view(pa.binary())
    else:
        values = _fields(table, outcome.converted.iso.to_pylist())
    return Edit(cells.starts[ok], cells.ends[ok], cells.codes[ok], values)


def _additions(table: Table, block: Block, body: Indices, added: list[_Outcome]) -> list[Edit]:
    """Add cells after the header's last column. A short row is padded if it gets a value, and otherwise left alone."""
    width, delimiter = len(table.headers), table.delimiter.encode()
    anchors = block.field_ends[block.first_fields + np.minimum(block.widths, width) - 1]
    growing = np.zeros(len(block), bool)
    growing[body] = (block.widths[body] >= width) & (anchors[body] > block.row_starts[body])
    for outcome in added:
        growing[outcome.cells.rows[outcome.ok]] = True
    header = np.flatnonzero(np.arange(len(block)) == table.header_row - block.first_row)
    growing[header] = True

    def insertion(rows: Indices, codes: Indices, values: pa.BinaryArray) -> Edit:
        return Edit(anchors[rows], anchors[rows], codes, values)

    rows = np.flatnonzero(growing)
    short = rows[block.widths[rows] < width]
    gaps, codes = np.unique(width - block.widths[short], return_inverse=True)
    edits = [insertion(short, codes, binary_array([delimiter * gap for gap in gaps.tolist()]))]
    for outcome in added:
        cells = _replacement(table, outcome)
        edits += [
            insertion(rows, np.zeros_like(rows), binary_array([delimiter])),
            insertion(header, np.zeros_like(header), _fields(table, [outcome.task.report.new_name or ""])),
            insertion(outcome.cells.rows[outcome.ok], cells.codes, cells.values),
        ]
    return edits


def _fields(table: Table, texts: list[str]) -> pa.BinaryArray:
    return binary_array([csv_field(text, table.delimiter).encode(table.source.codec) for text in texts])


def _count_long(table: Table, block: Block, body: Indices) -> int:
    """Count the rows that have text past the header's last column."""
    width = len(table.headers)
    rows = body[block.widths[body] > width]
    firsts, widths = block.first_fields[rows], block.widths[rows]
    extra_bytes = block.field_ends[firsts + widths - 1] - block.field_ends[firsts + width - 1]
    return int((extra_bytes > widths - width).sum())


def _reject_lines(block: Block, outcome: _Outcome) -> list[tuple[int, str]]:
    """Give each rejected cell's row, and the rest of its line in the rejects file."""
    if not len(outcome.rejected):
        return []
    cells, converted = outcome.cells, outcome.converted
    distinct, codes = np.unique(cells.codes[outcome.rejected], return_inverse=True)
    name = csv_field(outcome.task.report.name, ",")
    reasons = [csv_field(note, ",") for note in converted.notes]
    texts = (csv_field(text.replace('""', '"'), ",") for text in pick(cells.texts, distinct))
    rests = [
        f"{name},{text},{reasons[note]}\r\n"
        for text, note in zip(texts, converted.note[distinct].tolist(), strict=True)
    ]
    rows = cells.rows[outcome.rejected] + block.first_row
    return list(zip(rows.tolist(), map(rests.__getitem__, codes.tolist()), strict=True))


def _account(block: Block, rows: int, outcome: _Outcome) -> ColumnReport:
    cells, converted = outcome.cells, outcome.converted

    def tally(indices: Indices) -> Counter[str]:
        counts = np.bincount(converted.note[cells.codes[indices]])
        total: Counter[str] = Counter()
        for note in np.flatnonzero(counts):
            total[converted.notes[note]] += int(counts[note])
        return total

    def examples(indices: Indices, outcomes: list[str]) -> list[Example]:
        numbers = (cells.rows[indices] + block.first_row).tolist()
        return list(map(Example, numbers, pick(cells.texts, cells.codes[indices]), outcomes))

    ok, rejected = outcome.ok[:EXAMPLES], outcome.rejected[:EXAMPLES]
    return replace(
        outcome.task.report,
        formats=tally(outcome.ok),
        reasons=tally(outcome.rejected),
        missing=rows - len(outcome.ok) - len(outcome.rejected),
        first_converted=examples(ok, pick(converted.iso, cells.codes[ok])),
        first_rejected=examples(rejected, [converted.notes[note] for note in converted.note[cells.codes[rejected]]]),
    )
