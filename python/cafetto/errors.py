"""Failures that the user is told about in one line, without a traceback."""


class Error(Exception):
    """Ends the command with status 1."""


class UsageError(Error):
    """A mistake on the command line. Ends the command with status 2."""
