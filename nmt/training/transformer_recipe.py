"""How one Transformer learns both directions of a language pair."""

import io
import random
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
import sacrebleu
import sentencepiece
from numpy.typing import NDArray

from nmt.checkpoint import Manifest
from nmt.errors import NmtError
from nmt.models.transformer import PAD_ID, Transformer, TransformerSize
from nmt.training import transformer_export
from nmt.training.chat_noise import PLACEHOLDERS, ChatNoise
from nmt.training.corpus import Pair, Source
from nmt.training.optimizer import Muon

SUBWORDS_NAME = "subwords.model"
MAX_TOKENS = 128
_POOL_PAIRS = 40_000  # sorted by length together
_SUBWORD_SAMPLE_PAIRS = 150_000

Ids = NDArray[np.int32]


@dataclass(frozen=True)
class TransformerOptions:
    """The choices of one run. With `start`, the size and subwords are that checkpoint's."""

    languages: tuple[str, str]
    size: TransformerSize = TransformerSize()
    start: Path | None = None
    batch_tokens: int = 5000
    dropout: float = 0.0
    seed: int = 1
    licence: str = "unspecified"


class TransformerRecipe:
    """Weighted, noised and length-bucketed batches of both directions, for the training loop."""

    def __init__(self, sources: list[Source], validation: list[Pair], options: TransformerOptions, run: Path) -> None:
        self._sources, self._validation, self._options = sources, validation, options
        first, second = options.languages
        self._directions = {f"{first}-{second}": f"<2{second}>", f"{second}-{first}": f"<2{first}>"}
        self._earlier = Manifest.read(options.start) if options.start else None
        if self._earlier and (self._earlier.kind, self._earlier.directions) != ("transformer", self._directions):
            raise NmtError(f"{options.start} is not a Transformer that `nmt train` made for {first} and {second}.")

        self._subwords = self._load_subwords(run)
        size = TransformerSize(**self._earlier.settings["size"]) if self._earlier else options.size
        self.model = Transformer(replace(size, vocabulary=len(self._subwords)), options.dropout)
        if options.start:
            transformer_export.load_exported(self.model, options.start)
        optimizer = Muon(weight_decay=0.05, adam_weight_decay=0.01, adam_beta_2=0.98, epsilon=1e-9)
        self.model.compile(optimizer=optimizer, jit_compile=False)

    def batches(self, step: int) -> Iterator[tuple[tuple[Ids, Ids], Ids]]:
        """Yield ((source, target so far), next target token), each shaped (sentences, length)."""
        rng = random.Random(f"{self._options.seed}/{step}")
        first, second = self._options.languages
        pairs = [pair for source in self._sources for pair in source.pairs]
        noises = ChatNoise(first, second, pairs), ChatNoise(second, first, ((b, a) for a, b in pairs))
        tags = [self._subwords.piece_to_id(tag) for tag in self._directions.values()]
        begin, end = self._subwords.bos_id(), self._subwords.eos_id()
        while True:
            epoch = iter(self._epoch(rng))
            while pool := list(islice(epoch, _POOL_PAIRS)):
                texts, translations = zip(*(noises[way](pair, rng) for way, pair in pool), strict=True)
                encoded = zip(
                    pool, self._subwords.encode([*texts]), self._subwords.encode([*translations]), strict=True
                )
                examples = [([tags[way], *text, end], [begin, *target, end]) for (way, _), text, target in encoded]
                groups = _group_by_length(examples, self._options.batch_tokens)
                rng.shuffle(groups)
                for group in groups:
                    source, target = (_pad(side) for side in zip(*group, strict=True))
                    yield (source, target[:, :-1]), target[:, 1:]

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

    def score(self, folder: Path) -> dict[str, float]:
        """Return the validation BLEU of each direction."""
        translator = ctranslate2.Translator(str(folder))
        scores = {}
        for way, (direction, tag) in enumerate(self._directions.items()):
            tokens = self._subwords.encode([pair[way] for pair in self._validation], out_type=str)
            results = translator.translate_batch(
                [[tag, *t[:126], "</s>"] for t in tokens], beam_size=1, max_batch_size=64, max_decoding_length=128
            )
            outputs = [self._subwords.decode(result.hypotheses[0]) for result in results]
            references = [pair[1 - way] for pair in self._validation]
            scores[f"validation BLEU {direction}"] = round(sacrebleu.corpus_bleu(outputs, [references]).score, 1)
        return scores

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
        path = (self._options.start or run) / SUBWORDS_NAME
        if not path.exists():
            sample = self._epoch(random.Random(self._options.seed))[:_SUBWORD_SAMPLE_PAIRS]
            proto = io.BytesIO()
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
            run.mkdir(parents=True, exist_ok=True)
            path.write_bytes(proto.getvalue())
        return sentencepiece.SentencePieceProcessor(model_file=str(path))


def _group_by_length(
    examples: list[tuple[list[int], list[int]]], batch_tokens: int
) -> list[list[tuple[list[int], list[int]]]]:
    groups: list[list[tuple[list[int], list[int]]]] = []
    for example in sorted(examples, key=lambda sides: max(map(len, sides))):
        length = max(map(len, example))
        if length > MAX_TOKENS:
            break
        if not groups or (len(groups[-1]) + 1) * length > batch_tokens:
            groups.append([])
        groups[-1].append(example)
    return groups


def _pad(rows: tuple[list[int], ...]) -> Ids:
    width = max(map(len, rows))
    return np.array([row + [PAD_ID] * (width - len(row)) for row in rows], dtype=np.int32)
