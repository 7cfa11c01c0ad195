import re
import subprocess
import sys

import numpy as np
import pytest

from nmt.checkpoint import Manifest
from nmt.translation.engine import load_engine


def translate(folder, texts, direction="es-en"):
    return [output.text for output in load_engine(folder, 1).translate(texts, direction)]


def test_a_toy_language_is_learnt_in_both_directions(transformer):
    folder, shown = transformer
    scores = Manifest.read(folder).scores
    assert min(scores["validation BLEU es-en"], scores["validation BLEU en-es"]) > 90
    assert shown.count("\nprediction ") == 10


def test_exported_greedy_output_equals_the_keras_models(keras, tmp_path):
    import ctranslate2

    from nmt.models.transformer import Transformer, TransformerSize
    from nmt.padding import pad
    from nmt.training import transformer_export

    keras.config.set_dtype_policy("float32")
    size, steps, rng = TransformerSize(40, 16, 2, 2, 2), 6, np.random.default_rng(0)
    model, pieces = Transformer(size), ["<pad>", "<unk>", "<s>", "</s>", *map(str, range(4, 40))]
    model.set_weights([rng.normal(weight.ndim == 1, 0.5, weight.shape) for weight in model.get_weights()])
    sources = [rng.integers(4, 40, length).tolist() for length in range(1, 13)]
    written = np.full((len(sources), 1), pieces.index("<s>"))
    for _ in range(steps):
        logits = np.array(model.logits(model((pad(sources), written))))
        logits = logits.reshape(len(sources), -1, size.vocabulary)[:, -1]
        logits[:, pieces.index("</s>")] = -np.inf
        written = np.column_stack([written, logits.argmax(axis=1)])
    expected = np.array(pieces)[written[:, 1:]].tolist()

    transformer_export.export(model, pieces, tmp_path, "float32")

    results = ctranslate2.Translator(str(tmp_path)).translate_batch(
        [[*map(str, row)] for row in sources], beam_size=1, min_decoding_length=steps, max_decoding_length=steps
    )
    assert [result.hypotheses[0] for result in results] == expected
    assert len(set(map(tuple, expected))) > 5  # so the match is not that of a model which ignores its input


def test_the_loss_has_the_gradient_of_smoothed_cross_entropy(keras):
    import tensorflow as tf

    from nmt.models.transformer import LABEL_SMOOTHING, Transformer, TransformerSize

    keras.config.set_dtype_policy("float32")
    model, rng = Transformer(TransformerSize(40, 16, 2, 1, 1)), np.random.default_rng(0)
    source, target, labels = rng.integers(1, 40, (3, 5, 7))
    labels[:, 5:] = 0
    with tf.GradientTape(persistent=True) as tape:
        states = model((source, target))
        loss = model.compute_loss(y=labels, y_pred=states)
        kept = labels.ravel() > 0
        plain, smoothed = (
            keras.losses.CategoricalCrossentropy(from_logits=True, label_smoothing=share)(
                np.eye(40)[labels.ravel()[kept]], model.logits(states)[kept]
            )
            for share in (0, LABEL_SMOOTHING)
        )
    assert float(loss) == pytest.approx(float(plain), rel=1e-5)
    ours, textbook = (tape.gradient(each, model.trainable_variables) for each in (loss, smoothed))
    for first, second in zip(ours, textbook, strict=True):
        np.testing.assert_allclose(tf.convert_to_tensor(first), tf.convert_to_tensor(second), atol=1e-5)


def test_an_int8_checkpoint_loads_back_into_keras(keras, transformer):
    from nmt.models.transformer import Transformer, TransformerSize
    from nmt.training.transformer_export import load_exported

    folder, _ = transformer
    load_exported(model := Transformer(TransformerSize(**Manifest.read(folder).settings["size"])), folder)
    with np.load(folder.parent / "state.npz") as state:
        for index, weight in enumerate(model.get_weights()):
            np.testing.assert_allclose(weight, state[f"arr_{index}"], atol=abs(weight).max() / 200)


