"""The back end that sends jobs to workers, and sees each one through."""

import math
import threading
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from nmt.errors import NmtError
from nmt_worker.backend import Backend
from nmt_worker.cluster.address import Address
from nmt_worker.cluster.store import Reply, Store, WorkerInfo, encode, queue_key
from nmt_worker.errors import JobFailedError, JobTimeoutError, NoWorkerError, RedisDownError
from nmt_worker.jobs import Job, Queue
from nmt_worker.settings import Settings

_POLL_S = 0.2


def no_worker(queue: Queue | None = None) -> NoWorkerError:
    """Return the error for a Redis that no worker, or none for this queue, is connected to."""
    which = f" for the {queue} queue" if queue else ""
    return NoWorkerError(f"No worker is alive{which}. Start one with `nmt worker`.")


@dataclass
class _Order:
    """A job that a client is waiting for."""

    id: str
    request: bytes
    queue: Queue
    deadline: float
    abandoned: threading.Event | None
    accepted: bool = False  # Redis and a worker were there when it was first sent


class Remote(Backend):
    """Runs jobs on workers. The client, which still has the request, is the one that recovers from any loss."""

    def __init__(self, settings: Settings) -> None:
        address = Address.parse(settings.broker_url)
        self._settings = settings
        self._store = Store(address)
        self._tickets = _Tickets(address, self._store)
        self._closed = threading.Event()
        self._census: tuple[float, list[WorkerInfo]] = (-math.inf, [])  # and when it was taken
        self._bulk_served_at = -math.inf

    def run(self, job: Job, queue: Queue, abandoned: threading.Event | None = None) -> list[Any]:
        """Return the job's result. A chat job fails as soon as the cluster does, while bulk work waits a while."""
        deadline = time.monotonic() + (self._settings.chat_timeout if queue == "chat" else math.inf)
        order = _Order(uuid.uuid4().hex, encode(job), queue, deadline, abandoned)
        reply = give_up_at = None
        while reply is None:
            try:
                reply = self._see_through(order)
            except RedisDownError:
                if give_up_at is None:  # never moved, as a Redis that is full may serve everything but this job
                    if order.accepted:
                        self._note_service(queue)
                    give_up_at = self._patience_ends(queue)
                if time.monotonic() > give_up_at:
                    raise
                time.sleep(_POLL_S)
        self._note_service(queue)
        if reply.error is not None:
            raise (JobFailedError if reply.failed else NmtError)(reply.error)
        return reply.result

    def _see_through(self, order: _Order) -> Reply:
        self._check(order)
        order.accepted = True
        self._store.put(order.id, order.request)
        self._tickets.send(order.id, order.queue)
        tries = 0
        while not (reply := self._store.wait(order.id, _POLL_S)):
            progress = self._store.follow(order.id, order.queue)
            if progress.reply:
                return progress.reply
            if progress.running or progress.tries > tries:
                self._note_service(order.queue)
            try:
                self._check(order)
            except NmtError as error:
                if not isinstance(error, RedisDownError):
                    self._store.withdraw(order.id)
                raise
            if not progress.known:  # Redis has restarted
                self._store.put(order.id, order.request)
            # Send another ticket if the last one went with Redis, with a dying worker or anywhere else.
            if not progress.running and (not progress.known or progress.tries > tries or not progress.queue_depth):
                self._tickets.send(order.id, order.queue)
                tries = progress.tries
        return reply

    def _check(self, order: _Order) -> None:
        """Raise the reason for waiting no longer, if there is one."""
        if self._closed.is_set() or (order.abandoned and order.abandoned.is_set()):
            raise NmtError("The job was cancelled.")
        if time.monotonic() > order.deadline:
            raise JobTimeoutError(f"No worker answered within {self._settings.chat_timeout:g} s. Try again.")
        workers = self._workers()
        under_way = time.monotonic() < self._patience_ends(order.queue)
        served = any(order.queue in worker.queues for worker in workers)
        if not (served or under_way):
            raise no_worker(order.queue if workers else None)
        if served and under_way:  # a beat alone does not begin anything: its worker may have just died
            self._note_service(order.queue)

    def _note_service(self, queue: Queue) -> None:
        if queue == "bulk":
            self._bulk_served_at = time.monotonic()

    def _patience_ends(self, queue: Queue) -> float:
        """Return until when to wait out an outage. Only bulk work that is under way does so."""
        return self._bulk_served_at + self._settings.outage_timeout if queue == "bulk" else -math.inf

    def lanes(self, queue: Queue) -> int:
        """Return one lane for each chat worker, or two for each bulk worker so that none idles between chunks."""
        workers = sum(queue in worker.queues for worker in self._census[1])
        return max(workers, 1) * (2 if queue == "bulk" else 1)

    def directions(self) -> dict[str, str]:
        """Return the directions that every worker has, since any of them may get the job."""
        kinds = {worker.models: worker for worker in self._some_workers()}
        first, *others = map(self._store.directions, kinds.values())
        return {way: model for way, model in first.items() if all(way in other for other in others)}

    def date_kind(self) -> str:
        """Return "attention" if every worker has such a checkpoint."""
        kinds = {worker.date_kind for worker in self._some_workers()}
        return "attention" if kinds == {"attention"} else "date-reader"

    def close(self) -> None:
        """Have the jobs in flight withdrawn."""
        self._closed.set()
        self._tickets.close()
        self._store.close()

    def _workers(self) -> list[WorkerInfo]:
        taken_at, workers = self._census
        if not workers or time.monotonic() > taken_at + _POLL_S:
            workers = self._store.workers()
            self._census = (time.monotonic(), workers)
        return workers

    def _some_workers(self) -> list[WorkerInfo]:
        if not (workers := self._workers()):
            raise no_worker()
        return workers


class _Tickets:
    """Sends Celery tasks over one connection. Celery is imported by the first, so failing to reach Redis is quick."""

    def __init__(self, address: Address, store: Store) -> None:
        self._address = address
        self._store = store
        self._lock = threading.Lock()
        self._app: Any = None
        self._producer: Any = None

    def send(self, job_id: str, queue: Queue) -> None:
        from kombu.exceptions import KombuError

        from nmt_worker.cluster.app import TASK, broker_url, create_app

        with self._lock, self._store.explained(KombuError, OSError):
            self._app = self._app or create_app(self._address)
            # The URL is repeated because Celery would prefer a host application's CELERY_BROKER_URL.
            producer = self._producer or self._app.amqp.Producer(
                self._app.connection_for_write(broker_url(self._address)), auto_declare=False
            )
            self._producer = None  # a producer that fails is not used again
            self._app.send_task(TASK, (job_id, queue), queue=queue_key(queue), producer=producer, ignore_result=True)
            self._producer = producer

    def close(self) -> None:
        if producer := self._producer:
            with suppress(RedisDownError), self._store.explained(OSError):
                producer.connection.release()
