"""The one training loop. It saves as it goes, so a killed run continues when started again."""

import shlex
import signal
import sys
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event
from typing import Any, Protocol

import keras
import numpy as np
from tqdm import tqdm

from nmt.checkpoint import Manifest, staged
from nmt.errors import NmtError

STATE_NAME = "state.npz"
CHECKPOINT_NAME = "checkpoint"
SAVE_EVERY_S = 120


class Recipe(Protocol):
    """All that differs between the networks that the loop trains."""

    model: keras.Model  # compiled

    def batches(self, step: int) -> Iterator[tuple[Any, Any]]:
        """Yield (inputs, labels) without end, for a run that has done `step` steps."""

    def export(self, folder: Path) -> Manifest:
        """Write the files that serving needs into `folder`, and describe them."""

    def score(self, folder: Path) -> dict[str, float]:
        """Score the checkpoint in `folder` on held-out data, run the way it is served."""


@dataclass(frozen=True)
class Schedule:
    """A rate that warms up, holds, then falls to zero, so `steps` can be raised while a run is under way."""

    steps: int
    rate: float
    decay_share: float = 0.4
    validate_every: int = 1000

    def rate_at(self, step: int) -> float:
        """Return the learning rate of the step that follows `step` finished ones."""
        warmup = min(100.0, self.steps / 10)
        return self.rate * min(1.0, (step + 1) / warmup, (self.steps - step) / (self.steps * self.decay_share))


def train(recipe: Recipe, schedule: Schedule, run: Path) -> Path:
    """Train until `schedule.steps`, keeping the state in the folder `run`, and return the exported checkpoint.

    Ctrl-C or SIGTERM ends the step under way, saves, and raises an NmtError that says how to continue.
    """
    model = recipe.model
    model.optimizer.build(model.trainable_variables)
    run.mkdir(parents=True, exist_ok=True)
    step = _restore(model, run / STATE_NAME)
    batches = recipe.batches(step)
    saved_at = time.monotonic()
    interval = 0.5 if sys.stderr.isatty() else 60
    progress = tqdm(total=schedule.steps, initial=step, unit="step", mininterval=interval, maxinterval=interval)
    with progress, _stop_requests() as stop:
        while step < schedule.steps:
            model.optimizer.learning_rate = schedule.rate_at(step)
            loss = float(model.train_on_batch(*next(batches)))
            model.reset_metrics()
            if not np.isfinite(loss):
                raise NmtError(f"Training diverged at step {step}. Run it again with a lower --rate.")
            step += 1
            progress.set_postfix(loss=f"{loss:.3f}", refresh=False)
            progress.update()
            stopping = stop.is_set()
            if stopping or step == schedule.steps or time.monotonic() - saved_at > SAVE_EVERY_S:
                _save(model, step, run / STATE_NAME)
                saved_at = time.monotonic()
            if stopping:
                raise NmtError(f"Stopped and saved at step {step}. Run the same command to continue.")
            if step % schedule.validate_every == 0 and step < schedule.steps:
                _publish(recipe, step, run / CHECKPOINT_NAME)
    _publish(recipe, step, run / CHECKPOINT_NAME)
    return run / CHECKPOINT_NAME


@contextmanager
def _stop_requests() -> Iterator[Event]:
    """Note a first stop signal, which must not land in the middle of an update. A second one acts as usual."""
    requested = Event()
    usual = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def note(number: int, _frame: object) -> None:
        requested.set()
        signal.signal(number, usual[signal.Signals(number)])

    for number in usual:
        signal.signal(number, note)
    try:
        yield requested
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


def _state(model: keras.Model) -> list[Any]:
    return [*model.weights, *model.optimizer.variables]


def _save(model: keras.Model, step: int, path: Path) -> None:
    partial = path.with_suffix(".partial.npz")
    np.savez(partial, *(keras.ops.convert_to_numpy(variable) for variable in _state(model)), step=step)
    partial.replace(path)


def _restore(model: keras.Model, path: Path) -> int:
    if not path.exists():
        return 0
    try:
        with path.open("rb") as file, np.load(file) as saved:
            step, arrays = int(saved["step"]), [saved[f"arr_{index}"] for index in range(len(saved.files) - 1)]
    except (zipfile.BadZipFile, EOFError, KeyError, ValueError) as error:
        raise NmtError(f"{path} is damaged. Delete it to start the run again.") from error
    if [array.shape for array in arrays] != [tuple(variable.shape) for variable in _state(model)]:
        raise NmtError(f"{path.parent} holds the run of a different network. Choose another folder.")
    for variable, array in zip(_state(model), arrays, strict=True):
        variable.assign(array)
    return step


def _publish(recipe: Recipe, step: int, checkpoint: Path) -> None:
    with staged(checkpoint) as folder:
        manifest = recipe.export(folder)
        manifest.write(folder)
        scores = recipe.score(folder)
        training = {**manifest.training, "command": _command(), "steps": step}
        replace(manifest, training=training, scores=scores).write(folder)
    tqdm.write(f"step {step}: " + ", ".join(f"{name} {value}" for name, value in scores.items()), file=sys.stderr)


def _command() -> str:
    """Return the command line with each absolute path cut to its last part, since checkpoints get passed on."""

    def shorten(word: str) -> str:
        return Path(word).name if Path(word).is_absolute() else word

    return shlex.join(["nmt", *("=".join(map(shorten, word.split("=", 1))) for word in sys.argv[1:])])
