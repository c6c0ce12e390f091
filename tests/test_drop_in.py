"""The small project in outside/, built against the installation in each way that users build."""

import pytest
from harness import run
from outside_project import RESULT, Project, compiler, fpm
from toolchains import required, using_compiler

SOURCES = ("src/ring.f90", "app/main.f90")
DIRECT_RUNTIME = "libcafetto-gfortran"


@pytest.fixture
def project(cafetto, tmp_path):
    return Project(cafetto, tmp_path)


def test_make(project):
    project.do("make", "FC=caf")
    project.assert_runs("./ring")


@pytest.mark.parametrize("libraries", ["-lcaf_mpi", "-lopencoarrays_mod -lcaf_openmpi"])
def test_make_with_opencoarrays_libraries(project, libraries):
    folders = f"LDFLAGS=-L{project.lib} -Wl,-rpath,{project.lib}"
    project.do("make", "FC=gfortran", "FFLAGS=-fcoarray=lib", folders, f"LDLIBS={libraries}")
    project.assert_runs("./ring", DIRECT_RUNTIME)


def test_make_with_the_wrapper_and_opencoarrays_flags(project):
    project.do("make", "FC=caf", "FFLAGS=-fcoarray=lib", "LDLIBS=-Wl,--no-as-needed -lcaf_mpi")
    project.assert_runs("./ring")


def test_make_that_takes_only_the_libraries_from_pkg_config(project):
    libraries = "LDLIBS=$(shell pkg-config --libs caf)"
    project.do("make", "FC=gfortran", "FFLAGS=-fcoarray=lib", libraries)
    project.assert_runs("./ring", DIRECT_RUNTIME)


def test_plain_link_refuses_a_mix_of_the_routes(project):
    project.do("gfortran", "-fcoarray=lib", "-c", "src/ring.f90")
    command = [
        "gfortran",
        "ring.o",
        "app/main.f90",
        *project.pkg_config("--cflags", "--libs", "caf"),
    ]
    done = run(command, cwd=project.folder)
    assert done.returncode == 1
    assert "ring.o has coarrays that the compiler lowered itself" in done.stderr


def test_cmake_with_the_wrapper(project):
    project.cmake("wrapper", FC="caf")
    project.assert_runs("build/ring")


@pytest.mark.parametrize("name", [12, "caf", 15, 16, "flang"])
def test_cmake_package(project, name):
    project.cmake("cafetto", FC=name if name == "caf" else compiler(name))
    project.assert_runs("build/ring")
    assert RESULT in project.do("ctest", "--test-dir", "build", "--verbose")


def test_cmake_package_refuses_the_wrapper_of_opencoarrays(project):
    wrapper = project.folder / "their-caf"
    wrapper.write_text('#!/bin/sh\n[ "$1" = --version ] && echo OpenCoarrays\nexec gfortran "$@"\n')
    wrapper.chmod(0o755)
    done = project.configure("cafetto", FC=str(wrapper))
    assert done.returncode == 1
    assert "links its own runtime" in " ".join(done.stderr.split())


def test_cmake_project_for_opencoarrays(project):
    project.cmake("opencoarrays", FC="gfortran")
    for target in ("caf_mpi", "caf_mpi_static", "opencoarrays_mod"):
        project.assert_runs(f"build/{target}")


def test_cmake_project_for_opencoarrays_with_its_own_flag(project):
    project.cmake("own_flag", FC="gfortran")
    project.assert_runs("build/ring")


def test_cmake_project_for_opencoarrays_that_names_mpi_first(project):
    mpi = f"-DMPI_Fortran_COMPILER={required('mpif90')}"
    project.cmake("opencoarrays", "-DWITH_MPI=ON", mpi, FC="gfortran")
    project.assert_runs("build/with_mpi")


@pytest.mark.parametrize("name", ["cafetto", "caf"])
def test_pkg_config(project, name):
    flags = project.pkg_config("--cflags", "--libs", name)
    project.do("gfortran", "src/ring.f90", "other_mains/uses_cafetto.f90", *flags)
    project.assert_runs("./a.out")


@pytest.mark.parametrize(
    ("name", "package"), [(15, "cafetto"), (16, "cafetto-gfortran16"), ("flang", "cafetto-flang")]
)
def test_pkg_config_for_another_compiler(project, name, package):
    project.do(compiler(name), *SOURCES, *project.pkg_config("--cflags", "--libs", package))
    project.assert_runs("./a.out")


@pytest.mark.parametrize("wrapped", [None, 16])
def test_meson(project, wrapped):
    env = {"FC": "caf", "CAFETTO_FC": compiler(wrapped)} if wrapped else {"FC": "gfortran"}
    project.do(required("meson"), "setup", "build", **env)
    project.do("ninja", "-C", "build", **env)
    project.assert_runs("build/ring")


def test_fpm(project):
    assert RESULT in project.do(fpm(), "run", "--compiler", "caf", "--runner", "cafrun -n 4")
    (program,) = project.folder.glob("build/*/app/ring")
    project.assert_runs(program)


@pytest.mark.parametrize("name", [12, 16])
def test_use_opencoarrays(project, name):
    project.do("caf", "src/ring.f90", "other_mains/uses_opencoarrays.f90", **using_compiler(name))
    project.assert_runs("./a.out")


def test_module_of_a_third_party(project):
    project.do("caf", "src/ring.f90", "other_mains/uses_mpi.f90", CAFETTO_FC=required("mpif90"))
    project.assert_runs("./a.out")


def link_c_main(project, linker, main):
    project.do("caf", "-shared", "-fPIC", "src/ring.f90", "-o", "libring.so")
    project.do("gcc", "-c", f"other_mains/{main}.c")
    project.do(linker, f"{main}.o", "-L.", "-lring", "-Wl,-rpath,$ORIGIN")


@pytest.mark.parametrize("main", ["main", "explicit_main"])
def test_c_main_calls_a_shared_library(project, main):
    link_c_main(project, "caf", main)
    project.assert_runs("./a.out")
    assert project.do("./a.out", CAFETTO_NUM_IMAGES="4") == RESULT


def test_c_main_that_links_only_the_users_library(project):
    link_c_main(project, "gcc", "main")
    project.assert_runs("./a.out")


@pytest.mark.parametrize("name", [12, "flang"])
def test_c_main_loads_the_library(project, name):
    library = ["-shared", "-fPIC", "src/ring.f90", "-o", "libring.so"]
    project.do("caf", *library, **using_compiler(name))
    project.do("gcc", "other_mains/loading_main.c")
    assert project.do("cafrun", "-n", 4, "./a.out") == RESULT


def test_c_main_with_cmake(project):
    project.cmake("c_main", FC="gfortran")
    project.assert_runs("build/ring")
