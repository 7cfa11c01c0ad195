"""A column's distinct texts and their translations, kept on disk so that each is sent once however long the file."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from nmt.dates.result import Converted, Status
from nmt.errors import NmtError
from nmt.translation.results import Refusal
from nmt_worker.csv_job.cells import string_array

if TYPE_CHECKING:
    from nmt_worker.client import Client

_PAGE_TEXTS = 20_000
_PLACEHOLDERS = {"", "n/a", "#n/a", "na", "nan", "null", "\\n"}  # unlike a date column's, none is a word to translate
_UNDECODABLE = "it has bytes that are not valid in the file's encoding"
_NOT_TRIED = "left for the real run"


class Translations:
    """Observes cells, translates them, then converts cells, much as a date column does."""

    def __init__(self, stack: ExitStack) -> None:
        self._store = stack.enter_context(_temporary_database())
        self._store.execute("CREATE TABLE texts (text TEXT UNIQUE, translation TEXT, status INTEGER, note TEXT)")
        self._lock = Lock()

    def observe(self, cells: pa.StringArray) -> None:
        """Note the texts that need translating."""
        self._store.executemany(
            "INSERT OR IGNORE INTO texts VALUES (?, '', ?, ?)",
            (
                (text, Status.INVALID, _UNDECODABLE) if "\ufffd" in text else (text, Status.OK, _NOT_TRIED)
                for text in cells.to_pylist()
                if text.strip().lower() not in _PLACEHOLDERS
            ),
        )

    def translate(
        self, client: "Client", source: str | None, target: str, limit: int | None, progress: Callable[[float], None]
    ) -> None:
        """Translate the texts in the order in which they came, or only the first `limit`."""
        total = self._store.execute("SELECT count(*) FROM texts").fetchone()[0]
        total = min(total, limit or total)
        for done in range(0, total or 1, _PAGE_TEXTS):
            page = self._store.execute(
                "SELECT rowid, text FROM texts WHERE rowid > ? AND rowid <= ? AND status = ? ORDER BY rowid",
                (done, min(done + _PAGE_TEXTS, total), Status.OK),
            ).fetchall()
            outcomes = client.translate_bulk((text.replace('""', '"') for _, text in page), source, target)
            for (key, _), outcome in zip(page, outcomes, strict=True):
                if isinstance(outcome, Refusal):
                    row = ("", Status.INVALID, outcome.reason)
                else:
                    note = f"from {outcome.source}" if outcome.model else "copied: needed no translating"
                    row = (outcome.text, Status.OK, note + (" (unsure)" if outcome.unsure else ""))
                self._store.execute(
                    "UPDATE texts SET translation = ?, status = ?, note = ? WHERE rowid = ?", (*row, key)
                )
                progress(key / total)

    def results(self) -> Iterator[str]:
        """Give every translation."""
        return (translation for (translation,) in self._store.execute("SELECT translation FROM texts"))

    def convert(self, cells: pa.StringArray) -> Converted:
        """Look up observed cells. Their translations stand where a date column has ISO values."""
        query, missing = "SELECT translation, status, note FROM texts WHERE text = ?", ("", Status.MISSING, "")
        with self._lock:
            found = [self._store.execute(query, (text,)).fetchone() or missing for text in cells.to_pylist()]
        notes: dict[str, int] = {}
        return Converted(
            iso=string_array([translation for translation, _, _ in found]),
            status=np.array([status for _, status, _ in found], np.uint8),
            note=np.array([notes.setdefault(note, len(notes)) for _, _, note in found], np.int32),
            notes=list(notes),
        )


@contextmanager
def _temporary_database() -> Iterator[sqlite3.Connection]:
    try:
        # An empty name gives a database that spills to a temporary file, which is deleted on closing.
        with closing(sqlite3.connect("", check_same_thread=False)) as database:
            yield database
    except sqlite3.OperationalError as error:
        raise NmtError(f"Could not keep the translations in a temporary file: {error}.") from error
