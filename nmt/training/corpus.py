"""Parallel text: read, cleaned, weighted and split."""

import lzma
import re
import tomllib
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from nmt.errors import NmtError

Pair = tuple[str, str]

WHY_DROPPED = "repeat, hold code or links, or have sides that differ in their digits or greatly in length"
_PLAIN_QUOTES = str.maketrans("’‘“”«»", '\'\'""""')
_NOT_PROSE = re.compile(r"[{}<>|\\`]|%[sd(\d]|https?:|__")
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*"')
_DIGITS = re.compile(r"\d")
_MAX_WEIGHT = 1000
_SPLIT_FROM_PAIRS = 200
_VALIDATION_PAIRS = 1500
_VALIDATION_SHARE_AT_MOST = 0.05


@dataclass(frozen=True)
class Source:
    """One file's training pairs, and how often an epoch shows each: (first to second language, second to first)."""

    name: str
    pairs: list[Pair]
    weights: tuple[float, float]
    dropped: int = 0  # by cleaning


def read_pairs(path: Path) -> list[Pair]:
    """Read a UTF-8 file, plain or `.xz`, whose lines start with two tab-separated texts."""
    pairs = []
    try:
        with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, start=1):
                if not line.strip():
                    continue
                first, tab, rest = line.partition("\t")
                if not tab:
                    raise NmtError(f"{path}, line {number}: expected two texts with a tab between them.")
                pairs.append((first.strip(), rest.split("\t")[0].strip()))
    except (UnicodeError, lzma.LZMAError, EOFError) as error:
        raise NmtError(f"{path} is not UTF-8 text, plain or xz-compressed: {error}") from error
    if not pairs:
        raise NmtError(f"{path} is empty.")
    # Corpora have no quoting, but a spreadsheet wraps each cell that holds a quote or a comma.
    if all(_QUOTED_CELL.fullmatch(text) for pair in pairs for text in pair if '"' in text):
        return [(_unquoted(first), _unquoted(second)) for first, second in pairs]
    return pairs


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"').strip() if cell.startswith('"') else cell


def find_files(paths: Sequence[Path]) -> list[Path]:
    """Return `paths` with each folder replaced by the `.tsv` files in it, plain or `.xz`."""
    files: list[Path] = []
    for path in paths:
        found = sorted([*path.glob("*.tsv"), *path.glob("*.tsv.xz")]) if path.is_dir() else [path]
        if not found:
            raise NmtError(f"{path} holds no .tsv or .tsv.xz file.")
        files += found
    return files


def load(paths: Sequence[Path], mix: Path | None = None) -> list[Source]:
    """Read and clean each file, and give it its weights from the file `mix`."""
    files = find_files(paths)
    names = [file.name.split(".")[0] for file in files]
    weights = _read_mix(mix) if mix else {}
    if unknown := sorted(set(weights) - set(names)):
        raise NmtError(f"{mix} weighs files that were not given: {', '.join(unknown)}.")
    sources = []
    for file, name in zip(files, names, strict=True):
        pairs = read_pairs(file)
        kept = _clean(pairs)
        sources.append(Source(name, kept, weights.get(name, (1.0, 1.0)), dropped=len(pairs) - len(kept)))
    if not any(round(max(source.weights) * len(source.pairs)) for source in sources):
        raise NmtError(f"No pair is left to train on. Pairs are dropped when they {WHY_DROPPED}.")
    return sources


def split(sources: list[Source]) -> tuple[list[Source], list[Pair]]:
    """Hold some pairs out for validation, unless there are too few to spare."""
    total = sum(len(source.pairs) for source in sources)
    if total < _SPLIT_FROM_PAIRS:
        return sources, []
    one_in = max(total // _VALIDATION_PAIRS, round(1 / _VALIDATION_SHARE_AT_MOST))
    training, validation = [], []
    for source in sources:
        # Split by the text's hash, so that a sentence repeated across files falls on one side only.
        held = {pair for pair in source.pairs if zlib.crc32(pair[1].encode()) % one_in == 0}
        training.append(replace(source, pairs=[pair for pair in source.pairs if pair not in held]))
        validation += sorted(held)
    return training, validation


def _read_mix(path: Path) -> dict[str, tuple[float, float]]:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        both = {name: value if isinstance(value, list) else [value, value] for name, value in table.items()}
        weights = {name: (float(forward), float(backward)) for name, (forward, backward) in both.items()}
    except (ValueError, TypeError) as error:
        raise NmtError(f"{path} should hold lines like `name = 0.5` or `name = [1, 0]`: {error}") from error
    if not all(0 <= weight <= _MAX_WEIGHT for pair in weights.values() for weight in pair):
        raise NmtError(f"The weights in {path} must be between 0 and {_MAX_WEIGHT}.")
    return weights


def _clean(pairs: list[Pair]) -> list[Pair]:
    plain = dict.fromkeys((a.translate(_PLAIN_QUOTES), b.translate(_PLAIN_QUOTES)) for a, b in pairs)
    return [pair for pair in plain if _is_translation(*pair)]


def _is_translation(first: str, second: str) -> bool:
    """Drop code, misaligned pairs, and pairs that would teach the model to change a number."""
    shorter, longer = sorted((len(first), len(second)))
    return (
        shorter > 0
        and longer <= 2 * shorter + 20
        and not _NOT_PROSE.search(first + second)
        and sorted(_DIGITS.findall(first)) == sorted(_DIGITS.findall(second))
    )
