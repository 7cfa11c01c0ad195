from datetime import timedelta

import discord
import pytest

from nmt.translation import Refusal, Translation
from tests.bot.simulated import files_of

DOG = "Tengo un perro."


def answer_with(world, monkeypatch, *outcomes):
    """Stand in for the model, where a test needs an output that no input is sure to give."""
    monkeypatch.setattr(world.services.client, "translate", lambda *_: list(outcomes))


async def test_reply_names_the_languages(world):
    reply = (await world.slash("translate", text=DOG)).response
    assert reply.content == "-# Spanish → English\nI have a dog."
    assert not reply.ephemeral


async def test_private(world):
    assert (await world.slash("translate", text=DOG, private=True)).response.ephemeral


@pytest.mark.parametrize("to", ["es", "ES", "es-MX", "Spanish", "espanol", "Spanish (es)"])
async def test_language_may_be_typed(world, to):
    assert await world.say("translate", text="I have a dog.", to=to, **{"from": "english"}) == (
        f"-# English → Spanish\n{DOG}"
    )


async def test_spanish_user_gets_spanish(world):
    world.locale = "es-419"
    assert await world.say("translate", text="I have a dog.") == f"-# inglés → español\n{DOG}"


async def test_target_is_saved_language_then_locale_then_server_default(world):
    async def target():
        message = await world.bob.send(world.channel, DOG)
        reply = (await world.alice.context_menu(world.channel, "Translate", message)).response.content
        return "en" if "dog" in reply else "es"

    world.locale = "ja"  # which has no model
    assert await target() == "en"
    await world.slash("settings", world.join("carol", manage_guild=True), server_language="es")
    assert await target() == "es"
    world.locale = "en-GB"
    assert await target() == "en"
    await world.slash("settings", language="es")
    assert await target() == "es"


async def test_own_language_goes_into_the_other_one(world):
    assert await world.say("translate", text="I have a dog.") == f"-# English → Spanish\n{DOG}"


async def test_text_that_needs_no_translation_comes_back(world):
    assert await world.say("translate", text=DOG, to="es") == f"-# This is already in Spanish.\n{DOG}"
    assert await world.say("translate", text="🎉 123") == "-# There is nothing to translate here.\n🎉 123"


async def test_unknown_language_is_refused_privately_as_text(world):
    reply = (await world.slash("translate", text=DOG, to="**@everyone**")).response
    assert reply.ephemeral
    assert r"I do not know a language called “\*\*\@everyone\*\*”" in reply.content


@pytest.mark.parametrize("option", ["to", "from"])
async def test_language_without_a_model(world, option):
    reply = await world.say("translate", text=DOG, **{option: "German"})
    assert reply == "No model is installed for German. I have: English, Spanish."


async def test_text_in_a_language_without_a_model(world):
    german = "Ich habe heute leider keine Zeit, weil ich noch arbeiten muss."
    assert "nmt models add de-en" in await world.say("translate", text=german)
    world.locale = "es-ES"
    assert (await world.say("translate", text=german)).startswith("Esto parece alemán. Ningún modelo traduce")


async def test_unsure(world, monkeypatch):
    answer_with(world, monkeypatch, Translation("A dog.", "es", "model", unsure=True))
    assert await world.say("translate", text=DOG) == (
        "-# Spanish → English · ⚠️ The model is unsure of this translation.\nA dog."
    )


async def test_mentions_survive_and_ping_nobody(world):
    reply = (await world.slash("translate", text=f"@everyone {world.bob.mention} {DOG}")).response
    assert "@everyone" in reply.content
    assert world.bob.mention in reply.content
    assert not reply.message.mention_everyone


async def test_long_output_becomes_an_embed_and_then_a_file(world):
    reply = (await world.slash("translate", text=" ".join([DOG] * 200))).response
    assert reply.content == "-# Spanish → English"
    assert reply.embeds[0].description.count("I have a dog.") == 200
    reply = (await world.slash("translate", text=" ".join([DOG] * 370))).response
    assert "attached file" in reply.content
    assert (await files_of(reply))["reply.txt"].decode().count("I have a dog.") == 370


async def test_autocomplete(world):
    assert await world.suggest("translate", "to", "") == [
        {"name": "English (en)", "value": "en"},
        {"name": "Spanish (es)", "value": "es"},
    ]
    assert await world.suggest("translate", "from", "ESPAÑ") == [{"name": "Spanish (es)", "value": "es"}]
    assert await world.suggest("translate", "to", "ger") == []
    world.locale = "fr"
    assert await world.suggest("translate", "to", "ang") == [{"name": "anglais (en)", "value": "en"}]


async def test_autocomplete_over_a_hundred_languages(world, monkeypatch):
    codes = [f"{first}{second}" for first in "abcd" for second in "abcdefghijklmnopqrstuvwxy"]
    monkeypatch.setattr(world.services.client, "directions", lambda: {f"en-{code}": "model" for code in codes})
    assert len(await world.suggest("translate", "to", "")) == 25
    assert (await world.suggest("translate", "to", "de"))[0] == {"name": "German (de)", "value": "de"}


async def test_direct_message(world):
    result = await world.env.create_user("carol").slash("translate", text=DOG)
    assert "I have a dog." in result.response.content


async def menu(world, message):
    return (await world.alice.context_menu(world.channel, "Translate", message)).response


async def test_menu_answers_privately(world):
    reply = await menu(world, await world.bob.send(world.channel, DOG))
    assert reply.content == "-# Spanish → English\nI have a dog."
    assert reply.ephemeral


async def test_menu_reads_forwards(world):
    original = await world.bob.send(world.guild.create_text_channel("other"), DOG)
    assert "I have a dog." in (await menu(world, await world.bob.forward(original, world.channel))).content


async def test_menu_reads_embeds(world):
    embed = discord.Embed(title=DOG, description="Tengo un gato.").add_field(name="Gracias.", value="Tengo un libro.")
    message = await world.guild.create_webhook(world.channel).send(embeds=[embed])
    reply = (await menu(world, message)).content
    assert all(word in reply for word in ("dog", "cat", "Thank", "book"))


async def test_menu_reads_polls_and_keeps_a_components_spoiler(world):
    channel = world.bot.get_channel(world.channel.id)
    poll = discord.Poll(DOG, timedelta(hours=1)).add_answer(text="Tengo un gato.")
    assert (await menu(world, await channel.send(poll=poll))).content.endswith("I have a dog.\n- I have a cat.")
    layout = discord.ui.LayoutView().add_item(discord.ui.Container(discord.ui.TextDisplay(DOG), spoiler=True))
    assert (await menu(world, await channel.send(view=layout))).content.endswith("||I have a dog.||")


async def test_menu_shows_which_passage_was_refused(world, monkeypatch):
    answer_with(world, monkeypatch, Translation("A dog.", "es", "model", unsure=False), Refusal("Too long."))
    reply = await menu(world, await world.bob.send(world.channel, DOG))
    assert reply.content == "-# Spanish → English\nA dog.\n\n-# Too long."


async def test_menu_on_a_picture(world):
    reply = await menu(world, await world.bob.send(world.channel, attachments=[("dog.png", b"png")]))
    assert reply.content == "That message has no text to translate."
    assert reply.ephemeral
