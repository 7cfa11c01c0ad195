"""Transformers on CTranslate2."""

import math
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
from sentencepiece import SentencePieceProcessor

from nmt.checkpoint import Manifest
from nmt.translation.engine import Decoded


class OwnEngine:
    """A Transformer that `nmt train` made."""

    def __init__(self, folder: Path, threads: int | None) -> None:
        self._manifest = Manifest.read(folder)
        self._subwords = SentencePieceProcessor(model_file=str(folder / "subwords.model"))
        self._model = ctranslate2.Translator(str(folder), intra_threads=threads or 1)

    def fits(self, sentence: str) -> bool:
        """Say whether the model can read all of `sentence`."""
        return len(self._subwords.encode(sentence)) + 2 <= self._manifest.max_input

    def translate(self, sentences: Sequence[str], direction: str, beam: int = 1) -> list[Decoded]:
        """Translate plain sentences."""
        tag, room = self._manifest.directions[direction], self._manifest.max_input - 2
        inputs = [[tag, *self._subwords.encode(text, out_type=str)[:room], "</s>"] for text in sentences]
        results = self._model.translate_batch(inputs, beam_size=beam, max_batch_size=64, return_scores=True)
        return [Decoded(self._subwords.decode(r.hypotheses[0]), math.exp(r.scores[0])) for r in results]
