from concurrent.futures import ThreadPoolExecutor

import pytest

import nmt
from nmt.translation import Refusal, Translation, Translator
from nmt.translation.catalog import Catalog
from nmt.translation.detect import Detector
from nmt.translation.translator import MAX_CHARACTERS
from tests.translation.stand_ins import Echo

FRENCH = "Je ne sais pas pourquoi il est parti si tôt ce matin."
ENGLISH = "We are all going to the beach this weekend."
SPANISH = "Mañana vamos a cenar con mis abuelos en su casa."


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        ("es", f"hola|gracias|buenas|q tal|holaaaa|NO PUEDO|no se bro|el gato|manzana|¿Vienes?|{SPANISH}"),
        ("es", "Ayer vimos Breaking Bad y Game Night con Peter Jackson"),
        ("en", f"hello|hi|bye|ok|thx|me too|red shirt|idk tbh|Call Juan García Fernández for me now|{ENGLISH}"),
        ("fr", f"bonjour|merci beaucoup|{FRENCH}"),
        ("de", "danke|Ich habe keine Zeit"),
        ("pt", "obrigado amigo|eu não sei"),
        ("zh", "你好|我不知道他在哪里"),
        ("ru", "привет"),
    ],
)
def test_detection(language, texts):
    detector = Detector({"es", "en"})
    assert [text for text in texts.split("|") if detector.guess(text).language != language] == []


def test_the_bundled_model_translates_both_ways():
    assert nmt.translate(["Tengo un perro."]) == [Translation("I have a dog.", "es", "nmt-es-en", False)]
    assert nmt.translate(["I have a dog."], "en", "es")[0].text == "Tengo un perro."


def test_threads_share_a_translator(bundled):
    texts = [f"Tengo {number} perros." for number in range(16)]
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(lambda text: bundled.translate([text], "es", "en"), texts))
    assert together == [bundled.translate([text], "es", "en") for text in texts]


@pytest.mark.parametrize("source", [None, "en", "es"])
def test_text_in_the_target_language_comes_back_as_it_is(echo, source):
    text = f"**{ENGLISH}**  <@1>SOOOO  good, we can all go there"
    assert echo(text, source, "en") == Translation(text, "en", "", False)


@pytest.mark.parametrize("source", [None, "es"])
def test_a_language_with_no_model_is_refused_with_the_command(echo, source):
    assert "`nmt models add fr-en`" in echo(FRENCH, source, "en").reason
    assert not Echo.calls


def test_a_foreign_saying_among_texts_of_a_stated_language_is_kept(echo):
    assert echo("Je ne regrette rien du tout.", "es", "en") == Translation(
        "Je ne regrette rien du tout.", "fr", "", True
    )


def test_the_library_raises_on_a_refusal():
    with pytest.raises(nmt.NmtError, match="looks like French"):
        nmt.translate([FRENCH])


@pytest.mark.parametrize("text", ["hello", "merci beaucoup", "I do not know"])
def test_a_stated_language_is_trusted_for_short_text(echo, text):
    result = echo(text, "es", "en")
    assert (result.source, result.model) == ("es", "echo")


@pytest.mark.parametrize("source", [None, "es"])
def test_each_sentence_of_a_mixed_message_is_treated_by_its_language(echo, source):
    result = echo(f"{SPANISH} {SPANISH} {SPANISH} {ENGLISH}\n{FRENCH}", source, "en")
    assert [sentence for sentence, _, _ in Echo.calls] == [SPANISH]
    assert result.text.endswith(f"{ENGLISH}\n{FRENCH}")
    assert (result.source, result.unsure) == ("es", True)


@pytest.mark.parametrize("written", ["ES", "es-419", "es_MX", "spa", "Spanish", " es "])
def test_a_language_may_be_written_in_several_ways(echo, written):
    assert echo("hola", written, "en").source == "es"


@pytest.mark.parametrize(
    ("texts", "source", "target", "beam", "message"),
    [
        (["x"], "es", "de", 1, "`nmt models add en-de`"),
        (["x"], "fr", "de", 1, "`nmt models add fr-en en-de`"),
        (["x"], None, "ja", 1, "`nmt models add en-ja`"),
        (["x"], None, "qq", 1, "not a language"),
        (["x"], "no such thing", "en", 1, "not a language"),
        (["x"], "es", "en", 0, "beam size"),
        ("hola", "es", "en", 1, "list of texts"),
    ],
)
def test_a_bad_request_raises(bundled, texts, source, target, beam, message):
    with pytest.raises(nmt.NmtError, match=message):
        bundled.translate(texts, source, target, beam)


def test_an_overlong_text_is_refused_alone(bundled):
    long, short = bundled.translate(["a" * (MAX_CHARACTERS + 1), "Hola."], "es", "en")
    assert isinstance(long, Refusal) and "limit" in long.reason
    assert isinstance(short, Translation)


def test_pairs_without_a_model_go_through_english(stand_in):
    stand_in("spanish", "es-en")
    stand_in("german", "en-de")
    [result] = Translator().translate(["hola <@1> amigo"], "es", "de")
    assert (result.text, result.model) == ("hola <@1> amigo", "spanish + german")
    assert Echo.calls == [("hola {0} amigo", "es-en", 1), ("aloh {0} ogima", "en-de", 1)]


def test_extra_beats_specialised_beats_general_beats_bundled(stand_in, tmp_path):
    stand_in("a-general", "es-en de-en fr-en")
    stand_in("b-specialised", "de-en fr-en")
    extra = stand_in("extra", "fr-en it-en pt-en nl-en").rename(tmp_path / "extra")
    names = {direction: id.split("@")[0] for direction, id in Translator([extra]).directions().items()}
    expected = {"en-es": "nmt-es-en", "es-en": "a-general", "de-en": "b-specialised", "fr-en": "extra"}
    assert expected.items() <= names.items()


def test_a_models_id_changes_with_its_weights(stand_in):
    folder = stand_in("german", "de-en")
    before = Translator().directions()
    assert Translator().directions() == before
    (folder / "weights").write_bytes(b"other")
    assert Translator().directions()["de-en"] != before["de-en"]


def test_the_library_sees_a_model_added_since_its_last_call(stand_in):
    assert nmt.translate(["Hola."], "es")[0].model == "nmt-es-en"
    stand_in("better", "es-en")
    assert nmt.translate(["Hola."], "es")[0].model == "better"


def test_a_damaged_model_does_not_stop_the_others(stand_in, caplog):
    (stand_in("damaged", "de-en") / "manifest.json").write_text("{")
    assert set(Translator().directions()) == {"es-en", "en-es"}
    assert "damaged" in caplog.text


def test_models_are_kept_within_the_memory_budget(stand_in):
    for name in ("de", "fr", "it"):
        stand_in(name, f"{name}-en", megabytes=2)
    catalog = Catalog(memory_mb=5)
    catalog.preload()
    assert catalog.loaded() == ["de", "fr"]
    for direction in ("de-en", "it-en"):
        catalog.engine(catalog.serving[direction])
    assert catalog.loaded() == ["de", "it"]
    catalog.engine(catalog.serving["es-en"])  # larger than the whole budget
    assert catalog.loaded() == ["nmt-es-en"]
