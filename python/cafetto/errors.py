"""Failures that the user is told about in one line, without a traceback."""

import sys


class Error(Exception):
    """Ends the command with status 1."""


class UsageError(Error):
    """A mistake on the command line. Ends the command with status 2."""


def missing_module(error: ModuleNotFoundError) -> str:
    return (
        f"{sys.executable} has no module {error.name}. Install numpy and matplotlib for it, or set "
        "CAFETTO_PYTHON to a Python that has them. On Debian that is /usr/bin/python3, after "
        "`apt install python3-numpy python3-matplotlib`"
    )
