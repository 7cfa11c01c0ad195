"""How the reference date model learns, from generated English dates."""

import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import keras
import numpy as np
from babel.dates import format_date
from faker import Faker
from numpy.typing import NDArray

from nmt.checkpoint import Manifest
from nmt.models.attention import AttentionModel
from nmt.reference.attention import INPUT_LENGTH, KIND, OUTPUT_LENGTH, SYMBOLS, AttentionReader, simplify, to_ids
from nmt.training import reference
from nmt.training.corpus import Pair

FORMAT_WEIGHTS = {
    "short": 1, "medium": 3, "long": 5, "full": 3,
    "d MMM y": 1, "d MMMM y": 5, "dd/MM/y": 1, "EE d, MMM y": 1, "EEEE d, MMMM y": 1,
}  # fmt: skip
ALPHABET = " /0123456789abcdefghijlmnoprstuvwy"  # all that those formats write
_SPAN = date(1970, 1, 1), date(2035, 12, 31)
_BATCH_SIZE = 100
_VALIDATION_DATES = 5000
_DAY_AND_MONTH = re.compile(r"(\d+)/(\d+)/\d+")


def generate(count: int, seed: int) -> list[Pair]:
    """Return random dates, each as simplified text and in ISO 8601."""
    faker = Faker()
    faker.seed_instance(seed)
    formats = faker.random.choices([*FORMAT_WEIGHTS], [*FORMAT_WEIGHTS.values()], k=count)
    days = [faker.date_between_dates(*_SPAN) for _ in formats]
    return [(simplify(format_date(day, how, "en_US")), day.isoformat()) for day, how in zip(days, formats, strict=True)]


def is_ambiguous(text: str) -> bool:
    """Say whether `text` is all numbers, and would be another date with its day and month swapped."""
    match = _DAY_AND_MONTH.fullmatch(text)
    return match is not None and int(match[1]) != int(match[2]) and max(int(match[1]), int(match[2])) <= 12


class AttentionRecipe:
    """Batches of generated dates, for the training loop."""

    def __init__(self, dates: int, encoder_units: int, decoder_units: int, seed: int) -> None:
        self._seed = seed
        texts, answers = zip(*generate(dates, seed), strict=True)
        self._ids = to_ids([*texts], ALPHABET)
        self._labels = np.array([[SYMBOLS.index(symbol) for symbol in answer] for answer in answers], dtype=np.int32)
        seen = set(texts)
        self.validation = [pair for pair in generate(_VALIDATION_DATES, seed + 1) if pair[0] not in seen]
        self.steps_per_epoch = reference.steps_per_epoch(dates, _BATCH_SIZE)
        lengths = INPUT_LENGTH, OUTPUT_LENGTH
        self.model = AttentionModel(len(ALPHABET) + 1, len(SYMBOLS), lengths, encoder_units, decoder_units)
        loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        self.model.compile(optimizer=keras.optimizers.Adam(global_clipnorm=1.0), loss=loss, jit_compile=True)

    def batches(self, step: int) -> Iterator[tuple[NDArray[np.int32], NDArray[np.int32]]]:
        """Yield character ids (batch, 30) and symbol ids (batch, 10)."""
        for batch in reference.epochs([INPUT_LENGTH] * len(self._ids), _BATCH_SIZE, self._seed, step):
            yield self._ids[batch], self._labels[batch]

    def export(self, folder: Path) -> Manifest:
        """Write the two networks and the characters that they read and write."""
        outputs = ["scores", "weights", "next_hidden", "next_cell"]
        vocabulary = {"alphabet": ALPHABET, "symbols": SYMBOLS}
        reference.export(self.model.encoder, self.model.step, outputs, vocabulary, folder)
        training = {"data": {"generated dates": len(self._ids)}}
        return Manifest(name="attention", kind=KIND, licence="MIT", max_input=INPUT_LENGTH, training=training)

    def predict(self, folder: Path, texts: list[str]) -> list[str]:
        """Return the answer of the checkpoint in `folder` to each text."""
        return [result.iso or f"({result.reason})" for result in AttentionReader(folder).normalize(texts)]

    def score(self, folder: Path) -> dict[str, float]:
        """Return the percentage of unseen dates that are exactly right."""
        texts, answers = zip(*self.validation, strict=True)
        right = np.array(self.predict(folder, [*texts])) == answers
        clear = [not is_ambiguous(text) for text in texts]
        scores = {"exact %": right.mean(), "exact % of the unambiguous": right[clear].mean()}
        return {name: round(100 * float(share), 2) for name, share in scores.items()}
