"""The date reader: a Bi-LSTM encoder, and an attention decoder that points at tokens and names their roles."""

from typing import Any

import keras
from keras import layers, ops

from nmt.dates.tokens import ROLES

Tensor = Any

ENCODER_UNITS = 64
DECODER_UNITS = 96
_MASKED = -1e4


class Encoder(keras.Model):
    """Reads token features. A batch holds texts of one length, so nothing is padded."""

    def __init__(self) -> None:
        super().__init__()
        self.embed = layers.Dense(ENCODER_UNITS, activation="tanh")
        self.recurrent = [layers.Bidirectional(layers.LSTM(ENCODER_UNITS, return_sequences=True)) for _ in range(2)]
        self.key = layers.Dense(DECODER_UNITS)

    def call(self, features: Tensor) -> list[Tensor]:
        """Map (batch, tokens, features) to the memory and the attention keys, each (batch, tokens, units)."""
        embedded = self.embed(features)
        lower = self.recurrent[0](embedded)
        memory = lower + self.recurrent[1](lower)
        return [memory, self.key(ops.concatenate([memory, embedded], axis=-1))]


class Decoder(keras.Model):
    """Scores every (token, role) as the next label. Labels run from left to right, then a verdict ends them."""

    def __init__(self) -> None:
        super().__init__()
        self.role = layers.Embedding(len(ROLES), 32)
        self.recurrent = layers.LSTM(DECODER_UNITS, return_sequences=True, return_state=True)
        self.query = layers.Dense(DECODER_UNITS, use_bias=False)
        self.nearness = layers.Dense(DECODER_UNITS, use_bias=False)
        self.scores = layers.Dense(len(ROLES))

    def call(self, inputs: list[Tensor]) -> list[Tensor]:
        """Map the previous symbols (batch, steps) to log-probabilities (batch, steps, tokens * roles) and a state."""
        symbols, memory, keys, hidden, cell = inputs
        position = symbols // len(ROLES)
        places = ops.cumsum(ops.ones_like(memory[:, None, :, 0]), axis=2) - 1  # (batch, 1, tokens)
        distance = places - ops.cast(position, "float32")[:, :, None]  # (batch, steps, tokens)
        pointed = ops.matmul(ops.cast(ops.equal(distance, 0.0), "float32"), memory)
        previous = ops.concatenate([pointed, self.role(symbols - position * len(ROLES))], axis=-1)
        states, hidden, cell = self.recurrent(previous, initial_state=[hidden, cell])

        ahead = ops.relu(distance)[..., None]
        energy = ops.tanh(keys[:, None] + self.query(states)[:, :, None] + self.nearness(ops.exp(-ahead / 3)))
        behind = ops.cast(ops.logical_and(distance <= 0, places > 0), "float32")[..., None]
        scores = 3 * self.scores(energy) - ahead + behind * _MASKED  # of two likely tokens, the nearer comes first
        flat = ops.reshape(scores, (ops.shape(symbols)[0], ops.shape(symbols)[1], -1))
        return [ops.log_softmax(flat), hidden, cell]


class DateReaderNetwork(keras.Model):
    """The encoder and the decoder, joined for teacher forcing."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder()
        self.decoder = Decoder()

    def call(self, inputs: tuple[Tensor, Tensor]) -> Tensor:
        """Map token features and the symbols so far to the log-probabilities of each next symbol."""
        features, symbols = inputs
        memory, keys = self.encoder(features)
        zeros = ops.zeros_like(keys[:, 0])
        return self.decoder([symbols, memory, keys, zeros, zeros])[0]

    def compute_loss(self, x: Any = None, y: Tensor = None, y_pred: Tensor = None, *_: Any, **__: Any) -> Tensor:
        """Return the cross-entropy of a whole reading, averaged over the batch. Labels are padded with -1."""
        chosen = ops.take_along_axis(y_pred, ops.maximum(y, 0)[..., None], axis=-1)[..., 0]
        return -ops.mean(ops.sum(ops.where(y >= 0, chosen, 0.0), axis=1))
