"""A checkpoint: a folder with a JSON manifest, a vocabulary and weights, none of them code."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from nmt.errors import NmtError

FORMAT_VERSION = 1
MANIFEST_NAME = "manifest.json"
BUNDLED = Path(__file__).parent / "weights"
BUNDLED_DATES = BUNDLED / "dates"
BUNDLED_TRANSLATION = BUNDLED / "es-en"


@dataclass(frozen=True)
class Manifest:
    """What a checkpoint is and where it came from."""

    name: str
    kind: str
    licence: str
    max_input: int  # in tokens
    # Each direction served, such as "es-en", with the text that asks the model for it.
    directions: dict[str, str] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)  # whatever else this kind needs
    training: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, float] = field(default_factory=dict)
    format: int = FORMAT_VERSION

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Read the manifest of the checkpoint in `folder`."""
        try:
            fields = json.loads((folder / MANIFEST_NAME).read_bytes())
            if fields["format"] > FORMAT_VERSION:
                raise NmtError(f"The checkpoint in {folder} was written by a newer release. Upgrade nmt-bot.")
            return cls(**fields)
        except FileNotFoundError:
            raise NmtError(f"{folder} is not a checkpoint: it has no {MANIFEST_NAME}.") from None
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise NmtError(f"Cannot read {folder / MANIFEST_NAME}: {error}") from error

    def write(self, folder: Path) -> None:
        """Write the manifest into `folder`."""
        text = json.dumps(asdict(self), indent=2, ensure_ascii=False)
        (folder / MANIFEST_NAME).write_text(text + "\n", encoding="utf-8")


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """Yield an empty folder that replaces the checkpoint `folder` if the block succeeds, and vanishes if not."""
    if folder.exists() and any(folder.iterdir()) and not (folder / MANIFEST_NAME).exists():
        raise NmtError(f"{folder} holds files that are not a checkpoint. Choose another folder.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".staging-", dir=folder.parent))
    try:
        (scratch / "new").mkdir()
        yield scratch / "new"
        if folder.exists():
            folder.rename(scratch / "old")
        (scratch / "new").rename(folder)
    finally:
        shutil.rmtree(scratch)
