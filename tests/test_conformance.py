"""The conformance suite, on one machine and across nodes."""

import pytest
from conformance_suite import CASES, cases_in
from harness import assert_passed, succeed
from toolchains import using_mpi


def for_each(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.name)


@pytest.fixture(scope="session")
def major(cafetto):
    return int(succeed([cafetto.tool("caf"), "-dumpversion"]).stdout.split(".")[0])


@pytest.fixture
def check(request, cafetto, case, major):
    if reason := case.defect_in(major):
        request.applymarker(pytest.mark.xfail(reason=reason, raises=AssertionError))

    def run_on_each_count(flags=(), env=None):
        program = case.build(cafetto, flags)
        for images in case.images:
            assert_passed(cafetto.cafrun(images, program, env=env), case.status)

    return run_on_each_count


@pytest.mark.sanitized
@for_each(CASES)
def test_default(check):
    check()


@for_each(cases_in("components", "collectives", "threads"))
def test_with_private_malloc(check):
    check(env={"CAFETTO_SHARED_MALLOC": "off"})


@for_each([case for case in cases_in("transfers", "ordering") if not case.defects])
def test_with_inlined_access(check):
    check(flags=("-flto",))


@pytest.mark.parametrize("mpi", ["openmpi", "mpich"])
@pytest.mark.parametrize(("per_node", "images"), [(1, 3), (2, 4)])
@for_each(CASES)
def test_across_nodes(cafetto, case, major, mpi, per_node, images):
    if not case.defect_in(major):
        images = images if images in case.images else case.images[-1]
        command = ["--images-per-node", per_node, case.build(cafetto)]
        assert_passed(cafetto.cafrun(images, *command, env=using_mpi(mpi)), case.status)
