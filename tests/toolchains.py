"""The MPI libraries and compilers to test with. scripts/test puts the newer ones in build/."""

import functools
import os
import shutil
from pathlib import Path

import pytest
from harness import ROOT, succeed

TOOLCHAINS = Path(os.environ.get("TOOLCHAINS", ROOT / "build/toolchains"))
LAUNCHERS = {
    "openmpi": "mpiexec.openmpi",
    "mpich": "mpiexec.mpich",
    "openmpi-5": TOOLCHAINS / "openmpi-5/bin/mpiexec",
    "mpich-5": TOOLCHAINS / "mpich-5/bin/mpiexec",
}


COMPILERS = {
    12: "gfortran",
    **{major: TOOLCHAINS / f"gfortran-{major}/bin/gfortran" for major in (13, 14, 15, 16)},
}


def required(program):
    return shutil.which(program) or pytest.skip(f"{Path(program)} is not installed")


def using_mpi(name):
    """The environment in which cafrun uses that MPI."""
    # Probing for hardware that is not here takes most of a short run.
    return {"CAFETTO_MPIEXEC": required(LAUNCHERS[name]), "HWLOC_COMPONENTS": "-pci,-opencl,-gl"}


def using_gfortran(major):
    """The environment in which caf uses that gfortran."""
    compiler = required(COMPILERS[major])
    if version_of(compiler) != major:
        pytest.skip(f"gfortran {major} is not installed")
    return {"CAFETTO_FC": compiler}


@functools.cache
def version_of(compiler):
    return int(succeed([compiler, "-dumpversion"]).stdout.split(".")[0])
