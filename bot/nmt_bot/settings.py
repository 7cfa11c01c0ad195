"""The admin's settings: the client's, and the bot's own."""

import re
from pathlib import Path

from nmt.errors import NmtError
from nmt.user_data import data_folder
from nmt_worker import settings

MENU = "menu"  # the key of the message menu, beside those of the slash commands
DEFAULT_NAMES = {"translate": "translate", "date": "date", "csv": "csv", "settings": "settings", MENU: "Translate"}
_SLASH_NAME = re.compile(r"[-\w]*")
LONGEST_NAME = 32


class Settings(settings.Settings, frozen=True, kw_only=True):
    """Each field is read from the variable NMT_<FIELD>."""

    bot_database: str | None = None
    bot_flag_reactions: bool = False
    bot_names: str = ""  # such as "translate=tr,csv="; an empty name leaves the command out
    bot_requests_per_minute: settings.Positive = 30  # for each user
    bot_max_files: settings.Positive = 2  # being worked on at once
    bot_max_file_mb: settings.Positive = 8

    def __post_init__(self) -> None:
        self.command_names()

    def database(self) -> Path:
        """Return the path of the SQLite file."""
        return Path(self.bot_database or data_folder() / "settings.sqlite3").expanduser()

    def command_names(self) -> dict[str, str]:
        """Return the name of each command that is wanted, by its key."""
        names = dict(DEFAULT_NAMES)
        for pair in filter(str.strip, self.bot_names.split(",")):
            key, equals, name = (part.strip() for part in pair.partition("="))
            if not equals or key not in names:
                raise _bad_names(f"It looks like translate=tr,date=when, and can rename {', '.join(names)}")
            if len(name) > LONGEST_NAME:
                raise _bad_names(f"A name has at most {LONGEST_NAME} characters")
            if key != MENU and not (_SLASH_NAME.fullmatch(name) and name == name.lower()):
                raise _bad_names("A slash command's name has only small letters, digits, - and _")
            names[key] = name
        if not names["settings"]:
            raise _bad_names("The settings command cannot be left out, since users erase their data with it")
        slash_names = [name for key, name in names.items() if name and key != MENU]
        if len(set(slash_names)) < len(slash_names):
            raise _bad_names("Two commands would have the same name")
        return {key: name for key, name in names.items() if name}


def _bad_names(problem: str) -> NmtError:
    return NmtError(f"NMT_BOT_NAMES is not valid. {problem}.")
