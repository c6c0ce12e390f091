"""Each way of synchronizing, under load."""

import os

import pytest
from harness import assert_passed

PRIMITIVES = [
    "sync-all",
    "sync-images",
    "events",
    "locks",
    "critical",
    "atomics",
    "collectives",
    "teams",
    "private-memory",
]


@pytest.mark.parametrize("primitive", PRIMITIVES)
@pytest.mark.parametrize(
    ("images", "rounds", "spin"),
    [
        pytest.param(2, 3000, "2000", marks=pytest.mark.sanitized),
        (2, 3000, "0"),
        pytest.param(7, 300, "0", marks=pytest.mark.sanitized),
        pytest.param(19, 60, "0", marks=pytest.mark.sanitized),
        (70, 10, "0"),
    ],
)
def test_primitive(cafetto, primitive, images, rounds, spin):
    program = cafetto.program("stress")
    assert_passed(cafetto.cafrun(images, program, primitive, rounds, env={"CAFETTO_SPIN_US": spin}))


def test_1024_images(cafetto):
    assert_passed(cafetto.cafrun(1024, cafetto.program("stress"), "collectives", 2))


@pytest.mark.skipif(
    os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") < 8 << 30, reason="needs 8 GiB"
)
def test_transfers_over_2_gib(cafetto):
    assert_passed(cafetto.cafrun(2, cafetto.program("huge_transfer")))
