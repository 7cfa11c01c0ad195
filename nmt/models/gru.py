"""The textbook translator: one GRU reads the source, and its last state starts another that writes the target."""

from typing import Any

import keras
from keras import layers, ops

from nmt.padding import PAD_ID

Tensor = Any


class GruModel(keras.Model):
    """Maps source ids and the target ids so far to logits (batch * target length, target words)."""

    def __init__(self, words: tuple[int, int], embedding: int, units: int, dtype: str | None = None) -> None:
        super().__init__(dtype=dtype)
        self.units = units
        self.source_embedding, self.target_embedding = (layers.Embedding(n, embedding, dtype=dtype) for n in words)
        self.reader, self.writer = (
            layers.GRU(units, return_sequences=every, recurrent_initializer="glorot_uniform", dtype=dtype)
            for every in (False, True)
        )
        self.projection = layers.Dense(words[1], dtype=dtype)
        ids = keras.Input((None,), dtype="int32", name="ids")
        self.encoder = keras.Model(ids, self.reader(self.source_embedding(ids), mask=ops.not_equal(ids, PAD_ID)))
        self.target_embedding.build()
        self.writer.build((None, None, embedding))
        self.projection.build((None, units))
        self.built = True

    def call(self, inputs: tuple[Tensor, Tensor]) -> Tensor:
        """Score every next word at once, given the right words before it."""
        source, target = inputs
        states = self.writer(self.target_embedding(target), initial_state=self.encoder(source))
        return self.projection(ops.reshape(states, (-1, self.units)))

    def step(self) -> keras.Model:
        """Return the decoder as a map from a word and a state to log probabilities and the next state."""
        symbols, hidden = keras.Input((), dtype="int32", name="symbols"), keras.Input((self.units,), name="hidden")
        output, _ = self.writer.cell(self.target_embedding(symbols), [hidden])
        return keras.Model([symbols, hidden], [ops.log_softmax(self.projection(output)), output])

    def compute_loss(self, x: Any = None, y: Tensor = None, y_pred: Tensor = None, *_: Any, **__: Any) -> Tensor:
        """Return cross-entropy, averaged over the words that are not padding."""
        labels = ops.reshape(y, (-1,))
        losses = ops.sparse_categorical_crossentropy(labels, ops.cast(y_pred, "float32"), from_logits=True)
        return ops.average(losses, weights=ops.cast(ops.not_equal(labels, PAD_ID), "float32"))
