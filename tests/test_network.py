"""Several nodes on one machine. test_transports.py has what is particular to each library."""

import math
import os
import re
import shlex
import signal
from collections import Counter

import pytest
from conformance_suite import cases_in
from harness import (
    TIME_LIMIT,
    assert_passed,
    eventually,
    line_marked,
    run,
    session_members,
    started,
    succeed,
)
from test_stress import PRIMITIVES
from toolchains import LAUNCHERS, ONE_SIDED, UCX, networks_for, required, using_mpi, using_network

every_mpi = pytest.mark.parametrize("mpi", LAUNCHERS)
every_network = pytest.mark.parametrize("network", [*UCX, *LAUNCHERS, *ONE_SIDED, "shmem-5"])
system_mpi = pytest.mark.parametrize("mpi", ["openmpi", "mpich"])


@pytest.fixture
def nodes(cafetto):
    def launch(images, per_node, *command, network="ucx", env=None, **options):
        env = using_network(cafetto, network) | (env or {})
        return cafetto.cafrun(images, "--images-per-node", per_node, *command, env=env, **options)

    return launch


@every_network
def test_nodes_are_formed_and_large_data_flows_in_small_buffers(cafetto, nodes, network):
    program = cafetto.program("network")
    assert nodes(5, 2, program, "nodes", network=network).stdout == "1 1 3 3 5\n"
    assert_passed(
        nodes(2, 1, program, "large", network=network, env={"CAFETTO_NETWORK_BUFFER_MIB": "1"})
    )


@every_network
def test_target_that_makes_no_call_is_served(cafetto, nodes, network):
    assert_passed(nodes(2, 1, cafetto.program("network"), "busy-target", network=network))


@pytest.mark.sanitized
@pytest.mark.parametrize("primitive", PRIMITIVES)
def test_stress(cafetto, nodes, primitive):
    leaky_mpi = {"ASAN_OPTIONS": "detect_leaks=0"}
    assert_passed(nodes(5, 2, cafetto.program("stress"), primitive, 100, env=leaky_mpi))


@pytest.mark.parametrize("flags", [(), ("--direct",)])
def test_messages_of_a_small_halo_and_a_component_chain(cafetto, nodes, flags):
    program = cafetto.program("network", flags=("-O2", *flags))
    assert nodes(2, 1, program, "batching").stdout == "1 1 1 1\n"


@pytest.mark.parametrize(("images", "per_node"), [(4, 1), (11, 1), (32, 1), (16, 4)])
def test_messages_in_collectives_grow_with_the_logarithm(cafetto, nodes, images, per_node):
    env = {"CAFETTO_NETWORK_TIMEOUT": "0"}
    done = nodes(images, per_node, cafetto.program("network"), "collectives", env=env)
    rounds = math.ceil(math.log2(images / per_node))
    # One for each round of a barrier, a sum and a broadcast. On a slow machine the watch for dead
    # images adds a few.
    assert 3 * (rounds - 1) <= int(done.stdout) <= 3 * rounds + 3


def disturbed(cafetto, case):
    return ["env", f"LD_PRELOAD={cafetto.prefix}/lib/libcafetto-disturbed.so", case.build(cafetto)]


LITMUS = [*cases_in("ordering"), *cases_in("extensions")]


@pytest.mark.parametrize("names", [["mpich", "ucx"], ONE_SIDED], ids=["two-sided", "one-sided"])
@pytest.mark.parametrize("case", LITMUS, ids=lambda case: case.name)
def test_ordering_under_delays(request, cafetto, case, names):
    for env, per_node, images in networks_for(request.config, cafetto, names, LITMUS.index(case)):
        command = ["--images-per-node", per_node, *disturbed(cafetto, case)]
        seed = {"TEST_DELAY_SEED": str(per_node)}
        assert_passed(cafetto.cafrun(images, *command, env=env | seed))


@pytest.mark.parametrize(
    "case", [case for case in LITMUS if "through" in case.name], ids=lambda case: case.name
)
def test_litmus_tests_fail_without_the_flush(cafetto, nodes, case):
    env = {"TEST_DELAY_SEED": "1", "TEST_WITHOUT_FLUSH": "1"}
    assert "check failed" in nodes(3, 1, *disturbed(cafetto, case), env=env).stderr


@pytest.mark.parametrize(
    ("network", "damage", "flaw"),
    [
        ("mpich", "cut", "it is too short"),
        ("openmpi", "function", "it names no function"),
        ("shmem", "cut", "it is too short"),
    ],
)
def test_malformed_message_ends_the_job(cafetto, nodes, network, damage, flaw):
    command = disturbed(cafetto, LITMUS[0])
    done = nodes(2, 1, *command, network=network, env={"TEST_DAMAGE": damage})
    assert (done.returncode, done.stdout) == (1, "")
    assert f"image 2: receiving from image 1: a message is malformed: {flaw}" in done.stderr


@every_network
@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["stop", 3], 3, "STOP 3\n"),
        (["error-stop", 7], 7, "ERROR STOP 7\n"),
        (["runtime-error"], 2, "Fortran runtime error"),
        (["crash"], 128 + signal.SIGSEGV, "image 4 crashed with signal 11"),
    ],
    ids=str,
)
def test_endings(cafetto, nodes, tmp_path, network, arguments, status, message):
    done = nodes(
        4, 2, cafetto.program("endings", flags=("-g",)), *arguments, network=network, cwd=tmp_path
    )
    assert done.returncode == status, done
    assert done.stderr.count(message) == 1, done.stderr
    assert [file.read_text() for file in tmp_path.iterdir()] == ["written\n"] * 4


