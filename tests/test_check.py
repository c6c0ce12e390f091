"""cafrun --check. The conformance suite and the applications also run under it."""

import re

import pytest
from harness import TESTS, line_marked, started, succeed
from toolchains import using_compiler, using_mpi

# Each with what the report says of its bytes.
REMOTE_RACES = {
    "put_put": "4 bytes of a coarray on image 3, from offset 0 to 3",
    "in_a_loop": "8 bytes of a coarray on image 3",
    "crossing_sections": "8 bytes of a coarray on image 3, from offset 2448 to 2455",
    "vector": "8 bytes of a coarray on image 3, from offset 1592 to 1599",
    "component": "4 bytes of a component",
    "deallocated": "4 bytes of a component",
    "private_target": "4 bytes of a component",
    "wrong_partner": "on image 2",
    "after_the_post": "on image 3",
    "two_locks": "on image 3",
    "collective": "on image 3",
    "no_sync_memory": "on image 3",
    "atomic_and_plain": "atomically writes",
    "other_team": "on image 2",
    "then_error_stop": "ERROR STOP 5",
}
LOCAL_RACES = {
    "local_read": "image 2 reads",
    "local_update": "image 2 writes",
    "local_fill": "4 bytes of a coarray on image 2, from offset 4 to 7",
    "local_print": "image 2 reads",
    "local_target": "4 bytes of a component",
    "local_dummy": "8 bytes of a coarray on image 2, from offset 2416 to 2423",
    "local_pure_call": "8 bytes of a coarray on image 2, from offset 32 to 39",
    "local_guarded": "8 bytes of a coarray on image 2, from offset 48 to 55",
    "local_vector": "8 bytes of a coarray on image 2, from offset 1592 to 1599",
    "local_input": "4 bytes of a coarray on image 2, from offset 4 to 7",
    "local_where": "8 bytes of a coarray on image 2, from offset 48 to 55",
    "local_elsewhere": "8 bytes of a coarray on image 2, from offset 4744 to 4751",
    "local_forall": "8 bytes of a coarray on image 2, from offset 48 to 55",
    "local_else_if": "image 2 reads",
    "local_callee": "8 bytes of a coarray on image 2, from offset 2416 to 2423",
    "local_flat_index": "8 bytes of a coarray on image 2, from offset 2416 to 2423",
    "window": "8 bytes of a coarray on image 2, from offset 1592 to 1599",
    "association": "the allocation or association of a component on image 2",
    "freed_target": "4 bytes of a component",
    "local_thread": "8 bytes of a coarray on image 2, from offset 4832 to 4839",
}
MISMATCHES = {
    "operation": ["image 1: CO_SUM of 4-byte integer", "image 2: CO_MAX"],
    "type": ["4-byte integer", "4-byte real"],
    "shape": ["CO_SUM of 8-byte real, shape ("],
    "source": ["CO_BROADCAST", "naming image"],
    "barrier": ["image 2: SYNC ALL"],
    "order": ["different statements"],
    "size": ["ALLOCATE", "bytes"],
    "bounds": ["with bounds (1:"],
    "deallocation": ["DEALLOCATE"],
}
PLAIN = ("-g", "-O1", "-fopenmp")
INSTRUMENTED = ("--check", *PLAIN)


def place(mode, side):
    return f"races.f90:{line_marked('races', f'{mode} {side}')}\n"


def check(cafetto, mode, compiler=12, flags=PLAIN, nodes=()):
    env = using_compiler(compiler) | (using_mpi("mpich") if nodes else {})
    program = cafetto.program("races", flags=flags, env=using_compiler(compiler))
    return cafetto.cafrun(3, "--check", *nodes, program, mode, env=env)


def assert_one_race(done, mode):
    assert done.returncode == (5 if mode == "then_error_stop" else 1), done.stderr
    assert done.stderr.count("data race") == 1, done.stderr
    assert len(set(re.findall(r"^  image (\d)", done.stderr, re.M))) == 2
    for part in (place(mode, "a"), place(mode, "b"), (REMOTE_RACES | LOCAL_RACES)[mode]):
        assert part in done.stderr, done.stderr


@pytest.mark.parametrize("compiler", [pytest.param(12, marks=pytest.mark.sanitized), 16, "flang"])
def test_races_between_coindexed_accesses(cafetto, compiler):
    for mode in REMOTE_RACES:
        assert_one_race(check(cafetto, mode, compiler), mode)


def test_race_with_the_deallocation_of_a_private_component(cafetto):
    program = cafetto.program("races", flags=PLAIN, env=using_compiler(12))
    private = {"CAFETTO_SHARED_MALLOC": "off"}
    assert_one_race(
        cafetto.cafrun(3, "--check", program, "deallocated", env=private), "deallocated"
    )


@pytest.mark.parametrize(
    ("compiler", "level"), [(12, "-O0"), (12, "-O2"), (16, "-O3"), ("flang", "-O2")]
)
def test_races_with_local_accesses(cafetto, compiler, level):
    for mode in [*LOCAL_RACES, "component"]:
        assert_one_race(check(cafetto, mode, compiler, (*INSTRUMENTED, level)), mode)
    done = check(cafetto, "sound", compiler, (*INSTRUMENTED, level))
    assert (done.returncode, done.stderr) == (0, "")


