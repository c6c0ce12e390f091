"""caf --direct, which leaves coarrays to gfortran. Its failures are in direct_route.txt."""

import re
import signal

import pytest
from conformance_suite import CASES, SUITE, case_named, cases_in
from harness import TESTS, assert_passed, line_marked
from toolchains import using_gfortran, using_mpi

DIRECT = ("--direct",)
ADVICE = "; compile with caf, and without --direct, to lift this limit"
MAJORS = (12, 13, 14, 15, 16)
GENERATIONS = (12, 15, 16)


def read_failures():
    lines = (SUITE / "direct_route.txt").read_text().splitlines()
    rows = [re.split(r"  +", line) for line in lines if line and not line.startswith("#")]
    return {
        (case_named(name), int(major)): failure
        for name, majors, failure in rows
        for major in majors.split()
    }


FAILURES = read_failures()


def pytest_generate_tests(metafunc):
    if metafunc.function is not test_conformance:
        return
    if metafunc.config.getoption("--all-compilers"):
        pairs = [(case, major) for case in CASES for major in MAJORS]
    else:
        pairs = [(case, GENERATIONS[turn % 3]) for turn, case in enumerate(CASES)]
    metafunc.parametrize(("case", "major"), pairs, ids=[f"{c.name}-{m}" for c, m in pairs])


def name_of_failure(output):
    if refusal := re.search(rf": ([^:\n]*(?::\S[^:\n]*)*){ADVICE}", output):
        return f"refused: {refusal[1]}"
    if "check failed on image" in output:
        return "wrong data"
    if fault := re.search(r"cafetto: image \d+: [^:\n]*: (.*)", output):
        return f"fault: {fault[1]}"
    if "deadlock" in output:
        return "deadlock"
    return "crash" if re.search("crashed with|killed by", output) else output


def name_of_build_failure(output):
    first = re.search("(Error: |internal compiler error|undefined reference to )(.*)", output)
    if not first:
        return output
    # Where the compiler crashes depends on its release, and its quotation marks on the locale.
    detail = re.sub(r"[`'\u2018\u2019]| at \(1\)", "", first[2])
    names = {
        "Error: ": f"compiler error: {detail}",
        "undefined reference to ": f"no symbol {detail}",
    }
    return names.get(first[1], "compiler crash")


def failure_of(config, cafetto, case, major):
    try:
        program = case.build(cafetto, DIRECT, using_gfortran(major))
    except AssertionError as error:
        return name_of_build_failure(str(error))
    findings = "race|mismatch|warning" + ("(?!.* is not checked)" if major >= 15 else "")
    try:
        case.check_everywhere(config, cafetto, program, major, findings)
        if (case, major) not in FAILURES:
            case.check_in_another_layout(cafetto, program, major)
    except AssertionError as error:
        return name_of_failure(str(error))
    return None


def test_conformance(request, cafetto, case, major):
    failure = failure_of(request.config, cafetto, case, major)
    expected = FAILURES.get((case, major), "")
    if failure is None:
        # Our refusals are certain. Many of gfortran's defects read undefined memory, in the
        # compiler or in the program, and so strike only on some machines.
        assert not expected.startswith("refused"), "it passes, so take it out of direct_route.txt"
    else:
        assert expected, failure
        assert failure.startswith(tuple(expected.split(" | "))), failure
        pytest.xfail(failure)


SOUND = [case for case in cases_in("transfers", "ordering") if (case, 12) not in FAILURES]


@pytest.mark.parametrize("case", SOUND[::3], ids=lambda case: case.name)
def test_with_inlined_access(cafetto, case):
    case.check_on_one_machine(cafetto, case.build(cafetto, (*DIRECT, "-flto"), using_gfortran(12)))


@pytest.mark.parametrize("placement", [[], ["--images-per-node", 2]], ids=str)
@pytest.mark.parametrize(
    ("major", "mistake", "cause"),
    [
        (12, "put-outside", "outside the coarray"),
        (12, "null-pointer", "not allocated or associated on image 2"),
        (12, "component-bounds", "subscript 99 of dimension 1 is outside the bounds 1:3"),
        (16, "get-image", "there is no image 99"),
    ],
)
def test_faults(cafetto, major, mistake, cause, placement):
    program = cafetto.program("faults", flags=(*DIRECT, "-g"), env=using_gfortran(major))
    done = cafetto.cafrun(3, *placement, program, mistake, env=using_mpi("mpich"))
    assert done.returncode == 1
    assert done.stderr.count(cause) == 1
    assert f"faults.f90:{line_marked('faults', mistake)}: " in done.stderr


