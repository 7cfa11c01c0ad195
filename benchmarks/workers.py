"""Workers beside the in-process back end: scaling, chat latency, memory and the cost to Redis.

python -m benchmarks.workers CORPORA/eval/tatoeba.es-en.tsv
"""

import asyncio
import itertools
import re
import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from nmt.dates.hints import Hints
from nmt_worker.client import Client, connect
from nmt_worker.settings import Settings
from tests.cluster import Cluster

Row = tuple[str, str, str]  # what was measured, on workers, and in process
CHAT_REQUESTS = 200
SIMULTANEOUS = 32


def timed(call: Callable[[], object]) -> float:
    """Return the seconds that a call takes."""
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def redis_cpu(cluster: Cluster) -> float:
    """Return the CPU seconds that Redis has used."""
    info = cluster.redis.info("cpu")
    return info["used_cpu_sys"] + info["used_cpu_user"]


def jobs_done(cluster: Cluster) -> int:
    """Count the jobs in the workers' logs."""
    return cluster.logs().count("outcome=")


def chat_ms(client: Client, lines: list[str]) -> str:
    """Time single translations, one after another."""
    times = [1000 * timed(lambda line=line: client.translate([line], None, "en")) for line in lines[:CHAT_REQUESTS]]
    return f"{statistics.median(times):.1f} / {statistics.quantiles(times, n=100)[-1]:.0f}"


def chat_behind_backlog_ms(client: Client, lines: list[str]) -> str:
    """Time single translations while bulk work, which never repeats, keeps every worker busy."""
    over = threading.Event()
    endless = (f"{number}. {line}" for number, line in enumerate(itertools.cycle(lines)))
    with ThreadPoolExecutor(1) as thread:
        backlog = client.translate_bulk(itertools.takewhile(lambda _: not over.is_set(), endless), "es", "en")
        next(backlog)
        finished = thread.submit(list, backlog)
        try:
            return chat_ms(client, lines[: CHAT_REQUESTS // 2])
        finally:
            over.set()
            finished.result()


def simultaneous_ms(client: Client, lines: list[str]) -> str:
    """Time a burst of requests from an event loop, as the bot makes them."""

    async def burst() -> None:
        await asyncio.gather(*(client.translate_async([line], None, "en") for line in lines[:SIMULTANEOUS]))

    return f"{1000 * statistics.median(timed(lambda: asyncio.run(burst())) for _ in range(5)):.0f}"


def date_ms(client: Client, _lines: list[str]) -> str:
    """Time single dates, one after another."""
    times = [timed(lambda: client.date("3 de mayo de 1979", Hints())) for _ in range(CHAT_REQUESTS)]
    return f"{1000 * statistics.median(times):.2f}"


def latency(local: Client, remote: Client, lines: list[str]) -> Iterator[Row]:
    """Measure chat, with one worker."""
    for name, measure in {
        "Chat translation when idle, median / 99th percentile (ms)": chat_ms,
        "Chat translation behind a bulk backlog, median / 99th percentile (ms)": chat_behind_backlog_ms,
        f"{SIMULTANEOUS} chat translations at once (ms)": simultaneous_ms,
        "Chat date when idle, median (ms)": date_ms,
    }.items():
        yield name, measure(remote, lines), measure(local, lines)


def memory(cluster: Cluster, client: Client, lines: list[str], requests: int) -> Iterator[Row]:
    """Compare memory after a tenth of the chat requests and after all of them. One in fifty is a translation."""

    def ask(number: int) -> None:
        if number % 50:
            assert client.date(f"3 May {1900 + number % 100}", Hints()).status == "ok"
        else:
            client.translate([lines[number // 50 % len(lines)]], None, "en")

    def megabytes() -> tuple[float, float]:
        status = Path(f"/proc/{cluster.workers[0].pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 2**10, cluster.redis.info()["used_memory"] / 2**20

    jobs, cpu = jobs_done(cluster), redis_cpu(cluster)
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(ask, range(requests // 10)))
        early = megabytes()
        list(threads.map(ask, range(requests // 10, requests)))
    jobs = jobs_done(cluster) - jobs
    for name, before, after in zip(("Worker", "Redis"), early, megabytes(), strict=True):
        yield f"{name} memory after {requests // 10:,} / {requests:,} requests (MB)", f"{before:.1f} / {after:.1f}", ""
    yield f"Redis CPU for each of their {jobs:,} jobs (ms)", f"{1000 * (redis_cpu(cluster) - cpu) / jobs:.2f}", ""


def scaling(cluster: Cluster, local: Client, remote: Client, lines: list[str]) -> Iterator[Row]:
    """Measure bulk translation with one worker and with two, and check that the output is the in-process one."""
    expected = list(local.translate_bulk(lines, "es", "en"))

    def rate(client: Client) -> float:
        for key in cluster.redis.scan_iter("nmt:chunk:*"):
            cluster.redis.delete(key)
        results: list[object] = []
        seconds = timed(lambda: results.extend(client.translate_bulk(lines, "es", "en")))
        assert results == expected, "The translations differ from those made in process."
        return len(lines) / seconds

    one = rate(remote)
    yield "Bulk translation, one worker (lines/s)", f"{one:,.0f}", f"{rate(local):,.0f}"
    cluster.start_worker()
    cpu = redis_cpu(cluster)
    two = rate(remote)
    load = (redis_cpu(cluster) - cpu) / (len(lines) / two)
    yield "Bulk translation, two workers (lines/s)", f"{two:,.0f} ({two / one:.2f}x)", ""
    yield "Busy bulk workers that half a core of Redis would carry", f"{2 * 0.5 / load:,.0f}", ""


@click.command()
@click.argument("pairs", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--lines", "count", default=4000, show_default=True, help="Lines of bulk translation.")
@click.option("--requests", default=100_000, show_default=True, help="Chat requests in the memory run.")
def main(pairs: Path, count: int, requests: int) -> None:
    """Print a table for the Spanish side of PAIRS, a tab-separated file. Every process has one model thread."""
    spanish = [line.split("\t")[0] for line in pairs.read_text(encoding="utf-8").splitlines()]
    lines = list(itertools.islice(itertools.cycle(spanish), count))
    print("| Measure | Through Redis | In process |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, Cluster(folder) as cluster:
        cluster.start_worker()
        with connect(Settings(threads=1)) as local, cluster.client() as remote:
            for client in (local, remote):
                assert "dog" in client.translate(["Tengo un perro."], None, "en")[0].text
            for row in itertools.chain(
                latency(local, remote, lines),
                memory(cluster, remote, lines, requests),
                scaling(cluster, local, remote, lines),
            ):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
