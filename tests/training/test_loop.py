import signal
import sys

import numpy as np
import pytest

from nmt.checkpoint import Manifest
from nmt.errors import NmtError


class Line:
    """Learns y = 3x + 1, and sends itself a signal at one step if asked."""

    def __init__(self, keras, inputs=1, stop=None):
        self.model = keras.Sequential([keras.Input((inputs,)), keras.layers.Dense(1, kernel_initializer="zeros")])
        self.model.compile(optimizer="adam", loss="mse", jit_compile=False)
        self.stop = stop

    def batches(self, step):
        while True:
            if self.stop and step == 20:
                signal.raise_signal(self.stop)
            x = np.random.default_rng(step).normal(size=(16, 1))
            yield x, 3 * x + 1
            step += 1

    def export(self, folder):
        return Manifest("line", "line", "MIT", 1)

    def score(self, folder):
        slope, offset = self.model.get_weights()
        return {"slope": slope.item(), "offset": offset.item()}


@pytest.fixture
def run(keras):
    from nmt.training.loop import Schedule, train

    keras.config.set_dtype_policy("float32")
    return lambda folder, rate=0.3, **line: Manifest.read(train(Line(keras, **line), Schedule(80, rate), folder))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_ends_exactly_as_an_unbroken_one(run, tmp_path, stop):
    handler = signal.getsignal(stop)
    with pytest.raises(NmtError, match="saved at step 21"):
        run(tmp_path / "stopped", stop=stop)
    assert signal.getsignal(stop) == handler
    resumed = run(tmp_path / "stopped", stop=stop)  # it would stop again if it began again
    assert resumed.scores == run(tmp_path / "unbroken").scores == pytest.approx({"slope": 3, "offset": 1}, abs=0.05)


def test_the_recorded_command_has_no_absolute_path(run, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["/opt/nmt", "train", "/home/ana/my.tsv", "data/b.tsv", "--out=/home/ana/run"])
    assert run(tmp_path).training == {"command": "nmt train my.tsv data/b.tsv --out=run", "steps": 80}


def test_a_state_that_cannot_be_continued_is_named(run, tmp_path):
    run(tmp_path)
    with pytest.raises(NmtError, match="different network"):
        run(tmp_path, inputs=2)
    state = tmp_path / "state.npz"
    state.write_bytes(state.read_bytes()[:200])
    with pytest.raises(NmtError, match="damaged"):
        run(tmp_path)


def test_divergence_ends_the_run_with_no_checkpoint(run, tmp_path):
    with pytest.raises(NmtError, match="diverged"):
        run(tmp_path, rate=1e30)
    assert not (tmp_path / "checkpoint").exists()
