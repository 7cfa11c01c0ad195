"""The reference date model, which writes YYYY-MM-DD one character at a time."""

import json
from datetime import date
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nmt.attention_map import AttentionMap
from nmt.checkpoint import Manifest
from nmt.dates.result import DateResult
from nmt.decoding import State, greedy_search
from nmt.errors import NmtError
from nmt.padding import pad
from nmt.reference.network import VOCABULARY_NAME, Network

KIND = "attention"
INPUT_LENGTH, OUTPUT_LENGTH = 30, 10
SYMBOLS = "-0123456789"
_BATCH = 512


def simplify(text: str) -> str:
    """Return `text` as the model reads it: in lower case, without commas."""
    return " ".join(text.lower().replace(",", " ").split())


def to_ids(texts: list[str], alphabet: str) -> NDArray[np.int32]:
    """Number the characters of simplified texts from 1, and pad them to the model's fixed length."""
    return pad([[alphabet.index(character) + 1 for character in text] for text in texts], INPUT_LENGTH)


class AttentionReader:
    """Serves a checkpoint of the kind "attention". It takes no hints, and knows English only."""

    def __init__(self, folder: Path) -> None:
        if (kind := Manifest.read(folder).kind) != KIND:
            raise NmtError(f"The checkpoint in {folder} is of the kind {kind!r}, not {KIND!r}.")
        self._network = Network(folder)
        self._alphabet: str = json.loads((folder / VOCABULARY_NAME).read_bytes())["alphabet"]

    def normalize(self, texts: list[str]) -> list[DateResult]:
        """Read each text, refusing what the model cannot take in and any answer that is not a real date."""
        simple = [simplify(text) for text in texts]
        results = {text: DateResult(None, "invalid", reason=why) for text in simple if (why := self._obstacle(text))}
        readable = [text for text in dict.fromkeys(simple) if text not in results]
        for first in range(0, len(readable), _BATCH):
            batch = readable[first : first + _BATCH]
            results.update(zip(batch, map(_checked, self._decode(batch)[0]), strict=True))
        return [results[text] for text in simple]

    def attention(self, text: str) -> AttentionMap:
        """Return how much the model looked at each character, and at the padding, for each one that it wrote."""
        text = simplify(text)
        if why := self._obstacle(text):
            raise NmtError(f"There is no attention map to draw. {why}")
        [output], [weights] = self._decode([text])
        padding = weights[:, len(text) :].sum(axis=1, keepdims=True)
        return AttentionMap([*text, "<pad>"], [*output], np.hstack([weights[:, : len(text)], padding]))

    def _obstacle(self, text: str) -> str | None:
        if not 0 < len(text) <= INPUT_LENGTH:
            return f"This model reads 1 to {INPUT_LENGTH} characters."
        if not set(text).issubset(self._alphabet):
            return "It has a character that this model never saw."
        return None if any(map(str.isdigit, text)) else "It has no digits."

    def _decode(self, texts: list[str]) -> tuple[list[str], NDArray[np.float32]]:
        """Return the outputs, and their attention weights shaped (texts, output length, input length)."""
        weights = []

        def step(symbols: NDArray[np.int32], state: State) -> tuple[NDArray[np.float32], State]:
            scores, state = self._network.step(symbols, state)
            weights.append(state["weights"])
            return scores, state

        state = self._network.encode(to_ids(texts, self._alphabet))
        rows = greedy_search(step, state, start=0, end=None, limit=OUTPUT_LENGTH)
        return ["".join(SYMBOLS[symbol] for symbol in row) for row in rows], np.stack(weights, axis=1)


def _checked(output: str) -> DateResult:
    try:
        exists = date.fromisoformat(output).isoformat() == output
    except ValueError:
        exists = False
    if exists:
        return DateResult(output, "ok")
    return DateResult(None, "invalid", reason=f"The model wrote {output}, which is not a date that exists.")
