"""How one Transformer learns both directions of a language pair."""

import io
import random
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

import keras
import numpy as np
import sentencepiece
from numpy.typing import NDArray

from nmt.checkpoint import Manifest
from nmt.errors import NmtError
from nmt.models.transformer import Transformer, TransformerSize
from nmt.padding import PAD_ID, pad
from nmt.training import scores, transformer_export
from nmt.training.chat_noise import PLACEHOLDERS, ChatNoise
from nmt.training.corpus import Pair, Source
from nmt.training.optimizer import Muon
from nmt.translation.engine import load_engine
from nmt.translation.transformer_engines import SUBWORDS_NAME

MAX_TOKENS = 128
_BATCH_TOKENS = 5000
_POOL_PAIRS = 40_000  # sorted by length together
_SUBWORD_SAMPLE_PAIRS = 150_000
_SCORED_TRAINING_PAIRS = 500

Ids = NDArray[np.int32]
Example = tuple[list[int], list[int]]


@dataclass(frozen=True)
class TransformerOptions:
    """The choices of one run. With `start`, the size and subwords are that checkpoint's."""

    languages: tuple[str, str]
    size: TransformerSize = field(default_factory=TransformerSize)
    start: Path | None = None
    batch_tokens: int | None = None
    dropout: float = 0.0
    seed: int = 1
    licence: str = "unspecified"


def read_start(folder: Path, languages: tuple[str, str]) -> Manifest:
    """Return the manifest of a checkpoint to continue from, if it is one for these languages."""
    manifest = Manifest.read(folder)
    if manifest.kind != "transformer" or "-".join(languages) not in manifest.directions:
        raise NmtError(f"{folder} is not a Transformer that `nmt train` made for {' and '.join(languages)}.")
    return manifest


