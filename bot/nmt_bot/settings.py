"""The admin's settings, read from the environment."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from nmt.errors import NmtError

MENU = "menu"  # the message menu, which is shown as "Translate"
COMMANDS = ("translate", "date", "csv", "settings", MENU)
_SLASH_NAME = re.compile(r"[-\w]{1,32}")
_SWITCH = {"1": True, "true": True, "yes": True, "on": True, "0": False, "false": False, "no": False, "off": False}


def _default_database() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "nmt-bot" / "settings.sqlite3"


@dataclass(frozen=True)
class Settings:
    """Each field is set by `NMT_BOT_` and its name in capitals. An empty variable counts as unset."""

    database: Path = field(default_factory=_default_database)
    flag_reactions: bool = False
    names: Mapping[str, str] = field(default_factory=dict)  # new names for COMMANDS; an empty one leaves it out
    requests_per_minute: int = 30  # for each user
    max_files: int = 2  # being worked on at once
    max_file_mb: int = 8

    @classmethod
    def from_environment(cls) -> Self:
        """Read the settings, and refuse a bad one by name."""
        parsers = {
            "database": lambda text: Path(text).expanduser(),
            "flag_reactions": _switch,
            "names": _names,
            "requests_per_minute": _count,
            "max_files": _count,
            "max_file_mb": _count,
        }
        values = {}
        for name, parse in parsers.items():
            variable = f"NMT_BOT_{name.upper()}"
            if text := os.environ.get(variable, "").strip():
                try:
                    values[name] = parse(text)
                except ValueError as error:
                    raise NmtError(f"{variable} is {text!r}, but {error}.") from None
        return cls(**values)


def _switch(text: str) -> bool:
    if text.lower() not in _SWITCH:
        raise ValueError("it must be true or false")
    return _SWITCH[text.lower()]


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ValueError("it must be a whole number, 1 or more")
    return int(text)


def _names(text: str) -> dict[str, str]:
    names = {}
    for pair in filter(str.strip, text.split(",")):
        command, equals, name = (part.strip() for part in pair.partition("="))
        if not equals or command not in COMMANDS:
            raise ValueError(f"it must look like translate=tr,date=when, using {', '.join(COMMANDS)}")
        if len(name) > 32 or (name and command != MENU and not (_SLASH_NAME.fullmatch(name) and name == name.lower())):
            raise ValueError("a name has at most 32 characters, and a slash command's has no capitals or spaces")
        names[command] = name
    taken = [name for command in COMMANDS if command != MENU and (name := names.get(command, command))]
    if len(set(taken)) < len(taken):
        raise ValueError("two commands would have the same name")
    return names
