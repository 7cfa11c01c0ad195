"""Everything that we keep in Redis. Each key that holds text expires."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import msgspec
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from nmt_worker.cluster.address import Address
from nmt_worker.errors import RedisDownError
from nmt_worker.jobs import Queue

SOCKET_TIMEOUT_S = 1.0
BEAT_S = 0.4
ALIVE_MS = 2500  # a worker that has not beaten for this long is dead
LEASE_MS = 5000  # and after this long, another may take its job
UNCLAIMED_S = 30  # a request or reply that its client no longer asks about is dropped

_WORKERS = "nmt:workers"  # the names of workers, some of which may have died

# Take the lease on a job that is still wanted, and count the try.
_CLAIM = """
if redis.call('EXISTS', KEYS[1]) == 0 or not redis.call('SET', KEYS[2], 1, 'NX', 'PX', ARGV[1]) then return end
return {redis.call('HINCRBY', KEYS[1], 'tries', 1), redis.call('HGET', KEYS[1], 'request') or ''}
"""


def queue_key(queue: Queue) -> str:
    """Return the name of Celery's queue, which is also its key in Redis."""
    return f"nmt.{queue}"


class WorkerInfo(msgspec.Struct):
    """What a worker says about itself with every beat."""

    name: str
    host: str
    queues: list[Queue]
    threads: int
    date_kind: str
    models: str  # a digest of its release and its directions, which are stored under it
    jobs: int = 0


class Reply(msgspec.Struct, omit_defaults=True):
    """A job's result, or the message of its error."""

    result: list[Any] = []
    error: str | None = None
    failed: bool = False  # the error is a JobFailedError


@dataclass(frozen=True)
class Progress:
    """How a job stands while its client waits."""

    reply: Reply | None
    known: bool  # false once it is answered, or if Redis has forgotten it
    running: bool
    tries: int
    queue_depth: int


def encode(message: object) -> bytes:
    """Write JSON. Unlike msgspec's encoder, the standard one accepts any str, lone surrogates included."""
    return json.dumps(msgspec.to_builtins(message), separators=(",", ":")).encode()