@pytest.mark.parametrize("few_shapes", [False, True])
def test_batches_hold_each_example_that_fits_once(keras, few_shapes):
    from nmt.training.transformer_recipe import MAX_TOKENS, _batch

    examples = [([n] * n, [n] * (n // 2 + 1)) for n in range(1, 200)] * 2
    batches = _batch(examples, 400, few_shapes=few_shapes)
    rows = [(a[a > 0].tolist(), b[b > 0].tolist()) for batch in batches for a, b in zip(*batch, strict=True) if a.any()]
    assert sorted(rows) == sorted(example for example in examples if len(example[0]) <= MAX_TOKENS)
    assert max(side.size for batch in batches for side in batch) <= 400
    assert (len({side.shape for batch in batches for side in batch}) <= MAX_TOKENS / 8) == few_shapes


def test_adapting_teaches_a_phrase_and_keeps_the_rest(train, transformer, toy_pairs, tmp_path):
    from nmt.training.scores import bleu

    (tmp_path / "ours.tsv").write_text("El oso azul.\tThe blue wolf sings.\n")
    options = ["--languages", "es", "en", "--start", transformer[0], "--rate", 0.003, "--batch-tokens", 600]
    folder, _ = train("translation", tmp_path / "ours.tsv", *options)
    assert (
        translate(folder, ["El oso azul."]) == ["The blue wolf sings."] != translate(transformer[0], ["El oso azul."])
    )
    texts, references = zip(*toy_pairs, strict=True)
    assert bleu(translate(folder, texts), references) > 80
    assert Manifest.read(folder).training["continues"]["steps"] == 300


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--languages en es --start CHECKPOINT", "Give --languages es en"),
        ("--languages fr en --start CHECKPOINT", "made for fr and en"),
        ("--languages es en --start CHECKPOINT --width 64", "keeps that checkpoint's size"),
        ("--languages es en --start nowhere", "not a checkpoint"),
        ("--languages fr en", "other languages"),
        ("--languages es en --width 16", "different network"),
        ("--languages es en --width 30", "multiple of the number of heads"),
        ("--languages es es", "two different"),
    ],
)
def test_a_mistake_is_explained_and_leaves_the_run_alone(nmt, toy_file, transformer_run, options, message):
    state = (transformer_run / "state.npz").read_bytes()
    words = [transformer_run / "checkpoint" if word == "CHECKPOINT" else word for word in options.split()]
    result = nmt("train", "translation", toy_file, "--out", transformer_run, *words, status=None)
    assert result.exit_code != 0
    assert message in result.stderr
    assert (transformer_run / "state.npz").read_bytes() == state


def without(module, *arguments):
    code = f"import sys; sys.modules[{module!r}] = None; from nmt_worker.cli import main; main()"
    return subprocess.run([sys.executable, "-c", code, *map(str, arguments)], capture_output=True, text=True)


def test_training_without_the_extra_says_how_to_get_it(tmp_path):
    result = without("keras", "train", "attention", "--out", tmp_path)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert 'pip install ".[train]"' in result.stderr


def test_evaluate_scores_both_directions_without_tensorflow(transformer, toy_file):
    result = without("tensorflow", "evaluate", toy_file, "--model", transformer[0])
    lines = re.findall(r"(\S+)  BLEU (\S+)  chrF (\S+)  \(432 sentences\)", result.stdout)
    assert [direction for direction, *_ in lines] == ["es-en", "en-es"], result.stderr
    assert min(float(score) for _, *scores in lines for score in scores) > 90


def test_evaluate_never_scores_another_model_in_place_of_the_given_one(nmt, gru, attention, toy_file):
    assert re.fullmatch(r"es-en  BLEU .*\n", nmt("evaluate", toy_file, "--model", gru[0]).stdout)
    assert "not translate" in nmt("evaluate", toy_file, "--model", gru[0], "--languages", "fr", "en", status=1).stderr
    assert ".jsonl" in nmt("evaluate", toy_file, "--model", attention[0], status=1).stderr
