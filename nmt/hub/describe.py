"""Read what a published model is, from the files that come with its weights."""

import json
import re
from collections.abc import Mapping
from itertools import permutations
from pathlib import Path
from typing import Any

from nmt.checkpoint import Manifest
from nmt.errors import NmtError
from nmt.hub.recommended import M2M_LANGUAGES, OPUS_MT
from nmt.translation.languages import is_language, language_code, language_name
from nmt.translation.transformer_engines import M2MEngine, MarianEngine, T5Engine

SUBWORD_FILES = {
    "marian": MarianEngine.subword_files,
    "m2m_100": M2MEngine.subword_files,
    "t5": T5Engine.subword_files,
}
# The models were trained on single sentences, and leave parts out of an input that is as long as they could take.
_MAX_TOKENS = 200


def describe(folder: Path, name: str, origin: str, pairs: Mapping[str, str]) -> Manifest:
    """Return the manifest for the transformers model in `folder`.

    `pairs` limits it to those directions, each with its prompt or, to have that worked out, with "".
    """
    config = _read_json(folder / "config.json")
    kind = config.get("model_type")
    if kind not in SUBWORD_FILES or "quantization_config" in config:
        found = f"a {'quantised ' * ('quantization_config' in config)}{kind} model" if kind else "not a model"
        raise NmtError(f"{origin} is {found}. Only Marian (OPUS-MT), M2M-100 and T5 models can be added.")
    for file in [*SUBWORD_FILES[kind], *["vocab.json"] * (kind != "t5")]:
        if not (folder / file).exists():
            raise NmtError(f"{origin} has no {file}, which a {kind} model needs.")

    if kind == "marian":
        directions = _marian_directions(folder, origin, pairs)
    elif kind == "t5":
        directions = _t5_directions(config, pairs)
    else:
        directions = _m2m_directions(folder)
    if pairs:
        if unknown := [pair for pair in pairs if pair not in directions]:
            raise NmtError(f"{origin} does not translate {unknown[0]}.")
        directions = {pair: prompt or directions[pair] for pair, prompt in pairs.items()}
    if not directions:
        raise NmtError(f"{origin} does not say which languages it translates. Name them, as in `--pair de-en`.")

    positions = config.get("max_position_embeddings") or config.get("n_positions") or 512
    return Manifest(
        name=name,
        kind=kind,
        licence=_licence(folder),
        max_input=min(positions, _MAX_TOKENS),
        directions=directions,
        settings={"size": {"positions": positions}},
        training={"origin": origin},
    )


def _marian_directions(folder: Path, origin: str, pairs: Mapping[str, str]) -> dict[str, str]:
    vocabulary = _read_json(folder / "vocab.json")
    # Sorted so that, of the tokens for one language, the plainest comes last and is kept: >>por<< over >>por_BR<<.
    tokens = sorted((token for token in vocabulary if re.fullmatch(r">>[a-z]{2,3}(_\w+)?<<", token)), reverse=True)
    by_target = {language_code(token.strip("<>")): token for token in tokens}
    if pairs:
        asked = {pair: prompt or by_target.get(pair.split("-")[1], "") for pair, prompt in pairs.items()}
        directions = {pair: token for pair, token in asked.items() if token or not tokens}
    elif origin in OPUS_MT:
        directions = OPUS_MT[origin]
    else:
        settings = _read_json(folder / "tokenizer_config.json")
        in_name = re.search(r"(?:^|[-_/])([a-z]{2,3})-([a-z]{2,3})$", origin)
        sources = _languages(settings.get("source_lang") or (in_name and in_name[1]))
        targets = by_target or dict.fromkeys(_languages(settings.get("target_lang") or (in_name and in_name[2])), "")
        directions = {
            f"{a}-{b}": token for a in sources for b, token in sorted(targets.items()) if a != b and is_language(b)
        }
    for token in directions.values():
        if token and token not in vocabulary:  # the model would read it as an unknown word, and pick a language itself
            raise NmtError(f"{origin} has no token {token}. It has: {' '.join(sorted(tokens)) or 'none'}.")
    return directions


def _languages(written: str | None) -> list[str]:
    """Read "de" or "de+nl". The name of a group, such as "ROMANCE" or "gmq", says too little."""
    codes = [language_code(part) for part in (written or "").split("+") if re.fullmatch("[a-z]{2,3}", part)]
    return [code for code in codes if is_language(code) and code != "mul"]


def _t5_directions(config: dict[str, Any], pairs: Mapping[str, str]) -> dict[str, str]:
    directions = {pair: "translate {} to {}:".format(*map(language_name, pair.split("-"))) for pair in pairs}
    for task, settings in (config.get("task_specific_params") or {}).items():
        if (match := re.fullmatch("translation_([a-z]{2,3})_to_([a-z]{2,3})", task)) and "prefix" in settings:
            directions[f"{match[1]}-{match[2]}"] = settings["prefix"].strip()
    return directions


def _m2m_directions(folder: Path) -> dict[str, str]:
    if _read_json(folder / "tokenizer_config.json").get("language_codes", "m2m100") != "m2m100":
        return {}
    return {f"{source}-{target}": f"__{source}__ __{target}__" for source, target in permutations(M2M_LANGUAGES, 2)}


def _licence(folder: Path) -> str:
    card = folder / "README.md"
    text = card.read_text(encoding="utf-8", errors="replace") if card.exists() else ""
    match = re.search(r"^license:[\s'\"-]*([\w.-]+)", text, re.MULTILINE)
    return match[1] if match else "unspecified"


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError) as error:
        raise NmtError(f"Cannot read {path}: {error}") from error
