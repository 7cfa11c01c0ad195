"""Run the exported date reader."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nmt.dates.tokens import Label, encode, to_label, to_symbol
from nmt.decoding import State, greedy_search
from nmt.onnx_session import ENCODER_NAME, open_session

DECODER_NAME = "decoder.onnx"
END = to_symbol((-1, "end"))  # also the symbol that starts decoding
_NO_DATE = to_symbol((-1, "no date"))
_REFUSALS = [to_symbol((-1, verdict)) for verdict in ("no date", "range", "duration")]
_LEAST_LOG_PROBABILITY = np.log(0.5)  # a label that is likelier wrong than right gives way to "no date"
_BATCH = 512


class Network:
    """Labels the tokens of texts, given their features."""

    def __init__(self, folder: Path) -> None:
        self._encoder = open_session(folder / ENCODER_NAME)
        self._decoder = open_session(folder / DECODER_NAME)

    def label(self, sequences: Sequence[tuple[int, ...]]) -> dict[tuple[int, ...], list[Label]]:
        """Return each sequence's labels. Where it is not a date, the last one is the verdict."""
        by_length = defaultdict(list)
        for sequence in sequences:
            by_length[len(sequence)].append(sequence)
        labels: dict[tuple[int, ...], list[Label]] = {}
        for group in by_length.values():
            for first in range(0, len(group), _BATCH):
                batch = group[first : first + _BATCH]
                labels.update(zip(batch, self._decode(batch), strict=True))
        return labels

    def attend(self, sequence: tuple[int, ...]) -> tuple[list[Label], NDArray[np.float32]]:
        """Return a sequence's labels, and the attention that each gave to the tokens, (labels, tokens)."""
        trace: list[NDArray[np.float32]] = []
        [labels] = self._decode([sequence], trace)
        weights = np.exp(np.concatenate(trace)).reshape(len(trace), len(sequence) + 1, -1).sum(axis=2)
        return labels, weights[: len(labels), 1:]

    def _decode(
        self, batch: list[tuple[int, ...]], trace: list[NDArray[np.float32]] | None = None
    ) -> list[list[Label]]:
        def step(symbols: NDArray[np.int32], state: State) -> tuple[NDArray[np.float32], State]:
            scores, hidden, cell = self._decoder.run(None, {"symbols": symbols[:, None], **state})
            scores = scores[:, 0]
            if trace is not None:
                trace.append(scores.copy())
            scores[:, _NO_DATE] = np.maximum(scores[:, _NO_DATE], _LEAST_LOG_PROBABILITY)
            scores[(symbols != END) & (symbols <= _REFUSALS[-1]), END] = np.inf  # nothing follows a verdict
            return scores, {**state, "hidden": hidden, "cell": cell}

        memory, keys = self._encoder.run(None, {"features": encode(batch)})
        zeros = np.zeros_like(keys[:, 0])
        state = {"memory": memory, "keys": keys, "hidden": zeros, "cell": zeros}
        found = greedy_search(step, state, start=END, end=END, limit=len(batch[0]) + 1)
        return [[to_label(symbol) for symbol in symbols] for symbols in found]
