"""The conformance suite with each gfortran, on one machine and across nodes."""

import re

import pytest
from conformance_suite import CASES, cases_in
from harness import assert_passed
from toolchains import COMPILERS, ONE_SIDED, networks_for, using_gfortran

REJECTED_BY_SANITIZERS = {
    "local_coarray_with_component_freed": "gfortran frees part of a descriptor",
    "deep_nesting": "gfortran reads the caller's components, as in unoptimized_nested_put",
}


def pytest_generate_tests(metafunc):
    if "major" in metafunc.fixturenames:
        majors = COMPILERS if metafunc.config.getoption("--all-compilers") else (12, 15, 16)
        pairs = [(case, major) for case in CASES for major in majors if major >= case.since]
        metafunc.parametrize(("case", "major"), pairs, ids=[f"{c.name}-{m}" for c, m in pairs])
    if metafunc.function is test_with_sanitizers:
        sound = [case for case in CASES if case.since == 12 and not case.defect_in(12)]
        cases = sound if metafunc.config.getoption("--sanitize") else []
        metafunc.parametrize("case", cases, ids=[case.name for case in cases])


def for_each(cases):
    sound = [case for case in cases if not case.defect_in(12)]
    return pytest.mark.parametrize("case", sound, ids=lambda case: case.name)


def check_on_one_machine(cafetto, case, program, env=None):
    for images in case.images:
        assert_passed(cafetto.cafrun(images, program, env=env), case.status)


def test_conformance(request, cafetto, case, major):
    if reason := case.defect_in(major):
        request.applymarker(pytest.mark.xfail(reason=reason, raises=AssertionError))
    # 15 has much of 16's code, so it stands for unoptimized programs, which also compile faster.
    unoptimized = major == 15 and not request.config.getoption("--all-compilers")
    program = case.build(cafetto, ("-O0",) if unoptimized else (), env=using_gfortran(major))
    check_on_one_machine(cafetto, case, program)
    if case.source.parent.name in ("components", "collectives", "threads"):
        check_on_one_machine(cafetto, case, program, env={"CAFETTO_SHARED_MALLOC": "off"})
    checked = cafetto.cafrun(case.images[-1], "--check", program)
    assert_passed(checked, case.status)
    assert not re.search("race|mismatch|warning", checked.stderr)
    # With gfortran 12, 15 and 16, a case meets three different networks.
    turn = CASES.index(case) + {15: 3, 16: 5}.get(major, major - 12)
    networks = networks_for(request.config, cafetto, ["openmpi", "mpich", *ONE_SIDED], turn)
    for env, per_node, images in networks:
        count = images if images in case.images else case.images[-1]
        done = cafetto.cafrun(count, "--images-per-node", per_node, program, env=env)
        assert_passed(done, case.status)


@for_each(cases_in("transfers", "ordering"))
def test_with_inlined_access(cafetto, case):
    check_on_one_machine(cafetto, case, case.build(cafetto, flags=("-flto",)))


@pytest.mark.sanitized
def test_with_sanitizers(cafetto, case):
    if reason := REJECTED_BY_SANITIZERS.get(case.source.stem):
        pytest.skip(reason)
    program = case.build(cafetto, flags=("-O0",))
    assert_passed(
        cafetto.cafrun(case.images[-1], program, env={"ASAN_OPTIONS": "detect_leaks=0"}),
        case.status,
    )
