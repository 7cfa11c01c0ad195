"""Fold text so that case, accents and typography do not matter, and cut it into digit runs, words and marks."""

import re
import unicodedata
from typing import Literal, NamedTuple

# Accents, Hebrew and Arabic vowel points, the Devanagari nukta, and invisible formatting.
_IGNORED = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u0670\u093c"
    "\u00ad\u061c\u180b-\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
)
_PLAIN = str.maketrans(
    {
        variant: plain
        for plain, variants in {
            "'": "’‘ʼʻ`′׳",
            '"': "“”„«»״",
            "-": "‐‑‒–—−־᠊",
            ",": "،、፣፥፡⹁",
            ".": "。۔॰։",
            ":": "∶",
            "/": "⁄∕",
            "~": "〜",
            " ": "་།",
            "i": "ı",
            "l": "ł",
            "o": "ø°",
            "d": "đ",
            "ي": "یى",
            "ك": "ک",
        }.items()
        for variant in variants
    }
)
_MARKS = r"!-/:-@\[-`{-~·"
# Scripts written without spaces (Thai, Lao, Tibetan, Myanmar, Khmer, kana, Han, Yi) and Hangul go letter by letter.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3005-\u9fff\ua000-\ua4cf\uac00-\ud7af"
_ATOM = re.compile(rf"(?P<digits>[0-9]+)|(?P<mark>[{_MARKS}])|(?P<word>[{_UNSPACED}]|[^\s0-9{_MARKS}{_UNSPACED}]+)")
_TEXT_FORMULA = re.compile(r'\s*=""?([^"]+)""?\s*')  # a quoted CSV cell has its quotes doubled


class Atom(NamedTuple):
    """The smallest piece of folded text."""

    kind: Literal["digits", "mark", "word"]
    text: str
    start: int
    end: int


def fold(text: str) -> str:
    """Return `text` in lower case, without accents, and with plain punctuation."""
    if text.isascii():
        return text.lower()
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", text.replace("´", "'")).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN)


def split(folded: str) -> list[Atom]:
    """Cut folded text into atoms, leaving out the spaces, and the wrapping that keeps ="3/5/21" text in Excel."""
    span = wrapped.span(1) if (wrapped := _TEXT_FORMULA.fullmatch(folded)) else ()
    return [Atom(match.lastgroup, match[0], *match.span()) for match in _ATOM.finditer(folded, *span)]  # type: ignore[arg-type]


def words(text: str) -> list[str]:
    """Return the folded words of a phrase. Joined together, they are its key in the lexicon."""
    return [atom.text for atom in split(fold(text)) if atom.kind == "word"]
