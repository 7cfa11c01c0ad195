"""How the reference translator learns one direction from sentence pairs."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import keras
import numpy as np
from numpy.typing import NDArray

from nmt.checkpoint import Manifest
from nmt.errors import NmtError
from nmt.models.gru import GruModel
from nmt.padding import pad
from nmt.reference.gru import KIND, SPECIAL_WORDS, GruEngine, Vocabulary, split_words
from nmt.training import reference, scores
from nmt.training.corpus import Pair

MAX_WORDS = 50  # with the start and the end
_BATCH_SIZE = 64
_SCORED_PAIRS = 2000

Ids = NDArray[np.int32]


@dataclass(frozen=True)
class GruOptions:
    """The choices of one run."""

    languages: tuple[str, str]
    pairs: int
    embedding: int
    units: int
    seed: int
    licence: str


class GruRecipe:
    """Teacher-forced batches of whole words, for the training loop. A tenth of the pairs is held out."""

    def __init__(self, pairs: list[Pair], options: GruOptions) -> None:
        self._options = options
        fitting = [pair for pair in dict.fromkeys(pairs) if all(0 < len(split_words(t)) <= MAX_WORDS - 2 for t in pair)]
        chosen = random.Random(options.seed).sample(fitting, min(options.pairs, len(fitting)))
        if len(chosen) < 10:
            raise NmtError(f"Training needs 10 or more different pairs, of at most {MAX_WORDS - 2} words a side.")
        self.validation, training = chosen[: len(chosen) // 10], chosen[len(chosen) // 10 :]
        self._source, self._target = (_vocabulary(side) for side in zip(*training, strict=True))
        self._examples = [(self._source.encode(text), self._target.encode(target)) for text, target in training]
        self.steps_per_epoch = reference.steps_per_epoch(len(training), _BATCH_SIZE)
        self.model = self._network()
        self.model.compile(optimizer=keras.optimizers.Adam(), jit_compile=False)

    def batches(self, step: int) -> Iterator[tuple[tuple[Ids, Ids], Ids]]:
        """Yield ((source, target so far), next target word), each shaped (sentences, length)."""
        lengths = [max(map(len, example)) for example in self._examples]
        for batch in reference.epochs(lengths, _BATCH_SIZE, self._options.seed, step):
            source, target = (pad([self._examples[index][side] for index in batch]) for side in (0, 1))
            yield (source, target[:, :-1]), target[:, 1:]

    def export(self, folder: Path) -> Manifest:
        """Write the two networks in float32, whatever precision training uses, and the words."""
        model = self._network("float32")
        model.set_weights(self.model.get_weights())
        words = {"source": self._source.spellings, "target": self._target.spellings}
        reference.export(model.encoder, model.step(), ["scores", "next_hidden"], words, folder)
        direction = "-".join(self._options.languages)
        return Manifest(
            name=f"gru-{direction}",
            kind=KIND,
            licence=self._options.licence,
            max_input=MAX_WORDS,
            directions={direction: ""},
            training={"data": {"pairs": len(self._examples)}},
        )

    def predict(self, folder: Path, texts: list[str]) -> list[str]:
        """Return the translation of each text by the checkpoint in `folder`."""
        return [output.text for output in GruEngine(folder, None).translate(texts, "-".join(self._options.languages))]

    def score(self, folder: Path) -> dict[str, float]:
        """Return the BLEU of the first validation pairs."""
        texts, references = zip(*self.validation[:_SCORED_PAIRS], strict=True)
        return {"validation BLEU": scores.bleu(self.predict(folder, [*texts]), references)}

    def _network(self, dtype: str | None = None) -> GruModel:
        words = len(self._source.spellings), len(self._target.spellings)
        return GruModel(words, self._options.embedding, self._options.units, dtype)


def _vocabulary(texts: Iterable[str]) -> Vocabulary:
    """Keep the words seen twice or more, so that the rest teach the model what to do with an unknown one."""
    sentences = [split_words(text) for text in texts]
    counts = Counter(word.lower() for words in sentences for word in words)
    inside = Counter(word for words in sentences for word in words[1:])  # a first word's capital says nothing
    spellings = {word.lower(): word for word, _ in reversed(inside.most_common())}
    return Vocabulary(SPECIAL_WORDS + [spellings.get(word, word) for word, count in counts.most_common() if count > 1])
