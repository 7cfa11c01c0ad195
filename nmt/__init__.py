"""Translate text, and turn human-written dates into ISO 8601, with no network."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from nmt.errors import NmtError

if TYPE_CHECKING:
    from nmt.dates.normalize import normalize_date, normalize_dates
    from nmt.dates.result import DateResult
    from nmt.translation import Translation, translate

__all__ = ["DateResult", "NmtError", "Translation", "normalize_date", "normalize_dates", "translate"]

# Loaded on first use, so that reading a date does not wait for the translation engine, or the reverse.
_HOMES = {
    "DateResult": "nmt.dates.result",
    "normalize_date": "nmt.dates.normalize",
    "normalize_dates": "nmt.dates.normalize",
    "Translation": "nmt.translation",
    "translate": "nmt.translation",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'nmt' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(_HOMES[name]), name)
    return value
