"""Teach a trained Transformer a few phrases without it forgetting the rest.

Its training text is not at hand, so it rehearses sentences that it writes itself, with its own translations of them.
"""

import random
from dataclasses import replace
from pathlib import Path

import ctranslate2
import py3langid
from sentencepiece import SentencePieceProcessor

from nmt.checkpoint import Manifest
from nmt.errors import NmtError
from nmt.training.corpus import Pair, Source
from nmt.translation.engine import load_engine
from nmt.translation.transformer_engines import SUBWORDS_NAME

FEW_PAIRS = 20_000  # fewer cannot keep a model's skills alive on their own
RATE = 4.5e-4
BATCH_TOKENS = 1500
_REHEARSED = 3000  # sentences in each language
_OWN_SHARE = 0.3  # of the sentences in a batch, at the least
_CHECKED_PAIRS = 200
_SURE_LOG_ODDS = 5


def steps_for(pairs: int) -> int:
    """Return enough steps to learn this many pairs."""
    return min(150 + pairs // 2, 2000)


def check_columns(sources: list[Source], languages: tuple[str, str]) -> None:
    """Refuse a file whose languages are the other way round, since learning it would cross the model's directions."""
    first, second = languages
    for source in sources:
        columns = [dict(py3langid.rank("\n".join(pair[n] for pair in source.pairs[:_CHECKED_PAIRS]))) for n in (0, 1)]
        if first in columns[0] and second in columns[0]:
            leanings = [scores[first] - scores[second] for scores in columns]  # as log odds
            if leanings[0] < -_SURE_LOG_ODDS and leanings[1] > _SURE_LOG_ODDS:
                raise NmtError(f"The first column of {source.name} is in {second}. Give --languages {second} {first}.")


def with_rehearsal(sources: list[Source], start: Path, languages: tuple[str, str], seed: int) -> list[Source]:
    """Return `sources`, repeated enough to be learnt, and the pairs for the checkpoint `start` to rehearse."""
    forward, backward = "-".join(languages), "-".join(reversed(languages))
    engine = load_engine(start)

    def there_and_back(there: str, back: str) -> list[Pair]:
        """Return pairs for the direction `back`. Translating what was invented makes it more like real text."""
        texts = [output.text for output in engine.translate(_invent(start, back, seed), there)]
        return [(text, output.text) for text, output in zip(texts, engine.translate(texts, back), strict=True)]

    repeats = max(1, _REHEARSED * _OWN_SHARE / (1 - _OWN_SHARE) / sum(len(source.pairs) for source in sources))
    return [
        *(replace(source, weights=(source.weights[0] * repeats, source.weights[1] * repeats)) for source in sources),
        Source(f"rehearsal {forward}", there_and_back(backward, forward), (1, 0)),
        Source(f"rehearsal {backward}", [(b, a) for a, b in there_and_back(forward, backward)], (0, 1)),
    ]


def _invent(folder: Path, direction: str, seed: int) -> list[str]:
    """Return sentences in the direction's target language: what the model freely makes of random words."""
    subwords = SentencePieceProcessor(model_file=str(folder / SUBWORDS_NAME))
    pieces = subwords.id_to_piece([*range(len(subwords))])
    words = [index for index, piece in enumerate(pieces) if piece.startswith("▁")]
    rng, tag = random.Random(f"{seed}/{direction}"), Manifest.read(folder).directions[direction]
    prompts = [
        [tag, *(pieces[i] for i in rng.choices(words, [1 / i for i in words], k=rng.randint(2, 14))), ".", "</s>"]
        for _ in range(_REHEARSED)
    ]
    ctranslate2.set_random_seed(seed)
    results = ctranslate2.Translator(str(folder)).translate_batch(
        prompts, beam_size=1, sampling_topk=10, max_batch_size=64, max_decoding_length=40, no_repeat_ngram_size=2
    )
    return [subwords.decode(result.hypotheses[0]) for result in results]
