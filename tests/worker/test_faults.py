"""A bad job fails alone, with a reason, and no text reaches a log."""

import base64
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from nmt.errors import NmtError
from nmt_worker.cluster.address import Address
from nmt_worker.cluster.app import TASK, create_app
from nmt_worker.cluster.runner import MAX_TRIES
from nmt_worker.cluster.store import Store
from nmt_worker.errors import JobFailedError
from tests.cluster import Cluster, wait_until
from tests.worker import faulty

MARK = "Zanzibarquux"


@pytest.fixture(scope="module")
def faulty_cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.start_worker(program=faulty.PROGRAM)
        yield cluster


def assert_serves(cluster):
    with cluster.client() as client:
        assert "dog" in client.translate(["Tengo un perro."], "es", "en")[0].text


def test_logs_give_job_size_and_time_but_no_text_or_password(faulty_cluster):
    with faulty_cluster.client() as client:
        client.translate([f"Hola, {MARK}."], "es", "en")
        list(client.translate_bulk([f"Hola, {MARK}."], "es", "en"))
        with pytest.raises(NmtError):
            client.translate(["Hola."], "es", MARK)
        with pytest.raises(JobFailedError, match=r"^The translate job failed with RuntimeError\.$"):
            client.translate([faulty.RAISE, MARK], "es", "en")
    log = faulty_cluster.logs()
    assert "job=translate queue=chat texts=1 characters=19 ms=" in log
    assert "in misbehave" in log
    assert MARK.lower() not in log.lower()
    assert faulty_cluster.password not in log


@pytest.mark.parametrize(
    "request_",
    [
        b"\xff" + MARK.encode(),
        b"[" * 100_000,
        b"null",
        {"job": MARK, "texts": []},
        {"job": "translate", "texts": MARK, "source": None, "target": "en", "beam": 1},
        {"job": "translate", "texts": [MARK] * 1000, "source": None, "target": "en", "beam": 1},
        {"job": "read-shapes", "texts": [], "locale": None, MARK: 1},
    ],
    ids=["bytes", "nested", "null", "unknown job", "wrong type", "too many", "unknown field"],
)
def test_a_malformed_request_gets_a_reason(faulty_cluster, request_):
    address = Address.parse(faulty_cluster.url)
    store = Store(address)
    store.put("malformed", request_ if isinstance(request_, bytes) else json.dumps(request_).encode())
    with create_app(address) as app:
        app.send_task(TASK, ("malformed", "chat"), queue="nmt.chat")
    reply = wait_until(lambda: store.wait("malformed", 0.2), "the worker replies")
    assert reply.failed
    assert "malformed" in reply.error
    assert MARK not in faulty_cluster.logs()


def envelope(body, content_type="application/json", task=TASK):
    properties = {"delivery_tag": "1", "body_encoding": "base64", "delivery_info": {"routing_key": "nmt.chat"}}
    headers = {"task": task, "id": "1"} if task else {}
    fields = {"content-type": content_type, "content-encoding": "utf-8", "headers": headers, "properties": properties}
    return json.dumps({"body": base64.b64encode(body.encode()).decode(), **fields})


@pytest.mark.parametrize(
    "message",
    [
        b"\xff" + MARK.encode(),
        json.dumps([MARK]),
        json.dumps({"body": MARK}),
        envelope(MARK),
        envelope(MARK, "application/x-python-serialize"),
        envelope(json.dumps([[MARK], {}, {}]), task="another.task"),
        envelope(json.dumps({"text": MARK}), task=None),
        envelope(json.dumps([[MARK], {}, {}])),
        envelope(json.dumps([[], {MARK: 1}, {}])),
        envelope(json.dumps([[[MARK], "chat"], {}, {}])),
    ],
    ids=["bytes", "list", "bare", "not JSON", "pickle", "other task", "no task", "few", "named", "wrong type"],
)
def test_a_message_that_is_no_ticket_is_dropped(faulty_cluster, message):
    faulty_cluster.redis.lpush("nmt.chat", message)
    assert_serves(faulty_cluster)
    assert faulty_cluster.redis.llen("nmt.chat") == 0
    assert MARK not in faulty_cluster.logs()


def test_a_job_that_redis_has_no_room_for_is_given_up(faulty_cluster):
    faulty_cluster.redis.config_set("maxmemory", faulty_cluster.redis.info()["used_memory"] + 2_000_000)
    with faulty_cluster.client(outage_timeout=0.5) as client, pytest.raises(NmtError, match="maxmemory"):
        list(client.translate_bulk([MARK * 500_000], "es", "en"))
    faulty_cluster.redis.config_set("maxmemory", 0)
    assert_serves(faulty_cluster)


def test_a_hanging_job_is_stopped_and_its_worker_comes_back(empty_cluster):
    worker = empty_cluster.start_worker(program=faulty.PROGRAM, NMT_JOB_TIMEOUT="2")
    [before] = empty_cluster.announced()
    with empty_cluster.client() as client, pytest.raises(JobFailedError, match="stopped after 2 s"):
        client.translate([faulty.HANG], "es", "en")
    wait_until(lambda: {info.name for info in empty_cluster.announced()} - {before.name}, "the worker is back")
    assert worker.poll() is None
    assert_serves(empty_cluster)


def test_a_job_that_kills_workers_is_given_up(empty_cluster):
    workers = [empty_cluster.start_worker(program=faulty.PROGRAM)]
    with ThreadPoolExecutor(1) as thread, empty_cluster.client() as client:
        job = thread.submit(list, client.translate_bulk([faulty.KILL], "es", "en"))
        for _ in range(MAX_TRIES):  # as a restart policy would
            workers[-1].wait(60)
            empty_cluster.redis.delete(*empty_cluster.redis.keys("nmt:lease:*"), "none")  # spares waiting for expiry
            workers.append(empty_cluster.start_worker(program=faulty.PROGRAM, wait=False))
        with pytest.raises(JobFailedError, match="3 workers died"):
            job.result(120)
    assert_serves(empty_cluster)
