"""Saved coarrays are static data, however the code that holds them is linked and loaded."""

import pytest
from harness import TESTS, assert_passed, succeed
from toolchains import using_compiler, using_mpi

SOURCES = TESTS / "programs/static_data"
SHARED = ("-O1", "-shared", "-fPIC")


@pytest.fixture(scope="module")
def loader(tmp_path_factory):
    program = tmp_path_factory.mktemp("loader") / "loader"
    succeed(["cc", SOURCES / "loader.c", "-rdynamic", "-ldl", "-o", program])
    return program


@pytest.mark.parametrize("compiler", [12, "flang"])
def test_library_loaded_by_a_program_in_c(cafetto, loader, compiler):
    library = cafetto.compile(SOURCES / "library.f90", flags=SHARED, env=using_compiler(compiler))
    assert_passed(cafetto.cafrun(3, loader, library))
    assert_passed(
        cafetto.cafrun(2, "--images-per-node", 1, loader, library, env=using_mpi("mpich"))
    )


@pytest.mark.parametrize(
    "flags", [("-no-pie", "-static-libgfortran"), ("-flto", "-Wl,-z,now")], ids=" ".join
)
def test_ways_to_link_an_executable(cafetto, flags):
    source = TESTS / "conformance/allocation/static_initialization.f90"
    assert_passed(cafetto.cafrun(3, cafetto.compile_with_checks(source, ("-O2", *flags))))


def test_both_routes_in_one_program_are_refused(cafetto, loader):
    translated = cafetto.compile(SOURCES / "library.f90", flags=SHARED, env=using_compiler(12))
    direct = cafetto.prefix / "lib/libcafetto-gfortran12.so"
    done = cafetto.cafrun(1, loader, direct, translated)
    assert done.returncode == 1
    assert "compile all of it again with caf" in done.stderr


def test_flang_keeps_the_order_of_output(cafetto):
    console = cafetto.program("console", env=using_compiler("flang"))
    assert cafetto.cafrun(4, console, "turns").stdout.split() == [str(i) for i in range(1, 201)]
