import pytest

from tests.cluster import wait_until
from tests.worker import faulty


class Gate:
    """Starts workers that stop in the middle of the job that holds `faulty.PAUSE`."""

    def __init__(self, cluster):
        self._cluster = cluster
        self._path = cluster.folder / "gate"

    def start_worker(self, *options, **variables):
        return self._cluster.start_worker(*options, program=faulty.PROGRAM, GATE=str(self._path), **variables)

    def held_worker(self):
        """Wait until a worker has stopped, and return its process."""
        pid = wait_until(lambda: self._path.exists() and self._path.read_text(), "a worker reaches the gate")
        return next(worker for worker in self._cluster.workers if worker.pid == int(pid))

    def open(self):
        self._path.unlink()


@pytest.fixture
def gate(empty_cluster):
    return Gate(empty_cluster)
