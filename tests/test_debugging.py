"""cafrun --tag-output and --debug-image."""

import re

import pytest
from harness import line_marked, succeed
from toolchains import required, using_compiler, using_mpi

PLACEMENTS = pytest.mark.parametrize(
    "nodes", [(), ("--images-per-node", 1)], ids=["one machine", "nodes"]
)


@pytest.fixture
def launch(cafetto):
    def run(images, *options, arguments=(), commands=""):
        if "--debug-image" in options:
            required("gdb")
        program = cafetto.program("debugged", flags=("-g", "-O0"))
        env = using_mpi("mpich") | {"DEBUGINFOD_URLS": ""}
        return cafetto.cafrun(images, *options, program, *arguments, input=commands, env=env)

    return run


@PLACEMENTS
@pytest.mark.parametrize("images", [1, 3])
def test_tags_on_both_streams(launch, images, nodes):
    done = launch(images, "--tag-output", *nodes)
    assert done.returncode == 0
    for stream, word in ((done.stdout, "out"), (done.stderr, "err")):
        assert sorted(stream.splitlines()) == [f"[{i}] {word} {i}" for i in range(1, images + 1)]


def test_gdb_takes_commands_for_its_image(launch):
    line = line_marked("debugged", "stop here")
    commands = f"break debugged.f90:{line}\nrun\nprint secret\ncontinue\n"
    done = launch(3, "--debug-image", 2, commands=commands)
    assert done.returncode == 0, done.stderr
    assert "$1 = 42" in done.stdout
    assert "out 3" in done.stdout


@PLACEMENTS
def test_without_commands_gdb_shows_where_an_error_ends_the_image(launch, nodes):
    assert launch(2, "--debug-image", 2, *nodes).returncode == 0
    done = launch(2, "--debug-image", 2, *nodes, arguments=["fail"])
    assert done.returncode == 1
    assert f"debugged.f90:{line_marked('debugged', 'mistake')}" in done.stdout, done.stderr
    assert "there is no image 9" in done.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--debug-image", 3), "no image 3"),
        (("--check", "--profile", "folder"), "one at a time"),
        (("--profile", "--check"), "needs a folder"),
    ],
)
def test_misuse(launch, options, cause):
    done = launch(2, *options)
    assert done.returncode == 2
    assert cause in done.stderr


@pytest.mark.parametrize("compiler", [12, 16])
def test_every_call_of_the_runtime_has_its_own_line(cafetto, tmp_path, compiler):
    statements = ["call event_query(e, y)", "event post (e[1])", "a(:)[1] = a", "y = b[1]%v(1)"]
    head = ["use iso_fortran_env", "type t", "integer, pointer :: v(:)", "end type", "type(t) b[*]"]
    head += ["type(event_type) :: e[*]", "integer :: a(4)[*], y", "if (y > 0) then"]
    (tmp_path / "p.f90").write_text("\n".join([*head, *statements, "y = 0", "end if", "end\n"]))
    command = [cafetto.tool("caf"), "-c", "-g", "-fdump-tree-gimple-lineno=dump", "p.f90"]
    succeed(command, cwd=tmp_path, env=using_compiler(compiler))
    calls = re.findall(
        r"^ *\[p.f90:(\d+):\d+\] cafetto_(\w+) \(", (tmp_path / "dump").read_text(), re.M
    )
    lines = [int(line) - len(head) for line, name in calls if name != "end_program"]
    assert lines == sorted(lines)
    assert set(lines) == {1, 2, 3, 4}