def assert_race_behind_component(cafetto, compiler, flags, mode, rounds):
    env = using_compiler(compiler)
    kernel = cafetto.compile(
        TESTS / "programs/reach_kernel.f90", flags=(*INSTRUMENTED, "-c"), env=env
    )
    program = cafetto.compile(
        kernel, TESTS / "programs/reach.f90", flags=(*flags, f"-I{kernel.parent}"), env=env
    )
    done = cafetto.cafrun(2, "--check", program, mode, rounds, env=env)
    assert (done.returncode, done.stderr.count("data race")) == (1, 1), done.stderr
    line = line_marked("reach_kernel", "local")
    assert re.search(rf"image 2 writes at \S*reach_kernel.f90:{line}\n", done.stderr)


@pytest.mark.parametrize("compiler", [12, 16, "flang"])
def test_memory_behind_any_coarrays_components_is_watched(cafetto, compiler):
    for mode in ("saved", "entry", "block", "nested", "allocatable", "extension"):
        assert_race_behind_component(cafetto, compiler, INSTRUMENTED, mode, 1)


@pytest.mark.parametrize(("mode", "rounds"), [("allocatable", 1), ("saved", 2)])
def test_so_is_that_of_a_file_without_check(cafetto, mode, rounds):
    assert_race_behind_component(cafetto, 12, PLAIN, mode, rounds)


@pytest.mark.parametrize(
    ("start", "end", "has_notes"),
    [
        ("function cell(", "end function cell", False),
        ("do i = 1, rows / 2", "end subroutine add_odd_rows", False),
        ("at = 2 * i\n", "end subroutine clear_flat", False),
        ("subroutine clear_flat(", "at = 2 * i\n", True),
    ],
)
def test_regular_accesses_are_noted_before_their_loops(cafetto, start, end, has_notes):
    command = [cafetto.tool("caf"), "--emit", "--check", TESTS / "programs/races.f90"]
    translation = succeed(command).stdout
    part = translation[translation.index(start) : translation.index(end)]
    assert part
    assert ("call cafetto_note" in part) == has_notes


@pytest.mark.parametrize(("compiler", "per_node"), [(12, 1), (16, 2)])
def test_across_nodes(cafetto, compiler, per_node):
    options = (compiler, (*INSTRUMENTED, "-O2" if compiler == 12 else "-O3"))
    nodes = ("--images-per-node", per_node)
    for mode in (
        "crossing_sections",
        "component",
        "after_the_post",
        "local_target",
        "window",
        "association",
    ):
        assert_one_race(check(cafetto, mode, *options, nodes), mode)
    assert "mismatch" in check(cafetto, "type", *options, nodes).stderr
    done = check(cafetto, "sound", *options, nodes)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("flags", [(), ("-flto",)], ids=["called", "inlined"])
def test_direct_route(cafetto, flags):
    for mode in ["two_locks"] if flags else REMOTE_RACES:
        assert_one_race(check(cafetto, mode, flags=("--direct", *PLAIN, *flags)), mode)


@pytest.mark.parametrize("compiler", [12, "flang"])
def test_mismatches(cafetto, compiler):
    for mode, parts in MISMATCHES.items():
        done = check(cafetto, mode, compiler)
        assert done.returncode == 1
        for part in ["mismatch", place(mode, "a"), *parts]:
            assert part in done.stderr


@pytest.mark.parametrize("nodes", [(), ("--images-per-node", 1), ("--images-per-node", 2)], ids=str)
def test_leftovers_are_warnings(cafetto, nodes):
    done = check(cafetto, "leftovers", nodes=nodes)
    assert done.returncode == 0
    lock, event = sorted(done.stderr.splitlines(keepends=True), reverse=True)
    assert "warning: image 1 still holds a lock" in lock
    assert lock.endswith(place("leftovers", "a"))
    assert "warning: an event on image 3 has 1 post that was never consumed" in event
    assert event.endswith(place("leftovers", "b"))


@pytest.mark.parametrize("nodes", [(), ("--images-per-node", 2)], ids=str)
def test_images_that_only_poll_and_wait_get_a_note(cafetto, tmp_path, nodes):
    program = cafetto.program("races", flags=PLAIN, env=using_compiler(12))
    command = [cafetto.tool("cafrun"), "-n", 3, "--check", *nodes, program, "polling"]
    with started(command, cwd=tmp_path) as job:
        heading, polling, waiting = (job.stderr.readline() for _ in range(3))
        (tmp_path / "enough").touch()
        assert job.wait(timeout=60) == 0
    assert "all images only wait or poll" in heading
    assert polling.startswith("  image 1: polls EVENT_QUERY")
    assert polling.endswith(place("polling", "a"))
    assert waiting.startswith("  images 2, 3: waits in SYNC ALL")
    assert waiting.endswith(place("polling", "b"))


def test_without_debug_information_it_gives_addresses(cafetto):
    done = check(cafetto, "two_locks", flags=("-O0",))
    assert done.returncode == 1
    assert len(re.findall(r"writes at races\+0x[0-9a-f]+", done.stderr)) == 2
    assert "compile with -g" in done.stderr


def test_an_instrumented_program_runs_unchecked_too(cafetto):
    program = cafetto.program("races", flags=(*INSTRUMENTED, "-O2"), env=using_compiler(12))
    done = cafetto.cafrun(3, program, "local_read")
    assert (done.returncode, done.stderr) == (0, "")
