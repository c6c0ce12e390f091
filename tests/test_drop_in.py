"""The small project in outside/, built against the installation in each way that users build."""

import os
import re
import shlex
import shutil

import pytest
from harness import TESTS, run, succeed
from toolchains import TOOLCHAINS, required, using_gfortran

RESULT = "4 images, total 10\n"
SOURCES = ("src/ring.f90", "app/main.f90")


class Project:
    """A copy of outside/, in the shell of a user who has put Cafetto on the search paths."""

    def __init__(self, cafetto, folder):
        self.cafetto = cafetto
        self.folder = shutil.copytree(TESTS / "outside", folder / "project")
        self.lib = cafetto.prefix / "lib"
        self.env = {
            "PATH": f"{cafetto.prefix}/bin:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": f"{self.lib}/pkgconfig",
            "XDG_CACHE_HOME": str(folder / "cache"),
        }

    def do(self, *command, **env):
        return succeed(command, cwd=self.folder, env=self.env | env).stdout

    def configure(self, name, *options, **env):
        command = ["cmake", "-G", "Ninja", "-S", f"cmake/{name}", "-B", "build", *options]
        return run(command, cwd=self.folder, env=self.env | env)

    def cmake(self, name, *options, **env):
        done = self.configure(name, *options, **env)
        assert done.returncode == 0 and "CMake" not in done.stderr, done.stderr
        self.do("cmake", "--build", "build", **env)

    def pkg_config(self, *arguments):
        return shlex.split(self.do(required("pkg-config"), *arguments))

    def assert_runs(self, program):
        # An OpenCoarrays on this machine would give the same result.
        libraries = self.do("ldd", program)
        assert len(re.findall(rf"=> {re.escape(str(self.lib))}\S*/libcafetto-", libraries)) == 1
        assert "libcaf_" not in libraries
        assert self.do("cafrun", "-n", 4, program) == RESULT


@pytest.fixture
def project(cafetto, tmp_path):
    return Project(cafetto, tmp_path)


def gfortran(major):
    return using_gfortran(major)["CAFETTO_FC"]


def test_make(project):
    project.do("make", "FC=caf")
    project.assert_runs("./ring")


@pytest.mark.parametrize("libraries", ["-lcaf_mpi", "-lopencoarrays_mod -lcaf_openmpi"])
def test_make_with_opencoarrays_libraries(project, libraries):
    folders = f"LDFLAGS=-L{project.lib} -Wl,-rpath,{project.lib}"
    project.do("make", "FC=gfortran", "FFLAGS=-fcoarray=lib", folders, f"LDLIBS={libraries}")
    project.assert_runs("./ring")


def test_cmake_with_the_wrapper(project):
    project.cmake("wrapper", FC="caf")
    project.assert_runs("build/ring")


@pytest.mark.parametrize("compiler", ["gfortran", "caf", 15, 16])
def test_cmake_package(project, compiler):
    project.cmake("cafetto", FC=gfortran(compiler) if isinstance(compiler, int) else compiler)
    project.assert_runs("build/ring")
    assert RESULT in project.do("ctest", "--test-dir", "build", "--verbose")


def test_cmake_package_refuses_the_wrapper_of_opencoarrays(project):
    wrapper = project.folder / "their-caf"
    wrapper.write_text('#!/bin/sh\n[ "$1" = --version ] && echo OpenCoarrays\nexec gfortran "$@"\n')
    wrapper.chmod(0o755)
    done = project.configure("cafetto", FC=str(wrapper))
    assert done.returncode != 0
    assert "links its own runtime" in " ".join(done.stderr.split())


def test_cmake_project_for_opencoarrays(project):
    project.cmake("opencoarrays", FC="gfortran")
    for target in ("caf_mpi", "caf_mpi_static", "opencoarrays_mod"):
        project.assert_runs(f"build/{target}")


def test_cmake_project_for_opencoarrays_that_names_mpi_first(project):
    mpi = f"-DMPI_Fortran_COMPILER={required('mpif90')}"
    project.cmake("opencoarrays", "-DWITH_MPI=ON", mpi, FC="gfortran")
    project.assert_runs("build/with_mpi")


@pytest.mark.parametrize("name", ["cafetto", "caf"])
def test_pkg_config(project, name):
    flags = project.pkg_config("--cflags", "--libs", name)
    project.do("gfortran", "src/ring.f90", "other_mains/uses_cafetto.f90", *flags)
    project.assert_runs("./a.out")


@pytest.mark.parametrize("major", [14, 15, 16])
def test_pkg_config_for_another_compiler(project, major):
    flags = project.pkg_config("--cflags", "--libs", f"cafetto-gfortran{major}")
    project.do(gfortran(major), *SOURCES, *flags)
    project.assert_runs("./a.out")


@pytest.mark.parametrize("wrapped", [None, 16])
def test_meson(project, wrapped):
    env = {"FC": "caf", "CAFETTO_FC": gfortran(wrapped)} if wrapped else {"FC": "gfortran"}
    project.do(required("meson"), "setup", "build", **env)
    project.do("ninja", "-C", "build", **env)
    project.assert_runs("build/ring")


def test_fpm(project):
    fpm = shutil.which(TOOLCHAINS / "fpm/bin/fpm") or required("fpm")
    assert RESULT in project.do(fpm, "run", "--compiler", "caf", "--runner", "cafrun -n 4")
    (program,) = project.folder.glob("build/*/app/ring")
    project.assert_runs(program)


@pytest.mark.parametrize("major", [None, 16])
def test_use_opencoarrays(project, major):
    env = {"CAFETTO_FC": gfortran(major)} if major else {}
    project.do("caf", "src/ring.f90", "other_mains/uses_opencoarrays.f90", **env)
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


def test_c_main_with_cmake(project):
    project.cmake("c_main", FC="gfortran")
    project.assert_runs("build/ring")
