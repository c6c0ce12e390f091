"""One installation with several compilers."""

import re

import pytest
from harness import TESTS, assert_passed, run, succeed
from toolchains import required, using_compiler, using_gfortran, using_mpi

CONSOLE = TESTS / "programs/console.f90"
placements = pytest.mark.parametrize("placement", [[], ["--images-per-node", 2]], ids=str)


@pytest.fixture
def flang(cafetto):
    def launch(images, placement, *arguments):
        program = cafetto.program(
            "prif", flags=("--direct", "-O2"), env={"CAFETTO_FC": required("flang-22")}
        )
        env = using_mpi("mpich") if placement else None
        return cafetto.cafrun(images, *placement, program, *arguments, env=env)

    return launch


@placements
@pytest.mark.parametrize("images", [1, 4, 5])
def test_flang(flang, images, placement):
    assert_passed(flang(images, placement))


@placements
def test_flang_endings(flang, placement):
    stopped, failed, wrong = (flang(3, placement, how) for how in ("stop", "fail", "error"))
    assert (stopped.returncode, stopped.stdout.count("PASS")) == (3, 2)
    assert (failed.returncode, failed.stdout.count("PASS")) == (0, 2)
    assert (wrong.returncode, wrong.stdout.count("PASS")) == (7, 0)
    assert "ERROR STOP 7" in wrong.stderr


def test_flang_can_use_the_extensions(cafetto):
    source = TESTS / "conformance/extensions/version_buffers.f90"
    env = {"CAFETTO_FC": required("flang-22")}
    assert_passed(
        cafetto.cafrun(3, cafetto.compile(TESTS / "conformance/checks.f90", source, env=env))
    )


@pytest.mark.parametrize(("compiler", "linker"), [(12, 16), (15, 16), (16, 15), (16, 12)])
@pytest.mark.parametrize("file", ["console.o", "libconsole.a"])
def test_caf_refuses_objects_of_another_generation(cafetto, tmp_path, compiler, linker, file):
    succeed(
        [cafetto.tool("caf"), "--direct", "-c", CONSOLE], env=using_gfortran(compiler), cwd=tmp_path
    )
    succeed(["ar", "rc", "libconsole.a", "console.o"], cwd=tmp_path)
    done = run([cafetto.tool("caf"), "--direct", file], env=using_gfortran(linker), cwd=tmp_path)
    assert done.returncode == 1
    assert f"{file} was compiled by gfortran {compiler}" in done.stderr


def test_plain_link_to_another_generation_fails_at_start(cafetto, tmp_path):
    compiler = using_gfortran(12)["CAFETTO_FC"]
    library = [
        f"-L{cafetto.prefix}/lib",
        f"-Wl,-rpath,{cafetto.prefix}/lib",
        "-lcafetto-gfortran16",
    ]
    succeed([compiler, "-fcoarray=lib", CONSOLE, *library], cwd=tmp_path)
    done = cafetto.cafrun(2, tmp_path / "a.out", "count")
    assert (done.returncode, done.stdout) == (1, "")
    assert "compiled by gfortran 12 but linked to libcafetto-gfortran16" in done.stderr


def test_unsupported_compiler_is_named(cafetto):
    done = run([cafetto.tool("caf"), CONSOLE], env={"CAFETTO_FC": "true"})
    assert done.returncode == 1
    assert "true is not supported" in done.stderr


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("echo 'GNU Fortran (Vendor 13.1-2) 11.4.0'", "its version is '11.4.0'"),
        ('exec "$CAF" "$@"', "does not run caf again"),
        ("echo 'flang version 21.1.0'", "its version is '21.1.0'"),
        ("echo 'GNU Fortran (Vendor 13.1)'", "names none in 'GNU Fortran (Vendor 13.1)'"),
        ("echo 'ifx (IFX) 2025.1'", "it calls itself 'ifx (IFX) 2025.1'"),
        ("echo no licence >&2; exit 9", "--version ended with status 9\nno licence"),
        ("echo 'flang version 99'; [ $1 = --version ]", "cannot compile Cafetto's modules"),
    ],
)
@pytest.mark.parametrize("words", [["--print-module-dir"], ["--direct", "-c", CONSOLE]], ids=len)
def test_caf_says_what_is_wrong_with_a_compiler(cafetto, tmp_path, script, cause, words):
    compiler = tmp_path / "compiler"
    compiler.write_text(f"#!/bin/sh\n{script}\n")
    compiler.chmod(0o755)
    env = {"CAFETTO_FC": str(compiler), "XDG_CACHE_HOME": str(tmp_path)}
    env["CAF"] = str(cafetto.tool("caf"))
    done = run([cafetto.tool("caf"), *words], env=env, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("name", "flags"), [(12, []), (12, ["-flto"]), (16, []), ("flang", [])], ids=str
)
def test_caf_refuses_objects_of_the_other_route(cafetto, tmp_path, name, flags):
    def caf(*words):
        return run([cafetto.tool("caf"), *words], env=using_compiler(name), cwd=tmp_path)

    (tmp_path / "meet.f90").write_text("sync all\nend\n")
    for compiled, linked in ((["--direct"], []), ([], ["--direct"])):
        assert caf(*compiled, *flags, "-c", "meet.f90").returncode == 0
        succeed(["ar", "rc", "libmeet.a", "meet.o"], cwd=tmp_path)
        for inputs in (["meet.o"], ["-L.", "-lmeet"]):
            done = caf(*linked, *flags, *inputs)
            assert done.returncode == 1
            assert re.search(r"meet\.[oa] has .* do not mix .* compile it again", done.stderr)
