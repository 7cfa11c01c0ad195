"""docs/discord.md shows what the bot really says."""

import re
from pathlib import Path

import msgspec
import pytest

from nmt_bot.settings import Settings
from tests.bot.test_csv import MESSY

PAGE = (Path(__file__).parents[2] / "docs/discord.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(("command", "typed", "reply"), re.findall(r"```text\n/(\w+)(.*?)\n\n(.*?)\n```", PAGE, re.S))
async def test_replies_are_real(world, command, typed, reply):
    _, *parts = re.split(r" (\w+):", typed)
    options = {name: MESSY if name == "file" else value for name, value in zip(parts[::2], parts[1::2], strict=True)}
    assert (await world.say(command, **options)).replace("\N{NARROW NO-BREAK SPACE}", " ") == reply


async def test_every_command_and_setting_is_there(world):
    for name, command in world.definitions().items():
        if options := [each["name"] if each["required"] else f"[{each['name']}]" for each in command["options"]]:
            assert f"### `/{name} {' '.join(options)}`" in PAGE
            assert f"```text\n/{name} " in PAGE
    variables = {field.encode_name for field in msgspec.structs.fields(Settings) if field.name.startswith("bot_")}
    assert set(re.findall(r"\| `(NMT_BOT_\w+)` \|", PAGE)) == variables