class Store:
    """A thread-safe connection. Every method raises RedisDownError promptly when Redis does not serve it."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._redis: Any = redis.Redis.from_url(
            f"{'rediss' if address.tls else 'redis'}://{address.location}",
            socket_timeout=SOCKET_TIMEOUT_S,
            socket_connect_timeout=SOCKET_TIMEOUT_S,
            retry=Retry(NoBackoff(), 0),
            max_connections=1024,
            **address.tls,
        )
        self._claim = self._redis.register_script(_CLAIM)

    @contextmanager
    def explained(self, *errors: type[Exception]) -> Iterator[None]:
        """Turn Redis's errors, and these others, into one that a user can act on."""
        errors += (redis.RedisError,)
        try:
            yield
        except redis.AuthenticationError:
            raise RedisDownError(f"Redis at {self._address.name} refuses the password in NMT_BROKER_URL.") from None
        except errors as error:
            # A server that does not know the HELLO command repeats its arguments, the password among them.
            cause = str(error).partition(", with args")[0]
            raise RedisDownError(f"Redis at {self._address.name} is not available: {cause}") from None

    def close(self) -> None:
        """Close the idle connections. Those in use are closed when their threads let go of the store."""
        self._redis.connection_pool.disconnect(inuse_connections=False)

    # The client's side of a job.

    def put(self, job_id: str, request: bytes) -> None:
        """Store a request."""
        with self.explained():
            key = f"nmt:job:{job_id}"
            self._redis.pipeline().hset(key, "request", request).expire(key, UNCLAIMED_S).execute()

    def wait(self, job_id: str, seconds: float) -> Reply | None:
        """Take the reply, if it comes within `seconds`."""
        with self.explained():
            popped = self._redis.blpop([f"nmt:reply:{job_id}"], seconds)
        return _reply(popped and popped[1])

    def follow(self, job_id: str, queue: Queue) -> Progress:
        """Keep a request from expiring, and see how it stands."""
        key = f"nmt:job:{job_id}"
        with self.explained():
            steps = self._redis.pipeline().lpop(f"nmt:reply:{job_id}").expire(key, UNCLAIMED_S)
            steps.exists(f"nmt:lease:{job_id}").hget(key, "tries").llen(queue_key(queue))
            reply, known, running, tries, depth = steps.execute()
        return Progress(_reply(reply), bool(known), bool(running), int(tries or 0), depth)

    def withdraw(self, job_id: str) -> None:
        """Drop a request, so that no worker starts it."""
        with self.explained():
            self._redis.delete(f"nmt:job:{job_id}")

    # The worker's side of a job.

    def claim(self, job_id: str) -> tuple[int, bytes] | None:
        """Return the number of this try and the request, unless the job is over or another worker is on it."""
        with self.explained():
            claimed = self._claim([f"nmt:job:{job_id}", f"nmt:lease:{job_id}"], [LEASE_MS])
        return (claimed[0], claimed[1]) if claimed else None

    def answer(self, job_id: str, reply: bytes) -> None:
        """Replace a request with its reply."""
        with self.explained():
            steps = self._redis.pipeline().delete(f"nmt:job:{job_id}", f"nmt:lease:{job_id}")
            steps.rpush(f"nmt:reply:{job_id}", reply).expire(f"nmt:reply:{job_id}", UNCLAIMED_S).execute()

    def recall(self, digest: str) -> bytes | None:
        """Return the reply that was kept for a chunk."""
        with self.explained():
            reply: bytes | None = self._redis.get(f"nmt:chunk:{digest}")
        return reply

    def keep(self, digest: str, reply: bytes, seconds: int) -> None:
        """Keep a chunk's reply, for a client that is interrupted and run again."""
        with self.explained():
            self._redis.set(f"nmt:chunk:{digest}", reply, ex=seconds)

    # Who is there.

    def beat(self, worker: WorkerInfo, directions: dict[str, str], job_id: str | None) -> None:
        """Say that a worker is alive, and still on its job."""
        with self.explained():
            # A many-to-many model has thousands of directions, so they are sent only when Redis lacks them.
            if not self._redis.expire(f"nmt:models:{worker.models}", UNCLAIMED_S):
                self._redis.set(f"nmt:models:{worker.models}", encode(directions), ex=UNCLAIMED_S)
            steps = self._redis.pipeline().sadd(_WORKERS, worker.name)
            steps.set(f"nmt:worker:{worker.name}", encode(worker), px=ALIVE_MS)
            if job_id is not None:
                steps.pexpire(f"nmt:lease:{job_id}", LEASE_MS)
            steps.execute()

    def leave(self, worker: WorkerInfo) -> None:
        """Say that a worker has stopped."""
        with self.explained():
            self._redis.pipeline().srem(_WORKERS, worker.name).delete(f"nmt:worker:{worker.name}").execute()

    def workers(self) -> list[WorkerInfo]:
        """Return the living workers, in order of name."""
        with self.explained():
            names = sorted(name.decode() for name in self._redis.smembers(_WORKERS))
            beats = self._redis.mget([f"nmt:worker:{name}" for name in names]) if names else []
            if dead := [name for name, beat in zip(names, beats, strict=True) if beat is None]:
                self._redis.srem(_WORKERS, *dead)
        return [msgspec.json.decode(beat, type=WorkerInfo) for beat in beats if beat]

    def directions(self, worker: WorkerInfo) -> dict[str, str]:
        """Return the directions that a worker announced."""
        with self.explained():
            return msgspec.json.decode(self._redis.get(f"nmt:models:{worker.models}") or b"{}", type=dict[str, str])

    def queue_depth(self, queue: Queue) -> int:
        """Return how many tickets wait in a queue."""
        with self.explained():
            return int(self._redis.llen(queue_key(queue)))


def _reply(message: bytes | None) -> Reply | None:
    return msgspec.convert(json.loads(message), Reply) if message else None
