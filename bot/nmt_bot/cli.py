"""The `nmt-bot` command: the extension in a bot of its own."""

import asyncio
import hashlib
import json
import os
import signal
from contextlib import suppress

import aiohttp
import click
import discord
from discord.ext.commands import Bot, when_mentioned

from nmt.errors import NmtError
from nmt_bot.conversation import log
from nmt_bot.definitions import allows_user_install
from nmt_bot.extension import Extension
from nmt_bot.limits import NO_PINGS
from nmt_bot.services import Services
from nmt_bot.settings import Settings
from nmt_worker.errors import NoWorkerError

# Commands answer through their interactions, which takes no permission. Only flag reactions need these.
_FLAG_PERMISSIONS = discord.Permissions(
    view_channel=True,
    read_message_history=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
)


class StandaloneBot(Bot):
    """A bot with nothing but the extension, which asks Discord for no more than it needs."""

    def __init__(self, services: Services) -> None:
        flags = services.settings.bot_flag_reactions
        intents = discord.Intents(guilds=True, guild_reactions=flags, message_content=flags)
        super().__init__(
            when_mentioned, help_command=None, intents=intents, allowed_mentions=NO_PINGS, max_messages=None
        )
        self._services = services

    async def setup_hook(self) -> None:
        """Add the commands, sync them if they have changed, and print the links that install the app."""
        assert self.application_id is not None
        await self.add_cog(Extension(self, self._services))
        await self._sync_if_changed(self.application_id)
        flags = self._services.settings.bot_flag_reactions
        permissions = _FLAG_PERMISSIONS if flags else discord.Permissions.none()
        click.echo(f"Add the bot to a server: {discord.utils.oauth_url(self.application_id, permissions=permissions)}")
        if allows_user_install(self):
            link = discord.utils.oauth_url(self.application_id, scopes=["applications.commands"])
            click.echo(f"Add it to your account:  {link}&integration_type=1")

    async def _sync_if_changed(self, application: int) -> None:
        definitions = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        digest = hashlib.sha256(json.dumps(definitions, sort_keys=True).encode()).hexdigest()
        # The names are compared too, in case another program has used the token since.
        names = {command.name for command in await self.tree.fetch_commands()}
        store = self._services.store
        if names != {each["name"] for each in definitions} or not await store.is_synced(application, digest):
            await self.tree.sync()
            await store.mark_synced(application, digest)
            log.info("Sent the commands to Discord.")


async def prepare() -> StandaloneBot:
    """Check the settings, the store and Redis first, since Discord resets the token of a bot that logs in too often."""
    services = await Services.open(Settings.from_environment())
    try:
        await services.client.directions_async()
    except NoWorkerError as error:
        log.warning("%s", error)  # one may be still loading its models, and commands say so meanwhile
    except NmtError:
        await services.close()
        raise
    return StandaloneBot(services)


async def serve(bot: StandaloneBot, token: str) -> None:
    """Run the bot until it is told to stop."""
    task = asyncio.current_task()
    assert task is not None
    with suppress(NotImplementedError):  # on Windows
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    try:
        async with bot:
            await bot.start(token)
    except discord.LoginFailure:
        raise NmtError("Discord refused DISCORD_TOKEN. Reset it on the developer portal's Bot page.") from None
    except discord.PrivilegedIntentsRequired:
        raise NmtError(
            "Flag reactions need the Message Content intent. "
            "Turn it on on the developer portal's Bot page, or unset NMT_BOT_FLAG_REACTIONS."
        ) from None
    except (aiohttp.ClientError, discord.HTTPException, discord.GatewayNotFound) as error:
        raise NmtError(f"Cannot start the bot on Discord: {error}") from None


async def _start(token: str) -> None:
    await serve(await prepare(), token)


@click.command()
@click.version_option(package_name="nmt-bot")
def main() -> None:
    """Run the Discord bot, with the token in DISCORD_TOKEN and the NMT_* settings."""
    token = os.environ.get("DISCORD_TOKEN", "").strip()
    if not token:
        raise click.ClickException("Set DISCORD_TOKEN to the token from the developer portal's Bot page.")
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # the bot has no use for voice
    discord.utils.setup_logging()
    try:
        asyncio.run(_start(token))
    except NmtError as error:
        raise click.ClickException(str(error)) from None
    except (KeyboardInterrupt, asyncio.CancelledError):
        log.info("Stopped.")
