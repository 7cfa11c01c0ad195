"""The one way to simcord, with checks for what it does not enforce. The benchmark uses it too."""

import asyncio
import threading
from contextlib import asynccontextmanager
from datetime import datetime
from unittest import mock

import discord
import simcord
from discord.ext import commands
from simcord import actors, interactions
from simcord.http import router

UPLOAD_LIMIT = 10 * 1024 * 1024  # Discord's; simcord announces 25 MiB and accepts anything
_PATIENCE_S = 25  # ends a test that would hang; simcord leaves longer timers to `advance_time`


def units(text):
    return len(text.encode("utf-16-le")) // 2


class Host(commands.Bot):
    """Someone else's bot, which lets everything ping."""

    def __init__(self, *, message_content=False):
        intents = discord.Intents.default()
        intents.message_content = message_content
        super().__init__("!", intents=intents, allowed_mentions=discord.AllowedMentions.all())

    async def setup_hook(self):
        await self.load_extension("nmt_bot")
        await self.tree.sync()


class World:
    """A server with a channel and two members. `locale` and `upload_limit` go into each later interaction."""

    def __init__(self, env):
        self.env = env
        self.locale = "en-US"
        self.upload_limit = UPLOAD_LIMIT
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("general")
        self.alice, self.bob = self.join("alice"), self.join("bob")

    @property
    def bot(self):
        return self.env.bot

    @property
    def services(self):
        return self.bot.get_cog("nmt-bot").services

    def join(self, name, **permissions):
        roles = [self.guild.create_role(name, permissions=discord.Permissions(**permissions))] if permissions else []
        return self.guild.add_member(self.env.create_user(name), roles=roles)

    async def slash(self, name, /, user=None, **options):
        return await (user or self.alice).slash(self.channel, name, **options)

    async def say(self, name, /, user=None, **options):
        """Run a command, and return the text of its reply."""
        return (await self.slash(name, user, **options)).response.content

    async def start(self, name, /, user=None, **options):
        """Send a command without waiting for the bot. simcord's own verbs allow only one at a time."""

        async def no_wait(**_): ...

        with mock.patch.object(self.env, "_settle_internal", no_wait):
            return await actors._slash(user or self.alice, self.channel, name, options)

    async def suggest(self, name, option, typed):
        return await self.alice.autocomplete(self.channel, name, option, typed)

    async def travel_to(self, iso):
        await self.env.advance_time((datetime.fromisoformat(iso) - self.env.now()).total_seconds())

    def skip(self, seconds):
        """Move Discord's clock while the bot is still at work."""
        self.env.backend.advance_clock(seconds)

    def definitions(self):
        """Return the synced commands, by name."""
        return {command["name"]: command for command in self.env.backend.commands[None].values()}

    def edits(self):
        """Return the text of each edit so far."""
        return [request.json["content"] for request in self.env.http_requests if request.method == "PATCH"]

    def syncs(self):
        return sum(request.method == "PUT" and request.path.endswith("/commands") for request in self.env.http_requests)


def _check_request(path, body, files, upload_limit):
    body = body if isinstance(body, dict) else {}
    message = body.get("data") or body
    if message.get("content") or message.get("embeds"):
        assert message["allowed_mentions"] == {"parse": []}, f"{path} may ping"
        assert units(message.get("content") or "") <= 2000
        assert all(units(embed.get("description", "")) <= 4096 for embed in message.get("embeds") or [])
    assert len(choices := message.get("choices", [])) <= 25
    assert all(1 <= units(choice[key]) <= 100 for choice in choices for key in ("name", "value"))
    assert sum(file.fp.getbuffer().nbytes for file in files or []) <= upload_limit


@asynccontextmanager
async def simulate(bot, on_request=None):
    """Run a bot on a simulated Discord. Leaving the block fails if any request broke one of Discord's limits."""
    world, broken = None, []
    base_payload, dispatch = interactions.base_payload, router.dispatch

    def realistic_payload(*arguments, **options):
        record, payload = base_payload(*arguments, **options)
        return record, payload | {"locale": world.locale, "attachment_size_limit": world.upload_limit}

    def checked_dispatch(backend, method, path, **request):
        try:
            if world:
                _check_request(path, request.get("json"), request.get("files"), world.upload_limit)
        except AssertionError as error:
            broken.append(error)
        if on_request:
            on_request(method, path)
        return dispatch(backend, method, path, **request)

    with (
        mock.patch.object(interactions, "base_payload", realistic_payload),
        mock.patch.object(router, "dispatch", checked_dispatch),
    ):
        env = simcord.Env(bot, settle_timeout=_PATIENCE_S)
        await env.start()
        try:
            yield (world := World(env))
        finally:
            await env.bot.remove_cog("nmt-bot")
            await env.shutdown()
    env._raise_errors_since(env._errors_acknowledged)  # none may reach the host's handlers, unless a test looked
    assert not broken


class Gate:
    """Holds up a call, on the thread that makes it, until the test lets it through."""

    def __init__(self, call):
        self._call = call
        self._reached, self.opened = threading.Event(), threading.Event()

    def __call__(self, *arguments):
        assert threading.current_thread() is not threading.main_thread(), "This call blocks the event loop."
        self._reached.set()
        assert self.opened.wait(_PATIENCE_S)
        return self._call(*arguments)

    async def reached(self):
        assert await asyncio.to_thread(self._reached.wait, _PATIENCE_S)


def controls(message):
    """Return the labels of a message's buttons and menu options."""
    items = [item for row in message.components for item in row["components"]]
    return [each["label"] for item in items for each in item.get("options", [item])]


async def pick(user, message, *labels):
    """Choose the options of a message's menu whose labels start like these."""
    [menu] = [item for row in message.components for item in row["components"] if "options" in item]
    values = [option["value"] for option in menu["options"] if option["label"].startswith(labels)]
    return await user.select(message, values, custom_id=menu["custom_id"])


async def files_of(message):
    return {attachment.filename: await attachment.read() for attachment in message.attachments}
