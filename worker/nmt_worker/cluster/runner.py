"""What a worker does with a ticket, and between tickets. Its log gives names, sizes and times, and never text."""

import faulthandler
import hashlib
import json
import logging
import os
import socket
import sys
import threading
import time
import traceback
import uuid
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from typing import NoReturn

from nmt.errors import NmtError
from nmt_worker.cluster.store import BEAT_S, Reply, Store, WorkerInfo, encode
from nmt_worker.errors import JobFailedError, RedisDownError
from nmt_worker.jobs import Job, Models, Queue, Translate, parse_job
from nmt_worker.settings import Settings

log = logging.getLogger("nmt.worker")
MAX_TRIES = 3


class Runner:
    """Runs one job at a time, while a second thread announces the worker and watches the job."""

    def __init__(self, store: Store, settings: Settings, queues: Sequence[Queue]) -> None:
        self._store = store
        self._settings = settings
        self._models = Models(settings)
        self._models.load()
        self._directions = self._models.translator.directions()
        host = socket.gethostname()
        self.info = WorkerInfo(
            name=f"{host}-{os.getpid()}-{uuid.uuid4().hex[:4]}",
            host=host,
            queues=list(queues),
            threads=settings.threads or 1,
            date_kind=self._models.date_kind,
            models=_digest(encode([version("nmt-bot"), sorted(self._directions.items())]))[:16],
        )
        self._current: tuple[str, float] | None = None  # the job's id, and when it began
        self._stopped = threading.Event()
        self._heart = threading.Thread(target=self._beat, name="heart", daemon=True)

    def start(self) -> None:
        """Announce the worker, until `stop`."""
        self._heart.start()
        log.info("Ready: %s serves %s on %d threads", self.info.name, " and ".join(self.info.queues), self.info.threads)

    def stop(self) -> None:
        """Withdraw the announcement."""
        self._stopped.set()
        if self._heart.is_alive():
            self._heart.join()
        faulthandler.cancel_dump_traceback_later()
        with suppress(RedisDownError):
            self._store.leave(self.info)

    def take(self, job_id: str, queue: str) -> None:
        """Do the job that a ticket names, unless it is over or under way."""
        try:
            if claimed := self._store.claim(job_id):
                self._current = (job_id, time.monotonic())
                self._store.answer(job_id, self._reply(*claimed, bulk=queue == "bulk"))
                self.info.jobs += 1
        except RedisDownError as error:
            log.warning("A job is left for its client to send again. %s", error)
        finally:
            self._current = None

    def _reply(self, tries: int, request: bytes, *, bulk: bool) -> bytes:
        started = time.perf_counter()
        try:
            job = _parse(request)
            if tries > MAX_TRIES:
                raise JobFailedError(f"The {job.name} job was given up: {MAX_TRIES} workers died while running it.")
            outcome, reply = self._resume(job, request) if bulk and isinstance(job, Translate) else self._run(job)
        except JobFailedError as error:
            frames = traceback.format_tb(error.__cause__.__traceback__) if error.__cause__ else []
            log.error("%s", "".join([f"{error}\n", *frames]).rstrip())
            return encode(Reply(error=str(error), failed=True))
        log.info(
            "job=%s queue=%s texts=%d characters=%d ms=%.1f outcome=%s",
            *(job.name, "bulk" if bulk else "chat", len(job.texts), sum(map(len, job.texts))),
            *(1000 * (time.perf_counter() - started), outcome),
        )
        return reply

    def _run(self, job: Job) -> tuple[str, bytes]:
        try:
            return "done", encode(Reply(self._models.run(job)))
        except JobFailedError:
            raise
        except NmtError as error:
            return "refused", encode(Reply(error=str(error)))

    def _resume(self, job: Job, request: bytes) -> tuple[str, bytes]:
        digest = _digest(self.info.models.encode() + request)
        if reply := self._store.recall(digest):
            return "reused", reply
        outcome, reply = self._run(job)
        if outcome == "done":
            self._store.keep(digest, reply, self._settings.result_ttl)
        return outcome, reply

    def _beat(self) -> None:
        connected = True
        while not self._stopped.is_set():
            # A job that hangs while it holds the interpreter's lock stops this thread too. This timer needs no lock.
            faulthandler.dump_traceback_later(self._settings.job_timeout + 10, exit=True)
            job_id, began = self._current or (None, 0)
            if job_id and time.monotonic() > began + self._settings.job_timeout:
                self._escape(job_id)
            try:
                self._store.beat(self.info, self._directions, job_id)
                if not connected:
                    log.info("Redis is back.")
                connected = True
            except RedisDownError as error:
                if connected:
                    log.warning("%s", error)
                connected = False
            self._stopped.wait(BEAT_S)

    def _escape(self, job_id: str) -> NoReturn:
        """Fail a job that hangs. A model call cannot be interrupted, so the process starts afresh."""
        reason = f"The job was stopped after {self._settings.job_timeout:g} s, the workers' NMT_JOB_TIMEOUT."
        log.error("%s This worker restarts.", reason)
        with suppress(RedisDownError):
            self._store.answer(job_id, encode(Reply(error=reason, failed=True)))
        os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])


def _parse(request: bytes) -> Job:
    try:
        return parse_job(json.loads(request))
    except (ValueError, RecursionError):
        raise JobFailedError("The job is malformed: it is not JSON.") from None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
