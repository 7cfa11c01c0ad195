"""Discord's limits and our own, including those that simcord does not enforce."""

import asyncio
import json
import logging
import re
import sqlite3
from string import Formatter
from unittest import mock

import discord
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.dates import reasons
from nmt_bot import languages
from nmt_bot.limits import fit
from nmt_bot.texts import CATALOGUES, texts_for
from tests.bot.simulated import Gate, Host, simulate, units


@pytest.mark.parametrize(
    ("command", "method", "text"), [("translate", "translate", "Tengo un perro."), ("date", "date", "3 May 1979")]
)
async def test_acknowledged_before_the_work_which_is_off_the_loop(world, monkeypatch, command, method, text):
    client = world.services.client
    monkeypatch.setattr(client, method, gate := Gate(getattr(client, method)))
    result = await world.start(command, text=text)
    await gate.reached()
    deferred = result.deferred
    gate.opened.set()
    await world.env.settle()
    assert deferred
    assert re.search("dog|1979-05-03", result.response.content)


async def test_the_store_and_the_list_of_models_are_read_off_the_loop(world, monkeypatch):
    services = world.services
    gates = [Gate(services.client.directions), Gate(services.store._connection.execute)]
    for gate in gates:
        gate.opened.set()
    monkeypatch.setattr(services.client, "directions", gates[0])
    connection = mock.Mock(sqlite3.Connection, execute=gates[1], close=services.store._connection.close)
    monkeypatch.setattr(services.store, "_connection", connection)
    assert "Translate into: Spanish" in await world.say("settings", language="es")


async def test_autocomplete_does_not_wait_for_a_slow_queue(world, monkeypatch):
    monkeypatch.setattr(languages, "_SUGGEST_WITHIN_S", 0)
    monkeypatch.setattr(world.services.client, "directions_async", asyncio.Event().wait)
    assert await world.suggest("translate", "to", "") == []
    assert world.env.http_requests[-1].json["data"] == {"choices": []}


async def test_rate_limit_is_per_user_and_passes(monkeypatch):
    monkeypatch.setenv("NMT_BOT_REQUESTS_PER_MINUTE", "2")
    async with simulate(Host()) as world:
        await world.slash("translate", text="Hola.")
        await world.slash("date", text="3 May 1979")
        await world.env.advance_time(20)
        reply = (await world.slash("translate", text="Hola.")).response
        assert reply.content == "You are sending requests too quickly. Try again in 40 s."
        assert reply.ephemeral
        assert "1979-05-03" in await world.say("date", world.bob, text="3 May 1979")
        await world.env.advance_time(41)
        assert "1979-05-03" in await world.say("date", text="3 May 1979")


@pytest.mark.parametrize(
    ("method", "path", "code"),
    [("POST", "/interactions/*", 10062), ("PATCH", "/webhooks/*", 10015), ("PATCH", "/webhooks/*", 50027)],
)
async def test_expired_token_is_only_logged(world, caplog, method, path, code):
    world.env.inject_error(method, path, status=404, code=code)
    await world.slash("translate", text="Tengo un perro.")
    assert "expired before it could be answered" in caplog.text


async def test_automod(world):
    world.env.inject_error("PATCH", "/webhooks/*", status=400, code=200000)
    assert await world.say("translate", text="Tengo un perro.") == "This server's AutoMod blocked my answer."


async def test_unexpected_error_is_a_sentence_and_logs_no_text(world, monkeypatch, caplog):
    def broken(texts, *_):
        raise ValueError(texts)

    caplog.set_level(logging.INFO)
    monkeypatch.setattr(world.services.client, "translate", broken)
    assert (await world.say("translate", text="secreto")).startswith("Something went wrong on my side.")
    assert "ValueError" in caplog.text
    assert "secreto" not in caplog.text


@settings(derandomize=True, deadline=None)
@given(st.sampled_from([0, 30, 1500, 2500]), st.sampled_from(["a", "🎉", "é\n"]), st.integers(1, 5000))
def test_output_fits_and_is_never_cut(heading_length, piece, count):
    heading, body = "h" * heading_length, piece * count
    reply = fit(texts_for(discord.Locale.spain_spanish), heading, body)
    embedded = [embed.description for embed in reply.embeds]
    assert units(reply.content or "") <= 2000
    assert all(units(text) <= 4096 for text in embedded)
    parts = [reply.content or "", *embedded, *(file.fp.read().decode() for file in reply.files)]
    assert any(heading in part for part in parts)
    assert any(body in part for part in parts)


def test_a_file_keeps_spoilers_hidden():
    [file] = fit(texts_for(discord.Locale.american_english), "", "||He dies.|| " * 500).files
    assert file.spoiler


def parts(definition):
    yield definition
    for option in definition.get("options", []):
        yield from parts(option)


async def test_definitions_are_within_limits_in_both_languages(world):
    definitions = world.definitions()
    assert list(definitions) == ["translate", "date", "csv", "settings", "Translate"]
    for name, command in definitions.items():
        assert command["contexts"] == [0, 1, 2]
        assert command["integration_types"] == [0, 1]
        assert len(json.dumps(command, ensure_ascii=False)) <= 8000
        assert set(command["name_localizations"]) == {"es-ES", "es-419"}
        for part in parts(command) if name != "Translate" else []:
            for each in [part["name"], *part["name_localizations"].values()]:
                assert re.fullmatch(r"[-\w]{1,32}", each)
                assert each == each.lower()
            descriptions = [part["description"], *part["description_localizations"].values()]
            assert len(set(descriptions)) == 2
            assert all(10 <= units(each) <= 100 for each in descriptions)
            assert part["type"] != 3 or "choices" in part or part["max_length"] <= 6000
    assert definitions["date"]["name_localizations"]["es-419"] == "fecha"


def test_every_reason_for_refusing_a_date_is_in_spanish():
    constants = [value for name, value in vars(reasons).items() if name.isupper() and isinstance(value, str)]
    spanish = texts_for(discord.Locale.spain_spanish)
    missing = [reason for reason in [*constants, *reasons.FAULTS.values()] if spanish.relay(reason) == reason]
    assert not missing, "Add these under [library] in bot/nmt_bot/locales/es.toml."


def test_catalogues_have_the_same_sentences_and_blanks():
    def blanks(sentence):
        return sorted(field for _, field, _, _ in Formatter().parse(sentence) if field is not None)

    english, spanish = (
        {key: blanks(text) for key, text in CATALOGUES[code]["replies"].items()} for code in ("en", "es")
    )
    assert spanish == english
