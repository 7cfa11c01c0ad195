"""What the recipes of the two reference models share."""

import json
from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from typing import Any

import keras
import numpy as np
from numpy.typing import NDArray

from nmt.onnx_session import ENCODER_NAME
from nmt.reference.network import STEP_NAME, VOCABULARY_NAME
from nmt.training.onnx_export import export_onnx

_POOL_BATCHES = 50  # sorted by length together


def epochs(lengths: Sequence[int], batch_size: int, seed: int, step: int) -> Iterator[NDArray[np.intp]]:
    """Yield the indices of each batch from `step` on, so that a resumed run sees what an unbroken one would."""
    sizes = np.asarray(lengths)
    first, done = divmod(step, steps_per_epoch(len(sizes), batch_size))

    def epoch(number: int) -> list[NDArray[np.intp]]:
        rng = np.random.default_rng([seed, number])
        order = rng.permutation(len(sizes))
        pools = np.arange(len(order)) // (batch_size * _POOL_BATCHES)
        batches = np.split(order[np.lexsort((sizes[order], pools))], range(batch_size, len(order), batch_size))
        return [batches[index] for index in rng.permutation(len(batches))]

    return islice((batch for number in count(first) for batch in epoch(number)), done, None)


def steps_per_epoch(examples: int, batch_size: int) -> int:
    """Return the number of batches in one pass over the data."""
    return -(-examples // batch_size)


def export(
    encoder: keras.Model, step: keras.Model, outputs: Sequence[str], vocabulary: dict[str, Any], folder: Path
) -> None:
    """Write the files that `Network` serves. The encoder gives the step's inputs, and `outputs` names the step's."""
    inputs = {given.name: given for given in step.inputs}
    state = [name for name in inputs if name != "symbols"]
    export_onnx(encoder, {"ids": encoder.inputs[0]}, state, folder / ENCODER_NAME)
    export_onnx(step, inputs, outputs, folder / STEP_NAME)
    (folder / VOCABULARY_NAME).write_text(json.dumps(vocabulary, ensure_ascii=False), encoding="utf-8")
