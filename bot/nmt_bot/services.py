"""What every command works with."""

import asyncio
import math
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any, Self

import discord
from discord.ext.commands import CooldownMapping

from nmt_bot.conversation import Conversation
from nmt_bot.languages import Languages
from nmt_bot.settings import Settings
from nmt_bot.store import Preferences, Store
from nmt_bot.texts import ProblemError
from nmt_bot.zones import Zones
from nmt_worker.client import connect


class Services:
    """The client, the store and the limits, with the commands that are running on them."""

    def __init__(self, settings: Settings) -> None:
        """Open the store and read the tables of time zones. This blocks, but contacts nothing."""
        self.settings = settings
        self.names = settings.command_names()  # the extension changes those that its host has taken
        self.zones = Zones()
        self.client = connect(settings)
        self.languages = Languages(self.client)
        self.store = Store(settings.database())
        self._rates: CooldownMapping[int] = CooldownMapping.from_cooldown(settings.bot_requests_per_minute, 60, int)
        self._running: set[asyncio.Task[Any]] = set()

    @classmethod
    async def open(cls, settings: Settings) -> Self:
        """Start without blocking the event loop."""
        return await asyncio.to_thread(cls, settings)

    async def close(self) -> None:
        """End the commands that are running, then close the client and the store."""
        running = list(self._running)
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)
        await asyncio.to_thread(self.client.close)
        await self.store.close()

    async def preferences(self, interaction: discord.Interaction) -> Preferences:
        """Return the saved choices that apply to an interaction."""
        return await self.store.preferences(interaction.user.id, interaction.guild_id)

    def count_request(self, user: int) -> None:
        """Count one request against a user's allowance, and refuse it if that is spent."""
        if wait_s := self._rates.update_rate_limit(user, discord.utils.utcnow().timestamp()):
            raise ProblemError("too_fast", seconds=math.ceil(wait_s))

    @contextmanager
    def running(self) -> Iterator[None]:
        """Have `close` cancel the block."""
        task = asyncio.current_task()
        assert task is not None
        self._running.add(task)
        try:
            yield
        finally:
            self._running.discard(task)

    @asynccontextmanager
    async def conversation(self, interaction: discord.Interaction) -> AsyncIterator[Conversation]:
        """Run a command. Any failure ends as a sentence for its user, and none reaches the host's error handler."""
        chat = Conversation(interaction)
        with self.running():
            try:
                yield chat
            except asyncio.CancelledError:
                await chat.fail(ProblemError("stopping"))
                raise
            except Exception as error:
                await chat.fail(error)
