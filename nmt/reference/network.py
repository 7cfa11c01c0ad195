"""An exported encoder and decoder step, as greedy search calls them."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nmt.decoding import State
from nmt.onnx_session import ENCODER_NAME, open_session

STEP_NAME, VOCABULARY_NAME = "step.onnx", "vocabulary.json"


class Network:
    """The encoder maps `ids` to the state. The step gives `scores`, and `next_x` for each part `x` that changes."""

    def __init__(self, folder: Path, threads: int = 1) -> None:
        self._encoder = open_session(folder / ENCODER_NAME, threads)
        self._step = open_session(folder / STEP_NAME, threads)
        self._state_names = [output.name for output in self._encoder.get_outputs()]
        self._step_inputs = [given.name for given in self._step.get_inputs()]
        self._step_outputs = [output.name.removeprefix("next_") for output in self._step.get_outputs()]

    def encode(self, ids: NDArray[np.int32]) -> State:
        """Return the first state for ids shaped (batch, length)."""
        return dict(zip(self._state_names, self._encoder.run(None, {"ids": ids}), strict=True))

    def step(self, symbols: NDArray[np.int32], state: State) -> tuple[NDArray[np.float32], State]:
        """Return the scores of the next symbol, and the state with the step's other outputs put into it."""
        known = {**state, "symbols": symbols}
        results = self._step.run(None, {name: known[name] for name in self._step_inputs})
        outputs = dict(zip(self._step_outputs, results, strict=True))
        return outputs.pop("scores"), state | outputs
