"""Finds the date columns of a table, and leaves look-alikes alone: ids, versions, amounts, postcodes."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING

import numpy as np

from nmt.dates.column import Column
from nmt.dates.hints import Hints
from nmt.dates.result import Status
from nmt_worker.csv_job.cells import pick, read_cells, string_array
from nmt_worker.csv_job.scanner import Block, Indices
from nmt_worker.csv_job.table import Table

if TYPE_CHECKING:
    from nmt.dates.reader import ReadShapes

_SAMPLE_CELLS = 200
_LONGEST_DATE = 100
_NEARLY_ALL = 0.8  # many bare numbers are valid dates by chance
_DATE_HEADER = re.compile(
    r"(?<!candi)(?<!vali)(?<!man)date|datum|dato|timestamp|birth"
    r"|fecha|tarih|tanggal|ngày|päivä|дата|ημερομην|תאריך|تاريخ|日|날짜|일자|วันที่"
    r"|\b(data|dt|dob|day|dia|día|jour|giorno|month|week|period|time|when|due|start|end|created|updated|pvm)\b"
    r"|ed (at|on)$"
)
_CODE_HEADER = re.compile(
    r"\b(ids?|no|nr|num|number|ref|reference|code|sku|serial|part|lot|batch|account|iban|isbn|zip|phone|tel|fax|ip"
    r"|ver|build|firmware|tag|section|chapter|score|ratio|size|record|amount|price|total)\b|versi[oó]|postcode|zipcode"
)
# Only a date has a month's name, a time of day, or three parts with a full year or with slashes.
_PLAINLY_DATE = re.compile(r"[^\W\d_]|:\d\d|\d{4}\D+\d\d?\D+\d|\d\D+\d\d?\D+\d{4}|\d/\d\d?/\d")
_PADDED_TRIPLE = re.compile(r"\s*\d\d([-. ])\d\d\1\d\d\s*")
# Other numbers are not worth asking the network about.
_PLAIN_NUMBER = re.compile(r"\s*(?!(\d{6}|\d{8}|\d{12}|\d{14})\s*$)[-+]?\d+([.,]\d+)?\s*")


class _Verdict(Enum):
    DATES = auto()
    DOUBTFUL = auto()  # valid as dates, but as likely to be something else
    OTHER = auto()
    UNSEEN = auto()  # only blanks and placeholders so far


@dataclass
class Discovery:
    """Column indices."""

    dates: list[int] = field(default_factory=list)
    doubtful: list[int] = field(default_factory=list)


def find_date_columns(table: Table, hints: Hints, read: "ReadShapes") -> Discovery:
    """Judge each column by a sample from the first block in which it has any values."""
    verdicts = dict.fromkeys(range(len(table.headers)), _Verdict.UNSEEN)
    for block in table.blocks():
        body = table.body(block)
        for column in [column for column, verdict in verdicts.items() if verdict is _Verdict.UNSEEN]:
            if sample := _sample(block, body, column, table.source.codec):
                verdicts[column] = _judge(table.headers[column], sample, hints, read)
        if _Verdict.UNSEEN not in verdicts.values():
            break
    return Discovery(
        dates=[column for column, verdict in verdicts.items() if verdict is _Verdict.DATES],
        doubtful=[column for column, verdict in verdicts.items() if verdict is _Verdict.DOUBTFUL],
    )


def is_date(cell: str, hints: Hints, read: "ReadShapes") -> bool:
    """Say whether a cell that was taken for a header is a date."""
    return _may_be_date(cell) and bool(_read_sample([cell], hints, read)[0])


def _sample(block: Block, body: Indices, column: int, codec: str) -> list[str]:
    """Take filled cells, evenly spread over a block."""
    rows = body[block.widths[body] > column]
    starts, ends = block.spans(rows, column)
    rows = rows[ends > starts]
    if not len(rows):
        return []
    cells = read_cells(block, rows[:: len(rows) // _SAMPLE_CELLS + 1], column, codec)
    return pick(cells.texts, np.arange(len(cells.texts)))


def _judge(header: str, sample: list[str], hints: Hints, read: "ReadShapes") -> _Verdict:
    """Weigh distinct cells, so that a thousand of "still open" count once against a column's dates."""
    candidates = list(filter(_may_be_date, sample))
    if len(sample) > 5 and len(candidates) * 3 < len(sample):
        return _Verdict.OTHER
    dates, present = _read_sample(sample, hints, read)
    if not present:
        return _Verdict.UNSEEN
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", header).lower().strip()
    announced = bool(_DATE_HEADER.search(words))
    share = len(dates) / present
    if share < (1 / 3 if announced else 1 / 2):
        return _Verdict.OTHER
    # The last word decides between "date_id" and "invoice_no_date".
    coded = _CODE_HEADER.search(words.split()[-1] if announced else words)
    plain = sum(bool(_PLAINLY_DATE.search(cell)) for cell in dates) * 2 >= len(dates)
    padded = len(dates) >= 3 and all(map(_PADDED_TRIPLE.fullmatch, dates))
    convincing = plain or ((announced or padded) and share >= _NEARLY_ALL)
    return _Verdict.DATES if convincing and not coded else _Verdict.DOUBTFUL


def _may_be_date(cell: str) -> bool:
    return len(cell) <= _LONGEST_DATE and any(map(str.isnumeric, cell)) and not _PLAIN_NUMBER.fullmatch(cell)


def _read_sample(sample: list[str], hints: Hints, read: "ReadShapes") -> tuple[list[str], int]:
    """Give the cells that are dates in some order, and how many cells are not missing."""
    cells = string_array(sample)
    column = Column(Hints(locale=hints.locale), read, named=False)
    column.observe(cells)
    column.settle()
    status = column.convert(cells).status
    readable = (status == Status.OK) | (status == Status.AMBIGUOUS)
    dates = [cell for cell, is_readable in zip(sample, readable, strict=True) if is_readable and _may_be_date(cell)]
    return dates, int((status != Status.MISSING).sum())
