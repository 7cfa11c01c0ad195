"""The one training loop. It saves as it goes, so a killed run continues when started again."""

import shlex
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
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
    """Train until `schedule.steps`, keeping the state in the folder `run`, and return the exported checkpoint."""
    model = recipe.model
    model.optimizer.build(model.trainable_variables)
    run.mkdir(parents=True, exist_ok=True)
    step = _restore(model, run / STATE_NAME)
    batches = recipe.batches(step)
    saved_at = time.monotonic()
    interval = 0.5 if sys.stderr.isatty() else 60
    with tqdm(total=schedule.steps, initial=step, unit="step", mininterval=interval, maxinterval=interval) as progress:
        while step < schedule.steps:
            model.optimizer.learning_rate = schedule.rate_at(step)
            loss = float(model.train_on_batch(*next(batches)))
            model.reset_metrics()
            if not np.isfinite(loss):
                raise NmtError(f"Training diverged at step {step}. Run it again with a lower --rate.")
            step += 1
            progress.set_postfix(loss=f"{loss:.3f}", refresh=False)
            progress.update()
            if step == schedule.steps or time.monotonic() - saved_at > SAVE_EVERY_S:
                _save(model, step, run / STATE_NAME)
                saved_at = time.monotonic()
            if step % schedule.validate_every == 0 and step < schedule.steps:
                _publish(recipe, step, run / CHECKPOINT_NAME)
    _publish(recipe, step, run / CHECKPOINT_NAME)
    return run / CHECKPOINT_NAME


def _state(model: keras.Model) -> list[Any]:
    return [*model.weights, *model.optimizer.variables]


def _save(model: keras.Model, step: int, path: Path) -> None:
    partial = path.with_suffix(".partial.npz")
    np.savez(partial, *(keras.ops.convert_to_numpy(variable) for variable in _state(model)), step=step)
    partial.replace(path)


def _restore(model: keras.Model, path: Path) -> int:
    if not path.exists():
        return 0
    with np.load(path) as saved:
        arrays = [saved[f"arr_{index}"] for index in range(len(saved.files) - 1)]
        if [array.shape for array in arrays] != [tuple(variable.shape) for variable in _state(model)]:
            raise NmtError(f"{path.parent} holds the run of a different network. Choose another folder.")
        for variable, array in zip(_state(model), arrays, strict=True):
            variable.assign(array)
        return int(saved["step"])


def _publish(recipe: Recipe, step: int, checkpoint: Path) -> None:
    with staged(checkpoint) as folder:
        manifest = recipe.export(folder)
        manifest.write(folder)
        scores = recipe.score(folder)
        training = {**manifest.training, "command": shlex.join(["nmt", *sys.argv[1:]]), "steps": step}
        replace(manifest, training=training, scores=scores).write(folder)
    tqdm.write(f"step {step}: " + ", ".join(f"{name} {value}" for name, value in scores.items()), file=sys.stderr)
