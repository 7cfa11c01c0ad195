import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nmt.translation import Translator
from tests.translation.stand_ins import Echo, backwards

SPANS = [
    *["<@111>", "<@!112>", "<@&113>", "<#114>", "@here", "@some.one", "#general-chat", "/ban", "!play"],
    *["</roll:115>", "</tag add new:116>", "<t:1700000000>", "<t:-5:R>", "<id:customize>", "<id:linked-roles:7>"],
    *["<:party_cat:117>", "<a:wave:118>", ":thumbs_up:", "👩‍👩‍👧", "🇲🇽", "👍🏽", "❤️", "1️⃣", "🏴󠁧󠁢󠁳󠁣󠁴󠁿", ":-)", "¯\\_(ツ)_/¯"],
    *["https://example.com/a_b?c=d&e=f#g", "https://example.org/wiki/Cat_(animal)", "<https://example.net/x>"],
    *["http://example.com/ends_", "www.example.es/página", "discord.gg/abc", "steam://run/440", "ana.b+c@example.mx"],
    *["`a * b`", "`x || y`", "``one ` tick``", "```py\nprint('hola')\n\n# **no**\n```", "{3}", "{name}"],
    *["snake_case_name", "notes.txt", "192.0.2.1:25565", "C:\\Users\\ana", "10²"],
]
WRAPPERS = [
    *[(mark, mark) for mark in ("**", "*", "__", "~~", "***", "||")],
    ("[", "](https://example.com/l_k)"),
    ("**[", "](<https://example.com/q>)**"),
]
LINE_STARTS = ["", "", "> ", ">>> ", "- ", "  - ", "* ", "1. ", "# ", "### ", "-# ", "> - "]
WORDS = "the dog is in my house today we like to play with a very good friend".split()  # noqa: SIM905
SECRET = "butler"


@st.composite
def messages(draw):
    """Return a message, its spans, and what each of its lines starts with."""
    spans = draw(st.lists(st.sampled_from(SPANS), max_size=14, unique=True))
    unused, lines = list(spans), []
    starts = draw(st.lists(st.sampled_from(LINE_STARTS), min_size=1, max_size=3))
    for start in starts:
        parts = []
        for _ in range(draw(st.integers(1, 6))):
            phrase = draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=3))
            if unused and draw(st.booleans()):
                phrase.insert(draw(st.integers(0, len(phrase))), unused.pop())
            opening, closing = draw(st.sampled_from([("", "")] * 8 + WRAPPERS))
            if opening:  # a mark that touched a span could be read as part of it
                phrase = ["my", *phrase, SECRET if opening == "||" else "dog"]
            parts.append(opening + " ".join(phrase) + closing + draw(st.sampled_from(["", "", "", ",", ".", "?"])))
        lines.append(start + " ".join(parts))
    return " ".join(["\n".join(lines), *unused]), spans, starts


def check_structure(message, output):
    text, spans, starts = message
    for span in sorted(spans, key=len, reverse=True):
        assert output.count(span) == 1
        if span[-1].isalnum() and "/" in span:
            assert not re.search(rf"\w{re.escape(span)}|{re.escape(span)}[.,?]*\w", output)
        text, output = text.replace(span, "span"), output.replace(span, "span")
    assert len(output.split("\n")) == len(starts)
    for start, before, after in zip(starts, text.split("\n"), output.split("\n"), strict=True):
        assert after.startswith(start)
        assert all(before.count(sign) == after.count(sign) for sign in "*_~|[]<>@#`{}")
        assert sorted(re.findall(r"\]\(.*?\)", before)) == sorted(re.findall(r"\]\(.*?\)", after))
    assert backwards(SECRET) not in re.sub(r"\|\|.+?\|\|", "", output).lower()


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


@pytest.mark.parametrize("kind", ["Echo", "Unruly"])
def test_markup_survives_whatever_the_model_does(stand_in, kind):
    stand_in("model", "en-es es-en", kind)
    translator = Translator()

    @seeded(300)
    @given(messages())
    def check(message):
        check_structure(message, translator.translate([message[0]], "en", "es")[0].text)

    check()


@seeded(30)
@given(message=messages())
def test_markup_survives_the_bundled_model(bundled, message):
    check_structure(message, bundled.translate([message[0]], "en", "es")[0].text)


def test_any_text_gets_an_answer_without_a_stray_token(echo):
    @seeded(400)
    @given(st.lists(st.text(max_size=3) | st.sampled_from([*"*_`|\\[]()<>{}\n .", "||", *WORDS, *SPANS])).map("".join))
    def check(text):
        result = echo(text)
        if hasattr(result, "text"):
            assert {sign for sign in result.text if "\U00040000" <= sign <= "\U0009ffff"} <= set(text)
            assert echo(text, "es", "es").text == text

    check()


@pytest.mark.parametrize("span", SPANS)
def test_a_model_never_sees_a_span(echo, span):
    assert echo(f"the dog {span} is here").text == f"eht god {span} si ereh"
    assert {sentence for sentence, _, _ in Echo.calls} in ({"the dog {0} is here"}, {"the dog", "is here"})


@pytest.mark.parametrize("text", [*SPANS, "", " \n ", "12:30", "😂😂", "**<@1>** ||<@2>||", "?!", "gg wp", "\ud83d"])
def test_text_without_words_comes_back_as_it_is(echo, text):
    result = echo(text, source=None)
    assert (result.text, result.source, result.model, result.unsure) == (text, "und", "", False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**the dog**", "**eht god**"),
        ("the (**big**), red dog", "eht (**gib**), der god"),
        ("*one. two.* three", "*eno. owt.* eerht"),
        ("see https://example.com/a. now", "ees https://example.com/a. won"),
        ("see **https://example.com/a**", "ees **https://example.com/a**"),
        ("see ||https://example.com/a|| now", "ees ||https://example.com/a|| won"),
        ('[the [big] dog](https://example.com "title")', '[eht [gib] god](https://example.com "title")'),
        ("see [https://a.org](https://a.org) now", "ees [https://a.org](https://a.org) won"),
        ("not \\*bold\\* here", "ton \\*dlob\\* ereh"),
        ("it is ||one\n- two|| ok", "ti si ||eno\n- owt|| ko"),
        ("one | two\tthree\r\n\r\nfour  ", "eno | owt\teerht\r\n\r\nruof  "),
        ("an ``` open fence", "na ``` nepo ecnef"),
        ("<@1>'s dog😂", "<@1>'s god😂"),
    ],
)
def test_layout_is_kept(echo, text, expected):
    assert echo(text).text == expected


def test_emphasis_follows_its_words(echo):
    Echo.script.update({("a red car", 1): "un coche rojo", ("red", 1): "Rojo."})
    assert echo("a **red** car").text == "un coche **rojo**"


def test_a_mention_moves_with_the_grammar(echo):
    Echo.script[("I like {0} a lot", 1)] = "{0} me gusta mucho"
    assert echo("I like <@1> a lot").text == "<@1> me gusta mucho"


def test_a_link_is_kept_apart_from_what_the_model_joins_to_it(echo):
    Echo.script[("the {0} page", 1)] = "die {0}-Seite"
    assert echo("the https://example.com page").text == "die https://example.com -Seite"


@pytest.mark.parametrize("unit", ["[", "`a ", "a.", "**a ", "a", "ja", "?", "||a"])
def test_long_runs_of_marks_are_handled(echo, unit):
    text = f"hi {unit * 5000}x"
    output = echo(text).text
    assert all(output.count(sign) == text.count(sign) for sign in "[`*|")
