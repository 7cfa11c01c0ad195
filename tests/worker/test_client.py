"""Both back ends give the same results and the same errors."""

import dataclasses
import shutil
import subprocess
import sys
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.checkpoint import BUNDLED_DATES, BUNDLED_TRANSLATION, Manifest
from nmt.dates.hints import Hints
from nmt.errors import NmtError
from nmt.translation import Refusal
from nmt_worker.client import connect
from nmt_worker.settings import Settings


@pytest.fixture(scope="module")
def local():
    with connect(Settings(threads=1)) as client:
        yield client


@pytest.fixture(scope="module")
def remote(cluster):
    with cluster.client() as client:
        yield client


@pytest.fixture(params=["local", "remote"])
def client(request):
    return request.getfixturevalue(request.param)


def outcome(call):
    try:
        return call()
    except NmtError as error:
        return type(error), str(error)


async def test_translates(client):
    [result] = await client.translate_async(["Tengo un perro."], "es", "en")
    assert "dog" in result.text
    assert [result] == client.translate(["Tengo un perro."], "es", "en")
    assert [result] == list(client.translate_bulk(iter(["Tengo un perro."]), "es", "en"))
    assert set(await client.directions_async()) == {"es-en", "en-es"}


def test_a_refusal_is_one_result_among_others(client):
    refused, translated = client.translate(["hola " * 30_000, "Tengo un perro."], "es", "en")
    assert isinstance(refused, Refusal)
    assert "dog" in translated.text


async def test_reads_dates(client):
    assert (await client.date_async("3 May 1979", Hints())).iso == "1979-05-03"
    assert client.date("03/04/2020", Hints()).alternatives
    assert [result.iso for result in client.dates(["03/04/2020", "25/04/2020"], Hints())] == [
        "2020-04-03",
        "2020-04-25",
    ]


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    st.lists(st.text(st.characters(), max_size=12) | st.sampled_from(["Hola.", "\udcff", "\0"]), max_size=3),
    st.sampled_from([None, "es", "en", "de", "", "\udcff"]),
    st.sampled_from(["en", "es", "xx"]),
    st.sampled_from([0, 1, 2]),
)
def test_any_translation_request_ends_the_same_way(local, remote, texts, source, target, beam):
    here, there = (outcome(lambda c=c: c.translate(texts, source, target, beam)) for c in (local, remote))
    assert here == there


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(st.sampled_from(["3", "31", "2020", "May", "mayo", "ayer", "/", " ", "19:00", "é"]), max_size=6))
def test_any_date_is_read_the_same_way(local, remote, pieces):
    hints = Hints(today=date(2020, 6, 1))
    assert local.date("".join(pieces), hints) == remote.date("".join(pieces), hints)


@pytest.mark.parametrize(
    ("arguments", "lines"),
    [
        (["date", "21st of August 2016", "--json"], None),
        (["date"], "03/04/2020\nhello\n25/04/2020\n"),
        (["translate", "--to", "en", "--json"], "No nos gusta la lluvia.\n\nTengo un perro.\n"),
        (["translate", "Hola.", "--to", "fi"], None),
        (["csv", "/dev/stdin", "--column", "when"], "id,when\n1,3 May 1979\n2,never\n"),
    ],
)
def test_commands_print_the_same(cluster, arguments, lines):
    here, there = (cluster.nmt(*arguments, input=lines, NMT_BROKER_URL=url) for url in ("", cluster.url))
    assert "Traceback" not in here.stderr
    assert here.stdout or "nmt models add" in here.stderr
    assert (here.returncode, here.stdout) == (there.returncode, there.stdout)


def test_a_dates_digits_never_reach_redis(cluster, remote):
    with cluster.redis.monitor() as monitor:
        assert remote.date("17 May 1874", Hints()).iso == "1874-05-17"
        cluster.redis.echo("over")
        seen = list(iter(lambda: monitor.next_command()["command"], "ECHO over"))
    [request] = [command.partition(" request ")[2] for command in seen if command.startswith("HSET nmt:job:")]
    assert "9999" in request
    assert "17" not in request
    assert "1874" not in request


def test_workers_announce_their_own_checkpoints_and_a_client_needs_none(empty_cluster, tmp_path):
    folder = shutil.copytree(BUNDLED_TRANSLATION, tmp_path / "galician")
    manifest = Manifest.read(folder)
    dataclasses.replace(manifest, name="galician", directions={"gl-en": manifest.directions["es-en"]}).write(folder)
    empty_cluster.start_worker(NMT_TRANSLATION_MODEL=str(folder), NMT_DATE_MODEL=str(BUNDLED_DATES))
    with empty_cluster.client() as client:
        assert client.directions()["gl-en"].startswith("galician@")
        assert client.translate(["Teño un can."], "gl", "en")[0].model == "galician"

    empty_cluster.start_worker()
    with empty_cluster.client() as client:
        assert "gl-en" not in client.directions()
    assert "the workers differ" in empty_cluster.nmt("status").stderr


def test_a_named_checkpoint_runs_in_this_process(empty_cluster):
    with connect(empty_cluster.settings(), model=BUNDLED_DATES) as client:
        assert client.date("3 May 1979", Hints()).iso == "1979-05-03"
    with connect(empty_cluster.settings(), model=BUNDLED_TRANSLATION) as client:
        assert "dog" in client.translate(["Tengo un perro."], "es", "en")[0].text


def test_a_checkpoint_of_the_wrong_kind_stops_a_worker(cluster):
    result = cluster.nmt("worker", NMT_DATE_MODEL=str(BUNDLED_TRANSLATION))
    assert (result.returncode, "does not read dates" in result.stderr) == (1, True)


def test_reading_a_date_here_imports_nothing_that_it_does_not_need():
    script = """
import sys
from nmt.dates.hints import Hints
from nmt_worker.client import connect
connect().date("3 May 1979", Hints())
print(*{"asyncio", "celery", "ctranslate2", "nmt.translation", "redis", "tensorflow"} & sys.modules.keys())
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""
