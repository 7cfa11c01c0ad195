import pytest

from nmt.translation.decoder import RETRY_BEAM, UNSURE_BELOW
from nmt.translation.engine import Decoded
from nmt.translation.style import tidy
from tests.translation.stand_ins import Echo, backwards

SOURCE, GOOD = "We have 238 dogs.", "Tenemos 238 perros."
FAULTY = [
    "",
    "...",
    "Tenemos 283 perros.",
    "Tenemos perros.",
    "Tenemos 238 perros perros perros perros.",
    "Tenemos 238 perrororororororos.",
    "Tenemos 238 {0} perros.",
    "Tenemos 238 perros y esta frase sigue sin que nadie lo haya pedido, por mucho tiempo.",
    Decoded("Tenemos 238", 0.0),
]


@pytest.mark.parametrize("first", FAULTY)
def test_faulty_output_is_decoded_again_with_a_beam(echo, first):
    Echo.script.update({(SOURCE, 1): first, (SOURCE, RETRY_BEAM): GOOD})
    result = echo(SOURCE)
    assert (result.text, result.unsure) == (GOOD, False)


@pytest.mark.parametrize("output", FAULTY)
def test_output_that_stays_faulty_is_unsure(echo, output):
    Echo.script.update({(SOURCE, 1): output, (SOURCE, RETRY_BEAM): output})
    assert echo(SOURCE).unsure


@pytest.mark.parametrize(
    ("output", "mended"),
    [("Tenemos 283 perros.", GOOD), ("Tenemos 238 perros perros perros.", GOOD), ("", SOURCE)],
)
def test_what_can_be_mended_is(echo, output, mended):
    Echo.script.update({(SOURCE, 1): output, (SOURCE, RETRY_BEAM): output})
    assert echo(SOURCE).text == mended


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("It costs 1,234.50 now.", "Ahora cuesta 1.234,50."),
        ("About 20,000 came.", "Vinieron unos 20 000."),
        ("It is 09:30.", "Son las 9:30."),
        ("I have 25.", "عندي ٢٥."),
        ("No, no, no.", "No, no, no."),
    ],
)
def test_sound_output_is_decoded_once(echo, source, output):
    Echo.script[source, 1] = output
    result = echo(source)
    assert (result.text, result.unsure, len(Echo.calls)) == (output, False, 1)


def test_low_confidence_is_unsure(echo):
    Echo.script[SOURCE, 1] = Decoded(GOOD, UNSURE_BELOW - 0.01)
    assert echo(SOURCE).unsure
    assert echo(f"Hello there. {SOURCE}").unsure


def test_made_up_markup_is_removed(echo):
    Echo.script["Hello to all.", 1] = "- Hola **a** @everyone."
    assert echo("Hello to all.").text == "Hola a everyone."


@pytest.mark.parametrize("joint", [". ", ", ", " ", "\n"])
def test_long_text_is_never_cut_short(echo, joint):
    text = joint.join(f"we saw the dog number {number}" for number in range(300))
    assert echo(text).text == backwards(text)


def test_laughter_is_respelled_without_the_model(echo):
    assert echo("JAJAJJA qué bien jeje", "es", "en").text == "HAHAHHA éuq neib hehe"
    assert echo("good hahaha").text == "doog jajaja"
    assert echo("jajaja that is really very good", None, "en").text == "jajaja that is really very good"


def test_a_repeated_sentence_is_decoded_once(echo):
    echo("\n".join(["Good day."] * 50))
    assert len(Echo.calls) == 1


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("es", "NO PUEDO ENTRAR", "No puedo entrar"),
        ("es", "esto es MUY bueno", "esto es muy bueno"),
        ("es", "holaaaa, q haces???", "hola, que haces?"),
        ("es", "siiii", "si"),
        ("es", "cafe\u0301", "café"),
        ("en", "sooooo goooood, thx", "so good, thanks"),
        *[("en", text, text) for text in ("The US told the WHO in 300 BC.", "Henry VIII has 1000 AAA cells.")],
        ("de", "Die Schifffahrt", "Die Schifffahrt"),
    ],
)
def test_chat_spelling_is_tidied(language, text, expected):
    assert tidy(text, language) == expected


@pytest.mark.parametrize(
    ("text", "seen", "output", "expected"),
    [
        ("GO HOME", "Go home", "Vete a casa.", "VETE A CASA"),
        ("go home!!!", "go home!", "Vete a casa!", "vete a casa!!!"),
        ("ask UNESCO", "ask unesco", "Pregunta a la Unesco.", "pregunta a la UNESCO"),
        ("at 5 pm", "at 5 pm", "A las 5 p.m.", "a las 5 p.m."),
    ],
)
def test_the_translation_is_written_as_the_source_was(echo, text, seen, output, expected):
    Echo.script[seen, 1] = output
    assert echo(text).text == expected
