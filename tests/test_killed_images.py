"""Jobs on several nodes in which processes are killed."""

import signal

import pytest
from harness import TESTS, assert_passed, run, succeed
from test_hosts import CLUSTER, across_hosts, can_make_hosts
from toolchains import UCX, using_network

KILLED = 128 + signal.SIGKILL


def environment(cafetto, network):
    """Open MPI 5 is told, as a machine with an RDMA adapter would have it off."""
    return using_network(cafetto, network) | {"OMPI_MCA_mpi_ft_enable": "1"}


def assert_survivors_passed(done, images, victims):
    assert_passed(done, KILLED)
    assert done.stdout.count("PASS") == images - len(victims)
    for victim in victims:
        assert f"image {victim} was killed by signal 9" in done.stderr


@pytest.mark.parametrize(
    ("network", "mode", "images", "victims"),
    [
        ("ucx", "collectives", 5, [3]),
        ("ucx-5", "transfers", 4, [4]),
        ("ucx-rdma", "transfers", 4, [3]),
        ("ucx", "critical", 4, [1]),
        ("mpich", "collectives", 5, [3]),
        ("mpich", "transfers", 4, [4]),
        ("mpich", "critical", 4, [1]),
        ("openmpi", "collectives", 4, [1]),
        ("openmpi-5", "collectives", 4, [4]),
    ],
    ids=str,
)
def test_survivors_go_on(cafetto, network, mode, images, victims):
    command = ["--images-per-node", 2, cafetto.program("killed_on_a_node"), mode, *victims]
    # A victim that dies while it writes to UCX's shared queue blocks the receiver, which
    # is a documented limit within one machine. Across hosts no such ending is excused.
    for _ in range(3 if network in UCX else 1):
        done = cafetto.cafrun(images, *command, env=environment(cafetto, network))
        if "has not answered" not in done.stderr:
            break
    assert_survivors_passed(done, images, victims)


@pytest.mark.parametrize(
    ("network", "mode", "images", "victims"),
    [
        ("ucx", "collectives", 4, [3, 4]),
        ("ucx", "transfers", 4, [3]),
        ("mpich", "collectives", 4, [3, 4]),
        ("openmpi", "transfers", 4, [3]),
        ("openmpi-5", "collectives", 3, [3]),
    ],
    ids=str,
)
def test_survivors_go_on_across_hosts(cafetto, network, mode, images, victims):
    if not can_make_hosts():
        pytest.skip("making network namespaces needs root and iproute2")
    command = across_hosts(cafetto, images, cafetto.program("killed_on_a_node"), mode, *victims)
    done = run([CLUSTER, *command], env=environment(cafetto, network))
    assert_survivors_passed(done, images, victims)


def test_statement_without_stat_ends_the_job(cafetto):
    command = ["--images-per-node", 2, cafetto.program("killed_on_a_node"), "no-stat", 3]
    done = cafetto.cafrun(4, *command, env=environment(cafetto, "mpich"))
    assert done.returncode != 0
    assert "SYNC ALL: image 3 has failed" in done.stderr


@pytest.mark.parametrize("network", ["mpich-5", "shmem", "armci"])
def test_other_transports_end_the_job(cafetto, network):
    command = ["--images-per-node", 2, cafetto.program("killed_on_a_node"), "collectives", 3]
    done = cafetto.cafrun(4, *command, env=environment(cafetto, network))
    assert (done.returncode != 0, done.stdout) == (True, "")
    assert "image 3 is dead, and this transport cannot go on without it" in done.stderr


def test_ucx_survives_a_death_while_it_connects(cafetto, tmp_path):
    if not can_make_hosts():
        pytest.skip("making network namespaces needs root and iproute2")
    killer = tmp_path / "killer.o"
    succeed(["cc", "-c", TESTS / "programs/kill_at_connect.c", "-o", killer])
    program = cafetto.program("killed_at_connect", flags=("-rdynamic", killer))
    done = run([CLUSTER, *across_hosts(cafetto, 4, program)], env=environment(cafetto, "ucx"))
    assert_survivors_passed(done, 4, [4])
