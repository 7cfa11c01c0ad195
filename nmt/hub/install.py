"""Put models into the models folder, whole or not at all, and take them out."""

import re
import shutil
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from nmt.checkpoint import MANIFEST_NAME, Manifest, staged
from nmt.errors import NmtError
from nmt.extras import missing_extra
from nmt.hub.describe import describe
from nmt.hub.recommended import PAIR, parse_pair, recommend
from nmt.translation.catalog import Catalog, Model, installed_folders, models_folder
from nmt.translation.engine import load_engine

Report = Callable[[str], None]

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_ABANDONED_AFTER_S = 24 * 3600


def add(wanted: str, pairs: Mapping[str, str] | None = None, report: Report = lambda _step: None) -> list[Model]:
    """Install a language pair's recommended models, a Hugging Face model or a folder, and return what serves it.

    `pairs` names the model's directions, each with its prompt or "". A hub model that is installed is not fetched again
    unless they are given. A folder replaces the model of its name.
    """
    pairs = {"-".join(parse_pair(pair)): prompt for pair, prompt in (pairs or {}).items()}
    path = Path(wanted).expanduser().resolve()
    # A corpus folder named for its pair, as many are, must not be taken for a model.
    if (path / MANIFEST_NAME).exists() or (path / "config.json").exists():
        name = path.parent.name if path.name == "checkpoint" else path.name  # every training run has one of those
        return [_install(_folder_name(name), lambda folder: _from_folder(path, pairs, folder, report))]
    if PAIR.fullmatch(wanted):
        return [_add_from_hub(name, pairs, report) for name in recommend(wanted)]
    if path.exists():
        raise NmtError(f"{wanted} is not a model's folder: it has no config.json or {MANIFEST_NAME}.")
    if _HUB_NAME.fullmatch(wanted):
        return [_add_from_hub(wanted, pairs, report)]
    raise NmtError(f"{wanted} is not a language pair (de-en), a Hugging Face name (google-t5/t5-small) or a folder.")


def remove(name: str) -> str:
    """Delete the added model with this name, or the one that serves this pair alone, and return its name."""
    matches = [folder for folder in installed_folders() if folder.name == _folder_name(name)]
    if not matches:
        added = [model for model in Catalog().models if model.folder.parent == models_folder()]
        matches = [model.folder for model in added if [name] == list(model.manifest.directions)]
    if len(matches) != 1:
        names = ", ".join(_model_name(folder.name) for folder in installed_folders()) or "none"
        raise NmtError(f"No added model is named {name}. Added models: {names}.")
    with tempfile.TemporaryDirectory(prefix=".staging-", dir=models_folder()) as trash:
        matches[0].rename(Path(trash) / "old")  # so that no half of it is ever in sight
    return _model_name(matches[0].name)


def _add_from_hub(name: str, pairs: Mapping[str, str], report: Report) -> Model:
    destination = models_folder() / _folder_name(name)
    if (destination / MANIFEST_NAME).exists() and not pairs:
        return Model.read(destination)
    _require_extra()
    return _install(destination.name, lambda folder: _from_hub(name, pairs, folder, report))


def _install(name: str, write: Callable[[Path], None]) -> Model:
    for scratch in models_folder().glob(".staging-*"):  # left by a process that was killed outright
        if time.time() - scratch.stat().st_mtime > _ABANDONED_AFTER_S:
            shutil.rmtree(scratch, ignore_errors=True)
    with staged(models_folder() / name) as folder:
        write(folder)
        model = Model.read(folder)
        replace(model.manifest, name=_model_name(name)).write(folder)
        load_engine(folder, threads=1).translate(["Hello."], next(iter(model.manifest.directions)))
    return Model.read(models_folder() / name)


def _from_hub(name: str, pairs: Mapping[str, str], folder: Path, report: Report) -> None:
    from nmt.hub.download import Download

    report(f"Downloading {name}")
    source = folder.with_name("download")  # in the staging folder, and deleted with it
    download = Download(name, source)
    download.description()
    manifest = describe(source, name, name, pairs)
    download.weights()
    _convert(source, manifest, folder, report)


def _from_folder(source: Path, pairs: Mapping[str, str], folder: Path, report: Report) -> None:
    if not (source / MANIFEST_NAME).exists():
        manifest = describe(source, source.name, source.name, pairs)
        _require_extra()
        _convert(source, manifest, folder, report)
    elif pairs:
        raise NmtError(f"{source} is a checkpoint, and names its own language pairs.")
    else:
        for file in Model.read(source).files():
            shutil.copyfile(file, folder / file.name)


def _convert(source: Path, manifest: Manifest, folder: Path, report: Report) -> None:
    report(f"Converting {manifest.name} to int8")
    from nmt.hub.convert import convert

    convert(source, manifest, folder)


def _require_extra() -> None:
    for module in ("torch", "transformers", "huggingface_hub"):  # before a long download, and without importing them
        if not find_spec(module):
            raise missing_extra(module, "hub")


def _folder_name(name: str) -> str:
    return name.lstrip(".").replace("/", "--")


def _model_name(folder_name: str) -> str:
    return folder_name.replace("--", "/", 1)
