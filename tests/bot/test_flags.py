import discord
import pytest

from nmt_bot.languages import language_of_flag
from tests.bot.simulated import Host, simulate


@pytest.fixture
async def flags(monkeypatch):
    monkeypatch.setenv("NMT_BOT_FLAG_REACTIONS", "true")
    async with simulate(Host(message_content=True)) as world:
        yield world


def replies(channel):
    return [message for message in channel.history() if message.author.bot]


async def test_off_by_default():
    async with simulate(Host(message_content=True)) as world:
        await world.alice.react(await world.bob.send(world.channel, "Tengo un perro."), "🇬🇧")
        assert not replies(world.channel)


async def test_once_per_message_and_language(flags):
    message = await flags.bob.send(flags.channel, "Tengo un perro.")
    for user, flag in [(flags.alice, "🇬🇧"), (flags.bob, "🇬🇧"), (flags.alice, "🇺🇸")]:
        await user.react(message, flag)
    [reply] = replies(flags.channel)
    assert reply.content == "-# Spanish → English\nI have a dog."
    assert reply.reference.message_id == message.id
    assert not reply.mentions


async def test_heading_is_in_the_flags_language(flags):
    await flags.alice.react(await flags.bob.send(flags.channel, "I have a dog."), "🇲🇽")
    assert flags.channel.last_message.content == "-# inglés → español\nTengo un perro."


@pytest.mark.parametrize("emoji", ["👍", "🇯🇵", "🇪🇸", "🇦🇶"])
async def test_reactions_that_ask_for_nothing(flags, emoji):
    await flags.alice.react(await flags.bob.send(flags.channel, "Tengo un perro."), emoji)
    assert not replies(flags.channel)


async def test_read_only_channel_stays_quiet(flags):
    overwrites = {flags.alice: discord.PermissionOverwrite(send_messages=False)}
    news = flags.guild.create_text_channel("news", overwrites=overwrites)
    await flags.alice.react(await flags.bob.send(news, "Tengo un perro."), "🇬🇧")
    assert not replies(news)


async def test_a_failed_reply_can_be_asked_for_again(flags):
    message = await flags.bob.send(flags.channel, "Tengo un perro.")
    flags.env.inject_error("POST", "/channels/*/messages")
    await flags.alice.react(message, "🇬🇧")
    assert not replies(flags.channel)
    await flags.bob.react(message, "🇬🇧")
    assert len(replies(flags.channel)) == 1


async def test_host_without_the_intent_is_warned(monkeypatch, caplog):
    monkeypatch.setenv("NMT_BOT_FLAG_REACTIONS", "true")
    async with simulate(Host()):
        assert "Flag reactions stay off" in caplog.text


def test_languages_of_flags():
    assert list(map(language_of_flag, ["🇧🇷", "🇦🇷", "🇦🇹", "🇹🇼", "🇳🇴", "ES"])) == ["pt", "es", "de", "zh", "no", None]
