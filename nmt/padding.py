"""Sequences of ids as one array."""

import numpy as np
from numpy.typing import NDArray

PAD_ID = 0


def pad(rows: list[list[int]], width: int | None = None) -> NDArray[np.int32]:
    """Return rows of ids as one array, padded at the end to `width` or to the longest."""
    width = width or max(map(len, rows))
    return np.array([row + [PAD_ID] * (width - len(row)) for row in rows], dtype=np.int32)
