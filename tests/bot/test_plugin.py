"""The extension in someone else's bot."""

import subprocess
import sys

import discord
from discord import app_commands

from tests.bot.simulated import Host, simulate


class Shouting(app_commands.Translator):
    async def translate(self, string, locale, context):
        return string.message.upper() if context.location.name == "command_description" else None


class BusyHost(Host):
    """Has a /translate, a Translate menu and a translator of its own."""

    menus = ("Translate",)

    async def setup_hook(self):
        @self.tree.command()
        async def translate(interaction: discord.Interaction):
            await interaction.response.send_message("the host's", allowed_mentions=discord.AllowedMentions.none())

        async def menu(interaction: discord.Interaction, message: discord.Message): ...

        for name in self.menus:
            self.tree.add_command(app_commands.ContextMenu(name=name, callback=menu))
        await self.tree.set_translator(Shouting())
        self.before = self.state()
        await self.load_extension("nmt_bot")

    def state(self):
        listeners = {event: list(found) for event, found in self.extra_events.items() if found}
        return self.tree.get_commands(), listeners, dict(self.cogs), self.tree.translator


async def test_the_host_keeps_its_names_sync_and_translator():
    async with simulate(BusyHost()) as world:
        assert world.syncs() == 0
        assert isinstance(world.bot.tree.translator, Shouting)
        await world.bot.tree.sync()
        assert await world.say("translate") == "the host's"
        assert "I have a dog." in await world.say("nmt-translate", text="Tengo un perro.")
        definitions = world.definitions()
        assert {"Translate", "NMT Translate"} <= set(definitions)
        assert "name_localizations" not in definitions["nmt-translate"]
        assert definitions["date"]["description_localizations"]["es-ES"].startswith("Convierte")


async def test_unload_restores_the_host_and_reload_works(monkeypatch):
    monkeypatch.setenv("NMT_BOT_FLAG_REACTIONS", "true")
    async with simulate(BusyHost(message_content=True)) as world:
        handler = world.bot.tree.on_error
        await world.bot.tree.sync()
        question = (await world.slash("date", text="03/04/2020")).response
        await world.bot.unload_extension("nmt_bot")
        assert "stopped before it could finish" in question.content
        assert not question.components
        assert world.bot.state() == world.bot.before
        await world.bot.load_extension("nmt_bot")
        await world.bot.reload_extension("nmt_bot")
        assert "1979-05-03" in await world.say("date", text="3 May 1979")
        assert world.bot.tree.on_error == handler


async def test_names_can_be_changed_and_commands_left_out(monkeypatch):
    monkeypatch.setenv("NMT_BOT_NAMES", "translate=tr, settings=prefs, csv=, menu=Read in my language")
    async with simulate(Host()) as world:
        assert set(world.definitions()) == {"tr", "date", "prefs", "Read in my language"}
        assert "I have a dog." in await world.say("tr", text="Tengo un perro.")
        assert "`/prefs`" in (await world.slash("date", text="tomorrow", timezone="UTC")).followups[0].content


async def test_host_with_no_room_for_a_menu(caplog):
    host = BusyHost()
    host.menus = tuple("ABCDE")
    async with simulate(host):
        assert "'Translate' is left out" in caplog.text
        assert host.tree.get_command("date")


async def test_app_for_servers_only_gets_no_user_install(world):
    world.bot.application._integration_types_config = {"0": {}}
    await world.bot.tree.sync()
    assert {tuple(command["integration_types"]) for command in world.definitions().values()} == {(0,)}


def test_host_whose_own_modules_are_called_bot_and_worker(tmp_path):
    (tmp_path / "worker.py").write_text("raise RuntimeError('This is the host\\'s module.')")
    (tmp_path / "bot.py").write_text(
        """
import asyncio, discord
from discord.ext import commands

async def main():
    async with commands.Bot("!", intents=discord.Intents.none()) as bot:  # it never logs in
        await bot.load_extension("nmt_bot")
        print(*(command.name for command in bot.tree.get_commands()))

asyncio.run(main())
"""
    )
    done = subprocess.run([sys.executable, "bot.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "translate date csv settings Translate\n", done.stderr
