"""The bot in front of a real Redis and real workers."""

import signal
from contextlib import asynccontextmanager

import pytest

from tests.bot.simulated import Host, files_of, simulate

REQUESTS = [
    ("translate", {"text": "Tengo un perro."}),
    ("date", {"text": "3 May 1979"}),
    ("csv", {"file": ("a.csv", b"born\n3 May 1979\n")}),
]


@pytest.fixture
def bot_on(monkeypatch):
    @asynccontextmanager
    async def bot_on(cluster):
        monkeypatch.setenv("NMT_BROKER_URL", cluster.url)
        async with simulate(Host(message_content=True)) as world:
            yield world

    return bot_on


async def test_each_command_goes_through_a_worker(cluster, bot_on):
    logged = len(cluster.logs())
    async with bot_on(cluster) as world:
        translation, date, csv = [(await world.slash(name, **options)).response for name, options in REQUESTS]
        assert translation.content == "-# Spanish → English\nI have a dog."
        assert date.content.startswith("**Thursday, May 3, 1979**\n`1979-05-03`")
        assert await files_of(csv) == {"a.fixed.csv": b"born\n1979-05-03\n"}
        assert len(await world.suggest("translate", "to", "")) == 2
    assert len(cluster.logs()) > logged


async def test_simultaneous_users_each_get_their_own_answer(cluster, bot_on):
    async with bot_on(cluster) as world:
        users = [world.join(f"user{n}") for n in range(30)]
        results = [await world.start("translate", user, text=f"Tengo un perro. {user.mention}") for user in users]
        await world.env.settle()
        for user, result in zip(users, results, strict=True):
            assert "I have a dog" in result.response.content
            assert user.mention in result.response.content
        assert len(world.edits()) == len(users)


async def test_no_worker_and_then_no_redis(empty_cluster, bot_on, caplog):
    async with bot_on(empty_cluster) as world:
        for name, options in REQUESTS:
            assert (await world.say(name, **options)).startswith("No worker is running")
        empty_cluster.stop_redis()
        for name, options in REQUESTS:
            reply = await world.say(name, **options)
            assert reply.startswith("I cannot reach the job queue (Redis)")
            assert str(empty_cluster.port) not in reply
        assert await world.suggest("translate", "to", "") == []
        assert "Time zone: Asia/Tokyo" in await world.say("settings", timezone="Tokyo")
    assert str(empty_cluster.port) in caplog.text
    assert empty_cluster.password not in caplog.text


async def test_flag_during_an_outage_gets_a_passing_notice(empty_cluster, bot_on, monkeypatch):
    monkeypatch.setenv("NMT_BOT_FLAG_REACTIONS", "true")
    async with bot_on(empty_cluster) as world:
        message = await world.bob.send(world.channel, "Tengo un perro.")
        await world.alice.react(message, "🇬🇧")
        assert world.channel.last_message.content.startswith("No worker is running")
        await world.env.advance_time(31)
        assert world.channel.last_message.id == message.id


async def test_timeout(empty_cluster, bot_on, monkeypatch):
    monkeypatch.setenv("NMT_CHAT_TIMEOUT", "0.1")
    worker = empty_cluster.start_worker()
    async with bot_on(empty_cluster) as world:
        worker.send_signal(signal.SIGSTOP)
        assert (await world.say("translate", text="Tengo un perro.")).startswith("The request timed out")
