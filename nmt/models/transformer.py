"""A pre-norm Transformer with one embedding table for source, target and output."""

import math
from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
from keras import ops
from numpy.typing import NDArray

from nmt.errors import NmtError
from nmt.padding import PAD_ID

Tensor = Any

NORM_EPSILON = 1e-5
LABEL_SMOOTHING = 0.1
_MASKED = -1e4


@dataclass(frozen=True)
class TransformerSize:
    """The dimensions of a Transformer. A shallow decoder keeps serving fast."""

    vocabulary: int = 8000
    width: int = 256
    heads: int = 4
    encoder_layers: int = 6
    decoder_layers: int = 3
    positions: int = 256

    def __post_init__(self) -> None:
        if self.width % math.lcm(2, self.heads):
            raise NmtError("The width must be even, and a multiple of the number of heads.")


def position_table(size: TransformerSize) -> NDArray[np.float32]:
    """Return sinusoidal position encodings, shaped (positions, width)."""
    rates = 10000.0 ** (-np.arange(0, size.width, 2) / size.width)
    angles = np.outer(np.arange(size.positions), rates)
    return np.concatenate([np.sin(angles), np.cos(angles)], axis=1).astype(np.float32)


class Linear(keras.layers.Layer):
    """A dense layer that multiplies all tokens of a batch as one matrix."""

    def __init__(self, inputs: int, outputs: int, gain: float = 1.0) -> None:
        super().__init__()
        initializer = keras.initializers.RandomNormal(stddev=gain / math.sqrt(inputs))
        self.kernel = self.add_weight(shape=(inputs, outputs), initializer=initializer, name="kernel")
        self.built = True

    def call(self, rows: Tensor) -> Tensor:
        """Map (tokens, inputs) to (tokens, outputs)."""
        return ops.matmul(rows, self.kernel)


class Norm(keras.layers.Layer):
    """Root-mean-square normalisation with a learned gain."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.gamma = self.add_weight(shape=(width,), initializer="ones", name="gamma")
        self.built = True

    def call(self, rows: Tensor) -> Tensor:
        """Normalise each row of (tokens, width)."""
        return rows * ops.rsqrt(ops.mean(rows * rows, axis=-1, keepdims=True) + NORM_EPSILON) * self.gamma


class Attention(keras.layers.Layer):
    """Multi-head attention over the input itself, or over the encoder's output."""

    def __init__(self, size: TransformerSize) -> None:
        super().__init__()
        self.size = size
        self.norm = Norm(size.width)
        self.query, self.key, self.value = (Linear(size.width, size.width) for _ in range(3))
        self.merge = Linear(size.width, size.width, gain=0.2)
        self.built = True

    def call(self, rows: Tensor, bias: Tensor, memory: Tensor | None = None) -> Tensor:
        """Attend from (tokens, width); `bias` is (batch, 1, queries or 1, keys)."""
        rows = self.norm(rows)
        memory = rows if memory is None else memory
        depth = self.size.width // self.size.heads

        def by_head(flat: Tensor) -> Tensor:  # -> (batch, heads, length, depth)
            return ops.transpose(ops.reshape(flat, (ops.shape(bias)[0], -1, self.size.heads, depth)), (0, 2, 1, 3))

        query, key, value = by_head(self.query(rows)), by_head(self.key(memory)), by_head(self.value(memory))
        scores = ops.matmul(query, ops.swapaxes(key, -1, -2)) / math.sqrt(depth) + bias
        context = ops.matmul(ops.softmax(scores), value)
        return self.merge(ops.reshape(ops.transpose(context, (0, 2, 1, 3)), (-1, self.size.width)))


class FeedForward(keras.layers.Layer):
    """The position-wise half of a block."""

    def __init__(self, size: TransformerSize) -> None:
        super().__init__()
        self.norm = Norm(size.width)
        self.expand = Linear(size.width, 4 * size.width)
        self.shrink = Linear(4 * size.width, size.width, gain=0.2)
        self.built = True

    def call(self, rows: Tensor) -> Tensor:
        """Transform each row of (tokens, width)."""
        return self.shrink(ops.relu(self.expand(self.norm(rows))))


