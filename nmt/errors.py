"""The error that every interface shows to its user as it is."""


class NmtError(Exception):
    """A failure whose message names the cause, and the remedy if there is one, in a user's words."""
