"""`nmt worker`: run jobs from Redis."""

import logging

import click

from nmt_worker.cluster.worker import serve
from nmt_worker.jobs import QUEUES
from nmt_worker.settings import Settings


@click.command()
@click.option("--queue", type=click.Choice(QUEUES), envvar="NMT_QUEUE", help="Serve only this queue, not both.")
def command(queue: str | None) -> None:
    """Run jobs from the Redis at NMT_BROKER_URL.

    Chat jobs go before bulk ones. On SIGTERM or Ctrl-C, the worker finishes its job and stops.
    """
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    raise SystemExit(serve(Settings.from_environment(), [name for name in QUEUES if queue in (None, name)]))
