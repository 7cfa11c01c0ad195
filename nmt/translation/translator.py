"""Translate texts with whichever models are there."""

import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import py3langid

from nmt.checkpoint import BUNDLED_TRANSLATION, Manifest
from nmt.errors import NmtError
from nmt.translation.engine import load_engine
from nmt.translation.results import Refusal, Translation


class Translator:
    """Serves the bundled checkpoint and the `extra` ones."""

    def __init__(self, extra: Sequence[Path] = (), *, threads: int | None = None, memory_mb: int = 2048) -> None:
        folders = [BUNDLED_TRANSLATION, *extra]
        self._folders = {way: folder for folder in folders for way in Manifest.read(folder).directions}
        self._engine = cache(lambda folder: load_engine(folder, threads))

    def load(self) -> None:
        """Load the models now."""
        for folder in self._folders.values():
            self._engine(folder)

    def directions(self) -> dict[str, str]:
        """Return each direction with an id of its model."""
        return {
            way: f"{Manifest.read(folder).name}@{zlib.crc32((folder / 'model.bin').read_bytes()):08x}"
            for way, folder in self._folders.items()
        }

    def translate(
        self, texts: Sequence[str], source: str | None, target: str, beam: int = 1
    ) -> list[Translation | Refusal]:
        """Translate each text."""
        sources = [way.split("-")[0] for way in self._folders if way.endswith(f"-{target}")]
        if not sources or source not in (None, target, *sources):
            raise NmtError(f"No model translates that. Add one with `nmt models add {source or 'en'}-{target}`.")
        results: list[Translation | Refusal] = []
        for text in texts:
            language = source or next(code for code, _ in py3langid.rank(text) if code in (target, *sources))
            if language == target or not any(map(str.isalpha, text)):
                results.append(Translation(text, language, "", False))
                continue
            folder = self._folders[way := f"{language}-{target}"]
            [output] = self._engine(folder).translate([text], way, beam)
            results.append(Translation(output.text, language, Manifest.read(folder).name, False))
        return results


def translate(texts: Sequence[str], source: str | None = None, target: str = "en") -> list[Translation]:
    """Translate each text into `target`."""
    return [result for result in Translator().translate(texts, source, target) if isinstance(result, Translation)]
