"""One loaded checkpoint, which translates plain sentences."""

import re
from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple, Protocol

from nmt.checkpoint import Manifest
from nmt.errors import NmtError

# The class that serves each kind of checkpoint. It is imported on first use and called as `cls(folder, threads)`.
KINDS = {
    "transformer": "nmt.translation.transformer_engines:TransformerEngine",
    "marian": "nmt.translation.transformer_engines:MarianEngine",
    "m2m_100": "nmt.translation.transformer_engines:M2MEngine",
    "t5": "nmt.translation.transformer_engines:T5Engine",
    "gru": "nmt.reference.gru:GruEngine",
}
# What stands for markup in a sentence, numbered from the left. An engine should copy it.
PLACEHOLDER = re.compile(r"\{(\d)\}")
MAX_PLACEHOLDERS = 10


class Decoded(NamedTuple):
    """A model's output for one sentence."""

    text: str
    confidence: float  # the geometric mean of its tokens' probabilities, or 0 if part of it is missing


class Engine(Protocol):
    """Translates sentences as they are, with none of the steps around decoding. It may be called from many threads."""

    def fits(self, sentence: str) -> bool:
        """Say whether the model can read all of `sentence`."""

    def translate(self, sentences: Sequence[str], direction: str, beam: int = 1) -> list[Decoded]:
        """Translate in one of the manifest's directions, such as "es-en", reading only as much of each as fits."""


def load_engine(folder: Path, threads: int | None = None) -> Engine:
    """Load the checkpoint in `folder`, to run on `threads` cores or on all of them."""
    kind = Manifest.read(folder).kind
    if kind not in KINDS:
        raise NmtError(f"The checkpoint in {folder} is of the kind {kind!r}, which does not translate.")
    try:
        engine: Engine = resolve_name(KINDS[kind])(folder, threads)
    except (OSError, RuntimeError, ValueError) as error:
        raise NmtError(f"Cannot load the checkpoint in {folder}: {error}") from error
    return engine
