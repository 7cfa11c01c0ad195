"""The input file: seekable, known to be text, and in an encoding whose delimiters the scanner can see."""

import codecs
import io
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import filterfalse
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from nmt.errors import NmtError
from nmt_worker.csv_job.scanner import LONGEST_ROW_BYTES

HEAD_BYTES = 1 << 16
_CHUNK_BYTES = 1 << 20
_SAMPLE_BYTES = 1 << 17
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SAVE_AS_CSV = "Save or export it as CSV first."
_OTHER_FORMATS = (
    (rb"PK\x03\x04", "a workbook (.xlsx, .ods) or a ZIP archive", _SAVE_AS_CSV),
    (rb"\xd0\xcf\x11\xe0", "an Excel workbook (.xls)", _SAVE_AS_CSV),
    (rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd", "compressed", "Unpack it first."),
    (rb"%PDF-", "a PDF document", _SAVE_AS_CSV),
    (rb"PAR1\x15", "a Parquet file", _SAVE_AS_CSV),
    (rb"SQLite format 3\x00", "an SQLite database", _SAVE_AS_CSV),
    (rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)[\s>]", "HTML or XML", _SAVE_AS_CSV),
    (rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', "JSON", _SAVE_AS_CSV),
)
# What spreadsheets and databases export. Rarer encodings would win on small samples by chance.
_USUAL_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1259))),
    *("big5", "euc-jp", "gb18030", "koi8-r"),
)


@dataclass(frozen=True)
class Source:
    """Bytes to scan, and how they relate to the user's file."""

    file: IO[bytes]
    codec: str  # of `file`
    encoding: str  # of the user's file, and so of the output

    def head(self) -> bytes:
        """Read the start of the file: a few lines at least, unless they are too long for any row."""
        self.file.seek(0)
        head = self.file.read(HEAD_BYTES)
        while max(head.count(b"\n"), head.count(b"\r")) < 3 and len(head) < LONGEST_ROW_BYTES:
            if not (more := self.file.read(len(head))):
                break
            head += more
        return head

    def bom(self) -> bytes:
        """Read the byte-order mark, if there is one."""
        self.file.seek(0)
        return codecs.BOM_UTF8 if self.file.read(3) == codecs.BOM_UTF8 else b""

    def size(self) -> int:
        """Count the bytes to scan."""
        return self.file.seek(0, io.SEEK_END)

    def hides(self, characters: str) -> bool:
        """Say whether the bytes of these ASCII characters could mean something else in this encoding."""
        if self.codec.startswith(("iso2022", "hz", "utf-7")) or characters.encode(self.codec) != characters.encode():
            return True
        # In the East Asian encodings, the second byte of a character can be any from "@" up.
        return self.codec != "utf-8" and max(characters) >= "@" and len("日".encode(self.codec, "ignore")) > 1

    def transcoded(self, stack: ExitStack, prefix: bytes = b"") -> "Source":
        """Copy the file to a temporary one in UTF-8."""
        copy = stack.enter_context(TemporaryFile())  # noqa: SIM115
        copy.write(prefix)
        try:
            for text in codecs.iterdecode(_chunks(self.file), self.codec):
                copy.write(text.encode())
        except UnicodeError:
            raise NmtError(f"The file is not valid {self.encoding}. It is damaged, or in another encoding.") from None
        return Source(copy, "utf-8", self.encoding)

    def as_unicode(self, stack: ExitStack) -> "Source":
        """Turn the file into one in UTF-8, with the byte-order mark that spreadsheets need to see that."""
        return replace(self.transcoded(stack, b"" if self.bom() else codecs.BOM_UTF8), encoding="utf-8")

    def holds(self, text: str) -> bool:
        """Say whether the output's encoding has every character of a text."""
        return text.encode(self.encoding, "replace") == text.encode(self.encoding, "ignore")

    def restore(self, data: bytes | memoryview) -> bytes | memoryview:
        """Turn whole rows of the scanned bytes into bytes for the output."""
        return data if self.codec == self.encoding else str(data, self.codec).encode(self.encoding)


def open_source(stack: ExitStack, origin: Path | IO[bytes], encoding: str | None, headers: Sequence[str]) -> Source:
    """Open a file or stream, which `stack` keeps open. `headers` are known to be in it."""
    file = stack.enter_context(origin.open("rb")) if isinstance(origin, Path) else origin
    if not file.seekable() or file.tell():
        stream, file = file, stack.enter_context(TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(stream, file, _CHUNK_BYTES)
        file.seek(0)
    head = file.read(HEAD_BYTES)
    for signature, kind, remedy in _OTHER_FORMATS:
        if re.match(signature, head):
            raise NmtError(f"This is not a CSV file: it is {kind}. {remedy}")
    codec = _codec(encoding or _detect_encoding(file, head, headers), head)
    source = Source(file, codec, codec)
    return source.transcoded(stack) if source.hides('\r\n",') else source


def _detect_encoding(file: IO[bytes], head: bytes, headers: Sequence[str]) -> str:
    # Digits and repeats drown the evidence, so the sample is the distinct words that are not ASCII.
    # UTF-16, UTF-32 and binary data have no such words, and more than a stray zero byte.
    has_zeros = head.rstrip(b"\0").count(0) * 2 > head.count(b"\n") or head.startswith(_UTF16_MARKS)
    sample = head if has_zeros else b" ".join(_foreign_words(file))
    if not sample:
        return "utf-8"
    import chardet

    known = next(filterfalse(str.isascii, headers), None)
    fitting = [name for name in _USUAL_ENCODINGS if known and known in head.decode(name, "replace")]
    found = chardet.detect(sample, compat_names=False, include_encodings=fitting or _USUAL_ENCODINGS)
    if found["encoding"] is None:
        raise NmtError("This is not a CSV file: it holds binary data.")
    return found["encoding"]


def _foreign_words(file: IO[bytes]) -> Iterable[bytes]:
    lines = (line for chunk in _chunks(file) if not chunk.isascii() for line in chunk.splitlines())
    sample = bytearray()
    for line in filterfalse(bytes.isascii, lines):
        sample += line + b"\n"
        if len(sample) > _SAMPLE_BYTES:
            break
    return filterfalse(bytes.isascii, dict.fromkeys(re.findall(rb"[@-\xff]+", bytes(sample))))


def _codec(encoding: str, head: bytes) -> str:
    """Name the codec that treats a byte-order mark as an ordinary character, so that it is copied."""
    try:
        "".encode(encoding)
        name = codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise NmtError(f"{encoding!r} is not an encoding. Usual ones are utf-8, utf-16, cp1252 and cp932.") from None
    if name in ("utf-16", "utf-32"):
        return name + ("-be" if head.startswith((codecs.BOM_UTF16_BE, b"\0")) else "-le")
    return "utf-8" if name in ("utf-8-sig", "ascii") else name


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    while chunk := file.read(_CHUNK_BYTES):
        yield chunk + file.readline(HEAD_BYTES)  # so that a chunk seldom ends inside a character