class Block(keras.layers.Layer):
    """One encoder layer or, with cross-attention, one decoder layer."""

    def __init__(self, size: TransformerSize, dropout: float, *, decoder: bool) -> None:
        super().__init__()
        self.self_attention = Attention(size)
        self.cross_attention = Attention(size) if decoder else None
        self.feed_forward = FeedForward(size)
        self.dropout = keras.layers.Dropout(dropout)
        self.built = True

    def call(
        self, rows: Tensor, bias: Tensor, memory: Tensor = None, memory_bias: Tensor = None, training: bool = False
    ) -> Tensor:
        """Add each sublayer's output to (tokens, width)."""
        rows += self.dropout(self.self_attention(rows, bias), training=training)
        if self.cross_attention is not None:
            rows += self.dropout(self.cross_attention(rows, memory_bias, memory), training=training)
        return rows + self.dropout(self.feed_forward(rows), training=training)


class Transformer(keras.Model):
    """Maps source ids and the target ids so far to a state for each next target id, which `logits` scores."""

    def __init__(self, size: TransformerSize, dropout: float = 0.0) -> None:
        super().__init__()
        self.size = size
        self.embedding = self.add_weight(
            shape=(size.vocabulary, size.width),
            initializer=keras.initializers.RandomNormal(stddev=size.width**-0.5),
            name="embedding",
        )
        self.encoder = [Block(size, dropout, decoder=False) for _ in range(size.encoder_layers)]
        self.decoder = [Block(size, dropout, decoder=True) for _ in range(size.decoder_layers)]
        self.encoder_norm = Norm(size.width)
        self.decoder_norm = Norm(size.width)
        self.built = True

    def call(self, inputs: tuple[Tensor, Tensor], training: bool = False) -> Tensor:
        """Map ids (batch, source length) and (batch, target length) to states (batch * target length, width)."""
        source, target = inputs
        padding = ops.cast(ops.equal(source, PAD_ID), self.compute_dtype)[:, None, None, :] * _MASKED
        steps = ops.cumsum(ops.ones_like(target), axis=1)
        future = ops.cast(steps[:, None, :, None] < steps[:, None, None, :], self.compute_dtype) * _MASKED

        memory = self._embed(source)
        for block in self.encoder:
            memory = block(memory, padding, training=training)
        memory = self.encoder_norm(memory)

        rows = self._embed(target)
        for block in self.decoder:
            rows = block(rows, future, memory, padding, training=training)
        return self.decoder_norm(rows)

    def logits(self, states: Tensor) -> Tensor:
        """Map (tokens, width) to (tokens, vocabulary)."""
        return ops.matmul(states, ops.transpose(ops.cast(self.embedding, self.compute_dtype)))

    def _embed(self, ids: Tensor) -> Tensor:
        positions = ops.take(position_table(self.size), ops.arange(ops.shape(ids)[1]), axis=0)
        vectors = ops.take(self.embedding, ids, axis=0) * math.sqrt(self.size.width)
        return ops.reshape(vectors + ops.cast(positions, self.compute_dtype), (-1, self.size.width))

    def compute_loss(self, x: Any = None, y: Tensor = None, y_pred: Tensor = None, *_: Any, **__: Any) -> Tensor:
        """Return cross-entropy, averaged over the tokens that are not padding, with the gradient of its smoothed form.

        That gradient pulls a state from the embedding it predicts towards the one it should. Written so, it needs
        one pass over the (tokens, vocabulary) table. Differentiating through the table costs a quarter of a step.
        """
        labels = ops.reshape(y, (-1,))
        chances = ops.stop_gradient(ops.softmax(self.logits(y_pred)))
        predicted = ops.cast(ops.matmul(chances, ops.cast(self.embedding, self.compute_dtype)), "float32")
        wanted = (1 - LABEL_SMOOTHING) * ops.take(self.embedding, labels, axis=0)
        wanted += LABEL_SMOOTHING * ops.mean(self.embedding, axis=0)
        pull = ops.sum(ops.cast(y_pred, "float32") * (predicted - wanted), axis=1)
        surprise = -ops.log(ops.cast(ops.take_along_axis(chances, labels[:, None], axis=1)[:, 0], "float32") + 1e-30)
        losses = pull + ops.stop_gradient(surprise - pull)
        counted = ops.cast(ops.not_equal(labels, PAD_ID), "float32")
        return ops.sum(losses * counted) / ops.sum(counted)
