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
        raise missing_extra(str(error.name), extra) from error


def missing_extra(module: str, extra: str) -> NmtError:
    """Return the error that says how to install `module`."""
    advice = f'In the nmt-bot folder, run: pip install ".[{extra}]"'
    return NmtError(f"This needs {module}, which comes with the `{extra}` extra. {advice}")
