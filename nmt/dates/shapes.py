"""Split a batch of texts into their few shapes, in which digits are hidden, and the digits themselves."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from nmt.dates.reasons import MAX_CHARACTERS

if TYPE_CHECKING:
    import pyarrow as pa

# Follows a shape whose digits were of a script that suggests another calendar, with that script's language.
SCRIPT_TAG = "\x00"
_SCRIPT_LANGUAGES = {"٠": "ar", "۰": "fa", "๐": "th", "໐": "lo", "០": "km"}
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
_HIDE = bytes.maketrans(b"012345678", b"9" * 9)
_NOT_DIGITS = bytes(set(range(256)) - set(b"0123456789"))
_OVERLONG = "x" * (MAX_CHARACTERS + 1)


def plain_digits(text: str) -> str:
    """Write all scripts' digits as 0 to 9."""
    return _OTHER_DIGIT.sub(lambda match: str(unicodedata.decimal(match[0])), text)


@dataclass(frozen=True)
class Shapes:
    """A batch of texts."""

    shapes: list[str]  # distinct, such as "99 de mayo de 9999"
    shape_of: NDArray[np.intp]  # for each text, an index into `shapes`
    digits: NDArray[np.uint8]  # the digits of all texts, in order, from 0 to 9
    first_digit: NDArray[np.intp]  # for each text, an index into `digits`

    @classmethod
    def of_texts(cls, texts: Sequence[str]) -> Self:
        """Split Python strings."""
        encoded = [_prepared(text).encode(errors="replace") for text in texts]
        indexes: dict[bytes, int] = {}
        shape_of = [indexes.setdefault(text.translate(_HIDE), len(indexes)) for text in encoded]
        digits = np.frombuffer(b"".join(encoded).translate(None, _NOT_DIGITS), np.uint8) - ord("0")
        return cls._of_parts([shape.decode() for shape in indexes], np.array(shape_of, np.intp), digits)

    @classmethod
    def of_array(cls, cells: "pa.StringArray") -> Self:
        """Split an Arrow array without making a Python object for each cell."""
        import pyarrow as pa

        _, offset_buffer, data_buffer = cells.buffers()
        offsets = np.frombuffer(offset_buffer, np.int32)[cells.offset : cells.offset + len(cells) + 1]
        data = np.frombuffer(data_buffer or b"", np.uint8)[offsets[0] : offsets[-1]]
        values = data - ord("0")
        is_digit = values < 10
        hidden = data + is_digit * (9 - values)
        encoded = pa.StringArray.from_buffers(len(cells), pa.py_buffer(offsets - offsets[0]), pa.py_buffer(hidden))
        encoded = encoded.dictionary_encode()
        shapes = encoded.dictionary.to_pylist()
        if any(_OTHER_DIGIT.search(shape) or SCRIPT_TAG in shape for shape in shapes):
            return cls.of_texts(cells.to_pylist())
        shape_of = np.frombuffer(encoded.indices.buffers()[1], np.int32, len(cells)).astype(np.intp)
        return cls._of_parts(shapes, shape_of, values[is_digit])

    @classmethod
    def _of_parts(cls, shapes: list[str], shape_of: NDArray[np.intp], digits: NDArray[np.uint8]) -> Self:
        counts = np.array([shape.count("9") for shape in shapes], np.intp)[shape_of]
        shapes = [shape if len(shape) <= MAX_CHARACTERS else _OVERLONG for shape in shapes]
        return cls(shapes, shape_of, digits, np.cumsum(counts) - counts)


def _prepared(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        return _OVERLONG
    text = text.replace(SCRIPT_TAG, "\ufffd")
    if text.isascii() or not (found := _OTHER_DIGIT.search(text)):
        return text
    language = _SCRIPT_LANGUAGES.get(chr(ord(found[0]) - unicodedata.decimal(found[0])))
    return plain_digits(text) + (SCRIPT_TAG + language if language else "")
