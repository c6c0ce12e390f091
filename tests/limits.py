"""Runs commands under limits, which are written as the start of a shell's command line."""

import functools

import pytest
from harness import run

FOUR_GB = "ulimit -v 4000000;"
SMALL_FILES = "ulimit -f 100000;"

# Each changes where the kernel or the runtime puts memory.
LAYOUTS = {
    "no-stack-limit": "ulimit -s unlimited;",
    "same-addresses": "ulimit -s unlimited; setarch -R",
    "bottom-up": "setarch -L",
    "limited": f"{FOUR_GB} {SMALL_FILES}",
}


def under(limits, *command):
    return ["bash", "-ec", f'{limits} "$@"', "bash", *command]


@functools.cache
def why_refused(limits):
    """Nothing if this system allows them."""
    return run(under(limits, "true")).stderr


def cafrun_under(cafetto, limits, images, *command, **options):
    if cause := why_refused(limits):
        pytest.skip(cause)
    return run(under(limits, cafetto.tool("cafrun"), "-n", images, *command), **options)