@system_mpi
def test_error_stop_on_one_node_under_mpi(cafetto, tmp_path, mpi):
    command = ["--transport", "mpi", cafetto.program("endings", flags=("-g",)), "error-stop", 7]
    assert cafetto.cafrun(4, *command, env=using_mpi(mpi), cwd=tmp_path).returncode == 7
    assert [file.read_text() for file in tmp_path.iterdir()] == ["written\n"] * 4


@every_network
def test_killed_image_ends_a_job_without_stat(cafetto, tmp_path, network):
    program = cafetto.program("endings", flags=("-g",))
    command = [cafetto.tool("cafrun"), "-n", 4, "--images-per-node", 2, program, "hang"]
    with started(command, env=using_network(cafetto, network), cwd=tmp_path) as process:
        os.kill(int(process.stdout.readline()), signal.SIGKILL)
        out, err = process.communicate(timeout=TIME_LIMIT)
        assert process.returncode != 0
        # GASNet's udp conduit ends the others itself, and the launcher may notice one of those.
        or_another = "|Exit code: +255" if network == "gasnet-udp" else ""
        assert re.search(f"signal 9|Killed{or_another}", out + err)
        assert eventually(lambda: not session_members(process.pid))


@pytest.mark.parametrize("mistake", ["put-outside", "unallocated-component", "null-pointer"])
def test_fault_gives_one_message_with_the_line(cafetto, nodes, mistake):
    done = nodes(3, 1, cafetto.program("faults", flags=("-g",)), mistake)
    assert done.returncode == 1
    assert "survived" not in done.stdout
    assert done.stderr.count("cafetto: ") == 1, done.stderr
    assert f"faults.f90:{line_marked('faults', mistake)}: " in done.stderr


@system_mpi
def test_output_is_whole_and_ordered(cafetto, nodes, mpi):
    console = cafetto.program("console")
    lines = nodes(4, 2, console, "pieces", network=mpi).stdout.splitlines()
    assert Counter(lines) == {letter * 10000: 100 for letter in "abcd"}
    assert nodes(4, 2, console, "turns", network=mpi).stdout.split() == [
        str(i) for i in range(1, 201)
    ]


@every_mpi
def test_mpiexec_starts_the_program_directly(cafetto, mpi):
    command = [required(LAUNCHERS[mpi]), "-n", 2, cafetto.program("console"), "count"]
    assert succeed(command, env={"OMPI_MCA_rmaps_base_oversubscribe": "1"}).stdout == "2\n"


def linked_to(cafetto, mpi, program="with_mpi"):
    words = shlex.split(succeed([required(f"mpifort.{mpi}"), "-show"]).stdout)
    flags = tuple(word for word in words if word[:2] in ("-I", "-L", "-l"))
    return cafetto.program(program, flags=flags)


@system_mpi
@pytest.mark.parametrize("placement", [[], ["--images-per-node", 2]], ids=str)
def test_program_that_calls_mpi(cafetto, mpi, placement):
    assert_passed(cafetto.cafrun(4, *placement, linked_to(cafetto, mpi)))


def test_program_that_calls_mpi_starts_its_own_images(cafetto):
    done = run([linked_to(cafetto, "mpich")], env={"CAFETTO_NUM_IMAGES": "3"})
    assert (done.returncode, done.stdout) == (0, "PASS\n" * 3)


@pytest.mark.parametrize(("library", "launcher"), [("openmpi", "mpich"), ("mpich", "openmpi")])
def test_launcher_of_another_mpi_is_an_error(cafetto, library, launcher):
    done = run([required(LAUNCHERS[launcher]), "-n", 2, linked_to(cafetto, library)])
    assert done.returncode != 0
    assert "PASS" not in done.stdout
    assert "the program is linked to" in done.stderr


def test_batch_step_that_mpi_cannot_see_is_an_error(cafetto):
    step = {"SLURM_STEP_NUM_TASKS": "2", "SLURM_PROCID": "0"}
    done = run([cafetto.program("console"), "count"], env=step)
    assert (done.returncode, done.stdout) == (1, "")
    assert "the launcher started 2 processes" in done.stderr


@pytest.mark.parametrize(
    ("contents", "hosts"),
    [
        (b"a\nb\n", "a:3,b:2"),
        (b"\xef\xbb\xbf# ours\r\n\r\n\tA  Slots = 1 \r\nb:9 # big\r\n", "a:1,b:4"),
        (b"a\na\nb\nb\nc\nc\nd\n", "a:2,b:2,c:1"),
    ],
)
def test_host_files(cafetto, tmp_path, contents, hosts):
    (tmp_path / "hosts").write_bytes(contents)
    options = ["--show", "--hostfile", tmp_path / "hosts", "true"]
    assert f" {hosts} " in cafetto.cafrun(5, *options, env=using_mpi("mpich")).stdout


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ("a\nb slots=many\n", "hosts:2: the number of slots"),
        ("a;b\n", "hosts:1: 'a;b' is not a host name"),
        ("# none\n", "names no host"),
        ("a slots=2\n", "too few for 5 images"),
    ],
)
def test_bad_host_files(cafetto, tmp_path, contents, cause):
    (tmp_path / "hosts").write_text(contents)
    options = ["--show", "--hostfile", tmp_path / "hosts", "true"]
    done = cafetto.cafrun(5, *options, env=using_mpi("mpich"))
    assert done.returncode == 1
    assert cause in done.stderr
