"""Holds the model against cafetto-lbm on this machine. The prediction sees only microbenchmarks.

They take turns with the application, since the memory bandwidth of a shared machine drifts."""

import argparse
import statistics
from dataclasses import replace

from cafetto import document, installation, jobs
from cafetto.bench import plan, programs
from cafetto.bench.session import Session, open_session
from cafetto.bench.suite import Suite
from cafetto.errors import Error
from cafetto.grids import Triple
from cafetto.model import machines
from cafetto.model.costs import Kernel
from cafetto.model.machines import MachineModel
from cafetto.model.patterns import LatticeBoltzmann
from cafetto.model.results import Series
from cafetto.model.scaling import Problem, image_counts, spelt
from cafetto.options import Placement

TOLERANCE = 0.15
RING_SAMPLE_SECONDS = 0.005
COPY_SECONDS_PER_STEP = 0.0125  # Longer runs get longer samples, which even out as much noise.


def _time_step(session: Session, size: Triple, images: int, steps: int) -> tuple[float, float]:
    """The seconds of one step, and those of its communication."""
    file = session.folder / "lbm.json"
    arguments = ["--size", spelt((size[0], size[1], size[2] * images)), "--steps", str(steps)]
    arguments += ["--decomposition", f"1x1x{images}", "--json", str(file)]
    launch = session.launcher.placement.cafrun(images)
    outcome = jobs.run(
        [*launch, installation.command("cafetto-lbm"), *arguments], session.time_limit
    )
    if failure := outcome.failure():
        raise Error(f"cafetto-lbm failed with {failure}")
    root = document.parse(file.read_bytes(), file.name)
    return root["seconds"].positive() / steps, root["communication_seconds"].number(0) / steps


def run(options: argparse.Namespace) -> tuple[MachineModel, Series]:
    installation.command("cafetto-lbm")
    toolchains = {"cafetto": programs.cafetto()}
    placement = Placement.from_options(options)
    with open_session(options, placement, toolchains, "cafetto model check") as session:
        nodes, images = session.result.nodes, options.images
        if session.result.oversubscribed or len(set(nodes)) > 1:
            raise Error("the check needs a core for each image, and as many images on each node")
        counts = image_counts(images, images, images) if len(nodes) == 1 else [images]
        times: dict[int, list[tuple[float, float]]] = {count: [] for count in counts}

        def time_application() -> None:
            for count in counts:
                times[count].append(_time_step(session, options.size, count, options.steps))

        scope = plan.Scope(nodes, False, 1 << 23, session.cold_bytes())
        cases = {
            "ring": [case for case in plan.ring(scope) if case.spec.operation == "push"],
            "memory": [case for case in plan.memory(scope) if case.spec.pattern == "prefetch"],
        }
        seconds = {"ring": RING_SAMPLE_SECONDS, "memory": COPY_SECONDS_PER_STEP * options.steps}
        Suite(session, cases, seconds).run(time_application)
    for failure in session.result.failures:
        raise Error(f"{failure.test} failed with {failure.message}")

    machine = machines.from_results(
        [("the microbenchmarks", session.result)], LatticeBoltzmann.streams
    )
    kernel = Kernel(LatticeBoltzmann.bytes_per_cell)
    problem = Problem("cafetto-lbm", LatticeBoltzmann(), kernel, options.size, True, (1, 1, 0))
    points = [
        replace(
            problem.best(machine, count),
            measured_seconds=statistics.median(step for step, _ in times[count]),
            measured_communication_seconds=statistics.median(part for _, part in times[count]),
        )
        for count in counts
    ]
    return machine, problem.series(points, problem.best(machine, 1))
