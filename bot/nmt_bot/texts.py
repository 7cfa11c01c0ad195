"""The bot's sentences, from the files in locales/, in the language of a user's Discord."""

import re
import tomllib
import unicodedata
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import babel
import discord
from babel.numbers import format_decimal

CATALOGUES: dict[str, dict[str, Any]] = {
    path.stem: tomllib.loads(path.read_text(encoding="utf-8"))
    for path in sorted((Path(__file__).parent / "locales").glob("*.toml"))
}
_CODES = {name: code for code, name in babel.Locale("en").languages.items()}
_MARKUP = r"[\\*~`|<\[@]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])"  # an underscore inside a word is no markup


class ProblemError(Exception):
    """Ends a command with one of the catalogue's sentences."""

    def __init__(self, key: str, **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.values = values


class Texts:
    """Writes for one locale. Sentences fall back to English; dates, numbers and names of languages do not."""

    def __init__(self, locale: discord.Locale) -> None:
        self.locale = babel.Locale.parse(locale.value, sep="-")
        self.catalogue = CATALOGUES.get(language_of(locale), CATALOGUES["en"])

    def __call__(self, key: str, **values: object) -> str:
        """Return a sentence, with its blanks filled."""
        sentence: str = self.catalogue["replies"][key]
        return sentence.format(**{name: self._written(value) for name, value in values.items()})

    def _written(self, value: object) -> object:
        return format_decimal(value, locale=self.locale) if isinstance(value, int) else value

    def relay(self, english: str) -> str:
        """Return one of the library's messages in this language, or as it is if the catalogue lacks it."""
        writers: dict[str, Callable[[str], str]] = {"": str, "language": self.language_name, "message": self.relay}
        for template, ours in self.catalogue["library"].items():
            parts = re.split(r"\{(\w*)\}", template)  # words and blanks, by turns
            if match := re.fullmatch("(.+?)".join(map(re.escape, parts[::2])), english):
                blanks = zip(parts[1::2], match.groups(), strict=True)
                return str(ours.format(*(writers[kind](text) for kind, text in blanks)))
        return english

    def language_name(self, language: str) -> str:
        """Return the name of a language that is given by its code or its English name."""
        return str(self.locale.languages.get(_CODES.get(language, language), language))


texts_for = cache(Texts)


def language_of(locale: discord.Locale) -> str:
    """Return the code of a Discord locale's language."""
    return locale.value.partition("-")[0]


def folded(text: str) -> str:
    """Reduce a name to what a search compares: no capitals, accents or underscores."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("_", " "))
    return " ".join("".join(letter for letter in letters if not unicodedata.combining(letter)).split())


def literal(text: str) -> str:
    """Make someone's text show as it was written, within one line of a message."""
    return re.sub(_MARKUP, r"\\\g<0>", " ".join(text.split()))
