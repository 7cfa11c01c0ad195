"""The worker process: Celery's consumer, feeding tickets to a Runner."""

import logging
import os
import warnings
from collections.abc import Sequence
from typing import Any

from celery import signals
from celery.exceptions import SecurityWarning
from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown
from kombu import Message
from msgspec.structs import replace

from nmt.cores import usable_cores
from nmt_worker.cluster.address import Address
from nmt_worker.cluster.app import TASK, create_app
from nmt_worker.cluster.runner import Runner, log
from nmt_worker.cluster.store import Store, queue_key
from nmt_worker.jobs import Queue
from nmt_worker.settings import Settings

_DISCARDED = "Discarded a message that is not a ticket."
_MOST_THREADS = 4  # by default: beyond this, another worker does more than another thread


def serve(settings: Settings, queues: Sequence[Queue]) -> int:
    """Load the models, then take jobs until SIGTERM or SIGINT. Return the exit status."""
    address = Address.parse(settings.broker_url)
    store = Store(address)
    store.workers()  # a wrong address is reported before the models are loaded

    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start a thread for every core of the host
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]  # meant for some other app, these would win over our settings
    threads = settings.threads or min(usable_cores(), _MOST_THREADS)
    runner = Runner(store, replace(settings, threads=threads), queues)

    app = create_app(address)
    app.conf.worker_consumer = _Consumer

    def take(*ticket: object, **_extra: object) -> None:
        match ticket:
            case (str(job_id), str(queue)):
                runner.take(job_id, queue)
            case _:
                log.warning(_DISCARDED)

    app.task(take, name=TASK, shared=False)
    signals.setup_logging.connect(lambda **_: logging.getLogger("celery").setLevel(logging.WARNING), weak=False)
    signals.worker_ready.connect(lambda **_: runner.start(), weak=False)
    warnings.simplefilter("ignore", SecurityWarning)  # about running as root, with advice that fits only `celery`
    worker = app.Worker(
        hostname=f"nmt@{runner.info.name}",
        queues=[queue_key(queue) for queue in queues],
        pool="solo",
        concurrency=1,
        quiet=True,
        redirect_stdouts=False,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    )
    try:
        worker.start()
    finally:
        runner.stop()
    return int(worker.exitcode or 0)


class _Consumer(Consumer):
    """Survives messages that are not tickets, without logging their content, and returns to Redis promptly."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # kombu raises these for bytes that are not a message. They have left the queue, so reconnecting gets past them.
        self.connection_errors += (ValueError, LookupError, TypeError, AttributeError)

    def _discard(self, *details: Any) -> None:
        log.warning(_DISCARDED)
        next(detail for detail in details if isinstance(detail, Message)).ack()

    on_decode_error = on_unknown_message = on_unknown_task = on_invalid_task = _discard

    def on_connection_error_after_connected(self, exc: Exception) -> None:
        super().on_connection_error_after_connected(type(exc).__name__)  # it is only logged, and may quote a message

    def ensure_connected(self, conn: Any) -> Any:
        return conn.ensure_connection(max_retries=None, interval_start=0.5, interval_step=0, callback=maybe_shutdown)
