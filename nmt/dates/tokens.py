"""What the network sees of a text, and what it can say about it."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Senses = dict[str, list[Any]]  # what a word can be, with the values that it can have: {"month": [3], "weekday": [2]}

MAX_TOKENS = 40
UNITS = ("decade", "year", "month", "fortnight", "week", "day", "hour", "minute", "second")
_MARKS = "/-.,:+()'@_~"
_LIKE_MARKS = str.maketrans('\\·;|[]"', "/.,,()'")
_LONGEST_RUN = 15
FEATURES = (
    "start",
    "spaced",  # a space comes before the token
    *(f"digits {length}" for length in range(1, _LONGEST_RUN + 1)),
    *_MARKS,
    "other mark",
    *(f"unit {unit}" for unit in UNITS),
    *("month", "roman", "weekday", "number", "year", "ordinal", "ordinal_ending", "ordinal_prefix", "era"),
    *("day", "span", "shifted", "ago", "ahead", "next", "last", "this", "final", "range", "filler"),
    *("at", "oclock", "period", "hour", "minutes", "past", "to", "minus", "zone", "time_mark"),
    *("before month", "after month"),  # marks the number of a month: tháng 3, 3月
)
_BITS = {name: 1 << index for index, name in enumerate(FEATURES)}

# The decoder points at one token a step and names its role. A verdict points at the start token.
VERDICTS = ("end", "no date", "range", "duration")
ROLES = (
    *VERDICTS,
    *("bare", "compact", "day and year", "year", "month", "day", "weekday", "era", "nth", "week", "day of week"),
    *("anchor", "shift", "shifted", "amount", "unit", "span", "direction"),
    *("hour", "minute", "second", "fraction", "clock", "period", "minutes", "to"),
    *("sign", "offset", "offset hour", "offset minute", "zone"),
)

Label = tuple[int, str]  # a token's index and its role


class Token(NamedTuple):
    """A digit run, a mark, or a word or phrase of one language."""

    text: str
    start: int  # in the folded text
    end: int
    features: int  # one bit for each of FEATURES
    senses: Senses  # empty unless it is a word
    digit: int = -1  # for a digit run: how many digits of the text come before it


@cache
def digit_features(length: int) -> int:
    """Return the features of a run of digits."""
    return _BITS[f"digits {min(length, _LONGEST_RUN)}"]


@cache
def mark_features(mark: str) -> int:
    """Return the features of a punctuation mark."""
    return _BITS.get(mark.translate(_LIKE_MARKS), _BITS["other mark"])


@cache
def word_features(*senses: str) -> int:
    """Return the features of a word."""
    return sum(_BITS.get(sense, 0) for sense in senses)


def encode(sequences: Sequence[Sequence[int]]) -> NDArray[np.float32]:
    """Turn equally long sequences of token features into the network's input, (batch, 1 + tokens, features)."""
    size = (len(FEATURES) + 7) // 8
    packed = b"".join(bits.to_bytes(size, "little") for row in sequences for bits in (_BITS["start"], *row))
    array = np.frombuffer(packed, np.uint8).reshape(len(sequences), -1, size)
    return np.unpackbits(array, axis=2, count=len(FEATURES), bitorder="little").astype(np.float32)


def to_symbol(label: Label) -> int:
    """Return the decoder's symbol for a label. A verdict has the token index -1."""
    return (label[0] + 1) * len(ROLES) + ROLES.index(label[1])


def to_label(symbol: int) -> Label:
    """Return the label that a decoder's symbol stands for."""
    position, role = divmod(symbol, len(ROLES))
    return position - 1, ROLES[role]


SPACED = _BITS["spaced"]
