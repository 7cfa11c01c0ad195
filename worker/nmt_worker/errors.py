"""The ways in which a job fails for reasons other than what it was asked."""

from nmt.errors import NmtError


class UnavailableError(NmtError):
    """Nothing can take the job now. The same request may work later."""


class RedisDownError(UnavailableError):
    """Redis does not answer, or refuses us."""


class NoWorkerError(UnavailableError):
    """Redis answers, but no living worker serves the job's queue."""


class JobTimeoutError(UnavailableError):
    """Workers are alive, but none answered in time."""


class JobFailedError(NmtError):
    """The job is malformed, or it broke, hung or killed whatever ran it."""
