"""How the date reader learns, from generated text alone."""

import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import keras
import numpy as np

from nmt.checkpoint import Manifest
from nmt.dates.lexicon import LEXICON_NAME, Lexicon
from nmt.dates.network import DECODER_NAME, END, Network
from nmt.dates.tokens import FEATURES, MAX_TOKENS, ROLES, VERDICTS, encode, to_label
from nmt.models.date_reader import DECODER_UNITS, ENCODER_UNITS, DateReaderNetwork
from nmt.onnx_session import ENCODER_NAME
from nmt.training.dates import lexicon
from nmt.training.dates.examples import Example, generate
from nmt.training.loop import Schedule
from nmt.training.onnx_export import export_onnx

SCHEDULE = Schedule(steps=12_000, rate=4e-3, decay_share=0.7, validate_every=2000)
TEXTS = 1_000_000
_BATCH = 96


class DateRecipe:
    """Builds the lexicon, generates examples with it, and serves them in batches of one length."""

    def __init__(self, seed: int = 1, texts: int = TEXTS) -> None:
        self._seed, self._texts = seed, texts
        self._scratch = tempfile.TemporaryDirectory()
        lexicon.build(Path(self._scratch.name))
        self._lexicon = Lexicon(Path(self._scratch.name))
        self._validation = generate(self._lexicon, max(texts // 200, 100), seed=-seed - 1)
        keras.utils.set_random_seed(seed)
        self.model = DateReaderNetwork()
        self.model((encode([(0,)]), np.zeros((1, 1), np.int32)))
        self.model.compile(optimizer=keras.optimizers.Adam(beta_2=0.99, global_clipnorm=3.0), jit_compile=False)

    def batches(self, step: int) -> Iterator[tuple[Any, Any]]:
        """Yield ((token features, symbols so far), next symbol)."""
        by_length: dict[int, list[Example]] = defaultdict(list)
        for example in generate(self._lexicon, self._texts, self._seed):
            by_length[len(example.features)].append(example)
        groups = list(by_length.values())
        # Common forms are shown more often, but far less than in proportion.
        totals = [np.cumsum([example.count**0.6 for example in group]) for group in groups]
        shares = np.array([total[-1] for total in totals])
        rng = np.random.default_rng([self._seed, step])
        while True:
            which = rng.choice(len(groups), p=shares / shares.sum())
            batch = [groups[which][index] for index in totals[which].searchsorted(rng.random(_BATCH) * shares[which])]
            symbols = np.full((_BATCH, 1 + max(len(example.symbols) for example in batch)), -1, np.int32)
            for row, example in zip(symbols, batch, strict=True):
                row[1 : 1 + len(example.symbols)] = example.symbols
            yield (encode([example.features for example in batch]), np.maximum(symbols[:, :-1], END)), symbols[:, 1:]

    def export(self, folder: Path) -> Manifest:
        """Write the lexicon, the encoder and the decoder."""
        shutil.copy(Path(self._scratch.name) / LEXICON_NAME, folder)
        features = keras.Input((None, len(FEATURES)))
        export_onnx(self.model.encoder, {"features": features}, ["memory", "keys"], folder / ENCODER_NAME)
        inputs = {
            "symbols": keras.Input((1,), dtype="int32"),
            "memory": keras.Input((None, 2 * ENCODER_UNITS)),
            "keys": keras.Input((None, DECODER_UNITS)),
            "hidden": keras.Input((DECODER_UNITS,)),
            "cell": keras.Input((DECODER_UNITS,)),
        }
        export_onnx(self.model.decoder, inputs, ["scores", "next_hidden", "next_cell"], folder / DECODER_NAME)
        return Manifest(
            name="nmt-dates",
            kind="date-reader",
            licence="MIT AND Unicode-3.0",
            max_input=MAX_TOKENS,
            settings={"features": FEATURES, "roles": ROLES},
            training={"data": f"{self._texts} generated texts", "seed": self._seed},
        )

    def score(self, folder: Path) -> dict[str, float]:
        """Return the shares of freshly generated dates that are labelled exactly, and of non-dates refused."""
        found = Network(folder).label([example.features for example in self._validation])
        outcomes: dict[str, list[bool]] = {"generated dates labelled": [], "generated non-dates refused": []}
        for example in self._validation:
            labels, expected = found[example.features], [to_label(symbol) for symbol in example.symbols[:-1]]
            if expected:
                outcomes["generated dates labelled"] += [labels == expected] * example.count
            else:
                outcomes["generated non-dates refused"] += [not labels or labels[-1][1] in VERDICTS] * example.count
        return {name: round(100 * float(np.mean(right)), 1) for name, right in outcomes.items()}
