"""A real Redis and real workers on loopback, for tests and benchmarks."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import redis

from nmt_worker.client import connect
from nmt_worker.cluster.address import Address
from nmt_worker.cluster.store import Store
from nmt_worker.errors import RedisDownError
from nmt_worker.settings import Settings

NMT = str(Path(sys.executable).with_name("nmt"))


def wait_until(condition, what, seconds=120):
    """Return the condition's first true value. The limit is only there to end a test that would hang."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting until {what}."
        time.sleep(0.05)
    return value


def free_port():
    """Return a loopback port on which nothing listens."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Cluster:
    """A Redis with a password and no persistence, and any number of workers. Leaving the block ends them all."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.port = free_port()
        self.password = secrets.token_hex(12)
        self.url = f"redis://:{self.password}@127.0.0.1:{self.port}/0"
        self.redis = redis.Redis(host="127.0.0.1", port=self.port, password=self.password, retry=None)
        self.server = None
        self.workers = []

    def __enter__(self):
        self.start_redis()
        return self

    def __exit__(self, *exception):
        for process in [*self.workers, self.server]:
            process.kill()
            process.wait()
        self.redis.close()

    def env(self, **variables):
        """Return an environment in which commands use this cluster, and nothing of the user's own settings."""
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("NMT_")}
        return inherited | {"NMT_BROKER_URL": self.url, "NMT_MODELS_DIR": str(self.folder / "models")} | variables

    def settings(self, **fields):
        """Return the settings of a client of this cluster."""
        return Settings(broker_url=self.url, **fields)

    def client(self, **fields):
        """Return a client of this cluster."""
        return connect(self.settings(**fields))

    def nmt(self, *arguments, input=None, **variables):
        """Run the `nmt` command against this cluster."""
        command = [NMT, *map(str, arguments)]
        return subprocess.run(command, input=input, env=self.env(**variables), capture_output=True, text=True)

    def start_redis(self, *options, wait=True):
        """Start Redis, empty, on this cluster's port."""
        program = shutil.which("redis-server")
        assert program, "These tests need redis-server on PATH. `make test` provides it."
        command = [program, "--bind", "127.0.0.1", "--port", str(self.port), "--requirepass", self.password]
        self.server = self._spawn([*command, "--save", "", "--dir", self.folder, *options], "redis.log", None)
        if wait:
            wait_until(lambda: self.announced() is not None, "Redis answers")

    def stop_redis(self):
        """Kill Redis, losing all that it holds."""
        self.server.kill()
        self.server.wait()

    def start_worker(self, *options, program=(NMT,), wait=True, **variables):
        """Start a one-thread worker with these options and NMT_* variables, and return its process."""
        name = f"worker-{len(self.workers)}.log"
        process = self._spawn([*program, "worker", *options], name, self.env(**{"NMT_THREADS": "1"} | variables))
        self.workers.append(process)
        if wait:
            self.wait_for(process)
        return process

    def wait_for(self, worker):
        """Wait until the worker process has announced itself."""

        def announced():
            assert worker.poll() is None, f"The worker exited:\n{self.logs()}"
            return any(f"-{worker.pid}-" in info.name for info in self.announced() or [])

        wait_until(announced, "the worker is ready")

    def announced(self):
        """Return the living workers' announcements, or None if Redis is down."""
        store = Store(Address.parse(self.url))
        try:
            return store.workers()
        except RedisDownError:
            return None
        finally:
            store.close()

    def logs(self):
        """Return all that Redis and the workers have logged."""
        return "".join(path.read_text(errors="replace") for path in sorted(self.folder.glob("*.log")))

    def _spawn(self, command, log_name, env):
        with (self.folder / log_name).open("ab") as log:
            return subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
