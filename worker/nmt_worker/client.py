"""The client: the one way in which the bot and the commands get dates read and texts translated."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from msgspec.structs import replace

from nmt.checkpoint import Manifest
from nmt.dates.hints import Hints
from nmt.dates.result import DateResult
from nmt_worker.backend import Backend, InProcess
from nmt_worker.batching import Merger, by_length, chunks, run_in_bulk
from nmt_worker.jobs import DATE_KINDS, Job, ReadDates, ReadShapes, Translate
from nmt_worker.settings import Settings

if TYPE_CHECKING:
    from nmt.dates.reader import Reading
    from nmt.translation import Refusal, Translation

T = TypeVar("T")
_MAX_THREADS = 256  # per pool; each one waits for one job, and is started only when the others are busy


def connect(settings: Settings | None = None, *, model: Path | None = None) -> "Client":
    """Return a client of the workers at NMT_BROKER_URL, or else of this process. Nothing is contacted yet.

    With `model`, jobs run in this process, on that date or translation checkpoint.
    """
    settings = settings or Settings.from_environment()
    if model is not None:
        field = "date_model" if Manifest.read(model).kind in DATE_KINDS else "translation_model"
        settings = replace(settings, broker_url=None, **{field: str(model)})
    if settings.broker_url is None:
        return Client(InProcess(settings))
    from nmt_worker.cluster.remote import Remote

    return Client(Remote(settings))


class Client:
    """Gives the same results and errors wherever jobs run. It is thread-safe, and every failure is an NmtError."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        # Separate pools, so that neither a backlog nor callers that wait for a job can hold up the chat jobs.
        self._callers, self._chat, self._bulk = (
            ThreadPoolExecutor(_MAX_THREADS, f"nmt-{name}") for name in ("caller", "chat", "bulk")
        )
        self._merger = Merger(backend, self._chat)

    def date(self, text: str, hints: Hints) -> DateResult:
        """Read one date, ahead of bulk work. Only its shape leaves this process."""
        if self._backend.date_kind() == "attention":
            return DateResult(**self._run_chat(ReadDates, [text])[0])
        from nmt.dates.normalize import normalize_one

        return normalize_one(text, hints, lambda shapes, locale: self._run_chat(ReadShapes, shapes, locale))

    def dates(self, texts: Sequence[str], hints: Hints) -> list[DateResult]:
        """Read a column of dates, as bulk work."""
        if self._backend.date_kind() == "attention":
            return [DateResult(**fields) for fields in self._run_bulk(map(ReadDates, chunks(texts)))]
        from nmt.dates.normalize import normalize_column

        return normalize_column(list(texts), hints, self.read_shapes)

    def read_shapes(self, shapes: list[str], locale: str | None) -> "list[Reading]":
        """Run the date reader's network on each shape, as bulk work."""
        return list(self._run_bulk(ReadShapes(chunk, locale) for chunk in chunks(shapes))) if shapes else []

    def directions(self) -> dict[str, str]:
        """Return each direction that has a model, such as "es-en", with an id of that model."""
        return self._backend.directions()

    def translate(
        self, texts: Sequence[str], source: str | None, target: str, beam: int = 1
    ) -> "list[Translation | Refusal]":
        """Translate a few texts, ahead of bulk work."""
        return list(_outcomes(self._run_chat(Translate, texts, source, target, beam)))

    def translate_bulk(
        self, texts: Iterable[str], source: str | None, target: str, beam: int = 1
    ) -> "Iterator[Translation | Refusal]":
        """Translate any number of texts, in order, reading only a little ahead."""
        job = partial(Translate, source=source, target=target, beam=beam)
        return _outcomes(by_length(texts, lambda parts: self._run_bulk(map(job, parts))))

    async def date_async(self, text: str, hints: Hints) -> DateResult:
        """Do `date` without blocking the event loop."""
        return await self._in_thread(partial(self.date, text, hints))

    async def directions_async(self) -> dict[str, str]:
        """Do `directions` without blocking the event loop."""
        return await self._in_thread(self.directions)

    async def translate_async(
        self, texts: Sequence[str], source: str | None, target: str, beam: int = 1
    ) -> "list[Translation | Refusal]":
        """Do `translate` without blocking the event loop."""
        return await self._in_thread(partial(self.translate, texts, source, target, beam))

    def close(self) -> None:
        """Abandon the jobs in flight, without waiting for them."""
        self._backend.close()
        for threads in (self._callers, self._chat, self._bulk):
            threads.shutdown(wait=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _run_chat(self, job: Callable[..., Job], texts: Sequence[str], *options: object) -> list[Any]:
        futures: list[Future[list[Any]]] = [self._merger.submit(job(chunk, *options)) for chunk in chunks(texts)]
        try:
            return [entry for future in futures for entry in future.result()]
        finally:
            for future in futures:
                future.cancel()

    def _run_bulk(self, jobs: Iterable[Job]) -> Iterator[Any]:
        return run_in_bulk(self._backend, self._bulk, jobs)

    async def _in_thread(self, call: Callable[[], T]) -> T:
        import asyncio

        return await asyncio.wrap_future(self._callers.submit(call))


def _outcomes(entries: Iterable[dict[str, Any]]) -> "Iterator[Translation | Refusal]":
    from nmt.translation.results import Refusal, Translation

    for fields in entries:
        yield Refusal(**fields) if "reason" in fields else Translation(**fields)
