"""What a caller asks of the CSV job, and the errors that it may want to answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from nmt.dates.hints import Hints
from nmt.dates.result import Question
from nmt.errors import NmtError

# Called on the job's own thread with a stage ("Reading", "Translating", "Writing") and the share of it
# that is done, from 0 to 1. An exception that it raises stops the job, which then leaves no file.
Progress = Callable[[str, float], None]


@dataclass(frozen=True, kw_only=True)
class CsvRequest:
    """One file, and what to do to it. A column is given by its header, or by its number counted from 1."""

    source: Path | IO[bytes]
    output: Path | IO[bytes] | None  # None is a dry run
    rejects: Path | IO[bytes] | None = None  # written only if a cell is rejected
    in_place: bool = False  # lets the output be the source

    columns: Sequence[str] = ()  # the date columns; with none, and nothing to translate, they are found
    hints: Hints = field(default_factory=Hints)
    date_only: bool = False
    suffix: str | None = None  # keep each date column, and add one whose header ends with this

    translate: Sequence[str] = ()  # each gets a new column, such as "comment_en"
    source_language: str | None = None  # None detects it cell by cell
    target_language: str = "en"

    encoding: str | None = None  # these three are detected unless given
    delimiter: str | None = None
    header_row: int | None = None  # counted from 1; 0 says that there is no header


class UnsettledError(NmtError):
    """A column's cells leave a question open. Run the job again with its answer in the hints."""

    def __init__(self, column: str, question: Question) -> None:
        super().__init__(f"Column {column!r}: {question.text}")
        self.column = column
        self.question = question


class ColumnError(NmtError):
    """A named column is not in the file, or no date column was found."""

    def __init__(self, message: str, headers: list[str]) -> None:
        super().__init__(message)
        self.headers = headers