class TransformerRecipe:
    """Weighted, noised and length-bucketed batches of both directions, for the training loop."""

    def __init__(self, sources: list[Source], validation: list[Pair], options: TransformerOptions, run: Path) -> None:
        self._sources, self._options = sources, options
        # With nothing held out, scores say how well the first file has been learnt.
        self._scored_on = "validation" if validation else "training"
        self.validation = (
            validation or next(source.pairs for source in sources if source.pairs)[:_SCORED_TRAINING_PAIRS]
        )
        first, second = options.languages
        self._directions = {f"{first}-{second}": f"<2{second}>", f"{second}-{first}": f"<2{first}>"}
        self._earlier = read_start(options.start, options.languages) if options.start else None
        self._subwords = self._load_subwords(run)
        size = TransformerSize(**self._earlier.settings["size"]) if self._earlier else options.size
        self.model = Transformer(replace(size, vocabulary=len(self._subwords)), options.dropout)
        if options.start:
            transformer_export.load_exported(self.model, options.start)
        optimizer = Muon(weight_decay=0.15, adam_weight_decay=0.01, adam_beta_2=0.98, epsilon=1e-9)
        self._compiled = keras.config.backend() == "jax"  # once for each shape of batch, so there must be few
        self.model.compile(optimizer=optimizer, jit_compile=self._compiled)

    def batches(self, step: int) -> Iterator[tuple[tuple[Ids, Ids], Ids]]:
        """Yield ((source, target so far), next target token), each shaped (sentences, length)."""
        rng = random.Random(f"{self._options.seed}/{step}")
        first, second = self._options.languages
        pairs = [pair for source in self._sources for pair in source.pairs]
        noises = ChatNoise(first, second, pairs), ChatNoise(second, first, ((b, a) for a, b in pairs))
        tags = [self._subwords.piece_to_id(tag) for tag in self._directions.values()]
        begin, end = self._subwords.bos_id(), self._subwords.eos_id()
        while True:
            epoch, empty = iter(self._epoch(rng)), True
            while pool := list(islice(epoch, _POOL_PAIRS)):
                texts, translations = zip(*(noises[way](pair, rng) for way, pair in pool), strict=True)
                encoded = zip(
                    pool, self._subwords.encode([*texts]), self._subwords.encode([*translations]), strict=True
                )
                examples = [([tags[way], *text, end], [begin, *target, end]) for (way, _), text, target in encoded]
                batches = _batch(examples, self._options.batch_tokens or _BATCH_TOKENS, few_shapes=self._compiled)
                rng.shuffle(batches)
                for source, target in batches:
                    empty = False
                    yield (source, target[:, :-1]), target[:, 1:]
            if empty:
                raise NmtError(f"Every pair is longer than {MAX_TOKENS} subwords. Put one sentence on each line.")

    def export(self, folder: Path) -> Manifest:
        """Write the int8 model and its subwords."""
        transformer_export.export(self.model, self._subwords.id_to_piece([*range(len(self._subwords))]), folder)
        (folder / SUBWORDS_NAME).write_bytes(self._subwords.serialized_model_proto())
        training: dict[str, Any] = {"data": {source.name: len(source.pairs) for source in self._sources}}
        if self._earlier:
            training["continues"] = self._earlier.training
        return Manifest(
            name="nmt-" + "-".join(self._options.languages),
            kind="transformer",
            licence=self._earlier.licence if self._earlier else self._options.licence,
            max_input=MAX_TOKENS,
            directions=self._directions,
            settings={"size": asdict(self.model.size)},
            training=training,
        )

    def predict(self, folder: Path, texts: list[str], way: int = 0) -> list[str]:
        """Return the translation of each text by the checkpoint in `folder`, into the second language or back."""
        return [output.text for output in load_engine(folder).translate(texts, [*self._directions][way])]

    def score(self, folder: Path) -> dict[str, float]:
        """Return the BLEU of each direction."""
        sides = [[*side] for side in zip(*self.validation, strict=True)]
        return {
            f"{self._scored_on} BLEU {direction}": scores.bleu(self.predict(folder, sides[way], way), sides[1 - way])
            for way, direction in enumerate(self._directions)
        }

    def _epoch(self, rng: random.Random) -> list[tuple[int, Pair]]:
        """Return each pair as often as its weight says, shuffled, with its direction: 0 as written, 1 reversed."""
        epoch: list[tuple[int, Pair]] = []
        for source in self._sources:
            for way, weight in enumerate(source.weights):
                chosen = source.pairs * int(weight) + rng.sample(source.pairs, round(weight % 1 * len(source.pairs)))
                epoch += [(way, (b, a) if way else (a, b)) for a, b in chosen]
        rng.shuffle(epoch)
        return epoch

    def _load_subwords(self, run: Path) -> sentencepiece.SentencePieceProcessor:
        """Return the run's subwords, which are fixed when it begins."""
        path = run / SUBWORDS_NAME
        inherited = (self._options.start / SUBWORDS_NAME).read_bytes() if self._options.start else None
        if not path.exists():
            proto = inherited or self._learn_subwords()
            run.mkdir(parents=True, exist_ok=True)
            path.write_bytes(proto)
        subwords = sentencepiece.SentencePieceProcessor(model_file=str(path))
        tags = subwords.piece_to_id([*self._directions.values()])
        if subwords.unk_id() in tags or inherited not in (None, path.read_bytes()):
            raise NmtError(f"{run} holds a run with other languages or subwords. Choose another folder.")
        return subwords

    def _learn_subwords(self) -> bytes:
        sample = self._epoch(random.Random(self._options.seed))[:_SUBWORD_SAMPLE_PAIRS]
        proto = io.BytesIO()
        try:
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=(text for _, pair in sample for text in pair),
                model_writer=proto,
                vocab_size=self._options.size.vocabulary,
                hard_vocab_limit=False,
                byte_fallback=True,  # so that any name can be copied
                split_digits=True,
                user_defined_symbols=PLACEHOLDERS,
                control_symbols=list(self._directions.values()),
                pad_id=PAD_ID,
                unk_id=1,
                bos_id=2,
                eos_id=3,
                minloglevel=2,
            )
        except RuntimeError as error:
            raise NmtError(f"Cannot learn subwords from this text. Is --vocabulary too small? {error}") from error
        return proto.getvalue()


def _batch(examples: list[Example], batch_tokens: int, *, few_shapes: bool) -> list[tuple[Ids, Ids]]:
    """Group examples by length, leaving out those that are too long, and pad each group's sources and targets."""

    def length(example: Example) -> int:
        longer = max(map(len, example))
        return longer + -longer % 8 if few_shapes else longer

    groups: list[list[Example]] = []
    for example in sorted(examples, key=length):
        if length(example) > MAX_TOKENS:
            break
        if not groups or (len(groups[-1]) + 1) * length(example) > batch_tokens:
            groups.append([])
        groups[-1].append(example)
    batches = []
    for group in groups:
        width = length(group[-1]) if few_shapes else None
        sources, targets = zip(*group, *[([], [])] * (batch_tokens // width - len(group) if width else 0), strict=True)
        batches.append((pad([*sources], width), pad([*targets], width)))
    return batches
