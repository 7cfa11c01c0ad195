"""Which checkpoints there are, which one serves each direction, and which are in memory."""

import hashlib
import logging
import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nmt.checkpoint import BUNDLED_TRANSLATION, MANIFEST_NAME, Manifest
from nmt.errors import NmtError
from nmt.translation.engine import KINDS, Engine, load_engine
from nmt.user_data import data_folder

_log = logging.getLogger(__name__)


def models_folder() -> Path:
    """Return the folder that `nmt models add` installs into."""
    return Path(os.environ.get("NMT_MODELS_DIR") or data_folder() / "models").expanduser()


def installed_folders() -> list[Path]:
    """Return the folders of the added models. A hidden one is still being written."""
    return sorted(folder for folder in models_folder().glob("[!.]*") if (folder / MANIFEST_NAME).exists())


@dataclass(eq=False)
class Model:
    """A translation checkpoint on disk."""

    folder: Path
    manifest: Manifest

    @classmethod
    def read(cls, folder: Path) -> "Model":
        """Read a checkpoint's manifest, and check that it is one for translating."""
        manifest = Manifest.read(folder)
        if manifest.kind not in KINDS or not manifest.directions:
            raise NmtError(f"The checkpoint in {folder} does not translate.")
        return cls(folder, manifest)

    @cached_property
    def megabytes(self) -> float:
        """Its size on disk, which is close to its size in memory."""
        return sum(file.stat().st_size for file in self.files()) / 2**20

    @cached_property
    def id(self) -> str:
        """Its name with a digest of its files."""
        digest = hashlib.sha256()
        for file in self.files():
            with file.open("rb") as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
        return f"{self.manifest.name}@{digest.hexdigest()[:12]}"

    def files(self) -> list[Path]:
        """Return the files that make it up."""
        return sorted(file for file in self.folder.iterdir() if file.is_file())


class Catalog:
    """The `extra` checkpoints, then the installed ones, then the bundled one. The first with a direction serves it."""

    def __init__(self, extra: Sequence[Path] = (), threads: int | None = None, memory_mb: float = float("inf")) -> None:
        installed = []
        for folder in installed_folders():
            try:
                installed.append(Model.read(folder))
            except NmtError as error:  # one damaged model should not stop the other languages
                _log.warning("Skipping the model %s. %s", folder.name, error)
        # A model made for few directions is better at them than one made for many.
        installed.sort(key=lambda model: len(model.manifest.directions))
        self.models = [*map(Model.read, extra), *installed, Model.read(BUNDLED_TRANSLATION)]
        self.serving = {way: model for model in reversed(self.models) for way in model.manifest.directions}
        self._threads, self._memory_mb = threads, memory_mb
        self._loaded: dict[Model, Engine] = {}  # the least recently used first
        self._lock = threading.Lock()

    def engine(self, model: Model) -> Engine:
        """Return the model loaded, first unloading the least recently used ones if it would exceed the budget."""
        with self._lock:
            engine = self._loaded.pop(model, None)
            if engine is None:
                while self._loaded and not self._has_room(model):
                    del self._loaded[next(iter(self._loaded))]
                engine = load_engine(model.folder, self._threads)
            self._loaded[model] = engine
            return engine

    def preload(self) -> None:
        """Load, in order of precedence, each model that serves a direction and that the budget has room for."""
        in_use = set(self.serving.values())
        for model in self.models:
            if model in in_use and self._has_room(model):
                self.engine(model)

    def loaded(self) -> list[str]:
        """Return the names of the models in memory, the least recently used first."""
        with self._lock:
            return [model.manifest.name for model in self._loaded]

    def _has_room(self, model: Model) -> bool:
        return sum(each.megabytes for each in {model, *self._loaded}) <= self._memory_mb
