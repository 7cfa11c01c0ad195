"""Tiny models, each trained once by the real command. All share this process, since TensorFlow is slow to load."""

import itertools
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from nmt_worker.cli import main

ANIMALS = {"gato": "cat", "perro": "dog", "caballo": "horse", "pájaro": "bird", "lobo": "wolf", "oso": "bear"}
COLOURS = {"negro": "black", "blanco": "white", "rojo": "red", "verde": "green", "azul": "blue", "gris": "grey"}
VERBS = {"come": "eats", "duerme": "sleeps", "corre": "runs", "canta": "sings", "salta": "jumps", "mira": "looks"}
ENDINGS = {"": "", " con Tom": " with Tom"}


@pytest.fixture(scope="session")
def nmt():
    def run(*arguments, status=0):
        result = CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)
        assert status in (None, result.exit_code), result.output
        return result

    return run


@pytest.fixture(scope="session")
def keras():
    from nmt.training import backend

    backend.configure()
    import keras

    return keras


@pytest.fixture(scope="session")
def toy_pairs():
    words = itertools.product(ANIMALS, COLOURS, VERBS, ENDINGS)
    return [(f"El {a} {c} {v}{e}.", f"The {COLOURS[c]} {ANIMALS[a]} {VERBS[v]}{ENDINGS[e]}.") for a, c, v, e in words]


@pytest.fixture(scope="session")
def toy_file(tmp_path_factory, toy_pairs):
    path = tmp_path_factory.mktemp("data") / "toy.es-en.tsv"
    path.write_text("".join(f"{text}\t{translation}\n" for text, translation in toy_pairs), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def train(nmt, tmp_path_factory):
    """Run `nmt train`, and return the checkpoint with all that the command showed."""

    def run(*arguments):
        result = nmt("train", *arguments, "--out", tmp_path_factory.mktemp("run"))
        return Path(result.stdout.strip()), result.stderr

    return run


@pytest.fixture(scope="session")
def transformer(train, toy_file):
    size = "--width 64 --encoder-layers 1 --decoder-layers 1 --batch-tokens 600"
    return train("translation", toy_file, *f"--languages es en --steps 300 --rate 0.004 {size}".split())


@pytest.fixture(scope="session")
def gru(train, toy_file):
    options = "--languages es en --embedding 32 --units 64 --epochs 80 --rate 0.01"
    return train("gru", toy_file, *options.split())


@pytest.fixture(scope="session")
def attention(train):
    options = "--dates 3000 --epochs 10 --rate 0.02 --encoder-units 16 --decoder-units 32"
    return train("attention", *options.split())


@pytest.fixture
def transformer_run(transformer, tmp_path):
    """A copy of the Transformer's run folder, to go on with."""
    return shutil.copytree(transformer[0].parent, tmp_path / "run")
