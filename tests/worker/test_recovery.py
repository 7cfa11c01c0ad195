"""Whatever happens to the cluster during a bulk job, the file equals that of an undisturbed run."""

import signal
import subprocess

import pytest

from tests.cluster import NMT, Cluster, wait_until
from tests.worker.faulty import PAUSE

ARGUMENTS = ("--translate", "text", "--from", "es", "--to", "en")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A file of about five chunks, with the pause in the third once it is sorted by length."""
    texts = [f"Mi hermano tiene {number} libros en la casa de mi madre." for number in range(2, 140)]
    texts += [PAUSE, *(f"Hay {number} gatos." for number in range(2, 450))]
    path = tmp_path_factory.mktemp("recovery") / "in.csv"
    path.write_text("id,text\n" + "".join(f"{row},{text}\n" for row, text in enumerate(texts)), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def undisturbed(source):
    """The output with no Redis at all."""
    result = subprocess.run([NMT, "csv", source, *ARGUMENTS], capture_output=True)
    assert result.stdout.lower().count(b"brother") > 100, result.stderr
    return result.returncode, result.stdout


class Run:
    def __init__(self, cluster, source, **variables):
        self.output = cluster.folder / "out.csv"
        command = [NMT, "csv", source, "-o", self.output, *ARGUMENTS]
        self.process = subprocess.Popen(command, env=cluster.env(**variables), stderr=subprocess.PIPE, text=True)

    def finish(self):
        self.errors = self.process.communicate(timeout=120)[1]
        print(self.errors)
        return self.process.returncode, self.output.read_bytes() if self.output.exists() else None


@pytest.fixture
def start(empty_cluster, source):
    runs = []

    def start(**variables):
        runs.append(Run(empty_cluster, source, **variables))
        return runs[-1]

    yield start
    for run in runs:
        run.process.kill()
        run.process.communicate()


def test_a_killed_workers_chunk_goes_to_another(empty_cluster, gate, start, undisturbed):
    for worker in [gate.start_worker(wait=False), gate.start_worker(wait=False)]:
        empty_cluster.wait_for(worker)
    run = start()
    gate.held_worker().kill()
    assert run.finish() == undisturbed


def test_a_stopped_worker_finishes_its_chunk_and_the_job_waits_for_the_next(empty_cluster, gate, start, undisturbed):
    gate.start_worker()
    run = start()
    worker = gate.held_worker()
    done = empty_cluster.logs().count("outcome=done")
    worker.terminate()
    wait_until(lambda: "shutdown" in empty_cluster.logs(), "the worker has the signal")
    gate.open()
    assert worker.wait(60) == 0
    assert empty_cluster.announced() == []
    assert empty_cluster.logs().count("outcome=done") == done + 1

    gate.start_worker()
    assert run.finish() == undisturbed
    assert "outcome=reused" not in empty_cluster.logs()


def test_an_added_worker_takes_a_share(empty_cluster, gate, start, undisturbed):
    gate.start_worker()
    run = start()
    gate.held_worker()
    gate.start_worker()
    log = empty_cluster.folder / "worker-1.log"
    wait_until(lambda: "outcome=done" in log.read_text(), "the new worker has done a chunk")
    gate.open()
    assert run.finish() == undisturbed


@pytest.mark.parametrize(
    ("fail", "recover"),
    [
        (Cluster.stop_redis, Cluster.start_redis),
        (lambda c: c.server.send_signal(signal.SIGSTOP), lambda c: c.server.send_signal(signal.SIGCONT)),
    ],
    ids=["restarted empty", "frozen"],
)
def test_redis_goes_and_comes_back(empty_cluster, gate, start, undisturbed, fail, recover):
    gate.start_worker()
    run = start()
    gate.held_worker()
    fail(empty_cluster)
    gate.open()
    wait_until(lambda: "left for its client" in empty_cluster.logs(), "the worker fails to answer")
    recover(empty_cluster)
    assert run.finish() == undisturbed


def test_an_interrupted_client_run_again_redoes_no_chunk(empty_cluster, gate, start, undisturbed):
    gate.start_worker()
    first = start()
    gate.held_worker()
    finished = empty_cluster.logs().count("outcome=done") + 1  # with the chunk at the gate
    first.process.send_signal(signal.SIGINT)
    assert first.finish() == (1, None)
    assert empty_cluster.redis.keys("nmt:job:*") == []
    gate.open()

    assert start().finish() == undisturbed
    log = empty_cluster.logs()
    assert log.count("outcome=reused") == finished
    assert log.count("outcome=done") == len(empty_cluster.redis.keys("nmt:chunk:*"))


def test_a_long_outage_ends_the_job_and_writes_nothing(empty_cluster, gate, start):
    gate.start_worker()
    run = start(NMT_OUTAGE_TIMEOUT="1")
    gate.held_worker().kill()
    assert run.finish() == (1, None)
    assert "No worker is alive" in run.errors
