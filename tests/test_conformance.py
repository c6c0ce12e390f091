"""The conformance suite on one machine."""

import pytest
from conformance_suite import CASES, cases_in
from harness import assert_passed, succeed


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


@for_each(CASES)
def test_default(check):
    check()


@for_each(cases_in("components", "collectives", "threads"))
def test_with_private_malloc(check):
    check(env={"CAFETTO_SHARED_MALLOC": "off"})


@for_each([case for case in cases_in("transfers", "ordering") if not case.defects])
def test_with_inlined_access(check):
    check(flags=("-flto",))
