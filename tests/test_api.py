"""The paths of libcafetto.so that the conformance suite's small programs do not take."""

import pytest
from harness import assert_passed
from toolchains import using_gfortran, using_mpi


def test_structures_are_copied_until_they_change(cafetto):
    program = cafetto.program("view_cache")
    assert_passed(cafetto.cafrun(2, "--images-per-node", 1, program, env=using_mpi("mpich")))


@pytest.mark.parametrize("nodes", [(), ("--images-per-node", 2)], ids=str)
@pytest.mark.parametrize("departure", ["fail", "stop"])
def test_large_user_reduction(cafetto, departure, nodes):
    program = cafetto.program("reduction_tree")
    env = using_mpi("mpich") if nodes else {}
    assert_passed(cafetto.cafrun(5, *nodes, program, departure, env=env))


def test_conditional_expressions(cafetto):
    assert_passed(cafetto.cafrun(2, cafetto.program("conditional", env=using_gfortran(16))))
