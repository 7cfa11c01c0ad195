"""/translate, and the Translate entry in a message's menu."""

import discord
from discord import app_commands

from nmt_bot.languages import parse_language, preferred_targets, require_installed
from nmt_bot.limits import MAX_OPTION
from nmt_bot.messages import is_unchanged, passages, present
from nmt_bot.services import Services
from nmt_bot.texts import ProblemError


class TranslateCommand:
    """Translates what a user typed, or a message that they picked."""

    def __init__(self, services: Services) -> None:
        self._services = services

    @app_commands.rename(source="from")
    async def slash(
        self,
        interaction: discord.Interaction,
        text: app_commands.Range[str, 1, MAX_OPTION],
        to: app_commands.Range[str, 1, 100] | None = None,
        source: app_commands.Range[str, 1, 100] | None = None,
        private: bool = False,
    ) -> None:
        """Translate typed text. Someone who writes in their own language and names no other wants the next one."""
        services = self._services
        async with services.conversation(interaction) as chat:
            services.count_request(interaction.user.id)
            to, source = (parse_language(typed, chat.texts) if typed else None for typed in (to, source))
            await chat.acknowledge(private=private)
            installed = await services.languages.targets()
            if source:
                require_installed(source, await services.languages.sources(), chat.texts)
            if to:
                require_installed(to, installed, chat.texts)
                targets = [to]
            else:
                targets = preferred_targets(await services.preferences(interaction), interaction.locale, installed)
                if len(others := installed - set(targets)) == 1:
                    targets += others
            for target in targets[:2]:
                outcomes = await services.client.translate_async([text], source, target)
                if not is_unchanged(outcomes):
                    break
            await chat.show(*present(outcomes, target, chat.texts))

    async def menu(self, interaction: discord.Interaction, message: discord.Message) -> None:
        """Translate a message into the reader's language, for them alone."""
        services = self._services
        async with services.conversation(interaction) as chat:
            services.count_request(interaction.user.id)
            if not (texts := passages(message)):
                raise ProblemError("no_text")
            await chat.acknowledge(private=True)
            saved = await services.preferences(interaction)
            target, *_ = preferred_targets(saved, interaction.locale, await services.languages.targets())
            await chat.show(*present(await services.client.translate_async(texts, None, target), target, chat.texts))
