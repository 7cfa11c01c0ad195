"""Commands that carry their own localisations.

A tree has room for one Translator, and it is the host's. So these commands put their names and descriptions
in every language straight into the payload that is synced.
"""

from collections.abc import Callable
from typing import Any

import discord
from discord import app_commands

from nmt_bot.settings import DEFAULT_NAMES, MENU
from nmt_bot.texts import CATALOGUES, Texts, language_of

# The entries for commands, by Discord locale.
_LOCALIZED = {
    locale.value: CATALOGUES[language]["commands"]
    for locale in discord.Locale
    if (language := language_of(locale)) in CATALOGUES.keys() - {"en"}
}
_ANYWHERE = app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=True)


class SlashCommand(app_commands.Command[Any, ..., None]):
    """A slash command, described by the catalogues' entries for its key."""

    def __init__(self, key: str, name: str, callback: Callable[..., Any], **completers: Callable[..., Any]) -> None:
        english = CATALOGUES["en"]["commands"][key]
        super().__init__(name=name, description=english["description"], callback=callback, allowed_contexts=_ANYWHERE)
        self.key = key
        descriptions = {each.name: english["options"][each.display_name]["description"] for each in self.parameters}
        app_commands.describe(**descriptions)(self)
        for parameter, completer in completers.items():
            self.autocomplete(parameter)(completer)

    def to_dict(self, tree: app_commands.CommandTree[Any]) -> dict[str, Any]:
        """Return the definition in every language."""
        return _completed(super().to_dict(tree), self.key, tree)

    async def get_translated_payload(self, tree: app_commands.CommandTree[Any], translator: object) -> dict[str, Any]:
        """Return the same under a host's translator."""
        return self.to_dict(tree)


class MessageMenu(app_commands.ContextMenu):
    """The entry in a message's Apps menu."""

    def __init__(self, name: str, callback: Callable[..., Any]) -> None:
        super().__init__(name=name, callback=callback, allowed_contexts=_ANYWHERE)

    def to_dict(self, tree: app_commands.CommandTree[Any]) -> dict[str, Any]:
        """Return the definition in every language."""
        return _completed(super().to_dict(tree), MENU, tree)

    async def get_translated_payload(self, tree: app_commands.CommandTree[Any], translator: object) -> dict[str, Any]:
        """Return the same under a host's translator."""
        return self.to_dict(tree)


def allows_user_install(client: discord.Client) -> bool:
    """Return False if the app is known to be for servers only. Discord then refuses user-installable commands."""
    app = client.application
    return app is None or app.guild_integration_config is None or app.user_integration_config is not None


def name_as_shown(key: str, name: str, texts: Texts) -> str:
    """Return what a command is called in a user's Discord."""
    return str(texts.catalogue["commands"][key].get("name", name)) if name == DEFAULT_NAMES[key] else name


def _completed(payload: dict[str, Any], key: str, tree: app_commands.CommandTree[Any]) -> dict[str, Any]:
    payload["integration_types"] = [0, 1] if allows_user_install(tree.client) else [0]
    entries = {locale: commands[key] for locale, commands in _LOCALIZED.items()}
    _localize(payload, entries)
    if payload["name"] != DEFAULT_NAMES[key]:  # a name that was chosen holds in every language
        del payload["name_localizations"]
    for option in payload.get("options", ()):
        _localize(option, {locale: entry["options"][option["name"]] for locale, entry in entries.items()})
        for choice in option.get("choices", ()):
            choice["name"] = CATALOGUES["en"]["commands"]["choices"][choice["value"]]
            choice["name_localizations"] = {
                locale: commands["choices"][choice["value"]] for locale, commands in _LOCALIZED.items()
            }
    return payload


def _localize(payload: dict[str, Any], entries: dict[str, dict[str, str]]) -> None:
    for field in payload.keys() & {"name", "description"}:
        payload[f"{field}_localizations"] = {locale: entry[field] for locale, entry in entries.items()}
