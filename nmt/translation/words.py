"""The everyday words and the chat shorthand in words.toml."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def common(language: str) -> frozenset[str]:
    """Return the language's commonest words in chat, in lower case."""
    return frozenset(_tables()["common"].get(language, "").split())


def shorthand(language: str) -> dict[str, str]:
    """Return what each abbreviation stands for."""
    table: dict[str, str] = _tables()["shorthand"].get(language, {})
    return table


@cache
def languages_by_word() -> dict[str, list[str]]:
    """Return the languages in which each word is common, or is shorthand."""
    languages: dict[str, list[str]] = {}
    for language in _tables()["common"]:
        for word in {*common(language), *shorthand(language)}:
            languages.setdefault(word, []).append(language)
    return languages


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
