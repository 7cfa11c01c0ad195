"""What the client needs from a place that runs jobs, and the default place: this process."""

from threading import Event
from typing import Any, Protocol

from nmt.cores import usable_cores
from nmt_worker.jobs import Job, Models, Queue
from nmt_worker.settings import Settings


class Backend(Protocol):
    """Runs jobs. Every method may be called from several threads, and all but `lanes` may block."""

    def run(self, job: Job, queue: Queue, abandoned: Event | None = None) -> list[Any]:
        """Return the job's result. Setting `abandoned` says that nobody wants it any more."""

    def lanes(self, queue: Queue) -> int:
        """Return how many jobs are worth having in flight."""

    def directions(self) -> dict[str, str]:
        """Return each direction of translation, with an id of its model."""

    def date_kind(self) -> str:
        """Return the kind of checkpoint that reads dates."""

    def close(self) -> None:
        """Abandon the jobs in flight."""


class InProcess(Backend):
    """Runs each job in the thread that asks."""

    def __init__(self, settings: Settings) -> None:
        self._models = Models(settings)
        self._threads = settings.threads or usable_cores()

    def run(self, job: Job, queue: Queue, abandoned: Event | None = None) -> list[Any]:
        """Return the job's result."""
        return self._models.run(job)

    def lanes(self, queue: Queue) -> int:
        """Return one lane for chat, so that waiting requests merge, and one for each thread in bulk."""
        return self._threads if queue == "bulk" else 1

    def directions(self) -> dict[str, str]:
        """Return the directions of this machine's models."""
        return self._models.translator.directions()

    def date_kind(self) -> str:
        """Return the kind of the date checkpoint in the settings."""
        return self._models.date_kind

    def close(self) -> None:
        """Do nothing: a model call cannot be stopped."""
