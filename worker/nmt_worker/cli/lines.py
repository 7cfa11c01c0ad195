"""Standard input as lines, for the subcommands that answer it line for line."""

import sys
from collections.abc import Iterator

from nmt.errors import NmtError

_LINES_NAMED = 10


def input_lines() -> Iterator[str]:
    """Yield the lines of standard input, which is UTF-8, without their ends."""
    for number, line in enumerate(_raw_lines(), start=1):
        try:
            text = line.decode("utf-8-sig" if number == 1 else "utf-8")
        except UnicodeDecodeError:
            raise NmtError(f"Line {number} of the input is not UTF-8 text. Convert it, as with iconv.") from None
        yield text.removesuffix("\n").removesuffix("\r")


def _raw_lines() -> Iterator[bytes]:
    """End lines at CR only in input that has no LF, so that a stray CR cannot shift the answers below it."""
    first = sys.stdin.buffer.readline()
    if first.endswith(b"\n"):
        yield first
        yield from sys.stdin.buffer
    else:
        yield from first.splitlines()


def name_lines(lines: list[int]) -> str:
    """Name some line numbers in a message, such as "Lines 3, 7"."""
    more = f" and {len(lines) - _LINES_NAMED:,} more" if len(lines) > _LINES_NAMED else ""
    return f"Line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:_LINES_NAMED]))}{more}"
