"""Choosing a transport, and what is particular to the one-sided ones."""

from pathlib import Path

import pytest
from conformance_suite import case_named
from harness import assert_passed, run, succeed
from test_network import linked_to
from toolchains import LAUNCHERS, ONE_SIDED, required, using_mpi, using_network, why_missing

one_sided = pytest.mark.parametrize("network", ONE_SIDED)


def transports_in_info(cafetto):
    section = succeed([cafetto.tool("cafetto"), "info"]).stdout.split("Transports\n")[1]
    rows = section.split("\n\n")[0].splitlines()
    return {row[:30].strip(): row[30:] for row in rows}


@pytest.mark.parametrize(
    ("network", "file"),
    [
        ("ucx", "lib/*/libucp.so"),
        ("shmem", "lib/*/liboshmem.so"),
        ("armci", "lib/*/libarmci-mpich.a"),
    ],
)
def test_build_finds_the_distributions_library(cafetto, network, file):
    if not list(Path("/usr").glob(file)):
        pytest.skip(f"there is no /usr/{file}")
    assert why_missing(cafetto.prefix, network) == ""


def test_info_lists_every_transport(cafetto):
    rows = transports_in_info(cafetto)
    assert {name.split()[0].split("-")[0] for name in rows} == {
        "ucx",
        "mpi",
        "gasnet",
        "shmem",
        "armci",
    }
    built = [name for name, state in rows.items() if state.startswith("built with ")]
    assert len(built) == len(list(cafetto.prefix.glob("lib/cafetto/transport-*.so")))
    assert all(state.removeprefix("not built: ") for state in rows.values())


def test_missing_transport_says_what_to_install(cafetto):
    done = cafetto.cafrun(2, "--transport", "gasnet-ibv", "true")
    assert done.returncode == 1
    assert "has no gasnet-ibv transport" in done.stderr
    assert "Install an MPI, and GASNet-EX" in done.stderr


def test_unknown_transport_is_an_error(cafetto):
    done = cafetto.cafrun(2, "--transport", "pigeon", "true")
    assert done.returncode == 2
    assert "unknown transport 'pigeon'; there are ucx, mpi, gasnet, shmem, armci" in done.stderr


@pytest.mark.parametrize("network", ["shmem", "armci"])
def test_option_chooses_a_launcher_that_fits(cafetto, network):
    using_network(cafetto, network)
    done = cafetto.cafrun(2, "--transport", network, cafetto.program("console"), "count")
    assert (done.returncode, done.stdout) == (0, "2\n")


def test_transport_that_does_not_fit_the_mpi_is_refused(cafetto):
    using_network(cafetto, "shmem")
    refusal = "MPICH, for which this Cafetto has no shmem transport"
    program = cafetto.program("console")
    launched = cafetto.cafrun(2, "--transport", "shmem", program, env=using_mpi("mpich"))
    linked = cafetto.cafrun(2, "--transport", "shmem", linked_to(cafetto, "mpich"))
    direct = run([required(LAUNCHERS["mpich"]), program], env={"CAFETTO_TRANSPORT": "shmem"})
    for done, cause in ((launched, "CAFETTO_MPIEXEC"), (linked, "linked"), (direct, "launcher")):
        assert done.returncode != 0
        assert cause in done.stderr
        assert refusal in done.stderr


def test_default_is_ucx_and_info_says_why(cafetto):
    using_network(cafetto, "ucx")
    assert "ucx, because it is the fastest" in succeed([cafetto.tool("cafetto"), "info"]).stdout
    done = cafetto.cafrun(2, "--images-per-node", 1, cafetto.program("network"), "plug-in")
    assert "/transport-ucx-" in done.stdout


@pytest.mark.parametrize("channels", ["none-such", "self"], ids=["no-start", "no-reach"])
def test_mpi_takes_over_only_if_nobody_asked_for_ucx(cafetto, channels):
    using_network(cafetto, "ucx")
    command = ["--images-per-node", 1, cafetto.program("network"), "large"]
    env = using_mpi("openmpi") | {"UCX_TLS": channels, "UCX_LOG_LEVEL": "fatal"}
    assert_passed(cafetto.cafrun(2, *command, env=env))
    done = cafetto.cafrun(2, "--transport", "ucx", *command, env=env)
    assert done.returncode == 1
    assert "UCX cannot be used: " in done.stderr


@one_sided
def test_library_is_the_one_that_runs(cafetto, network):
    command = ["--images-per-node", 1, cafetto.program("network"), "plug-in"]
    done = cafetto.cafrun(2, *command, env=using_network(cafetto, network))
    assert f"/transport-{network}-" in done.stdout


@one_sided
def test_more_partners_than_private_rings(cafetto, network):
    env = using_network(cafetto, network) | {"CAFETTO_NETWORK_BUFFER_MIB": "1"}
    command = ["--images-per-node", 1, cafetto.program("network"), "all-to-all"]
    assert_passed(cafetto.cafrun(4, *command, env=env))


@one_sided
def test_library_reads_large_puts_in_place(cafetto, network):
    env = using_network(cafetto, network) | {"CAFETTO_PUT_IN_PLACE": "on"}
    command = ["--images-per-node", 1, cafetto.program("network"), "rows"]
    assert_passed(cafetto.cafrun(2, *command, env=env))


@one_sided
def test_survivors_go_on_after_fail_image(cafetto, network):
    case = case_named("failure/failed_image_survivors_continue")
    command = ["--images-per-node", 2, case.build(cafetto)]
    done = cafetto.cafrun(4, *command, env=using_network(cafetto, network))
    assert_passed(done)
    assert "it executed FAIL IMAGE" in done.stderr


@one_sided
def test_program_that_calls_mpi(cafetto, network):
    env = using_network(cafetto, network)
    program = linked_to(cafetto, "mpich" if network == "armci" else "openmpi")
    assert_passed(cafetto.cafrun(4, "--images-per-node", 2, program, env=env))


@pytest.mark.parametrize("network", ["shmem", "shmem-5"])
def test_heap_size_under_its_old_name(cafetto, network):
    command = ["--images-per-node", 1, cafetto.program("console"), "count"]
    env = using_network(cafetto, network)
    done = cafetto.cafrun(2, *command, env=env | {"SMA_SYMMETRIC_SIZE": "64M"})
    assert (done.returncode, done.stdout) == (0, "2\n"), done.stderr
    done = cafetto.cafrun(2, *command, env=env | {"SMA_SYMMETRIC_SIZE": "much"})
    assert done.returncode != 0
    assert "SMA_SYMMETRIC_SIZE is 'much', not a size" in done.stderr


@pytest.mark.parametrize(
    ("network", "variable"),
    [("shmem", "SMA_SYMMETRIC_SIZE"), ("openmpi", "SHMEM_SYMMETRIC_HEAP_SIZE")],
)
def test_program_that_calls_openshmem_keeps_its_heap(cafetto, network, variable):
    using_network(cafetto, "shmem")
    heap = {variable: "512M", "OMPI_MCA_memory": "^patcher"}
    env = using_network(cafetto, network) | heap
    program = cafetto.program("with_shmem", flags=("-loshmem", "-lmpi"))
    assert_passed(cafetto.cafrun(2, "--images-per-node", 1, program, env=env))
    done = cafetto.cafrun(2, "--images-per-node", 1, program, "error", env=env)
    assert (done.returncode, done.stderr.count("ERROR STOP 7")) == (7, 1)
