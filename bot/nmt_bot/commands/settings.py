"""/settings: show, change and erase what is remembered."""

from typing import Literal

import discord
from discord import app_commands

from nmt_bot.conversation import Conversation
from nmt_bot.languages import parse_language, require_installed
from nmt_bot.services import Services
from nmt_bot.store import Choice
from nmt_bot.texts import ProblemError, folded, literal

_NONE = "none"  # the value that clears a setting
_WORDS_FOR_NONE = {_NONE, "ninguno", "ninguna"}


class SettingsCommand:
    """Changes the settings that are given, all or none of them, and shows the result."""

    def __init__(self, services: Services) -> None:
        self._services = services

    async def slash(
        self,
        interaction: discord.Interaction,
        language: app_commands.Range[str, 1, 100] | None = None,
        timezone: app_commands.Range[str, 1, 100] | None = None,
        order: Literal["DMY", "MDY", "YMD", "none"] | None = None,
        server_language: app_commands.Range[str, 1, 100] | None = None,
        erase: bool = False,
    ) -> None:
        """Answer privately."""
        services, user = self._services, interaction.user.id
        async with services.conversation(interaction) as chat:
            services.count_request(user)
            await chat.acknowledge(private=True)
            changes: dict[Choice, str | None] = {}
            if language:
                changes["language"] = await self._language(language, chat)
            if timezone:
                changes["timezone"] = None if _clears(timezone) else services.zones.parse(timezone)
            if order:
                changes["date_order"] = None if _clears(order) else order
            if server_language:
                if interaction.guild_id is None or not interaction.permissions.manage_guild:
                    raise ProblemError("managers_only")
                code = await self._language(server_language, chat)
                await services.store.save_server_language(interaction.guild_id, code)
            if erase:
                await services.store.erase(user)
            for choice, value in changes.items():
                await services.store.save(user, choice, value)
            heading = "saved" if changes or server_language else "erased" if erase else "your_settings"
            await chat.show(chat.texts(heading), await self._describe(chat))

    async def _language(self, typed: str, chat: Conversation) -> str | None:
        if _clears(typed):
            return None
        code = parse_language(typed, chat.texts)
        require_installed(code, await self._services.languages.targets(), chat.texts)
        return code

    async def _describe(self, chat: Conversation) -> str:
        saved, texts = await self._services.preferences(chat.interaction), chat.texts
        values = {
            "language": saved.language and texts.language_name(saved.language),
            "timezone": saved.timezone and literal(saved.timezone),
            "order": saved.date_order and texts.catalogue["commands"]["choices"][saved.date_order],
        }
        if chat.interaction.guild_id is not None:
            values["server_language"] = saved.server_language and texts.language_name(saved.server_language)
        return "\n".join(f"- {texts(f'setting_{key}')}: {value or texts('not_set')}" for key, value in values.items())


def _clears(typed: str) -> bool:
    return folded(typed) in _WORDS_FOR_NONE
