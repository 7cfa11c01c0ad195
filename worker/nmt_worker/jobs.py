"""The jobs: plain functions from a JSON-able request to a JSON-able result, the same in a worker as in a client."""

import threading
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec

from nmt.checkpoint import Manifest
from nmt.errors import NmtError
from nmt_worker.errors import JobFailedError
from nmt_worker.settings import Settings

if TYPE_CHECKING:
    from nmt.dates.reader import DateReader
    from nmt.reference.attention import AttentionReader
    from nmt.translation import Translator

Queue = Literal["chat", "bulk"]
QUEUES: tuple[Queue, ...] = ("chat", "bulk")  # the most urgent first
DATE_KINDS = ("date-reader", "attention")
MAX_TEXTS = 256

Texts = Annotated[list[str], msgspec.Meta(max_length=MAX_TEXTS)]


class Job(msgspec.Struct, frozen=True, tag_field="job", forbid_unknown_fields=True):
    """A request about some texts. Its result is a list with one entry for each."""

    texts: Texts

    def run(self, models: "Models") -> list[Any]:
        """Do the job."""
        raise NotImplementedError

    @property
    def name(self) -> str:
        """The job's name in messages and logs."""
        return str(self.__struct_config__.tag)


class ReadShapes(Job, frozen=True, tag="read-shapes"):
    """Say which token of each date's shape holds which field."""

    locale: str | None

    def run(self, models: "Models") -> list[Any]:
        """Return a Reading for each shape."""
        return models.shape_reader.read(self.texts, self.locale)


class ReadDates(Job, frozen=True, tag="read-dates"):
    """Read whole dates, as the reference attention model does."""

    def run(self, models: "Models") -> list[Any]:
        """Return the fields of a DateResult for each text."""
        return [asdict(result) for result in models.text_reader.normalize(self.texts)]


class Translate(Job, frozen=True, tag="translate"):
    """Translate each text."""

    source: str | None
    target: str
    beam: int

    def run(self, models: "Models") -> list[Any]:
        """Return the fields of a Translation or a Refusal for each text."""
        results = models.translator.translate(self.texts, self.source, self.target, self.beam)
        return [asdict(result) for result in results]


def parse_job(request: Any) -> Job:
    """Validate a request that came as JSON."""
    try:
        job: Job = msgspec.convert(request, ReadShapes | ReadDates | Translate)
    except (msgspec.ValidationError, UnicodeError):
        # The library's message may quote the request, and this one is logged.
        raise JobFailedError("The job is malformed. Do the client and the workers run the same release?") from None
    return job


class Models:
    """The checkpoints that the settings name, each imported and loaded when a job first needs it."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._translator: Translator | None = None
        self._lock = threading.Lock()
        self.date_kind = Manifest.read(Path(settings.date_model)).kind if settings.date_model else "date-reader"
        if self.date_kind not in DATE_KINDS:
            raise NmtError(f"The checkpoint in {settings.date_model} does not read dates.")

    def run(self, job: Job) -> list[Any]:
        """Do a job. Whatever goes wrong is an NmtError."""
        try:
            return job.run(self)
        except NmtError:
            raise
        except Exception as error:
            # Only the type is named, because a library's message may quote the text.
            raise JobFailedError(f"The {job.name} job failed with {type(error).__name__}.") from error

    def load(self) -> None:
        """Load everything now, so that no job waits for it."""
        self.translator.load()
        self.shape_reader.read(["9999-99-99"], None)
        if self.date_kind == "attention":
            self.text_reader.normalize(["3 May 1979"])

    @property
    def translator(self) -> "Translator":
        """The bundled, installed and extra translation models."""
        from nmt.translation import Translator

        settings = self._settings
        extra = [Path(settings.translation_model)] if settings.translation_model else []
        with self._lock:  # a second one would load every model again
            if self._translator is None:
                self._translator = Translator(extra, threads=settings.threads, memory_mb=settings.memory_mb)
            return self._translator

    @cached_property
    def shape_reader(self) -> "DateReader":
        """The date reader."""
        from nmt.dates.reader import DateReader, bundled_reader

        folder = self._settings.date_model
        return DateReader(Path(folder)) if folder and self.date_kind == "date-reader" else bundled_reader()

    @cached_property
    def text_reader(self) -> "AttentionReader":
        """The reference date model."""
        if not self._settings.date_model or self.date_kind != "attention":
            raise NmtError("This worker has no attention checkpoint. Give every worker the same NMT_DATE_MODEL.")
        from nmt.reference.attention import AttentionReader

        return AttentionReader(Path(self._settings.date_model))
