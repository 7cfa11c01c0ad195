"""The `nmt-bot` command. Logging in is simulated or replaced: nothing here reaches Discord."""

import asyncio
import signal
from unittest import mock

import discord
import pytest
from click.testing import CliRunner

from nmt_bot import cli
from tests.bot.simulated import simulate


@pytest.fixture
def start(monkeypatch):
    """What stands in for logging in and running."""
    monkeypatch.setenv("DISCORD_TOKEN", "not-a-token")
    monkeypatch.setattr(discord.utils, "setup_logging", mock.Mock())
    monkeypatch.setattr(cli.StandaloneBot, "start", start := mock.AsyncMock())
    return start


def failure():
    result = CliRunner().invoke(cli.main)
    assert result.exit_code == 1
    [line] = result.stderr.splitlines()
    return line


@pytest.mark.parametrize(
    ("variable", "value"),
    [("DISCORD_TOKEN", " "), ("NMT_BOT_MAX_FILES", "many"), ("NMT_BOT_DATABASE", "notes.txt"), ("NMT_BROKER_URL", "x")],
)
def test_bad_setting_stops_it_before_login(start, monkeypatch, tmp_path, variable, value):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("This is no database.")
    monkeypatch.setenv(variable, value)
    assert variable in failure()
    start.assert_not_called()


def test_redis_down_stops_it_before_login(start, monkeypatch, empty_cluster):
    monkeypatch.setenv("NMT_BROKER_URL", empty_cluster.url)
    empty_cluster.stop_redis()
    assert "Redis" in failure()
    start.assert_not_called()


def test_it_does_not_wait_for_a_worker(start, monkeypatch, empty_cluster, caplog):
    monkeypatch.setenv("NMT_BROKER_URL", empty_cluster.url)
    assert CliRunner().invoke(cli.main).exit_code == 0
    assert "No worker" in caplog.text
    start.assert_called_once_with("not-a-token")


@pytest.mark.parametrize(
    ("error", "remedy"),
    [(discord.LoginFailure(), "Reset it"), (discord.PrivilegedIntentsRequired(None), "Message Content intent")],
)
def test_discords_refusal_is_one_sentence(start, error, remedy):
    start.side_effect = error
    assert remedy in failure()


def test_sigterm_closes_the_bot(start, monkeypatch):
    async def run_until_stopped(token):
        signal.raise_signal(signal.SIGTERM)
        await asyncio.Event().wait()

    start.side_effect = run_until_stopped
    monkeypatch.setattr(cli.StandaloneBot, "close", close := mock.AsyncMock())
    assert CliRunner().invoke(cli.main).exit_code == 0
    close.assert_called_once()


async def test_it_prints_the_invite_link_and_answers(capsys):
    async with simulate(await cli.prepare()) as world:
        link = f"https://discord.com/oauth2/authorize?client_id={world.bot.application_id}"
        assert f"{link}&scope=bot+applications.commands&permissions=0\n" in capsys.readouterr().out
        assert not world.bot.intents.message_content
        assert "I have a dog." in await world.say("translate", text="Tengo un perro.")


async def test_flag_reactions_work_with_its_few_intents(monkeypatch):
    monkeypatch.setenv("NMT_BOT_FLAG_REACTIONS", "true")
    async with simulate(await cli.prepare()) as world:
        await world.alice.react(await world.bob.send(world.channel, "Tengo un perro."), "🇬🇧")
        assert "I have a dog." in world.channel.last_message.content


async def test_it_syncs_only_when_commands_changed(monkeypatch):
    async with simulate(await cli.prepare()) as world:

        async def syncs_after_restart():
            await world.bot.remove_cog("nmt-bot")
            await world.env.restart_bot(await cli.prepare())
            return world.syncs()

        assert await syncs_after_restart() == 1
        monkeypatch.setenv("NMT_BOT_NAMES", "translate=date,date=translate")
        assert await syncs_after_restart() == 2
        world.env.backend.commands[None].clear()
        assert await syncs_after_restart() == 3
