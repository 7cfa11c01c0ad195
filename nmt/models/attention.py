"""The textbook date model: a Bi-LSTM over characters, additive attention, and an LSTM fed only the context."""

from typing import Any

import keras
from keras import layers, ops

Tensor = Any


class AttentionModel(keras.Model):
    """Maps character ids (batch, input length) to logits (batch, output length, symbols)."""

    def __init__(
        self, characters: int, symbols: int, lengths: tuple[int, int], encoder_units: int, decoder_units: int
    ) -> None:
        super().__init__()
        input_length, self.output_length = lengths

        ids = keras.Input((input_length,), dtype="int32", name="ids")
        one_hot = ops.one_hot(ids, characters)
        annotations = layers.Bidirectional(layers.LSTM(encoder_units, return_sequences=True))(one_hot)
        zeros = [ops.repeat(ops.zeros_like(annotations[:, 0, :1]), decoder_units, axis=1) for _ in range(2)]
        self.encoder = keras.Model(ids, [annotations, *zeros])

        annotations = keras.Input((input_length, 2 * encoder_units), name="annotations")
        hidden, cell = (keras.Input((decoder_units,), name=name) for name in ("hidden", "cell"))
        # One dense layer over [annotation, hidden], split in two so that `hidden` is not repeated for each position.
        mixed = layers.Dense(10)(annotations) + layers.Dense(10, use_bias=False)(hidden)[:, None]
        energies = layers.Dense(1, activation="relu")(ops.tanh(mixed))  # (batch, input length, 1)
        weights = ops.softmax(energies[:, :, 0])
        context = ops.sum(weights[:, :, None] * annotations, axis=1)
        output, state = layers.LSTMCell(decoder_units)(context, [hidden, cell])
        self.step = keras.Model([annotations, hidden, cell], [layers.Dense(symbols)(output), weights, *state])
        self.built = True

    def call(self, ids: Tensor) -> Tensor:
        """Run the step once for each output character."""
        annotations, *state = self.encoder(ids)
        outputs = []
        for _ in range(self.output_length):
            logits, _weights, *state = self.step([annotations, *state])
            outputs.append(logits)
        return ops.stack(outputs, axis=1)
