import itertools
import json
from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.attention_map import AttentionMap
from nmt.checkpoint import Manifest
from nmt.errors import NmtError
from nmt.reference.attention import AttentionReader
from nmt.reference.gru import GruEngine, join_words, split_words


@pytest.fixture(scope="module")
def reader(attention):
    return AttentionReader(attention[0])


def test_both_learn_and_end_with_ten_samples(gru, attention):
    assert Manifest.read(gru[0]).scores["validation BLEU"] > 90
    assert Manifest.read(attention[0]).scores["exact %"] > 10
    for _, shown in (gru, attention):
        assert [shown.count(f"\n{label} ") for label in ("input", "prediction", "reference")] == [10, 10, 10]


def test_gru_in_batches_equals_one_at_a_time(gru, toy_pairs):
    engine = GruEngine(gru[0], 1)
    texts = [text for text, _ in toy_pairs[:300]] + ["", "gato", "palabras que nunca vio", "el lobo " * 40]
    together = engine.translate(texts, "es-en")
    alone = [engine.translate([text], "es-en")[0] for text in texts]
    assert [output.text for output in together] == [output.text for output in alone]
    assert [output.confidence for output in together] == pytest.approx([o.confidence for o in alone], abs=1e-4)
    assert (engine.fits(texts[0]), engine.fits(texts[-1])) == (True, False)


def test_gru_words_lose_accents_and_are_written_back_as_sentences():
    words = split_words("¿Qué pasó, Tom? I don’t know.")
    assert words == ["¿", "Que", "paso", ",", "Tom", "?", "I", "don't", "know", "."]
    assert join_words([word.lower() for word in words]) == "¿Que paso, tom? I don't know."


def test_gru_loss_does_not_change_with_padding(keras):
    from nmt.models.gru import GruModel

    model = GruModel((9, 9), 4, 8, "float32")

    def loss(padding):
        source, target = (np.array([ids + [0] * padding]) for ids in ([1, 5, 6, 2], [1, 7, 8, 2]))
        return float(model.compute_loss(y=target[:, 1:], y_pred=model((source, target[:, :-1]))))

    assert loss(5) == pytest.approx(loss(0), abs=1e-6)


def test_a_resumed_run_gets_the_batches_of_an_unbroken_one(keras):
    from nmt.training.reference import epochs

    def batches(step):
        return [batch.tolist() for batch in itertools.islice(epochs([3, 1, 2] * 5, 4, 0, step), 12 - step)]

    assert batches(6) == batches(0)[6:]
    assert sorted(itertools.chain(*batches(0)[4:8])) == [*range(15)]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("0123456789/ mayjune,É", max_size=35), max_size=5))
def test_attention_gives_a_real_date_or_a_reason(reader, texts):
    for result, text in zip(reader.normalize(texts), texts, strict=True):
        assert result == reader.normalize([text])[0]
        assert date.fromisoformat(result.iso).isoformat() == result.iso if result.status == "ok" else result.reason


@pytest.mark.parametrize("written", ["2001-03-33", "2019-02-29", "2000-00-00", "0000-01-01", "2001030301"])
def test_a_written_date_that_does_not_exist_is_refused(reader, monkeypatch, written):
    monkeypatch.setattr(reader, "_decode", lambda texts: ([written], None))
    [result] = reader.normalize(["3 May 1979"])
    assert (result.iso, result.status) == (None, "invalid")
    assert written in result.reason


@pytest.mark.parametrize("text", ["", "hello world", "3 de março", "3 May 1979" + " and more" * 3])
def test_attention_refuses_what_it_cannot_read_whole(reader, text):
    assert reader.normalize([text])[0].status == "invalid"
    with pytest.raises(NmtError, match="no attention map"):
        reader.attention(text)


def test_attention_map(reader, tmp_path):
    attention = reader.attention("3 May, 1979")
    assert attention.inputs == [*"3 may 1979", "<pad>"]
    np.testing.assert_allclose(attention.weights.sum(axis=1), np.ones(10), atol=1e-5)
    attention.save(tmp_path / "map.png")
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(NmtError, match="End its name in"):
        attention.save(tmp_path / "map.txt")


def test_a_label_is_never_read_as_a_formula(tmp_path):
    AttentionMap([r"$\nonsense$"], ["$^$"], np.ones((1, 1))).save(tmp_path / "map.png")
    assert (tmp_path / "map.png").stat().st_size


def test_evaluate_scores_the_given_date_model(nmt, attention, tmp_path):
    cases = [{"text": "hello world", "expected": None}, {"text": "2018-05-09", "expected": "2018-05-09"}]
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    for options, right in (([], "100.0%"), (["--model", attention[0]], "50.0%")):
        assert nmt("evaluate", tmp_path / "cases.jsonl", *options).stdout.splitlines()[1].split()[:3] == [
            "all",
            "2",
            right,
        ]


def test_a_worker_serves_both(empty_cluster, gru, attention, reader):
    empty_cluster.start_worker(NMT_TRANSLATION_MODEL=str(gru[0]), NMT_DATE_MODEL=str(attention[0]))
    shown = empty_cluster.nmt("translate", "El gato negro come con Tom.", "--from", "es", "--to", "en", "--json")
    assert json.loads(shown.stdout).items() >= {"text": "The black cat eats with Tom.", "model": "gru-es-en"}.items()
    # The bundled reader would refuse the first for its wrong weekday, and read the second.
    texts = ["Saturday May 9 2018", "2018-05-09"]
    expected = reader.normalize(texts)
    assert [result.status for result in expected] == ["ok", "invalid"]
    assert empty_cluster.nmt("date", input="\n".join(texts)).stdout.splitlines() == [expected[0].iso, ""]
