"""The module prif, called as a compiler would."""

import re

import pytest
from harness import ROOT, TESTS, assert_passed, succeed
from toolchains import using_compiler

PROGRAMS = ("transfers", "coordination", "teams")


def test_every_procedure_is_called():
    def names(pattern, folder):
        return {n for file in folder.iterdir() for n in re.findall(pattern, file.read_text())}

    defined = names(r"end subroutine (prif_\w+)", ROOT / "fortran/prif")
    procedures = {name for name in defined if not name.endswith("_interface")}
    assert len(procedures) == 109
    assert procedures - names(r"call (prif_\w+)", TESTS / "prif") == set()


@pytest.mark.parametrize("compiler", [12, 13, 14, 15, 16, "flang"])
def test_procedures(cafetto, tmp_path, compiler):
    caf = [cafetto.tool("caf"), "--prif", "-O1"]
    options = {"cwd": tmp_path, "env": using_compiler(compiler)}
    succeed([*caf, "-c", TESTS / "prif/support.f90"], **options)
    for name in (*PROGRAMS, "endings"):
        succeed([*caf, TESTS / f"prif/{name}.f90", "support.o", "-o", name], **options)
    for name in PROGRAMS:
        for launch in ([1], [5], [4, "--check"], [4, "--images-per-node", 2]):
            assert_passed(cafetto.cafrun(*launch, tmp_path / name))

    stopped = cafetto.cafrun(3, tmp_path / "endings", "stop")
    assert stopped.returncode == 3, stopped.stderr
    assert stopped.stdout == "survived\nsecond F F T F\nfirst F F T F\nSTOP 3\n"
    failed = cafetto.cafrun(3, "--images-per-node", 2, tmp_path / "endings", "fail")
    assert (failed.returncode, failed.stdout) == (0, "survived\n"), failed.stderr
    ended = cafetto.cafrun(3, tmp_path / "endings", "error")
    assert (ended.returncode, ended.stdout) == (1, "second T F F T\nfirst T F F T\n")
    assert "ERROR STOP why" in ended.stderr
