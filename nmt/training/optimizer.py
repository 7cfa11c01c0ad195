"""The optimizer of the Transformer."""

from typing import Any

import keras
from keras import ops


class Muon(keras.optimizers.Muon):
    """Keras's Muon, with its matrix iteration run in the model's precision: it is a sixth of a float32 step."""

    def zeropower_via_newtonschulz5(self, x: Any, steps: int) -> Any:
        """Return `x` with its singular values pushed towards one."""
        tall = x.shape[0] > x.shape[1]
        wide = ops.transpose(x) if tall else x
        wide = ops.cast(wide / (ops.sqrt(ops.sum(wide * wide)) + 1e-7), keras.config.dtype_policy().compute_dtype)
        for _ in range(steps):
            gram = ops.matmul(wide, ops.transpose(wide))
            wide = self.muon_a * wide + ops.matmul(self.muon_b * gram + self.muon_c * ops.matmul(gram, gram), wide)
        return ops.cast(ops.transpose(wide) if tall else wide, x.dtype)
