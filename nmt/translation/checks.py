"""The faults that a model's output can be seen to have, and what can be done about them without the model."""

import re
import unicodedata
from collections import Counter

import regex

from nmt.translation.engine import PLACEHOLDER, Decoded
from nmt.translation.markup import TOKENS

_NUMBER = re.compile(r"(?<![{\d])\d+(?:[.,:]\d+|[ \u00a0\u202f]\d{3}\b)*")
_LETTER = re.compile(r"[^\W\d_]")
_WORD = re.compile(r"\w+")
# A phrase three times running, or a few letters five times.
_LOOP = re.compile(r"\b(\w+(?:\W+\w+){0,7}?)(?:\W+\1\b){2,}|([^\W\d]{1,6}?)\2{4,}", re.IGNORECASE)
_LENGTH_RATIO, _LENGTH_SLACK = 2.2, 15

_MARKUP = regex.compile(rf"\{{\d\}}|[*_`|\\{{}}~<>@#\[\]\p{{Cc}}{TOKENS}]|(?<=:)//")
_LINE_START = re.compile(r"^(?:(?:[-+•>]|#+|-#) +)+")


def count_faults(source: str, output: Decoded) -> int:
    """Count which of these the output is: unfinished, empty, looping, far off in length, or wrong in what it copies."""
    text = output.text
    return (
        (output.confidence == 0)
        + (not _LETTER.search(text) and bool(_LETTER.search(source)))
        + _loops(source, text)
        + (_far_longer(text, source) or _far_longer(source, text))
        + (_numbers(source) != _numbers(text))
        + (sorted(PLACEHOLDER.findall(source)) != sorted(PLACEHOLDER.findall(text)))
    )


def mend(source: str, text: str) -> str:
    """Make the best of a faulty output: cut its loops, put a changed number right, and never leave it empty."""
    if _loops(source, text):
        text = _LOOP.sub(r"\1\2", text)
    wanted, written = Counter(_numbers(source)), Counter(_numbers(text))
    lost = [number for number in _NUMBER.findall(source) if _value(number) in wanted - written]
    made_up = written - wanted
    if len(lost) == made_up.total() == 1:
        wrong = [match for match in _NUMBER.finditer(text) if _value(match[0]) in made_up][-1]
        text = text[: wrong.start()] + lost[0] + text[wrong.end() :]
    text = without_markup(source, text)
    return text if _LETTER.search(text) else source


def without_markup(source: str, text: str) -> str:
    """Remove what Discord would read as markup, and any placeholder, unless the source has it too."""
    text = _MARKUP.sub(lambda match: match[0] if match[0] in source and match[0] not in "{}" else "", text)
    text = " ".join(text.split())
    return text if _LINE_START.match(source) else _LINE_START.sub("", text)


def _loops(source: str, text: str) -> bool:
    words = _WORD.findall(text.lower())
    suspect = len(words) - len(set(words)) > 1 or any(len(word) > 14 for word in words)  # quicker than the pattern
    return suspect and bool(_LOOP.search(text)) and not _LOOP.search(source)


def _far_longer(first: str, second: str) -> bool:
    """Scripts differ in both characters and bytes to a word, but seldom the same way in both."""
    return (
        len(first) > _LENGTH_RATIO * len(second) + _LENGTH_SLACK
        and len(first.encode()) > _LENGTH_RATIO * len(second.encode()) + _LENGTH_SLACK
    )


def _numbers(text: str) -> list[str]:
    return sorted(map(_value, _NUMBER.findall(text)))


def _value(number: str) -> str:
    """Return the same for 1,234.5 as for 1 234,5, in any script's digits."""
    plain = re.sub(r"[^\d:](?=\d{3}\b)", "", number)
    return "".join(str(unicodedata.decimal(character, ".")) for character in plain).removeprefix("0")
