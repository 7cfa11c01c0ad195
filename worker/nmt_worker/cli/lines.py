"""Standard input as lines, for the subcommands that answer it line for line."""

import sys
from collections.abc import Iterator

from nmt.errors import NmtError

_LINES_NAMED = 10


def input_lines() -> Iterator[str]:
    """Yield the lines of standard input, which is UTF-8, without their ends."""
    for number, line in enumerate(sys.stdin.buffer, start=1):
        try:
            text = line.decode("utf-8-sig" if number == 1 else "utf-8")
        except UnicodeDecodeError:
            raise NmtError(f"Line {number} of the input is not UTF-8 text. Convert it, as with iconv.") from None
        yield text.removesuffix("\n").removesuffix("\r")


def name_lines(lines: list[int]) -> str:
    """Name some line numbers in a message, such as "Lines 3, 7"."""
    more = f" and {len(lines) - _LINES_NAMED:,} more" if len(lines) > _LINES_NAMED else ""
    return f"Line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:_LINES_NAMED]))}{more}"
