"""The conformance suite through the translator, on one machine and across nodes."""

import pytest
from conformance_suite import CASES
from harness import assert_passed
from toolchains import compilers_for, using_compiler


def pytest_generate_tests(metafunc):
    if metafunc.function is test_conformance:
        metafunc.parametrize("compiler", compilers_for(metafunc.config))
    wanted = metafunc.function is test_conformance or metafunc.config.getoption("--sanitize")
    metafunc.parametrize("case", CASES if wanted else [], ids=lambda case: case.name)


def test_conformance(request, cafetto, case, compiler):
    program = case.build(cafetto, env=using_compiler(compiler))
    turn = compilers_for(request.config).index(compiler)
    case.check_everywhere(request.config, cafetto, program, turn)
    case.check_in_another_layout(cafetto, program, turn)


@pytest.mark.sanitized
def test_with_sanitizers(cafetto, case, tmp_path):
    program = case.with_saved_variables(tmp_path).build(cafetto, flags=("-O0",))
    done = cafetto.cafrun(case.images[-1], program)
    assert "Sanitizer" not in done.stderr, done.stderr
    assert_passed(done, case.status)
