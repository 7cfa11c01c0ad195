"""Batched greedy search over a step function, for the recurrent networks."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

State = dict[str, NDArray[Any]]  # each array has one row per sequence
# Maps the previous symbols (batch,) and the state to scores (batch, symbols) and the next state.
Step = Callable[[NDArray[np.int32], State], tuple[NDArray[np.float32], State]]


def greedy_search(step: Step, state: State, *, start: int, end: int | None, limit: int) -> list[list[int]]:
    """Return each sequence's symbols, up to `limit` of them, without `start` and `end`.

    A sequence leaves the batch when it ends, so one long sequence does not slow the others.
    """
    count = len(next(iter(state.values())))
    output = np.zeros((count, limit), dtype=np.int32)
    lengths = np.full(count, limit)
    rows = np.arange(count)
    symbols = np.full(count, start, dtype=np.int32)
    for position in range(limit):
        if not len(rows):
            break
        scores, state = step(symbols, state)
        output[rows, position] = symbols = scores.argmax(axis=1).astype(np.int32)
        if end is not None and (ended := symbols == end).any():
            lengths[rows[ended]] = position
            rows, symbols = rows[~ended], symbols[~ended]
            state = {name: array[~ended] for name, array in state.items()}
    return [row[:length] for row, length in zip(output.tolist(), lengths.tolist(), strict=True)]
