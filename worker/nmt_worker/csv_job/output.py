"""Files that appear whole or not at all, and text that a spreadsheet will not run."""

import os
import re
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from nmt.errors import NmtError
from nmt_worker.csv_job.request import CsvRequest

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_REJECTS_HEADER = "\ufeffrow,column,value,reason\r\n".encode()  # the mark tells spreadsheets that it is UTF-8

Target = Path | IO[bytes]
Write = Callable[[bytes | memoryview], None]


def csv_field(text: str, delimiter: str) -> str:
    """Write text as one cell that stays text, even in a spreadsheet that expects another delimiter."""
    if _FORMULA.match(text):
        text = "'" + text
    if delimiter in text or re.search(r'[",;\t|\r\n]', text):
        return '"' + text.replace('"', '""') + '"'
    return text


def check_targets(request: CsvRequest) -> None:
    """Refuse, before any work, to write over the input or where no file can be."""
    if _same(request.source, request.output) and not (request.in_place and isinstance(request.output, Path)):
        raise NmtError("The output is the input file. Choose another name, or ask for it to be changed in place.")
    if _same(request.rejects, request.source) or _same(request.rejects, request.output):
        raise NmtError("The rejects file needs a name of its own: it is the input or the output.")
    for target in (request.output, request.rejects):
        if not isinstance(target, Path):
            continue
        if not target.resolve().parent.is_dir():
            raise NmtError(f"The folder {target.parent} does not exist.")
        if not os.access(target if target.exists() else target.resolve().parent, os.W_OK):
            raise NmtError(f"There is no permission to write {target}.")


@contextmanager
def writing(target: Target, *, durable: bool = False) -> Iterator[Write]:
    """Write a file under another name, and rename it when the block succeeds. Streams and devices are just written."""
    if not isinstance(target, Path):
        yield partial(_write, target, "the output")
    elif target.exists() and not target.is_file():
        with target.open("wb", buffering=0) as device:
            yield partial(_write, device, target)
    else:
        final = target.resolve()
        unfinished = final.with_name(f".{final.name[:40]}.{os.urandom(4).hex()}.partial")
        try:
            with unfinished.open("xb", buffering=0) as file:
                if final.exists():
                    shutil.copymode(final, unfinished)
                yield partial(_write, file, target)
                if durable:
                    os.fsync(file.fileno())
            unfinished.replace(final)
        finally:
            unfinished.unlink(missing_ok=True)


def _write(file: IO[bytes], name: Path | str, data: bytes | memoryview) -> None:
    """Write everything now, so that a full disk shows before any file is renamed."""
    rest = memoryview(data)
    try:
        while rest:
            rest = rest[file.write(rest) :]
        file.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise NmtError(f"Could not write {name}: {error.strerror}.") from error


class Rejects:
    """The list of rejected cells, which is opened for the first of them."""

    def __init__(self, stack: ExitStack, target: Target | None) -> None:
        self._stack = stack
        self._target = target
        self._write: Write | None = None

    def write(self, lines: bytes) -> None:
        """Add whole lines."""
        if not lines or self._target is None:
            return
        if self._write is None:
            self._write = self._stack.enter_context(writing(self._target))
            self._write(_REJECTS_HEADER)
        self._write(lines)

    def remove_stale(self) -> None:
        """Remove an earlier run's list, if this run rejected nothing."""
        if self._write is None and isinstance(self._target, Path) and self._target.is_file():
            with self._target.open("rb") as file:
                ours = file.read(len(_REJECTS_HEADER)) == _REJECTS_HEADER
            if ours:
                self._target.unlink()


def _same(one: Target | None, other: Target | None) -> bool:
    if isinstance(one, Path) and isinstance(other, Path) and not one.exists():
        return one.resolve() == other.resolve()
    identity = _identity(one)
    return identity is not None and identity == _identity(other)


def _identity(target: Target | None) -> tuple[int, int] | None:
    """Identify a regular file, under whatever name or link."""
    if target is None:
        return None
    try:
        status = target.stat() if isinstance(target, Path) else os.fstat(target.fileno())
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
