"""Time the bot's commands on a simulated Discord, in process and through Redis with one worker.

    python -m benchmarks.discord_bot corpora/eval/tatoeba.es-en.tsv

Times run from the moment that the first command of a burst is sent. They include the simulator's own work, and no
network. Every user must get one acknowledgement and one answer, which is their own.
"""

import asyncio
import os
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import click

from tests.bot.simulated import Host, World, files_of, simulate
from tests.cluster import Cluster

USERS = 200
CSV_ROWS = 200_000
DAYS = [date(1950, 1, 1) + timedelta(n % 30_000) for n in range(CSV_ROWS)]


class Stopwatch:
    """Notes when each of the bot's requests reaches Discord."""

    def __init__(self) -> None:
        self.times: dict[tuple[str, str], list[float]] = defaultdict(list)  # by method and path

    def __call__(self, method: str, path: str) -> None:
        """Note one request."""
        self.times[method, path].append(time.perf_counter())

    async def burst(self, world: World, command: str, requests: list[tuple[Any, dict[str, Any]]]) -> tuple[list, str]:
        """Send each user's command at once. Return the replies, and the table's cells for the times."""
        self.times.clear()
        began = time.perf_counter()
        results = [await world.start(command, user, **options) for user, options in requests]
        await world.env.settle()
        acknowledged, answered = (
            [times for (each, _), times in self.times.items() if each == method] for method in ("POST", "PATCH")
        )
        assert len(acknowledged) == len(answered) == len(requests)
        assert all(len(times) == 1 for times in acknowledged + (answered if command != "csv" else []))
        waits = [times[-1] - began for times in answered]
        figures = (max(times[0] for times in acknowledged) - began, statistics.median(waits), max(waits))
        return [result.response for result in results], " | ".join(f"{1000 * figure:,.0f}" for figure in figures)


async def measure(sentences: list[str], report: Callable[[str, str], None]) -> None:
    """Run each case on a bot that has answered once already."""
    async with simulate(Host(), stopwatch := Stopwatch()) as world:
        users = [world.join(f"user{n}") for n in range(USERS)]
        await world.slash("translate", text="Tengo un perro.")
        await world.slash("date", text="3 May 1979")

        for count in (1, USERS):
            texts = [f"{user.mention} {sentence}" for user, sentence in zip(users[:count], sentences, strict=False)]
            requests = [(user, {"text": text, "to": "en"}) for user, text in zip(users, texts, strict=False)]
            replies, cells = await stopwatch.burst(world, "translate", requests)
            assert all(user.mention in reply.content for user, reply in zip(users, replies, strict=False))
            assert sum(reply.content.startswith("-# Spanish → English") for reply in replies) >= 0.98 * count
            report(f"`/translate` × {count}", cells)

        requests = [(user, {"text": f"{day:%d %B %Y}"}) for user, day in zip(users, DAYS, strict=False)]
        replies, cells = await stopwatch.burst(world, "date", requests)
        assert all(f"`{day}`" in reply.content for day, reply in zip(DAYS, replies, strict=False))
        report(f"`/date` × {USERS}", cells)

        messy, fixed = ("day\n" + "".join(f"{day:{form}}\n" for day in DAYS) for form in ("%d %B %Y", "%Y-%m-%d"))
        [reply], cells = await stopwatch.burst(world, "csv", [(world.bob, {"file": ("days.csv", messy.encode())})])
        assert await files_of(reply) == {"days.fixed.csv": fixed.encode()}
        report(f"`/csv`, {CSV_ROWS:,} rows", cells)


@click.command()
@click.argument("pairs", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(pairs: Path) -> None:
    """Print the table. PAIRS is tab-separated text with Spanish in its first column."""
    sentences = [line.partition("\t")[0] for line in pairs.read_text(encoding="utf-8").splitlines()[:USERS]]
    print("| Commands | Jobs run | Last acknowledged (ms) | Median answer (ms) | Slowest answer (ms) |")
    print("|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, Cluster(folder) as cluster:
        cluster.start_worker()
        for place, url in (("Redis, one worker", cluster.url), ("in process", "")):
            os.environ.update(cluster.env(NMT_BROKER_URL=url, NMT_BOT_DATABASE=f"{folder}/settings.sqlite3"))
            asyncio.run(measure(sentences, lambda case, cells, place=place: print(f"| {case} | {place} | {cells} |")))


if __name__ == "__main__":
    main()
