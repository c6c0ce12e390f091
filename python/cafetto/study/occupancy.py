"""Whether each image of a run has a core of its own."""

import dataclasses
import os
import sys
from collections import defaultdict
from typing import NamedTuple

from cafetto import installation, jobs
from cafetto.machine import usable_cores
from cafetto.options import Placement

_BATCH_VARIABLES = ("SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "PE_HOSTFILE")
_MARK = "cafetto-cores"
_PROBE = (
    "import os, sys; sys.path.insert(0, sys.argv[1]); from cafetto.machine import usable_cores; "
    f"os.write(1, ' '.join(['{_MARK}', os.uname()[1], *usable_cores(), os.linesep]).encode())"
)
_PROBE_SECONDS = 120


class Occupancy(NamedTuple):
    hosts: int
    oversubscribed: bool


def on_this_machine(images: int) -> Occupancy:
    return Occupancy(1, images > len(usable_cores()))


def measure(placement: Placement, images: int) -> Occupancy | None:
    """Asks a process in the place of each image. None if they do not all answer."""
    in_batch_job = any(name in os.environ for name in _BATCH_VARIABLES)
    if placement.transport == "none" or not (placement.hosts or placement.hostfile or in_batch_job):
        return on_this_machine(images)
    # MPI launchers start any program, which those of other transports need not.
    launcher = dataclasses.replace(placement, transport="mpi").cafrun(images)
    probe = [sys.executable, "-B", "-c", _PROBE, str(installation.data_folder() / "python")]
    lines = jobs.run(launcher + probe, _PROBE_SECONDS).output.splitlines()
    answers = [line.split()[1:] for line in lines if line.startswith(_MARK + " ")]
    if len(answers) != images:
        return None
    by_host: dict[str, list[list[str]]] = defaultdict(list)
    for host, *cores in answers:
        by_host[host].append(cores)
    crowded = any(len(there) > len(set().union(*there)) for there in by_host.values())
    return Occupancy(len(by_host), crowded)
