"""Real jobs over TCP, between network namespaces that stand for hosts."""

import functools
import itertools
import shlex

import pytest
from conformance_suite import CASES, cases_in
from harness import ROOT, assert_passed, run
from toolchains import LAUNCHERS, NETWORKS, ONE_SIDED, using_mpi, using_network

CLUSTER = ROOT / "bench/yardstick/two-hosts.sh"
CUT = "$CLUSTER_AGENT host2 ip link set eth0 down"


def pytest_generate_tests(metafunc):
    if metafunc.function is not test_conformance:
        return
    if chosen := metafunc.config.getoption("--networks"):
        pairs = itertools.product(CASES, NETWORKS if chosen == "all" else chosen.split(","))
    else:
        pairs = zip(cases_in("ordering"), itertools.cycle(["ucx", "ucx-rdma", *LAUNCHERS]))
    parameters = [pytest.param(case, name, id=f"{case.name}-{name}") for case, name in pairs]
    metafunc.parametrize(("case", "network"), parameters)


@functools.cache
def can_make_hosts():
    return run([CLUSTER, "true"]).returncode == 0


@pytest.fixture(autouse=True)
def needs_namespaces():
    if not can_make_hosts():
        pytest.skip("making network namespaces needs root and iproute2")


def across_hosts(cafetto, images, *command):
    return [cafetto.tool("cafrun"), "-n", images, "--hosts", "host1,host2", *command]


@pytest.mark.parametrize("network", NETWORKS)
def test_heat_equation(cafetto, network):
    program = cafetto.compile(ROOT / "examples/heat.f90")
    done = run([CLUSTER, *across_hosts(cafetto, 2, program)], env=using_network(cafetto, network))
    assert done.returncode == 0, done.stderr
    assert "exact solution" in done.stdout


@pytest.mark.parametrize("network", NETWORKS)
def test_messages_that_arrive_before_their_receives(cafetto, network):
    command = across_hosts(cafetto, 2, cafetto.program("network"), "large")
    assert_passed(run([CLUSTER, *command], env=using_network(cafetto, network)))


def test_images_are_placed_in_blocks(cafetto):
    command = across_hosts(cafetto, 5, cafetto.program("network"), "nodes")
    assert run([CLUSTER, *command], env=using_mpi("openmpi")).stdout == "1 1 1 4 4\n"


def test_conformance(cafetto, case, network):
    env = using_network(cafetto, network)
    command = across_hosts(cafetto, case.images[-1], case.build(cafetto))
    assert_passed(run([CLUSTER, *command], env=env), case.status)


@pytest.mark.parametrize("network", ["ucx", *LAUNCHERS, *ONE_SIDED])
def test_cut_link_ends_the_job(cafetto, network):
    job = shlex.join(map(str, across_hosts(cafetto, 2, cafetto.program("network"), "forever")))
    script = f"set -o pipefail; {job} | {{ read -r _; {CUT}; cat; }}"
    env = using_network(cafetto, network) | {"CAFETTO_NETWORK_TIMEOUT": "2", "LIMIT": "60"}
    done = run([CLUSTER, "bash", "-c", script], env=env)
    assert done.returncode not in (0, 124)
    assert "has not answered for 2 s" in done.stderr


@pytest.mark.parametrize("network", ["shmem", "gasnet-udp"])
def test_cut_link_ends_a_job_that_waits_inside_the_library(cafetto, tmp_path, network):
    command = ["--images-per-node", 1, cafetto.program("network"), "first-contact"]
    job = shlex.join(map(str, across_hosts(cafetto, 6, *command)))
    script = f"set -o pipefail; {job} | {{ read -r _; {CUT}; touch go; cat; }}"
    env = using_network(cafetto, network) | {"CAFETTO_NETWORK_TIMEOUT": "2", "LIMIT": "60"}
    done = run([CLUSTER, "bash", "-c", script], env=env, cwd=tmp_path)
    assert done.returncode not in (0, 124)
    assert "image 1: image 4 has not answered for 2 s" in done.stderr
