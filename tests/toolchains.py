"""The MPI libraries and compilers to test with. scripts/test puts the newer ones in build/."""

import os
import shutil
from pathlib import Path

import pytest
from harness import ROOT

TOOLCHAINS = Path(os.environ.get("TOOLCHAINS", ROOT / "build/toolchains"))
LAUNCHERS = {
    "openmpi": "mpiexec.openmpi",
    "mpich": "mpiexec.mpich",
    "openmpi-5": TOOLCHAINS / "openmpi-5/bin/mpiexec",
    "mpich-5": TOOLCHAINS / "mpich-5/bin/mpiexec",
}


def required(program):
    return shutil.which(program) or pytest.skip(f"{Path(program)} is not installed")


def using_mpi(name):
    """The environment in which cafrun uses that MPI."""
    # Probing for hardware that is not here takes most of a short run.
    return {"CAFETTO_MPIEXEC": required(LAUNCHERS[name]), "HWLOC_COMPONENTS": "-pci,-opencl,-gl"}
