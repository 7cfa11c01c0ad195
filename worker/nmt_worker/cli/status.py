"""`nmt status`: show the workers, their models and the queues, and say whether jobs can run."""

import json
import socket
from collections import defaultdict
from typing import Any

import click
import msgspec

from nmt.errors import NmtError
from nmt_worker.client import connect
from nmt_worker.cluster.address import Address
from nmt_worker.cluster.remote import no_worker
from nmt_worker.cluster.store import Store
from nmt_worker.jobs import QUEUES
from nmt_worker.settings import Settings

_MOST_DIRECTIONS = 8  # listed for one model


@click.command()
@click.option("--local", is_flag=True, help="Succeed if a worker on this host is alive, whichever queue it serves.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(local: bool, as_json: bool) -> None:
    """Show the workers, their models and the queues.

    The exit status is 0 only if Redis answers and each queue has a worker, so this serves as a health check.
    """
    settings = Settings.from_environment()
    if settings.broker_url is None and not local:
        with connect(settings) as client:
            directions = client.directions()
        lines = ["Jobs run in the process that asks, because NMT_BROKER_URL is not set.", *_models(directions)]
        click.echo(json.dumps({"redis": None, "directions": directions}) if as_json else "\n".join(lines))
        return

    address = Address.parse(settings.broker_url)
    store = Store(address)
    workers = store.workers()
    queues = {
        queue: {"waiting": store.queue_depth(queue), "workers": sum(queue in worker.queues for worker in workers)}
        for queue in QUEUES
    }
    details = [msgspec.to_builtins(worker) | {"directions": store.directions(worker)} for worker in workers]
    status = {"redis": address.name, "queues": queues, "workers": details}
    click.echo(json.dumps(status) if as_json else "\n".join(_describe(status)))

    if len({(worker.models, worker.date_kind) for worker in workers}) > 1:
        click.echo("Warning: the workers differ in their models or release. Restart them with the same.", err=True)
    if local:
        if all(worker.host != socket.gethostname() for worker in workers):
            raise NmtError("No worker on this host is alive.")
    elif unserved := [queue for queue in QUEUES if not queues[queue]["workers"]]:
        raise no_worker(unserved[0] if workers else None)


def _describe(status: dict[str, Any]) -> list[str]:
    lines = [f"Redis {status['redis']}"]
    lines += [
        f"Queue {name}: waiting {queue['waiting']}, workers {queue['workers']}"
        for name, queue in status["queues"].items()
    ]
    for worker in status["workers"]:
        queues = " and ".join(worker["queues"])
        lines.append(f"Worker {worker['name']}: {queues}, threads {worker['threads']}, jobs done {worker['jobs']}")
        lines += [*_models(worker["directions"]), f"  {worker['date_kind']}: dates"]
    return lines


def _models(directions: dict[str, str]) -> list[str]:
    by_model = defaultdict(list)
    for way, model in sorted(directions.items()):
        by_model[model].append(way)
    return [
        f"  {model}: {' '.join(ways) if len(ways) <= _MOST_DIRECTIONS else f'{len(ways)} directions'}"
        for model, ways in by_model.items()
    ]
