"""Where added models and the bot's settings are kept by default."""

import os
from pathlib import Path


def data_folder() -> Path:
    """Return our folder among the user's data, as the XDG specification places it."""
    return Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share").expanduser() / "nmt-bot"
