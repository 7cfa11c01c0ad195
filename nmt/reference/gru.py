"""The reference translator: a GRU encoder-decoder over whole words."""

import json
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nmt.checkpoint import Manifest
from nmt.cores import usable_cores
from nmt.decoding import State, greedy_search
from nmt.padding import pad
from nmt.reference.network import VOCABULARY_NAME, Network
from nmt.translation.engine import Decoded

KIND = "gru"
SPECIAL_WORDS = ["<pad>", "<start>", "<end>", "<unknown>"]
START_ID, END_ID, UNKNOWN_ID = 1, 2, 3
_BATCH = 256
_WORD = re.compile(r"\w+(?:['-]\w+)*|[?.!,¿¡]")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_SPACE_AT_MARK = re.compile(r" (?=[?.!,])|(?<=[¿¡]) ")
_FIRST_LETTER = re.compile(r"(?:^|[?.!] )[¿¡]*\w")


def split_words(text: str) -> list[str]:
    """Return the words and sentence marks of `text`, without accents."""
    return _WORD.findall(_ACCENT.sub("", unicodedata.normalize("NFD", text.replace("’", "'"))))


def join_words(words: list[str]) -> str:
    """Write words and marks as a sentence."""
    return _FIRST_LETTER.sub(lambda match: match[0].upper(), _SPACE_AT_MARK.sub("", " ".join(words)))


class Vocabulary:
    """Numbers the words of one language, whatever their case. Each is written back in its usual spelling."""

    def __init__(self, spellings: list[str]) -> None:
        self.spellings = spellings
        self._ids = {word.lower(): index for index, word in enumerate(spellings)}

    def encode(self, text: str) -> list[int]:
        """Return the ids of the words of `text`, between the start and end ids."""
        return [START_ID, *(self._ids.get(word.lower(), UNKNOWN_ID) for word in split_words(text)), END_ID]

    def decode(self, ids: list[int]) -> str:
        """Return the sentence that `ids` stand for."""
        return join_words([self.spellings[index] for index in ids])


class GruEngine:
    """Serves a checkpoint of the kind "gru". It has one direction, and always searches greedily."""

    def __init__(self, folder: Path, threads: int | None) -> None:
        self._longest = Manifest.read(folder).max_input
        self._network = Network(folder, threads or usable_cores())
        words = json.loads((folder / VOCABULARY_NAME).read_bytes())
        self._source, self._target = Vocabulary(words["source"]), Vocabulary(words["target"])

    def fits(self, sentence: str) -> bool:
        """Say whether the model can read all of `sentence`."""
        return len(self._source.encode(sentence)) <= self._longest

    def translate(self, sentences: Sequence[str], direction: str, beam: int = 1) -> list[Decoded]:
        """Translate plain sentences, in batches of like length."""
        rows = [self._source.encode(sentence)[: self._longest] for sentence in sentences]
        order = sorted(range(len(rows)), key=lambda index: len(rows[index]))
        results: dict[int, Decoded] = {}
        for first in range(0, len(order), _BATCH):
            batch = order[first : first + _BATCH]
            results.update(zip(batch, self._decode([rows[index] for index in batch]), strict=True))
        return [results[index] for index in range(len(rows))]

    def _decode(self, rows: list[list[int]]) -> list[Decoded]:
        log_probabilities = np.zeros(len(rows))

        def step(symbols: NDArray[np.int32], state: State) -> tuple[NDArray[np.float32], State]:
            scores, state = self._network.step(symbols, state)
            scores[:, :END_ID] = scores[:, UNKNOWN_ID] = -np.inf  # these have no spelling
            log_probabilities[state["row"]] += scores.max(axis=1)
            return scores, state

        state = self._network.encode(pad(rows)) | {"row": np.arange(len(rows))}
        outputs = greedy_search(step, state, start=START_ID, end=END_ID, limit=self._longest)
        return [
            Decoded(self._target.decode(ids), float(np.exp(total / (len(ids) + 1))) if len(ids) < self._longest else 0)
            for ids, total in zip(outputs, log_probabilities, strict=True)
        ]
