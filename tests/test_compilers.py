"""One installation with several compilers."""

import pytest
from conformance_suite import CASES
from feature_table import DOCUMENT, updated_document
from harness import TESTS, assert_passed, line_marked, run, succeed
from toolchains import required, using_gfortran, using_mpi

CONSOLE = TESTS / "programs/console.f90"
placements = pytest.mark.parametrize("placement", [[], ["--images-per-node", 2]], ids=str)


@pytest.fixture
def flang(cafetto):
    def launch(images, placement, *arguments):
        program = cafetto.program("prif", env={"CAFETTO_FC": required("flang-22")})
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
    succeed([cafetto.tool("caf"), "-c", CONSOLE], env=using_gfortran(compiler), cwd=tmp_path)
    succeed(["ar", "rc", "libconsole.a", "console.o"], cwd=tmp_path)
    done = run([cafetto.tool("caf"), file], env=using_gfortran(linker), cwd=tmp_path)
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


@placements
@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ("get-image", "there is no image 99"),
        ("unallocated-component", "not allocated or associated on image 2"),
        ("null-pointer", "not allocated or associated on image 2"),
    ],
)
def test_faults_with_accessors(cafetto, mistake, cause, placement):
    program = cafetto.program("faults", flags=("-g",), env=using_gfortran(16))
    done = cafetto.cafrun(3, *placement, program, mistake, env=using_mpi("mpich"))
    assert done.returncode == 1
    assert done.stderr.count(cause) == 1
    assert f"faults.f90:{line_marked('faults', mistake)}: " in done.stderr


@pytest.mark.parametrize("major", [12, 15, 16])
def test_private_target_at_the_same_address_on_all_images(cafetto, major):
    """Without position independence, following the pointer here would find this image's array."""
    program = cafetto.program("stress", flags=("-O2", "-no-pie"), env=using_gfortran(major))
    assert_passed(cafetto.cafrun(3, program, "private-memory", 50))


def test_feature_table_is_current():
    assert DOCUMENT.read_text() == updated_document(), "run tests/feature_table.py"


def test_setting_names_the_kind_that_values_cannot_tell(cafetto):
    case = next(case for case in CASES if case.source.stem == "extended_and_quad_precision")
    env = {"CAFETTO_REAL16": "10"}
    assert_passed(cafetto.cafrun(3, case.build(cafetto), "ambiguous", env=env))
