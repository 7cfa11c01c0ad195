"""Parallel text: read, cleaned, weighted and split."""

import lzma
import re
import tomllib
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from nmt.errors import NmtError

Pair = tuple[str, str]

_PLAIN_QUOTES = str.maketrans("’‘“”«»", '\'\'""""')
_NOT_PROSE = re.compile(r"[{}<>|\\`]|%[sd(\d]|https?:|__")
_DIGITS = re.compile(r"\d")
_VALIDATION_PAIRS = 1500
_VALIDATION_SHARE_AT_MOST = 0.05


@dataclass(frozen=True)
class Source:
    """One file's training pairs, and how often an epoch shows each: (first to second language, second to first)."""

    name: str
    pairs: list[Pair]
    weights: tuple[float, float]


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
    return pairs


def load(paths: Sequence[Path], mix: Path | None = None) -> tuple[list[Source], list[Pair]]:
    """Read files, and folders of `.tsv` files, into training sources and validation pairs."""
    files = [file for path in paths for file in (sorted(path.glob("*.tsv*")) if path.is_dir() else [path])]
    weights = _read_mix(mix) if mix else {}
    cleaned = {file: _clean(read_pairs(file)) for file in files}
    total = sum(map(len, cleaned.values()))
    if not total:
        raise NmtError("Found no usable sentence pairs. Give .tsv files with one text and its translation per line.")
    one_in = max(total // _VALIDATION_PAIRS, round(1 / _VALIDATION_SHARE_AT_MOST))
    sources, validation = [], []
    for file, pairs in cleaned.items():
        name = file.name.split(".")[0]
        # Split by the text's hash, so that a sentence repeated across files falls on one side only.
        held = {pair for pair in pairs if zlib.crc32(pair[1].encode()) % one_in == 0}
        sources.append(Source(name, [pair for pair in pairs if pair not in held], weights.get(name, (1.0, 1.0))))
        validation += sorted(held)
    return sources, validation


def _read_mix(path: Path) -> dict[str, tuple[float, float]]:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        both = {name: value if isinstance(value, list) else [value, value] for name, value in table.items()}
        return {name: (float(forward), float(backward)) for name, (forward, backward) in both.items()}
    except (ValueError, TypeError) as error:
        raise NmtError(f"{path} should hold lines like `name = 0.5` or `name = [1, 0]`: {error}") from error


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
