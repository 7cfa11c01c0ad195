"""Which languages are installed, what users call them, and which one a flag stands for."""

import asyncio
from collections.abc import Awaitable, Collection, Iterable
from functools import cache

import discord
from babel.languages import get_official_languages
from discord.app_commands import Choice

from nmt.errors import NmtError
from nmt.translation.languages import language_code
from nmt_bot.limits import MAX_CHOICES
from nmt_bot.store import Preferences
from nmt_bot.texts import ProblemError, Texts, folded, language_of, literal, texts_for
from nmt_worker.client import Client

_SUGGEST_WITHIN_S = 2  # autocomplete cannot be deferred, and Discord waits 3 s
_FLAG_LETTERS = {chr(0x1F1E6 + n): chr(ord("A") + n) for n in range(26)}


class Languages:
    """The languages that the client's models serve now."""

    def __init__(self, client: Client) -> None:
        self._client = client

    async def sources(self) -> set[str]:
        """Return the languages that can be translated from."""
        return {way.partition("-")[0] for way in await self._client.directions_async()}

    async def targets(self) -> set[str]:
        """Return the languages that can be translated into."""
        return {way.partition("-")[2] for way in await self._client.directions_async()}

    async def suggest_source(self, interaction: discord.Interaction, typed: str) -> list[Choice[str]]:
        """Complete a language to translate from."""
        return await _suggest(self.sources(), typed, texts_for(interaction.locale))

    async def suggest_target(self, interaction: discord.Interaction, typed: str) -> list[Choice[str]]:
        """Complete a language to translate into."""
        return await _suggest(self.targets(), typed, texts_for(interaction.locale))


async def _suggest(installed: Awaitable[set[str]], typed: str, texts: Texts) -> list[Choice[str]]:
    try:
        codes = await asyncio.wait_for(installed, _SUGGEST_WITHIN_S)
    except (NmtError, TimeoutError):
        return []  # the command itself will say what is wrong
    typed = folded(typed)
    matching = {code for name, code in _names(texts).items() if name.startswith(typed)}
    matching |= {code for code in codes if code.startswith(typed)}
    ranked = sorted(codes & matching, key=lambda code: (code != typed, folded(texts.language_name(code))))
    return [Choice(name=f"{texts.language_name(code)} ({code})", value=code) for code in ranked[:MAX_CHOICES]]


@cache
def _names(texts: Texts) -> dict[str, str]:
    """Return codes by name in Spanish, English and the user's language, but for names that are also codes."""
    tables = [
        {code: name for code, name in writer.locale.languages.items() if "_" not in code}
        for writer in (texts_for(discord.Locale.spain_spanish), texts_for(discord.Locale.american_english), texts)
    ]
    codes = tables[1].keys()
    return {folded(name): code for table in tables for code, name in table.items() if folded(name) not in codes}


def parse_language(typed: str, texts: Texts) -> str:
    """Return the code for "es", "es-MX", "Spanish" or "español (es)": autocomplete lets users submit any text."""
    names, name = _names(texts), folded(typed.partition("(")[0])
    try:
        return language_code(names.get(name) or name.replace(" ", "-"))
    except NmtError:
        raise ProblemError("unknown_language", typed=literal(typed)) from None


def require_installed(code: str, installed: Collection[str], texts: Texts) -> None:
    """Refuse a language that has no model, naming those that have."""
    if code not in installed:
        raise ProblemError("not_installed", language=texts.language_name(code), installed=listed(installed, texts))


def listed(codes: Iterable[str], texts: Texts) -> str:
    """Name the languages in alphabetical order."""
    return ", ".join(sorted(map(texts.language_name, codes), key=folded))


def preferred_targets(saved: Preferences, locale: discord.Locale, installed: Collection[str]) -> list[str]:
    """Return the installed languages that a user is likely to want, best first. There is always one."""
    wanted = (saved.language, language_of(locale), saved.server_language)
    usable = [code for code in wanted if code is not None and code in installed]
    return list(dict.fromkeys(usable)) or ["en" if "en" in installed else min(installed)]


def language_of_flag(emoji: str) -> str | None:
    """Return the most spoken official language of a flag's country, or None for any other emoji."""
    if len(emoji) != 2 or not set(emoji) <= _FLAG_LETTERS.keys():
        return None
    official = get_official_languages("".join(_FLAG_LETTERS[letter] for letter in emoji), de_facto=True)
    return language_code(official[0]) if official else None
