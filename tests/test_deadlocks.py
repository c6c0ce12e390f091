"""Deadlocks end the job with an account of every image's wait. Slow images are none."""

import time

import pytest
from harness import line_marked, started
from toolchains import using_mpi

PLACEMENTS = pytest.mark.parametrize(
    "options",
    [(), ("--check",), ("--images-per-node", 1), ("--images-per-node", 2)],
    ids=["one machine", "checked", "four nodes", "two nodes"],
)


def command(cafetto, options, mode):
    program = cafetto.program("deadlocks", flags=("-g", "-O1"))
    return [cafetto.tool("cafrun"), "-n", 4, *options, program, mode]


def accounts(cafetto, options, mode):
    done = cafetto.cafrun(*command(cafetto, options, mode)[2:], env=using_mpi("mpich"))
    assert done.returncode == 1
    assert done.stderr.count("deadlock: ") == 1, done.stderr
    lines = [line.strip() for line in done.stderr.splitlines() if line.startswith("  image")]
    return [" ".join(word.rpartition("/")[2] for word in line.split()) for line in lines]


def at(mark):
    return f"at deadlocks.f90:{line_marked('deadlocks', mark)} waits for"


@PLACEMENTS
def test_every_kind_of_wait(cafetto, options):
    assert accounts(cafetto, options, "mixed") == [
        f"image 1: SYNC ALL {at('barrier')} the other images of its team",
        f"image 2: SYNC IMAGES {at('partners')} images 1, 3",
        f"image 3: LOCK {at('lock')} a lock that image 1 holds",
        f"image 4: EVENT WAIT {at('event')} 2 posts, and has 0",
    ]


@PLACEMENTS
def test_after_the_first_image_has_stopped(cafetto, options):
    assert accounts(cafetto, options, "after_stop") == [
        "image 1: stopped",
        f"images 2-4: EVENT WAIT {at('abandoned')} 1 post, and has 0",
    ]


@pytest.mark.parametrize(
    "options", [(), ("--images-per-node", 2)], ids=["one machine", "two nodes"]
)
def test_a_blocking_read_is_no_deadlock(cafetto, options):
    with started(command(cafetto, options, "reading"), env=using_mpi("mpich")) as job:
        assert job.stdout.readline() == "reading\n"
        time.sleep(3)
        _, errors = job.communicate("go\n", timeout=60)
    assert (job.returncode, errors) == (0, "")
