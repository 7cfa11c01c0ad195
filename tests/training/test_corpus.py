import lzma
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.errors import NmtError
from nmt.training import corpus
from nmt.training.chat_noise import ChatNoise

PAIRS = [("¿Qué tal?", "How are you?"), ("Adiós", "Bye")]
TEXT = "¿Qué tal?\tHow are you?\nAdiós\tBye\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", TEXT.encode()),
        ("a.tsv", TEXT.replace("\n", "\r\n\r\n").encode("utf-8-sig")),
        ("a.tsv", TEXT.replace("\n", " \tCC BY 2.0\n").encode()),
        ("a.tsv", '"¿Qué tal?"\t"How are you?"\n"Adiós"\t"Bye"\n'.encode()),
        ("a.tsv.xz", lzma.compress(TEXT.encode())),
    ],
)
def test_files_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert corpus.load([tmp_path]) == [corpus.Source("a", PAIRS, (1, 1))]


@pytest.mark.parametrize(
    "content",
    ['"Sí", dijo.\t"Yes"\nNo, no.\tNo.\n', '"""Sí"", dijo."\t"""Yes"""\n"No, no."\tNo.\n'],
    ids=["corpus", "spreadsheet"],
)
def test_quotes_are_text_unless_a_spreadsheet_added_them(tmp_path, content):
    (tmp_path / "a.tsv").write_text(content, encoding="utf-8")
    assert corpus.read_pairs(tmp_path / "a.tsv") == [('"Sí", dijo.', '"Yes"'), ("No, no.", "No.")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"hola\thello\nadios,bye\n", "line 2: expected two texts"),
        (TEXT.encode("cp1252"), "not UTF-8"),
        (TEXT.encode("utf-16"), "not UTF-8"),
        (b"tengo 2\tI have 3\n", "No pair is left"),
    ],
)
def test_an_unusable_file_is_explained(tmp_path, content, message):
    (tmp_path / "a.tsv").write_bytes(content)
    with pytest.raises(NmtError, match=message):
        corpus.load([tmp_path])


@pytest.mark.parametrize(
    ("mix", "message"),
    [("a = 0", "No pair"), ("a = -1", "between"), ("a = nan", "between"), ("b = 1", "not given"), ("a = [1]", "like")],
)
def test_an_unusable_mix_is_explained(tmp_path, mix, message):
    (tmp_path / "a.tsv").write_text(TEXT, encoding="utf-8")
    (tmp_path / "mix.toml").write_text(mix)
    with pytest.raises(NmtError, match=message):
        corpus.load([tmp_path], tmp_path / "mix.toml")


def test_no_validation_sentence_is_trained_on_even_from_another_file(toy_pairs):
    sources = [corpus.Source("a", toy_pairs, (1, 1)), corpus.Source("b", [("x", b) for _, b in toy_pairs], (1, 1))]
    training, validation = corpus.split(sources)
    kept = [pair for source in training for pair in source.pairs]
    assert validation
    assert len(kept) + len(validation) == 2 * len(toy_pairs)
    assert not {b for _, b in kept} & {b for _, b in validation}


NOISE = ChatNoise("es", "en", [("gatos", "cats")])


@settings(derandomize=True, deadline=None)
@given(st.integers(), st.integers(0, 10**6))
def test_noise_keeps_numbers_and_placeholders_equal_on_both_sides(seed, number):
    rng = random.Random(seed)
    for _ in range(20):
        pair = NOISE((f"¿Por qué tiene Ana {number} gatos?", f"Why does Ana have {number} cats?"), rng)
        source, target = (sorted(re.findall(r"\{\d\}|\d+", side)) for side in pair)
        assert source == target
        assert "Why does" in pair[1]