def test_accessor_that_meets_a_null_pointer_is_a_crash_of_the_target(cafetto):
    program = cafetto.program("faults", flags=(*DIRECT, "-g"), env=using_gfortran(16))
    done = cafetto.cafrun(3, program, "null-pointer")
    assert done.returncode == 128 + signal.SIGSEGV
    assert "image 2 crashed with signal 11" in done.stderr


@pytest.mark.parametrize("major", GENERATIONS)
def test_private_target_at_the_same_address_on_all_images(cafetto, major):
    """Without position independence, following the pointer here would find this image's array."""
    program = cafetto.program(
        "stress", flags=(*DIRECT, "-O2", "-no-pie"), env=using_gfortran(major)
    )
    assert_passed(cafetto.cafrun(3, program, "private-memory", 50))


@pytest.mark.parametrize(
    ("kind", "name", "arguments"),
    [("10", "extended_and_quad_precision", ["extended"]), ("16", "co_sum_quad_precision", [])],
)
def test_setting_names_the_kind_of_wide_reals(cafetto, kind, name, arguments):
    program = case_named(f"collectives/{name}").build(cafetto, DIRECT)
    assert_passed(cafetto.cafrun(3, program, *arguments, env={"CAFETTO_REAL16": kind}))


def test_checker_names_the_transfers_that_it_cannot_see(cafetto):
    flags = (*DIRECT, "-g", "-fopenmp")
    program = cafetto.program("races", flags=flags, env=using_gfortran(16))
    done = cafetto.cafrun(3, "--check", program, "put_put")
    assert f"races.f90:{line_marked('races', 'put_put a')} is not checked" in done.stderr
    assert ADVICE in done.stderr


@pytest.mark.sanitized
@pytest.mark.parametrize("name", ["components/thousands", "components/move_alloc_on_one_image"])
def test_components_are_freed_only_once(cafetto, name):
    program = case_named(name).build(cafetto, (*DIRECT, "-O0"))
    assert_passed(cafetto.cafrun(2, program, env={"ASAN_OPTIONS": "detect_leaks=0"}))


def test_array_components_are_freed(cafetto):
    assert_passed(cafetto.cafrun(1, cafetto.program("direct_limits", flags=DIRECT)))


def test_refusal_of_a_string_whose_kind_is_open(cafetto):
    program = cafetto.program("direct_limits", flags=DIRECT, env=using_gfortran(12))
    done = cafetto.cafrun(2, program, "string-kind")
    assert (done.returncode, done.stdout) == (1, "")
    assert "beside ERRMSG=, gfortran loses the kind of the string" + ADVICE in done.stderr


def assert_refused(done, cause):
    assert (done.returncode, done.stdout) == (1, ""), done.stderr
    assert cause + ADVICE in done.stderr


@pytest.mark.parametrize(
    ("major", "mode", "cause"),
    [
        (12, "large", "the operation's arguments may have at most 4096 bytes"),
        (16, "copy", "this gfortran passes a copy of the dummy coarray"),
    ],
)
def test_refusal(cafetto, major, mode, cause):
    program = cafetto.program("direct_refusals", flags=DIRECT, env=using_gfortran(major))
    assert_refused(cafetto.cafrun(2, program, mode), cause)


def test_refusal_of_a_saved_coarray_without_bounds(cafetto):
    source = TESTS / "programs/direct_without_bounds.c"
    program = cafetto.compile(source, flags=DIRECT, env=using_gfortran(12))
    cause = "this gfortran does not pass the bounds of an assumed-shape dummy coarray"
    assert_refused(cafetto.cafrun(1, program), cause)


@pytest.mark.parametrize("major", [12, 16])
def test_span_is_known_or_refused(cafetto, major):
    program = cafetto.program("direct_spans", flags=DIRECT, env=using_gfortran(major))
    assert_passed(cafetto.cafrun(2, program))
    pointer = " like a pointer to y(:)%i"
    assert_refused(cafetto.cafrun(2, program, "broadcast"), "an array component" + pointer)
    private = cafetto.cafrun(2, program, env={"CAFETTO_SHARED_MALLOC": "0"})
    assert_refused(private, "an intrinsic's result" + pointer)
