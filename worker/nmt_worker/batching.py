"""Cut bulk work into short jobs, and merge simultaneous chat requests into one."""

import threading
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from msgspec.structs import replace

from nmt_worker.backend import Backend
from nmt_worker.errors import JobFailedError, UnavailableError
from nmt_worker.jobs import MAX_TEXTS, Job

# A chat job waits for the chunk that its worker is on, so chunks are short. The size is fixed because an int8
# translation can vary with its batch, and so that a second run cuts the chunks whose results are stored.
CHUNK_CHARACTERS = 3000
_SORTED_CHUNKS = 16  # so many chunks' texts are sorted together
_WAITING_PER_LANE = 4


def chunks(texts: Iterable[str], jobs: int = 1) -> Iterator[list[str]]:
    """Group the texts, in order, into lists that fit one job, or the given number. A longer text goes alone."""
    chunk: list[str] = []
    size = 0
    for text in texts:
        if chunk and not _fits(len(chunk) + 1, size + len(text), jobs):
            yield chunk
            chunk, size = [], 0
        chunk.append(text)
        size += len(text)
    yield chunk  # even an empty one, so that a bad request is refused whatever its input


def _fits(count: int, characters: int, jobs: int = 1) -> bool:
    return count <= MAX_TEXTS * jobs and characters <= CHUNK_CHARACTERS * jobs


def by_length(texts: Iterable[str], run: Callable[[Iterator[list[str]]], Iterator[Any]]) -> Iterator[Any]:
    """Give `run` chunks of texts of like length, and yield its entry for each text in the texts' own order.

    A batch takes as many decoding steps as its longest sentence, and a step costs much the same for few as for many.
    """
    orders: deque[list[int]] = deque()

    def sorted_chunks() -> Iterator[list[str]]:
        for window in chunks(texts, _SORTED_CHUNKS):
            order = sorted(range(len(window)), key=lambda index: -len(window[index]))
            orders.append(order)
            yield from chunks([window[index] for index in order])

    entries = run(sorted_chunks())
    for first in entries:
        order = orders.popleft()
        placed = dict(zip(order, [first, *islice(entries, len(order) - 1)], strict=True))
        yield from (placed[index] for index in range(len(order)))


def run_in_bulk(backend: Backend, threads: Executor, jobs: Iterable[Job]) -> Iterator[Any]:
    """Yield the entries of the jobs' results in order, with only a few jobs in flight."""
    in_flight: deque[Future[list[Any]]] = deque()
    abandoned = threading.Event()
    try:
        for job in jobs:
            in_flight.append(threads.submit(backend.run, job, "bulk", abandoned))
            lanes = backend.lanes("bulk")
            if len(running := [future for future in in_flight if not future.done()]) > lanes:
                wait(running, return_when=FIRST_COMPLETED)
            # Finished jobs wait here behind a slow one, so that it does not leave the other lanes idle.
            while in_flight and (in_flight[0].done() or len(in_flight) > _WAITING_PER_LANE * lanes):
                yield from in_flight.popleft().result()
        while in_flight:
            yield from in_flight.popleft().result()
    finally:
        abandoned.set()
        for future in in_flight:
            future.cancel()


@dataclass
class _Request:
    texts: list[str]
    future: Future[list[Any]] = field(default_factory=Future)


class Merger:
    """Runs chat jobs. Those that differ only in their texts, and arrive while the lanes are busy, share one job."""

    def __init__(self, backend: Backend, threads: Executor) -> None:
        self._backend = backend
        self._threads = threads
        self._lock = threading.Lock()
        # Both are keyed by the job with its texts taken out.
        self._waiting: dict[Job, deque[_Request]] = {}
        self._busy_lanes: Counter[Job] = Counter()

    def submit(self, job: Job) -> Future[list[Any]]:
        """Return the job's future result, without blocking."""
        request = _Request(job.texts)
        blank = replace(job, texts=())
        with self._lock:
            if self._busy_lanes[blank] < self._backend.lanes("chat"):
                self._threads.submit(self._drain, blank)
                self._busy_lanes[blank] += 1
            self._waiting.setdefault(blank, deque()).append(request)
        return request.future

    def _drain(self, blank: Job) -> None:
        while batch := self._take(blank):
            self._run(blank, batch)

    def _take(self, blank: Job) -> list[_Request]:
        """Take the waiting requests that fit one job, or give the lane up if there are none."""
        batch: list[_Request] = []
        count = size = 0
        with self._lock:
            waiting = self._waiting.get(blank)
            while waiting:
                count, size = count + len(waiting[0].texts), size + sum(map(len, waiting[0].texts))
                if batch and not _fits(count, size):
                    break
                if (request := waiting.popleft()).future.set_running_or_notify_cancel():
                    batch.append(request)
            if not waiting:
                self._waiting.pop(blank, None)
            if not batch:
                self._busy_lanes -= Counter([blank])
        return batch

    def _run(self, blank: Job, batch: list[_Request]) -> None:
        job = replace(blank, texts=[text for request in batch for text in request.texts])
        try:
            results = iter(self._backend.run(job, "chat"))
        except Exception as error:
            if isinstance(error, JobFailedError) and len(batch) > 1:
                for request in batch:  # only the request at fault is to fail
                    self._run(blank, [request])
                return
            if isinstance(error, UnavailableError):
                batch += self._take_all(blank)  # they would each wait as long to learn the same
            for request in batch:
                request.future.set_exception(error)
        else:
            for request in batch:
                request.future.set_result([next(results) for _ in request.texts])

    def _take_all(self, blank: Job) -> list[_Request]:
        with self._lock:
            waiting = self._waiting.pop(blank, deque())
        return [request for request in waiting if request.future.set_running_or_notify_cancel()]
