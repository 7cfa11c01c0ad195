"""Which job runs when, and what stays in Redis."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from nmt.cores import usable_cores
from nmt_worker.batching import CHUNK_CHARACTERS
from nmt_worker.cluster.store import LEASE_MS
from nmt_worker.errors import JobFailedError, JobTimeoutError, NoWorkerError
from tests.cluster import wait_until
from tests.worker.faulty import PAUSE, RAISE

FULL_CHUNK = "." * CHUNK_CHARACTERS


def jobs_logged(cluster):
    return re.findall(r"job=translate queue=(\w+) texts=(\d+)", cluster.logs())


def test_chat_overtakes_waiting_bulk_chunks(empty_cluster, gate):
    gate.start_worker()
    with ThreadPoolExecutor(2) as threads, empty_cluster.client() as client:
        held = threads.submit(list, client.translate_bulk([PAUSE], "es", "en"))
        gate.held_worker()
        backlog = threads.submit(list, client.translate_bulk([FULL_CHUNK] * 3, "es", "en"))
        wait_until(lambda: empty_cluster.redis.llen("nmt.bulk") >= 3, "the backlog is queued")
        with ThreadPoolExecutor(1) as thread:
            chat = thread.submit(client.translate, ["Hola."], "es", "en")
            wait_until(lambda: empty_cluster.redis.llen("nmt.chat"), "the chat job is queued")
            assert "Queue chat: waiting 1, workers 1" in empty_cluster.nmt("status").stdout
            gate.open()
        assert len(held.result() + backlog.result() + chat.result()) == 5
    assert [queue for queue, _ in jobs_logged(empty_cluster)] == ["bulk", "chat", "bulk", "bulk", "bulk"]


async def test_simultaneous_requests_share_a_job_but_not_a_failure(empty_cluster, gate):
    gate.start_worker()
    with empty_cluster.client() as client:
        texts = [f"Tengo {number} libros." for number in range(10, 40)]
        first = asyncio.create_task(client.translate_async([PAUSE], "es", "en"))
        await asyncio.to_thread(gate.held_worker)
        rest = asyncio.gather(*(client.translate_async([text], "es", "en") for text in texts))
        await asyncio.sleep(1)
        gate.open()
        await first
        assert [re.findall(r"\d+", result.text) for [result] in await rest] == [[str(n)] for n in range(10, 40)]
        assert len(jobs_logged(empty_cluster)) <= 4

        requests = [client.translate_async([text], "es", "en") for text in [*texts[:3], RAISE, *texts[3:6]]]
        outcomes = await asyncio.gather(*requests, return_exceptions=True)
        assert [type(outcome) for outcome in outcomes] == [list] * 3 + [JobFailedError] + [list] * 3


def test_a_job_that_outlasts_its_lease_runs_once_and_a_late_one_is_withdrawn(empty_cluster, gate):
    gate.start_worker()
    with ThreadPoolExecutor(1) as thread, empty_cluster.client(chat_timeout=LEASE_MS / 1000 + 0.5) as client:
        held = thread.submit(list, client.translate_bulk([PAUSE], "es", "en"))
        gate.held_worker()
        with pytest.raises(JobTimeoutError, match="No worker answered within"):
            client.translate(["Hola."], "es", "en")
        assert len(empty_cluster.redis.keys("nmt:lease:*")) == 1
        assert empty_cluster.redis.llen("nmt.bulk") == 0
        gate.open()
        held.result()
        wait_until(lambda: not empty_cluster.redis.llen("nmt.chat"), "the late job's ticket is taken")
    assert jobs_logged(empty_cluster) == [("bulk", "1")]


def test_workers_can_be_dedicated(empty_cluster):
    empty_cluster.start_worker("--queue", "chat")
    with empty_cluster.client() as client:
        client.translate(["Hola."], "es", "en")
        with pytest.raises(NoWorkerError, match="for the bulk queue"):
            list(client.translate_bulk(["Hola."], "es", "en"))
        status = empty_cluster.nmt("status")
        assert (status.returncode, "for the bulk queue" in status.stderr) == (1, True)
        assert empty_cluster.nmt("status", "--local").returncode == 0

    empty_cluster.start_worker(NMT_QUEUE="bulk")
    with empty_cluster.client() as client:
        list(client.translate_bulk(["Hola.", "Adiós."], "es", "en"))
    logs = [(empty_cluster.folder / f"worker-{number}.log").read_text() for number in range(2)]
    assert [re.findall(r"queue=(\w+)", log) for log in logs] == [["chat"], ["bulk"]]


def test_redis_keeps_no_chat_text_and_bulk_results_expire(empty_cluster):
    empty_cluster.start_worker(NMT_RESULT_TTL="77")
    with empty_cluster.client() as client:
        client.translate(["Tengo un perro."], "es", "en")
        list(client.translate_bulk(["Tengo un gato."], "es", "en"))
    lives = {key.decode(): empty_cluster.redis.ttl(key) for key in empty_cluster.redis.scan_iter()}
    assert sorted(key.split(":")[1] for key, life in lives.items() if life >= 0) == ["chunk", "models", "worker"]
    assert max(lives.values()) <= 77
    assert all(key == "nmt:workers" or key.startswith("_kombu.binding") for key, life in lives.items() if life < 0)


@pytest.mark.parametrize(("limit", "most"), [("50000 100000", 1), ("150000 100000", 1), ("max 100000", None)])
def test_threads_fit_a_containers_cpu_limit(tmp_path, limit, most):
    (tmp_path / "cpu.max").write_text(limit + "\n")
    assert usable_cores(tmp_path / "cpu.max") == (most or usable_cores(tmp_path / "absent"))
