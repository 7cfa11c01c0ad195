"""The cog that puts the commands into a bot's tree, and takes them out again."""

import discord
from discord import app_commands
from discord.ext.commands import Bot, Cog

from nmt_bot.commands.csv import CsvCommand
from nmt_bot.commands.date import DateCommand
from nmt_bot.commands.settings import SettingsCommand
from nmt_bot.commands.translate import TranslateCommand
from nmt_bot.conversation import log
from nmt_bot.definitions import MessageMenu, SlashCommand
from nmt_bot.flags import FlagReactions
from nmt_bot.services import Services
from nmt_bot.settings import LONGEST_NAME, MENU


class Extension(Cog, name="nmt-bot"):
    """Translates text, and turns human-written dates into ISO 8601."""

    def __init__(self, bot: Bot, services: Services) -> None:
        self._bot = bot
        self.services = services
        self._flags = FlagReactions(bot, services)

    async def cog_load(self) -> None:
        """Add each command that is wanted, and the listener for flags."""
        tree, names = self._bot.tree, self.services.names
        for key, name in names.items():
            if tree.get_command(name, type=_kind(key)):
                names[key] = name = (f"NMT {name}" if key == MENU else f"nmt-{name}")[:LONGEST_NAME]
                log.warning("The host has a command of the same name, so ours is %r. NMT_BOT_NAMES changes it.", name)
            try:
                tree.add_command(self._build(key, name))
            except (app_commands.CommandLimitReached, app_commands.CommandAlreadyRegistered) as error:
                log.warning("%r is left out: %s", name, error)
        if self.services.settings.bot_flag_reactions:
            if self._bot.intents.message_content:
                self._bot.add_listener(self._flags.on_raw_reaction_add)
            else:
                log.warning("Flag reactions stay off: they need a host with the message_content intent.")

    async def cog_unload(self) -> None:
        """Remove what was added, and end what is running."""
        self._bot.remove_listener(self._flags.on_raw_reaction_add)
        for key, name in self.services.names.items():
            if isinstance(self._bot.tree.get_command(name, type=_kind(key)), SlashCommand | MessageMenu):
                self._bot.tree.remove_command(name, type=_kind(key))
        await self.services.close()

    def _build(self, key: str, name: str) -> SlashCommand | MessageMenu:
        services = self.services
        source, target = services.languages.suggest_source, services.languages.suggest_target
        zone = services.zones.suggest
        match key:
            case "translate":
                return SlashCommand(key, name, TranslateCommand(services).slash, to=target, source=source)
            case "date":
                return SlashCommand(key, name, DateCommand(services).slash, timezone=zone)
            case "csv":
                return SlashCommand(key, name, CsvCommand(services).slash, to=target)
            case "settings":
                callback = SettingsCommand(services).slash
                return SlashCommand(key, name, callback, language=target, timezone=zone, server_language=target)
            case _:
                return MessageMenu(name, TranslateCommand(services).menu)


def _kind(key: str) -> discord.AppCommandType:
    return discord.AppCommandType.message if key == MENU else discord.AppCommandType.chat_input
