"""A batch script that runs a study."""

import dataclasses
import math
import re
import shlex
from pathlib import Path

from cafetto import installation
from cafetto.study.command_line import Request

_SPARE_MINUTES = 5


def script(request: Request) -> str:
    plan = request.plan
    # Only an MPI launcher spreads the images over the allocation.
    transports = tuple(dict.fromkeys("mpi" if name == "auto" else name for name in plan.transports))
    batch = dataclasses.replace(request, plan=dataclasses.replace(plan, transports=transports))
    name = re.sub(r"[^\w.-]", "_", f"{Path(plan.application).name}-{plan.scaling}", flags=re.ASCII)
    options = [
        f"--job-name={name}",
        f"--ntasks={max(plan.images)}",
        "--exclusive",
        "--hint=nomultithread",
    ]
    if request.time_limit:
        minutes = math.ceil(plan.run_count() * request.time_limit / 60) + _SPARE_MINUTES
        options.append(f"--time={minutes}")
    lines = [
        "#!/bin/bash",
        *(f"#SBATCH {option}" for option in options),
        "# All runs share one allocation, so they compare fairly. If the job ends early, submit",
        "# it again: the study goes on where it stopped. Load modules here.",
        f"cd {shlex.quote(str(Path.cwd()))} || exit",
        "exec " + shlex.join([str(installation.command("cafetto")), *batch.words()]),
    ]
    return "\n".join(lines) + "\n"
