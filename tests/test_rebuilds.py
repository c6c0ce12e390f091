"""A project in several files and forms stays right through changes, under each build tool."""

import os
import shlex

import pytest
from harness import TESTS
from outside_project import Project, compiler, fpm
from toolchains import required


def make(project, **env):
    return ["make", "-j4", *(f"{name}={value}" for name, value in env.items())], "layered"


def make_with_pkg_config(project, **env):
    flags = shlex.join(project.pkg_config("--cflags", "cafetto"))
    libraries = shlex.join(project.pkg_config("--libs", "cafetto"))
    return make(project, FFLAGS=flags, LDLIBS=libraries, **env)


def cmake(project, generator="Ninja", **env):
    project.do("cmake", "-G", generator, "-S.", "-Bbuild", **env)
    return ["cmake", "--build", "build", "--parallel", 4], "build/layered"


def cmake_with_makefiles(project, **env):
    return cmake(project, "Unix Makefiles", **env)


def meson(project, **env):
    project.do(required("meson"), "setup", "build", **env)
    return ["ninja", "-C", "build"], "build/layered"


def fortran_package_manager(project, **env):
    return [fpm(), "build", "--compiler", env["FC"]], "build/*/app/layered"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("tool", "wrapped", "name"),
    [
        (make, True, 12),
        (make_with_pkg_config, False, 16),
        (cmake, True, 16),
        (cmake, True, "flang"),
        (cmake, False, 12),
        (cmake_with_makefiles, True, 12),
        (cmake_with_makefiles, False, "flang"),
        (meson, True, 12),
        (meson, False, 12),
        (fortran_package_manager, True, 12),
    ],
    ids=lambda value: {True: "caf", False: "own"}[value] if isinstance(value, bool) else None,
)
def test_rebuild(cafetto, tmp_path, tool, wrapped, name):
    project = Project(cafetto, tmp_path, TESTS / "outside/layered")
    if wrapped:
        project.env["CAFETTO_FC"] = compiler(name)
    build, program = tool(project, FC="caf" if wrapped else compiler(name))

    def result():
        project.do(*build)
        (path,) = project.folder.glob(program)
        return project.do("cafrun", "-n", 3, path), os.stat(path).st_mtime_ns

    first = result()
    assert first[0] == "3 20 20 20\n"
    assert result() == first
    edit(project.folder / "src/marks.f90", "mark[0:*]", "mark[-1:*]")
    assert result()[0] == "3 30 30 30\n"
    if tool not in (meson, fortran_package_manager):  # Neither watches INCLUDE files.
        edit(project.folder / "src/legacy.inc", "[K]", "[K - 2]")
        assert result()[0] == "3 30 30 10\n"
