"""Language codes, and the way from one language to another."""

import re
from collections.abc import Container
from functools import cache

from nmt.errors import NmtError

PIVOT = "en"
UNDETERMINED = "und"

_CODE = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{2,8})*")
# The codes that models use, where Unicode's differ.
_MODEL_CODES = {"nb": "no", "fil": "tl"}


def language_code(written: str) -> str:
    """Return the code for a language written as "es", "ES", "es-419", "spa" or "Spanish"."""
    text = written.strip().lower()
    match = _CODE.fullmatch(text)
    code = match[1] if match else None
    if code is None or len(code) > 2:
        from babel.core import get_global

        by_name = {name.lower(): key for key, name in _names().items() if "_" not in key}
        code = by_name.get(text) or (code and get_global("language_aliases").get(code, code).split("_")[0])
    if not code:
        raise NmtError(f"{written[:40]!r} is not a language. Give a code, such as es or en.")
    return _MODEL_CODES.get(code, code)


def language_name(code: str) -> str:
    """Return the language's name in English, or its code if it has none."""
    return _names().get(code, code)


def is_language(code: str) -> bool:
    """Say whether Unicode knows a language by this code."""
    return code in _names()


def hops(source: str, target: str) -> list[str]:
    """Return the one or two directions that lead from `source` to `target` by way of English."""
    return [f"{first}-{second}" for first, second in ((source, PIVOT), (PIVOT, target)) if first != second]


def route(directions: Container[str], source: str, target: str) -> list[str] | None:
    """Return the directions to translate along: the direct one, else those through English, else None."""
    if f"{source}-{target}" in directions:
        return [f"{source}-{target}"]
    way = hops(source, target)
    return way if all(direction in directions for direction in way) else None


def no_model(directions: Container[str], source: str, target: str) -> str:
    """Say that there is no route, with the command that adds what it lacks."""
    for code in (source, target):
        if not is_language(code):
            return f"{code!r} is not a language. Give a code, such as es or en."
    missing = " ".join(direction for direction in hops(source, target) if direction not in directions)
    pair = f"{language_name(source)} to {language_name(target)}"
    return f"No model translates {pair}. Add one with `nmt models add {missing}`."


@cache
def _names() -> dict[str, str]:
    from babel import Locale

    return dict(Locale("en").languages)
