"""What the CSV job did, as data and as a summary for people."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

EXAMPLES = 5  # kept of a column's converted cells, and of its rejected ones
_MOST_LISTED = 8
_LONGEST_SHOWN = 60
_DELIMITER_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", "|": "pipe", " ": "space"}


@dataclass(frozen=True)
class Example:
    """One cell, and what became of it."""

    row: int  # as a spreadsheet numbers it
    text: str
    outcome: str  # the new value, or the reason for a rejection


@dataclass
class ColumnReport:
    """What became of one column's cells."""

    name: str
    kind: Literal["dates", "translation"]
    new_name: str | None = None  # the added column, if the cells were not replaced
    evidence: list[str] = field(default_factory=list)  # what settled the order and the century
    formats: Counter[str] = field(default_factory=Counter)  # converted cells, by date format or by source language
    reasons: Counter[str] = field(default_factory=Counter)  # rejected cells, by reason
    missing: int = 0
    first_converted: list[Example] = field(default_factory=list)
    first_rejected: list[Example] = field(default_factory=list)

    @property
    def converted(self) -> int:
        """The number of cells that were converted or translated."""
        return self.formats.total()

    @property
    def rejected(self) -> int:
        """The number of cells that were rejected and left as they were."""
        return self.reasons.total()

    def add(self, later: "ColumnReport") -> None:
        """Count in some later rows of the same column."""
        self.formats.update(later.formats)
        self.reasons.update(later.reasons)
        self.missing += later.missing
        self.first_converted = (self.first_converted + later.first_converted)[:EXAMPLES]
        self.first_rejected = (self.first_rejected + later.first_rejected)[:EXAMPLES]


@dataclass
class CsvReport:
    """What became of a file."""

    encoding: str
    delimiter: str
    header_row: int  # counted from 1; 0 if there is no header
    rows: int  # below the header
    columns: list[ColumnReport]
    notes: list[str] = field(default_factory=list)  # whole sentences

    @property
    def rejected(self) -> int:
        """The number of rejected cells in all columns."""
        return sum(column.rejected for column in self.columns)

    def summary(self, *, preview: bool = False) -> str:
        """Describe the job in lines of plain text, which quote headers and a few cells."""
        header = f"header in row {self.header_row}" if self.header_row else "no header"
        delimiter = _DELIMITER_NAMES.get(self.delimiter, repr(self.delimiter))
        lines = [f"{counted(self.rows, 'row')}; encoding {self.encoding}, delimiter {delimiter}, {header}"]
        for column in self.columns:
            lines += _describe(column, preview)
        return "\n".join(lines + self.notes)


def counted(count: int, noun: str) -> str:
    """Write "1 row" or "2,000 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shown(text: str) -> str:
    """Quote a file's text for a message: short, on one line and without control characters."""
    return repr(text if len(text) <= _LONGEST_SHOWN else text[: _LONGEST_SHOWN - 1] + "…")


def _describe(column: ColumnReport, preview: bool) -> list[str]:
    title = shown(column.name) + (f" -> {shown(column.new_name)}" if column.new_name else "")
    verb, noun = ("converted", "format") if column.kind == "dates" else ("translated", "language")
    lines = [f"Column {title}: {column.converted:,} {verb}, {column.missing:,} missing, {column.rejected:,} rejected"]
    lines += _tally(column.formats, noun)
    lines += [f"  {evidence}" for evidence in column.evidence]
    if preview:
        lines += [f"  row {cell.row}: {shown(cell.text)} -> {shown(cell.outcome)}" for cell in column.first_converted]
    lines += [f"  rejected row {cell.row}, {shown(cell.text)}: {cell.outcome}" for cell in column.first_rejected]
    return lines


def _tally(counts: Counter[str], noun: str) -> list[str]:
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    listed, rest = ranked[:_MOST_LISTED], ranked[_MOST_LISTED:]
    if rest:
        listed.append((f"in {counted(len(rest), f'other {noun}')}", sum(count for _, count in rest)))
    width = max((len(f"{count:,}") for _, count in listed), default=0)
    return [f"  {count:>{width},}  {label}" for label, count in listed]
