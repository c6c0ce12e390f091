"""Users' programs under Valgrind and AddressSanitizer, which must find only the users' mistakes."""

import pytest
from conformance_suite import case_named
from harness import assert_passed, run, succeed
from limits import cafrun_under, under
from toolchains import required, using_compiler

CAP = "ulimit -v 16000000;"  # Valgrind would shadow a mapping of any size


@pytest.fixture
def valgrind():
    return [required("valgrind"), "--quiet", "--leak-check=full", "--error-exitcode=9"]


def test_valgrind_finds_nothing(cafetto, valgrind, tmp_path):
    program = case_named("components/deep_gets").with_saved_variables(tmp_path).build(cafetto)
    done = cafrun_under(cafetto, CAP, 2, *valgrind, program)
    assert_passed(done)
    assert done.stderr == ""


def test_valgrind_takes_puts_for_defined(cafetto, valgrind):
    program = cafetto.program("memory_limits")
    done = cafrun_under(cafetto, CAP, 2, *valgrind, program, "undefined", 0)
    assert_passed(done)
    assert done.stderr == ""


def test_valgrind_checks_the_images_that_a_program_starts(cafetto, valgrind):
    command = under(CAP, *valgrind, cafetto.program("memory_limits"), "leak", 0)
    done = run(command, env={"CAFETTO_NUM_IMAGES": "2"})
    assert done.returncode == 9
    assert done.stderr.count("are definitely lost") == 2, done.stderr


def test_little_is_mapped_under_valgrind_without_a_limit(cafetto):
    """The tool `none` keeps no shadow, so it needs no cap."""
    command = (required("valgrind"), "--quiet", "--tool=none", cafetto.program("memory_limits"))
    done = cafetto.cafrun(2, *command, "size", 0)
    assert_passed(done)
    assert 0 < int(done.stderr.split()[1]) < 1 << 23  # in KiB


@pytest.fixture(scope="module")
def sanitizing(cafetto, tmp_path_factory):
    """The flags, where the system lets the search for leaks trace the program."""
    folder = tmp_path_factory.mktemp("sanitizer")
    (folder / "empty.f90").write_text("end\n")
    succeed(["gfortran", "-fsanitize=address", "empty.f90"], cwd=folder)
    if cause := run([folder / "a.out"]).stderr:
        pytest.skip(cause)
    return ("-O0", "-fsanitize=address")


@pytest.mark.parametrize("name", ["components/deep_gets", "teams/allocation_in_teams"])
@pytest.mark.parametrize("compiler", [12, 16])
def test_address_sanitizer_finds_nothing(cafetto, sanitizing, tmp_path, name, compiler):
    case = case_named(name).with_saved_variables(tmp_path)
    done = cafetto.cafrun(3, case.build(cafetto, sanitizing, using_compiler(compiler)))
    assert_passed(done)
    assert done.stderr == ""


def test_address_sanitizer_finds_the_programs_leak(cafetto, sanitizing):
    done = cafetto.cafrun(2, cafetto.program("memory_limits", flags=sanitizing), "leak", 0)
    assert done.returncode == 1
    assert "Direct leak of" in done.stderr
