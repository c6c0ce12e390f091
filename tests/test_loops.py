"""Loops with coindexed data. test_generator.py checks their results."""

import pytest
from harness import assert_passed, succeed
from toolchains import using_compiler, using_mpi

SOURCE = """\
subroutine s(a, x, owner, n, p)
  real :: a(n)[*], x(n)
  integer :: owner(n), p
  real, volatile, save :: flag[*]
{}
end subroutine
"""


def test_gets_from_another_node_travel_together(cafetto):
    program = cafetto.program("loop_messages", flags=("-O2",))
    done = cafetto.cafrun(2, "--images-per-node", 1, program, env=using_mpi("mpich"))
    counts = list(map(int, done.stdout.split()))
    assert len(counts) == 4, done.stderr
    assert max(counts) < 40  # most take 3, and the watch for dead images may add some


@pytest.mark.parametrize("compiler", [pytest.param(12, marks=pytest.mark.sanitized), "flang"])
def test_what_was_read_ahead_is_never_out_of_date(cafetto, compiler):
    program = cafetto.program("read_ahead", flags=("-O2",), env=using_compiler(compiler))
    leaky_mpi = using_mpi("mpich") | {"ASAN_OPTIONS": "detect_leaks=0"}
    assert_passed(cafetto.cafrun(3, "--images-per-node", 1, program, env=leaky_mpi))


@pytest.mark.parametrize(
    ("body", "line", "remark"),
    [
        ("x(i) = a(n + 1 - i)[p]", 6, "a(n + 1 - i)[p]: found before the loop; one transfer"),
        ("a(i)[p] = 2 * x(i)", 6, "a(i)[p]: found before the loop, on this machine"),
        ("x(i) = a(i + 1)[p]", 6, "a(i + 1)[p]: the loop is one transfer"),
        (
            "x(i) = a(i)[owner(i)]",
            6,
            "a(i)[owner(i)]: each image's array is found once, and strips",
        ),
        ("x(i) = a(iand(i, 7) + 1)[p]", 6, "a(iand(i, 7) + 1)[p]: each image's array is found"),
        ("x(i) = flag[p]", 6, "flag[p]: a call each time, since it is volatile"),
        ("x(i) = a(i)[p]\nsync all", 5, "loop left as it is: line 7 ends a segment"),
        ("x(i) = f(a(i)[p])", 5, "loop left as it is: line 6 calls f, which is not known to be"),
    ],
)
def test_remarks_say_what_was_done_or_what_prevented_it(cafetto, tmp_path, body, line, remark):
    (tmp_path / "s.f90").write_text(SOURCE.format(f"do i = 1, n\n{body}\nend do"))
    command = [cafetto.tool("caf"), "-c", "s.f90"]
    assert succeed(command, cwd=tmp_path).stderr == ""
    remarks = succeed([*command, "-fopt-info-coarray"], cwd=tmp_path).stderr
    assert remarks.startswith(f"s.f90:{line}: note: {remark}")
    is_gather = "is found once" in remarks
    assert ("one request to each other machine" in remarks) == is_gather
    assert remarks.count("\n") == 1 + is_gather
