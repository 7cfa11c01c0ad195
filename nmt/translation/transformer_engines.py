"""Transformers on CTranslate2: our own, and the three families that `nmt models add` converts."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import ctranslate2
from sentencepiece import SentencePieceProcessor

from nmt.checkpoint import Manifest
from nmt.cores import usable_cores
from nmt.translation.engine import PLACEHOLDER, Decoded

SUBWORDS_NAME = "subwords.model"
_END, _UNKNOWN = "</s>", "<unk>"
_BATCH_TOKENS = 512  # small enough that a few dozen lines keep several cores busy
_LEAST_BATCH = 32  # sentences, however long: each decoding step has a fixed cost, as great as five sentences' own


class TransformerEngine:
    """A Transformer that `nmt train` made. Its input is the direction's tag, the subwords and the end mark."""

    subword_files: tuple[str, ...] = (SUBWORDS_NAME,)  # for reading, then for writing if that differs
    growth = 2  # output that is over this many times as long as its input is a loop, and is stopped

    def __init__(self, folder: Path, threads: int | None) -> None:
        manifest = Manifest.read(folder)
        self._prompts = manifest.directions
        self._max_output = manifest.settings.get("size", {}).get("positions", manifest.max_input)
        subwords = [SentencePieceProcessor(model_proto=(folder / name).read_bytes()) for name in self.subword_files]
        self._reader, self._writer = subwords[0], subwords[-1]
        longest_prompt = max(len(self._prompt(direction)[0]) for direction in self._prompts)
        self._room = manifest.max_input - longest_prompt - 1
        # One batch to a core: faster than sharing each batch, and the output does not depend on the number of cores.
        self._model = ctranslate2.Translator(
            str(folder), inter_threads=threads or usable_cores(), intra_threads=1, max_queued_batches=-1
        )

    def fits(self, sentence: str) -> bool:
        """Say whether the model can read all of `sentence`."""
        return len(self._reader.encode(sentence)) <= self._room

    def translate(self, sentences: Sequence[str], direction: str, beam: int = 1) -> list[Decoded]:
        """Translate in length-sorted batches."""
        prompt, forced = self._prompt(direction)
        inputs = [[*prompt, *self._reader.encode(text, out_type=str)[: self._room], _END] for text in sentences]
        pending: dict[int, Any] = {}
        for batch in _batches([len(tokens) for tokens in inputs]):
            results = self._model.translate_batch(
                [inputs[index] for index in batch],
                target_prefix=[forced] * len(batch) if forced else None,
                beam_size=beam,
                max_input_length=0,
                max_decoding_length=min(self.growth * len(inputs[batch[0]]) + 10, self._max_output),
                return_scores=True,
                return_end_token=True,
                asynchronous=True,
            )
            pending.update(zip(batch, results, strict=True))
        return [self._read(pending[index].result(), len(forced)) for index in range(len(inputs))]

    def _prompt(self, direction: str) -> tuple[list[str], list[str]]:
        """Return the tokens that go before the input, and those that the output is made to start with."""
        return self._prompts[direction].split(), []

    def _read(self, result: Any, skip: int) -> Decoded:
        tokens = result.hypotheses[0][skip:]
        whole = tokens[-1:] == [_END] and _UNKNOWN not in tokens
        text = self._writer.decode([token for token in tokens if token not in (_END, _UNKNOWN)])
        # A piece that only the source's subwords hold is passed through with its word-start mark.
        return Decoded(text.replace("▁", " ").strip(), math.exp(result.scores[0]) if whole else 0.0)


class _HubEngine(TransformerEngine):
    """A model that never saw our placeholders. It is given labels like X1, which it copies as it would a name."""

    growth = 3  # their subwords suit some languages far better than others

    def fits(self, sentence: str) -> bool:
        """Say whether the model can read all of `sentence`."""
        return super().fits(_with_labels(sentence)[0])

    def translate(self, sentences: Sequence[str], direction: str, beam: int = 1) -> list[Decoded]:
        """Translate in length-sorted batches."""
        labelled = [_with_labels(sentence) for sentence in sentences]
        outputs = super().translate([text for text, _ in labelled], direction, beam)
        return [
            Decoded(_without_labels(text, stem) if stem else text, confidence)
            for (_, stem), (text, confidence) in zip(labelled, outputs, strict=True)
        ]


class MarianEngine(_HubEngine):
    """An OPUS-MT model. One with several targets is told which by a token like `>>por<<`."""

    subword_files = ("source.spm", "target.spm")


class M2MEngine(_HubEngine):
    """M2M-100, whose input and output each start with their language's token."""

    subword_files = ("sentencepiece.bpe.model",)

    def _prompt(self, direction: str) -> tuple[list[str], list[str]]:
        source, target = self._prompts[direction].split()
        return [source], [target]


class T5Engine(_HubEngine):
    """T5, which is asked in words: "translate English to German:"."""

    subword_files = ("spiece.model",)

    def _prompt(self, direction: str) -> tuple[list[str], list[str]]:
        return self._reader.encode(self._prompts[direction], out_type=str), []


def _with_labels(sentence: str) -> tuple[str, str]:
    """Return the sentence with a label for each placeholder, and the letters that the labels start with, if any."""
    if "{" not in sentence:
        return sentence, ""
    stem = "X"
    while re.search(rf"{stem} ?\d", sentence):
        stem += "Q"
    return PLACEHOLDER.sub(lambda match: f"{stem}{int(match[1]) + 1}", sentence), stem


def _without_labels(text: str, stem: str) -> str:
    return re.sub(rf"{stem} ?(10|[1-9])", lambda match: f"{{{int(match[1]) - 1}}}", text)


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    """Group the indices, longest first."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
    start = 0
    while start < len(order):
        size = max(_LEAST_BATCH, _BATCH_TOKENS // lengths[order[start]])
        yield order[start : start + size]
        start += size
