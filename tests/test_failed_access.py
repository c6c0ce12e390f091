"""A get from or a put to a failed image, without STAT=, ends the job with the cause."""

import re

import pytest
from toolchains import using_gfortran, using_mpi

ACCESSES = [
    *(
        f"{way}-{part}"
        for part in ("scalar", "element", "section", "component")
        for way in ("get", "put")
    ),
    *("get-allocated", "copy-from", "copy-to", "copy-component", "polling"),
]
ROUTES = {
    "translated": ((), 12),
    "direct": (("--direct",), 12),
    "direct-inlined": (("--direct", "-flto"), 12),
    "direct-accessors": (("--direct",), 16),
}


def assert_refused(done):
    assert done.returncode == 1 and done.stdout == "", (done.args, done.stderr)
    assert re.search(r"^cafetto: image 1: .*: image 3 has failed$", done.stderr, re.M), done.args


def program_for(cafetto, route):
    flags, major = ROUTES[route]
    return cafetto.program("failed_access", flags=("-O2", *flags), env=using_gfortran(major))


@pytest.mark.parametrize("failure", ["statement", "killed"])
@pytest.mark.parametrize("route", ROUTES)
def test_on_one_machine(cafetto, route, failure):
    for access in ACCESSES:
        assert_refused(cafetto.cafrun(3, program_for(cafetto, route), access, failure, "hears"))


@pytest.mark.parametrize("access", ["put-scalar", "get-component", "copy-to"])
@pytest.mark.parametrize("route", ["translated", "direct"])
def test_across_nodes(cafetto, route, access):
    command = ["--images-per-node", 2, program_for(cafetto, route), access, "statement", "itself"]
    assert_refused(cafetto.cafrun(3, *command, env=using_mpi("mpich")))


@pytest.mark.parametrize(
    ("route", "access"), [("translated", "get-component"), ("direct", "put-scalar")]
)
def test_killed_on_another_node(cafetto, route, access):
    command = ["--images-per-node", 2, program_for(cafetto, route), access, "killed", "itself"]
    assert_refused(cafetto.cafrun(4, *command, env=using_mpi("mpich")))
