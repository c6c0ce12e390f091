"""The conformance suite with each gfortran, on one machine and across nodes."""

import pytest
from conformance_suite import CASES, cases_in
from harness import assert_passed
from toolchains import using_gfortran, using_mpi

# How each compiler is tried across nodes: the MPI, the images per node, and the images.
NETWORKS = {
    12: [("openmpi", 1, 3), ("openmpi", 2, 4), ("mpich", 1, 3), ("mpich", 2, 4)],
    13: [("mpich", 2, 4)],
    14: [("mpich", 1, 3)],
    15: [("mpich", 2, 4)],
    16: [("mpich", 1, 3)],
}


def pytest_generate_tests(metafunc):
    if "major" in metafunc.fixturenames:
        majors = NETWORKS if metafunc.config.getoption("--all-compilers") else (12, 15, 16)
        pairs = [(case, major) for case in CASES for major in majors if major >= case.since]
        metafunc.parametrize(("case", "major"), pairs, ids=[f"{c.name}-{m}" for c, m in pairs])


def for_each(cases):
    sound = [case for case in cases if not case.defect_in(12)]
    return pytest.mark.parametrize("case", sound, ids=lambda case: case.name)


def check_on_one_machine(cafetto, case, program, env=None):
    for images in case.images:
        assert_passed(cafetto.cafrun(images, program, env=env), case.status)


def test_conformance(request, cafetto, case, major):
    if reason := case.defect_in(major):
        request.applymarker(pytest.mark.xfail(reason=reason, raises=AssertionError))
    program = case.build(cafetto, env=using_gfortran(major))
    check_on_one_machine(cafetto, case, program)
    if case.source.parent.name in ("components", "collectives", "threads"):
        check_on_one_machine(cafetto, case, program, env={"CAFETTO_SHARED_MALLOC": "off"})
    for mpi, per_node, images in NETWORKS[major]:
        count = images if images in case.images else case.images[-1]
        done = cafetto.cafrun(count, "--images-per-node", per_node, program, env=using_mpi(mpi))
        assert_passed(done, case.status)


@for_each(cases_in("transfers", "ordering"))
def test_with_inlined_access(cafetto, case):
    check_on_one_machine(cafetto, case, case.build(cafetto, flags=("-flto",)))


@pytest.mark.sanitized
@for_each([case for case in CASES if case.since == 12])
def test_with_sanitizers(cafetto, case):
    # This one frees a pointer that is none, which only our own free forgives.
    if case.source.stem == "local_coarray_with_component_freed":
        pytest.skip("gfortran frees part of a descriptor")
    program = case.build(cafetto)
    assert_passed(
        cafetto.cafrun(case.images[-1], program, env={"ASAN_OPTIONS": "detect_leaks=0"}),
        case.status,
    )
