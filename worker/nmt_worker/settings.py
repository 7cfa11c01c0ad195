"""Settings of clients and workers. Each field is read from the variable NMT_<FIELD>."""

import os
from collections.abc import Mapping
from typing import Annotated, Self

import msgspec

from nmt.errors import NmtError

Positive = Annotated[int, msgspec.Meta(gt=0, le=10**7)]
Seconds = Annotated[float, msgspec.Meta(gt=0, le=10**7)]


def _variable(field: str) -> str:
    return f"NMT_{field.upper()}"


class Settings(msgspec.Struct, frozen=True, kw_only=True, rename=_variable):
    """Where jobs run, on which models and within which limits."""

    broker_url: str | None = None  # without one, jobs run in this process

    # Read by whichever process runs the jobs.
    translation_model: str | None = None  # a checkpoint that wins over the others for its directions
    date_model: str | None = None  # a checkpoint that replaces the bundled date reader
    threads: Positive | None = None
    memory_mb: Positive = 2048

    # Read by workers.
    job_timeout: Seconds = 120
    result_ttl: Positive = 3600  # seconds for which a translated bulk chunk is kept

    # Read by clients of workers.
    chat_timeout: Seconds = 30
    outage_timeout: Seconds = 60  # how long bulk work that has begun waits for Redis or a worker to come back

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Self:
        """Read the settings. An empty variable counts as unset."""
        values = {name: value.strip() for name, value in environment.items() if value.strip()}
        try:
            return msgspec.convert(values, cls, strict=False)
        except msgspec.ValidationError as error:
            problem, _, name = str(error).partition(" - at `$.")
            raise NmtError(f"{name.rstrip('`')} is not valid. {problem}.") from None

    def __repr__(self) -> str:
        return "Settings(...)"  # the broker's URL holds a password
