"""The MPI libraries and compilers to test with. scripts/test puts the newer ones in build/."""

import functools
import os
import shutil
from pathlib import Path

import pytest
from harness import ROOT, run, succeed

TOOLCHAINS = Path(os.environ.get("TOOLCHAINS", ROOT / "build/toolchains"))
LAUNCHERS = {
    "openmpi": "mpiexec.openmpi",
    "mpich": "mpiexec.mpich",
    "openmpi-5": TOOLCHAINS / "openmpi-5/bin/mpiexec",
    "mpich-5": TOOLCHAINS / "mpich-5/bin/mpiexec",
}

# The transport and the MPI of each way to join nodes.
NETWORKS = {
    "ucx": ("ucx", "mpich"),
    "ucx-rdma": ("ucx", "openmpi"),
    "ucx-5": ("ucx", "mpich-5"),
    "openmpi": ("mpi", "openmpi"),
    "mpich": ("mpi", "mpich"),
    "shmem": ("shmem", "openmpi"),
    "armci": ("armci", "mpich"),
    "gasnet-mpi": ("gasnet-mpi", "openmpi"),
    "gasnet-udp": ("gasnet-udp", "openmpi"),
    "openmpi-5": ("mpi", "openmpi-5"),
    "mpich-5": ("mpi", "mpich-5"),
    "shmem-5": ("shmem", "openmpi-5"),
    "armci-5": ("armci", "mpich-5"),
}
UCX = ["ucx", "ucx-rdma", "ucx-5"]
ONE_SIDED = ["shmem", "armci", "gasnet-mpi", "gasnet-udp"]

COMPILERS = {
    12: "gfortran",
    **{major: TOOLCHAINS / f"gfortran-{major}/bin/gfortran" for major in (13, 14, 15, 16)},
    "flang": "flang-22",
}


def required(program):
    return shutil.which(program) or pytest.skip(f"{Path(program)} is not installed")


def using_mpi(name):
    """The environment in which cafrun uses that MPI."""
    # Probing for hardware that is not here takes most of a short run.
    return {"CAFETTO_MPIEXEC": required(LAUNCHERS[name]), "HWLOC_COMPONENTS": "-pci,-opencl,-gl"}


@functools.cache
def why_missing(prefix, network):
    """Nothing if the installation can use that network."""
    transport, mpi = NETWORKS[network]
    command = [prefix / "bin/cafrun", "--show", "-n", 1, "--transport", transport, "true"]
    return run(command, env={"CAFETTO_MPIEXEC": str(LAUNCHERS[mpi])}).stderr.strip()


def using_network(cafetto, network):
    """The environment in which cafrun joins nodes in that way."""
    if reason := why_missing(cafetto.prefix, network):
        pytest.skip(reason)
    transport, mpi = NETWORKS[network]
    rdma = "on" if network == "ucx-rdma" else "auto"  # UCX then imitates an adapter
    return using_mpi(mpi) | {"CAFETTO_TRANSPORT": transport, "CAFETTO_RDMA": rdma}


def networks_for(config, cafetto, names, turn):
    """Triples of environment, images per node and images: all that --networks asks for, or else
    one, chosen by `turn` among those of `names` that the installation has."""
    if chosen := config.getoption("--networks"):
        names = NETWORKS if chosen == "all" else chosen.split(",")
    if chosen in (None, "all"):
        names = [name for name in names if not why_missing(cafetto.prefix, name)]
    ways = [(using_network(cafetto, name), *shape) for shape in ((1, 3), (2, 4)) for name in names]
    if not ways:
        pytest.skip("no transport is installed")
    return ways if chosen else [ways[turn % len(ways)]]


def using_gfortran(major):
    """The environment in which caf uses that gfortran."""
    compiler = required(COMPILERS[major])
    if version_of(compiler) != major:
        pytest.skip(f"gfortran {major} is not installed")
    return {"CAFETTO_FC": compiler}


def using_compiler(name):
    """The environment in which caf uses that one of COMPILERS."""
    return {"CAFETTO_FC": required(COMPILERS[name])} if name == "flang" else using_gfortran(name)


def compilers_for(config):
    return list(COMPILERS) if config.getoption("--all-compilers") else [12, 16, "flang"]


@functools.cache
def version_of(compiler):
    return int(succeed([compiler, "-dumpversion"]).stdout.split(".")[0])
