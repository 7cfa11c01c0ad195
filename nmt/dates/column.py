"""A column of dates: it observes batches, settles how to read them, then converts batches."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from nmt.dates import machine_numbers, reasons
from nmt.dates.evidence import Evidence
from nmt.dates.hints import Hints
from nmt.dates.plan import Reading, ReadShapes, is_relative, refusal
from nmt.dates.resolve import Outcome, clock_of, narrow, resolve
from nmt.dates.result import Converted, Settlement, Status
from nmt.dates.shapes import Shapes

if TYPE_CHECKING:
    import pyarrow as pa

_PLACEHOLDERS = {
    *("", "na", "n/a", "n.a", "#n/a", "nan", "nat", "null", "\\n", "none", "nil", "missing", "unknown", "undefined"),
    *("tbd", "tba", "tbc", "nd", "n/d", "n.d", "s/d", "s/f", "k.a", "not available", "not applicable", "no data"),
}
_CACHED_SHAPES = 50_000


class Column:
    """Observe every batch, settle, then convert every batch. `read` is a date reader's, or a client's."""

    def __init__(self, hints: Hints, read: ReadShapes, *, named: bool = True, date_only: bool = False) -> None:
        """`named` says that the user called this a column of dates, which lets it hold Unix times."""
        self._hints, self._read, self._named, self._date_only = hints, read, named, date_only
        self._clock = clock_of(hints)
        self._evidence = Evidence(hints, self._clock)
        self._readings: dict[str, Reading] = {}

    def observe(self, cells: "pa.StringArray | Shapes") -> None:
        """Gather a batch's evidence."""
        batch = cells if isinstance(cells, Shapes) else Shapes.of_array(cells)
        self._evidence.observe(batch, self._read_shapes(batch.shapes))

    def settle(self) -> Settlement:
        """Decide the orders, century and language. While a question is open, the cells it concerns are ambiguous."""
        return self._evidence.settle()

    def resolve(self, batch: Shapes) -> Outcome:
        """Read a batch as settled."""
        readings = [self._evidence.narrow(reading) for reading in self._read_shapes(batch.shapes)]
        if self._hints.today is None:  # nobody knows when a column was written
            readings = [refusal(reasons.NEEDS_TODAY) if any(map(is_relative, r["plans"])) else r for r in readings]
        return resolve(batch, readings, self._clock, date_only=self._date_only)

    def convert(self, cells: "pa.StringArray") -> Converted:
        """Read a batch as settled, into arrays."""
        outcome = self.resolve(Shapes.of_array(cells))
        outcome.iso[outcome.status != Status.OK.value] = b""
        missing = np.array([note == reasons.MISSING for note in outcome.notes], np.bool_)
        if missing.any():
            outcome.status[missing[outcome.note]] = Status.MISSING.value
        return Converted(_to_arrow(outcome.iso), outcome.status, outcome.note, outcome.notes)

    def _read_shapes(self, shapes: list[str]) -> list[Reading]:
        known = self._readings  # replaced, never emptied, so that threads may convert batches side by side
        new = {shape: self._without_reader(shape) for shape in shapes if shape not in known}
        wanted = [shape for shape, reading in new.items() if reading is None]
        for shape, reading in zip(wanted, self._read(wanted, self._hints.locale) if wanted else (), strict=True):
            new[shape] = narrow(reading, self._hints)
        known.update({shape: reading for shape, reading in new.items() if reading})
        if len(known) > _CACHED_SHAPES:
            self._readings = {}
        return [known[shape] for shape in shapes]

    def _without_reader(self, shape: str) -> Reading | None:
        if shape.lower().strip().strip('-–—_.?*()<>[]=" ') in _PLACEHOLDERS:
            return refusal(reasons.MISSING)
        plans = machine_numbers.plans(shape)
        if plans and (self._named or plans[0]["layout"] != machine_numbers.EPOCH):
            return {"plans": plans, "reason": None}
        return None


def _to_arrow(texts: NDArray[np.bytes_]) -> "pa.StringArray":
    import pyarrow as pa

    data = texts.view(np.uint8)
    if data[texts.itemsize - 1 :: texts.itemsize].all():
        offsets = np.arange(0, len(data) + 1, texts.itemsize, dtype=np.int32)
    else:
        offsets = np.concatenate([[0], np.cumsum(np.strings.str_len(texts))]).astype(np.int32)
        data = data[data != 0]
    return pa.StringArray.from_buffers(len(texts), pa.py_buffer(offsets), pa.py_buffer(data))
