"""Reaching Redis, and what is said when that fails."""

import json
import signal
import subprocess

import pytest

from nmt.errors import NmtError
from nmt_worker.client import connect
from nmt_worker.errors import NoWorkerError, RedisDownError
from nmt_worker.settings import Settings
from tests.cluster import free_port, wait_until

COMMANDS = [("status",), ("translate", "Hola.", "--to", "en"), ("date", "3 May 1979")]


@pytest.mark.parametrize("command", COMMANDS)
def test_commands_say_whether_it_is_workers_or_redis(empty_cluster, command):
    no_worker = empty_cluster.nmt(*command)
    empty_cluster.stop_redis()
    no_redis = empty_cluster.nmt(*command)
    assert (no_worker.returncode, no_redis.returncode) == (1, 1)
    assert no_worker.stderr == "Error: No worker is alive. Start one with `nmt worker`.\n"
    assert no_redis.stderr.startswith(f"Error: Redis at 127.0.0.1:{empty_cluster.port} is not available")
    assert no_redis.stdout == ""


def test_bulk_work_that_has_not_begun_does_not_wait_for_a_worker_that_has_just_died(empty_cluster):
    empty_cluster.start_worker().kill()
    with empty_cluster.client(outage_timeout=3600) as client, pytest.raises(NoWorkerError):
        list(client.translate_bulk(["Hola."], "es", "en"))


async def test_a_frozen_redis_is_reported(empty_cluster):
    with empty_cluster.client() as client:
        with pytest.raises(NoWorkerError):
            await client.directions_async()
        empty_cluster.server.send_signal(signal.SIGSTOP)
        with pytest.raises(RedisDownError, match="Timeout"):
            await client.translate_async(["Hola."], "es", "en")


def test_a_client_and_a_worker_outlive_restarts_of_redis(empty_cluster):
    worker = empty_cluster.start_worker()
    with empty_cluster.client() as client:
        for _ in range(4):
            assert client.translate(["1"], "es", "en")[0].text == "1"
            empty_cluster.stop_redis()
            empty_cluster.start_redis()
            empty_cluster.wait_for(worker)
        assert client.translate(["1"], "es", "en")[0].text == "1"


@pytest.mark.parametrize("command", ["status", "worker"])
def test_a_wrong_password_is_named_and_not_shown(cluster, command):
    result = cluster.nmt(command, NMT_BROKER_URL=cluster.url.replace(cluster.password, "hunter2"))
    assert result.stderr == f"Error: Redis at 127.0.0.1:{cluster.port} refuses the password in NMT_BROKER_URL.\n"


def test_a_server_that_echoes_the_password_does_not_leak_it(empty_cluster):
    empty_cluster.stop_redis()
    empty_cluster.start_redis("--rename-command", "HELLO", "", wait=False)
    result = wait_until(
        lambda: (run := empty_cluster.nmt("status")) and "refused" not in run.stderr and run, "Redis listens"
    )
    assert "HELLO" in result.stderr
    assert empty_cluster.password not in result.stderr


@pytest.mark.parametrize(
    "url",
    [
        "hunter2",
        "amqp://:hunter2@127.0.0.1",
        "redis://:hunter2",
        "redis://me:hunter2",
        "redis://:hunter2@[::1",
        "redis://:hunter2@127.0.0.1:port",
        "redis://:hunter2@127.0.0.1/zero",
        "rediss://:hunter2@127.0.0.1?ssl_cert_reqs=none",
    ],
)
def test_a_bad_url_is_refused_and_not_shown(url):
    settings = Settings(broker_url=url)
    with pytest.raises(NmtError, match="NMT_BROKER_URL must look like") as caught:
        connect(settings)
    assert "hunter2" not in f"{caught.value} {settings!r}"


@pytest.mark.parametrize(
    ("name", "value"), [("NMT_THREADS", "0"), ("NMT_MEMORY_MB", "2GB"), ("NMT_JOB_TIMEOUT", "nan")]
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(NmtError, match=f"^{name} is not valid"):
        Settings.from_environment({name: value})


def test_an_empty_variable_is_unset():
    assert Settings.from_environment({"NMT_BROKER_URL": "", "NMT_THREADS": " "}) == Settings()


def test_tls_with_marks_in_the_password_works_and_checks_the_certificate(empty_cluster, tmp_path):
    certificate, key, port = tmp_path / "certificate.pem", tmp_path / "key.pem", free_port()
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test"]
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*request, *names, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    empty_cluster.stop_redis()
    empty_cluster.start_redis(
        *("--tls-port", str(port), "--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no")
    )
    empty_cluster.redis.execute_command("ACL", "SETUSER", "far", "on", ">a/b@c#?[+=:%", "~*", "&*", "+@all")
    untrusted = f"rediss://far:a/b@c#?[+=:%25@127.0.0.1:{port}/0"
    trusted = f"{untrusted}?ssl_ca_certs={certificate}"

    empty_cluster.start_worker(NMT_BROKER_URL=trusted)
    with connect(Settings(broker_url=trusted)) as client:
        assert "dog" in client.translate(["Tengo un perro."], "es", "en")[0].text
    for url in (untrusted, trusted.replace("127.0.0.1", "localhost")):
        with connect(Settings(broker_url=url)) as client, pytest.raises(RedisDownError, match="certificate verify"):
            client.directions()


def test_another_apps_celery_settings_are_ignored(empty_cluster, monkeypatch):
    monkeypatch.setenv("CELERY_BROKER_URL", f"redis://127.0.0.1:{empty_cluster.port}/5")
    empty_cluster.start_worker()
    with empty_cluster.client() as client:
        assert client.translate(["1"], "es", "en")[0].text == "1"


def test_status_shows_workers_models_and_queues(cluster):
    text, as_json = cluster.nmt("status"), cluster.nmt("status", "--json")
    assert (text.returncode, as_json.returncode) == (0, 0)
    status = json.loads(as_json.stdout)
    [worker] = status["workers"]
    assert status["queues"]["bulk"]["workers"] == 1
    assert f"Worker {worker['name']}: chat and bulk, threads 1" in text.stdout
    assert f"  {worker['directions']['es-en']}: en-es es-en" in text.stdout
    assert cluster.password not in text.stdout + as_json.stdout


def test_status_without_redis_shows_this_machines_models(cluster):
    result = cluster.nmt("status", NMT_BROKER_URL="")
    assert result.returncode == 0
    assert "NMT_BROKER_URL is not set" in result.stdout
    assert "en-es es-en" in result.stdout
