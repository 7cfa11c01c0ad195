"""What reading a date, or a batch of a column, gives back."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa
    from numpy.typing import NDArray


@dataclass(slots=True)
class DateResult:
    """One date. Every field is JSON-able."""

    iso: str | None  # None unless the status is "ok"
    status: Literal["ok", "ambiguous", "invalid"]
    alternatives: list[str] = field(default_factory=list)  # the ISO readings of an ambiguous date
    reason: str | None = None  # why it is not "ok"; it never quotes the text
    format: str | None = None  # as read, such as "D de Month de YYYY"


@dataclass(frozen=True)
class Field:
    """A piece of the text, and the part that it plays in the date."""

    text: str
    role: str


class Status(IntEnum):
    """What became of a cell."""

    OK = 0
    AMBIGUOUS = 1
    INVALID = 2
    MISSING = 3  # blank, or a placeholder such as N/A


@dataclass(frozen=True)
class Converted:
    """A batch of a column, with one entry per cell in each array."""

    iso: "pa.StringArray"  # empty unless the status is OK
    status: "NDArray[np.uint8]"  # Status values
    note: "NDArray[np.int32]"  # an index into `notes`
    notes: list[str]  # for an OK cell its format, for a rejected one the reason; may hold repeats


@dataclass(frozen=True)
class Question:
    """What a column's cells cannot settle. Until it is answered, the cells that it concerns are ambiguous."""

    hint: Literal["order", "years_from", "locale"]  # the field of Hints that answers it
    text: str  # says what is open, and names no flag
    choices: list[str]  # likely answers


@dataclass(frozen=True)
class Settlement:
    """What a column's cells say about how to read them."""

    evidence: list[str]  # such as "99/99/9999 is day first: 12 cells have a day above 12"
    question: Question | None
