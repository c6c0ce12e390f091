"""`cafetto study`: strong or weak scaling of an application."""

import shlex
from collections.abc import Sequence

from cafetto import files
from cafetto.study import command_line, runner, scaling, slurm


def main(argv: Sequence[str]) -> int:
    request = command_line.parse(argv)
    if request.slurm:
        files.write_atomically(request.slurm, slurm.script(request))
        print(f"Wrote {request.slurm}. Submit it with: sbatch {shlex.quote(str(request.slurm))}")
        return 0
    if request.show:
        for case, _ in request.plan.schedule():
            print(shlex.join(runner.command_for(request, case, "RESULT.json")))
        return 0
    study = runner.complete(request)
    print(scaling.summary(study))
    print(f"\nFor plots: cafetto report {shlex.quote(str(request.output))}")
    return int(any(run.failure for run in study.runs))
