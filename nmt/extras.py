"""Imports that need an optional part of the distribution."""

from collections.abc import Iterator
from contextlib import contextmanager

from nmt.errors import NmtError


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a missing module in the block into advice on installing `extra`."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'In the nmt-bot folder, run: pip install ".[{extra}]"'
        raise NmtError(f"This needs {error.name}, which comes with the `{extra}` extra. {advice}") from error
