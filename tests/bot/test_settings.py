import sqlite3
from contextlib import closing

import pytest

from nmt.errors import NmtError
from nmt_bot.settings import Settings
from nmt_bot.store import SCHEMA_VERSION, Preferences, Store
from tests.bot.simulated import Host, simulate


async def test_save_show_and_clear(world):
    reply = (await world.slash("settings", language="Spanish", timezone="madrid", order="DMY")).response
    assert reply.ephemeral
    assert reply.content.splitlines() == [
        "Saved.",
        "- Translate into: Spanish",
        "- Time zone: Europe/Madrid",
        "- Date order: Day first (DMY)",
        "- This server's language: not set",
    ]
    assert "Madrid" not in await world.say("settings", world.bob)
    cleared = await world.say("settings", timezone="None", order="none")
    assert "Translate into: Spanish\n- Time zone: not set\n- Date order: not set" in cleared


async def test_one_bad_value_saves_nothing(world):
    assert "Narnia" in await world.say("settings", language="es", timezone="Narnia")
    assert "No model is installed for German" in await world.say("settings", language="de", order="DMY")
    assert (await world.say("settings")).count("not set") == 4


async def test_erase_leaves_no_trace_in_the_file(world):
    await world.slash("settings", timezone="Kathmandu")
    assert b"Kathmandu" in Settings().database().read_bytes()
    reply = await world.say("settings", erase=True)
    assert reply.startswith("I erased all your settings.")
    assert reply.count("not set") == 4
    assert b"Kathmandu" not in Settings().database().read_bytes()


async def test_server_language_is_for_managers(world):
    assert "Manage Server" in await world.say("settings", server_language="es")
    assert "Manage Server" in (await world.alice.user.slash("settings", server_language="es")).response.content
    manager = world.join("carol", manage_guild=True)
    await world.slash("settings", manager, server_language="es")
    assert "This server's language: Spanish" in await world.say("settings")
    assert "This server's language: not set" in await world.say("settings", manager, server_language="none")


async def test_settings_outlive_the_bot():
    async with simulate(Host()) as world:
        await world.slash("settings", timezone="Tokyo")
        await world.bot.remove_cog("nmt-bot")
        await world.env.restart_bot(Host())
        assert "Asia/Tokyo" in await world.say("settings")


async def test_a_version_1_file_opens(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old")) as old:
        old.executescript("""
            CREATE TABLE users (id INTEGER PRIMARY KEY, language TEXT, timezone TEXT, date_order TEXT);
            CREATE TABLE servers (id INTEGER PRIMARY KEY, language TEXT NOT NULL);
            CREATE TABLE flagged (message INTEGER, language TEXT, PRIMARY KEY (message, language)) WITHOUT ROWID;
            CREATE TABLE synced (application INTEGER PRIMARY KEY, digest TEXT NOT NULL);
            INSERT INTO users VALUES (1, 'es', 'Europe/Madrid', 'DMY');
            INSERT INTO servers VALUES (2, 'en');
            PRAGMA user_version = 1;
        """)
    store = Store(tmp_path / "old")
    assert await store.preferences(1, 2) == Preferences("es", "Europe/Madrid", "DMY", "en")
    await store.close()


@pytest.mark.parametrize(
    ("sql", "message"),
    [(f"PRAGMA user_version = {SCHEMA_VERSION + 1}", "newer release"), ("CREATE TABLE orders (id)", "another program")],
)
def test_a_foreign_file_is_left_alone(tmp_path, sql, message):
    with closing(sqlite3.connect(path := tmp_path / "file")) as other:
        other.execute(sql)
    before = path.read_bytes()
    with pytest.raises(NmtError, match=message):
        Store(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("NMT_BOT_MAX_FILES", "0"),
        ("NMT_BOT_FLAG_REACTIONS", "perhaps"),
        ("NMT_BOT_NAMES", "tr"),
        ("NMT_BOT_NAMES", "translate=Two Words"),
        ("NMT_BOT_NAMES", "translate=date"),
        ("NMT_BOT_NAMES", "settings="),
        ("NMT_BOT_NAMES", "menu=" + "x" * 33),
    ],
)
def test_a_bad_setting_is_named(variable, value):
    with pytest.raises(NmtError, match=f"{variable} is not valid"):
        Settings.from_environment({variable: value})
