"""Cafetto's speed and memory targets: the groups `yardstick` and `limits`.

A target compares best times, since the latency between two cores changes from job to job."""

import os
from collections import defaultdict
from dataclasses import dataclass, replace

from cafetto.bench import programs
from cafetto.bench.programs import Launcher, Program
from cafetto.bench.results import Failure, Measurement, Target
from cafetto.bench.selection import Selection
from cafetto.bench.session import Session
from cafetto.errors import UsageError
from cafetto.options import Placement
from cafetto.progress import Progress

# Our build and figure, the peer and its figure, and the largest ratio allowed.
# A number in the place of the peer's figure is an absolute limit.
Goal = tuple[str, str, str, str | float, float]

ONE_NODE: list[Goal] = [
    ("cafetto", "put_8B", "opencoarrays", "put_8B", 1 / 20),
    ("cafetto", "get_8B", "opencoarrays", "get_8B", 1 / 20),
    ("cafetto-lto", "put_8B", "opencoarrays", "put_8B", 1 / 60),
    ("cafetto-lto", "get_8B", "opencoarrays", "get_8B", 1 / 60),
    ("cafetto", "put_4KiB", "opencoarrays", "put_4KiB", 1 / 2.5),
    ("cafetto", "put_1MiB", "floor", "put_1MiB", 1.05),
    ("cafetto", "put_strided", "floor", "put_strided", 1.25),
    ("cafetto", "get_component", "opencoarrays", "get_component", 1 / 100),
    ("cafetto", "sync_all", "floor", "sync_all", 1.3),
    ("cafetto", "sync_images", "floor", "sync_all", 1.3),
    ("cafetto", "event_pingpong", "mpi", "event_pingpong", 0.7),
    ("cafetto", "co_sum_8B", "mpi", "co_sum_8B", 0.5),
    ("cafetto", "co_sum_1MiB", "mpi", "co_sum_1MiB", 0.7),
    ("cafetto", "atomic_add", "opencoarrays", "atomic_add", 1 / 15),
    ("cafetto", "lock_unlock", "opencoarrays", "lock_unlock", 1 / 10),
    ("cafetto", "halo_3d", "mpi", "halo_3d", 1.0),
    ("cafetto", "halo_step", "mpi", "halo_3d", 1.0),
    ("cafetto", "allocate", "opencoarrays", "allocate", 1 / 100),
]
TWO_NODES: list[Goal] = [
    ("cafetto", "put_8B", "opencoarrays", "put_8B", 1 / 200),
    ("cafetto", "get_8B", "mpi", "event_pingpong", 1.5),
    ("cafetto", "put_complete", "mpi", "event_pingpong", 1.5),
    ("cafetto", "put_1MiB", "mpi", "send_1MiB", 1.1),
    ("cafetto", "put_strided", "opencoarrays", "put_strided", 1 / 2000),
    ("cafetto", "get_component", "mpi", "event_pingpong", 1.5),
    ("cafetto", "sync_all", "mpi", "sync_all", 1.2),
    ("cafetto", "sync_images", "mpi", "sync_images", 1.2),
    ("cafetto", "event_pingpong", "mpi", "event_pingpong", 1.2),
    ("cafetto", "co_sum_8B", "mpi", "co_sum_8B", 1.2),
    ("cafetto", "co_sum_1MiB", "mpi", "co_sum_1MiB", 1.2),
    ("cafetto", "halo_3d", "mpi", "halo_3d", 1.0),
    ("cafetto", "halo_step", "mpi", "halo_3d", 1.0),
    ("cafetto", "co_broadcast_8B", "mpi", "co_broadcast_8B", 1.1),
    ("cafetto", "co_broadcast_1MiB", "mpi", "co_broadcast_1MiB", 1.1),
]
# Two nodes on one machine, whose shared memory stands in for a fast network.
SPLIT_MACHINE: list[Goal] = [
    ("cafetto", "get_8B", "mpi", "event_pingpong", 1.5),
    ("cafetto", "put_1MiB", "mpi", "send_1MiB", 1.15),
    ("cafetto", "get_1MiB", "mpi", "send_1MiB", 1.15),
    ("cafetto", "sync_all", "mpi", "sync_all", 1.3),
    ("cafetto", "sync_images", "mpi", "sync_images", 1.3),
    ("cafetto", "event_pingpong", "mpi", "event_pingpong", 1.3),
    ("cafetto", "co_sum_8B", "mpi", "co_sum_8B", 1.3),
    ("cafetto", "co_sum_1MiB", "mpi", "co_sum_1MiB", 1.15),
    ("cafetto", "co_broadcast_1MiB", "mpi", "co_broadcast_1MiB", 1.15),
    ("cafetto", "halo_step", "mpi", "halo_3d", 1.0),
]
WAITS = ("sync_all", "sync_images", "events", "locks", "co_sum")
ONE_NODE_LIMITS: list[Goal] = [
    ("cafetto", "gather", "opencoarrays", "get_component", 1 / 100),
    ("cafetto", "start_2_images", "opencoarrays", "start_2_images", 1 / 15),
    ("cafetto", "barrier_64_images", "opencoarrays", "barrier_64_images", 1 / 3),
    ("cafetto", "idle", "2 MiB", 2048, 1),
    ("cafetto", "growth", "1 MiB", 1024, 1),
    ("cafetto", "team_growth", "1 MiB", 1024, 1),
    *(("cafetto", f"{wait}_contended", "cafetto", f"{wait}_alone", 10) for wait in WAITS),
    ("cafetto", "kept", "cafetto", "large", 0.02),
    ("cafetto", "stencil_coarray", "libc", "stencil_ordinary", 1.05),
    ("cafetto", "stencil_ordinary", "libc", "stencil_ordinary", 1.05),
]
TWO_NODE_LIMITS: list[Goal] = [
    ("cafetto", "helper_cost", "2%", 2, 1),
    ("cafetto", "busy_get_delay", "100 µs", 100e-6, 1),
]

# What a figure's suffix stands for: the stored unit, and the factor that leads to it.
UNITS = {
    "ns": ("s", 1e-9),
    "us": ("s", 1e-6),
    "ms": ("s", 1e-3),
    "kib": ("KiB", 1.0),
    "percent": ("%", 1.0),
}


@dataclass(frozen=True)
class Job:
    implementation: str
    program: Program
    mode: str = ""  # its argument
    gives: tuple[str, ...] = ()  # the figures for which a narrowed run needs it
    label: str = "{}"  # makes a figure's name from the printed one
    is_timed_whole: bool = False  # its one figure is the time from its start to its end
    runs_once: bool = False


class Figures:
    """Gathers the "name value" lines that the programs print."""

    def __init__(self, session: Session, group: str) -> None:
        self._session = session
        self._group = group
        self._samples: dict[tuple[str, str], list[float]] = defaultdict(list)
        self._units: dict[str, str] = {}

    def add(self, implementation: str, name: str, value: float) -> None:
        """A name without a unit's suffix is in nanoseconds."""
        stem, _, suffix = name.rpartition("_")
        name, (unit, factor) = (stem, UNITS[suffix]) if suffix in UNITS else (name, UNITS["ns"])
        if name.startswith("floor_"):
            implementation, name = "floor", name.removeprefix("floor_")
        self._units[name] = unit
        self._samples[implementation, name].append(float(f"{value * factor:.6g}"))

    def best(self, implementation: str, name: str) -> float | None:
        return min(self._samples.get((implementation, name), []), default=None)

    def gather(self, jobs: list[Job]) -> None:
        session = self._session
        turns = [
            job for turn in range(session.rounds) for job in jobs if not (turn and job.runs_once)
        ]
        with Progress(len(turns), quiet=session.quiet) as progress:
            for job in turns:
                test = f"{self._group} {job.mode}".rstrip()
                progress.step(f"{test}, {job.implementation}")
                outcome = job.program.run(session.time_limit, *job.mode.split())
                if failure := outcome.failure():
                    session.result.failures.append(Failure(job.implementation, test, failure))
                    progress.note(f"{job.implementation} failed in {test}: {failure}")
                    continue
                if job.is_timed_whole:
                    self.add(job.implementation, job.gives[0] + "_ms", 1000 * outcome.seconds)
                for words in map(str.split, outcome.output.splitlines()):
                    if len(words) == 2 and words[1].lstrip("-")[:1].isdigit():
                        self.add(job.implementation, job.label.format(words[0]), float(words[1]))

    def record(self, goals: list[Goal]) -> None:
        result = self._session.result
        for (implementation, name), samples in self._samples.items():
            unit = self._units[name]
            result.measurements.append(
                Measurement.of(self._group, name, implementation, samples, unit=unit)
            )
        for ours, name, peer, theirs, limit in goals:
            value = self.best(ours, name)
            reference = self.best(peer, theirs) if isinstance(theirs, str) else theirs
            title = name + (" with -flto" if ours == "cafetto-lto" else "")
            against = f"{peer} {theirs}" if isinstance(theirs, str) else peer
            if value is None or reference is None:
                lacking = "Cafetto's figure" if value is None else against
                result.notes.append(
                    f"The target for {title} was not checked: {lacking} is missing."
                )
                continue
            ratio = value / reference
            unit = self._units[name]
            result.targets.append(
                Target(title, unit, value, against, reference, ratio, limit, ratio <= limit)
            )


def _build(
    session: Session, name: str, source: str, *flags: str, images: int = 2, suffix: str = ""
) -> Program:
    toolchain = session.toolchains[name]
    if source.endswith(".c"):
        toolchain = programs.c_compiler_of(toolchain)
    file = session.folder / f"{source.replace('/', '-')}-{name}{suffix}" / "program"
    if not file.exists():
        toolchain.compile(file, *flags, programs.sources() / source)
    program = session.launcher.start(toolchain, file, images)
    if name not in session.result.implementations:
        session.result.implementations[name] = programs.describe(toolchain, program)
    return program


def _narrowed(goals: list[Goal], only: Selection) -> tuple[list[Goal], set[str]]:
    """The goals that `only` selects, and the figures that they compare."""
    chosen = [goal for goal in goals if only.has(goal[1])]
    if not chosen:
        raise UsageError(f"no target has {only} in its name")
    figures = {name for _, name, *_ in chosen}
    return chosen, figures | {theirs for *_, theirs, _ in chosen if isinstance(theirs, str)}


def yardstick(session: Session, only: Selection) -> None:
    is_one_node = len(session.result.nodes) == 1
    several_nodes = TWO_NODES if session.launcher.placement.hosts else SPLIT_MACHINE
    goals, needed = _narrowed(ONE_NODE if is_one_node else several_nodes, only)
    # The programs run each operation whose name is part of their argument.
    mode = ",".join(f"floor_{name}" for name in sorted(needed)) if only.texts else ""
    source = "yardstick/coarray.f90"
    built = {"cafetto": _build(session, "cafetto", source, "-O2")}
    if any(ours == "cafetto-lto" for ours, *_ in goals):
        built["cafetto-lto"] = _build(session, "cafetto", source, "-O2", "-flto", suffix="-lto")
    if "opencoarrays" in session.toolchains and any(goal[2] == "opencoarrays" for goal in goals):
        built["opencoarrays"] = _build(session, "opencoarrays", source, "-O2")
    if "mpi" in session.toolchains:
        built["mpi"] = _build(session, "mpi", "yardstick/mpi.c", "-O3")
    figures = Figures(session, "yardstick")
    try:
        figures.gather([Job(name, program.with_arguments(mode)) for name, program in built.items()])
    finally:
        figures.record(goals)


def _one_node_jobs(session: Session) -> list[Job]:
    def probe(name: str, images: int) -> Program:
        return _build(session, name, "limits/one_machine.f90", "-O3", images=images)

    pair = probe("cafetto", 2)
    crowd = probe("cafetto", 2 * len(os.sched_getaffinity(0)))
    with_libc = pair.with_variables(CAFETTO_SHARED_MALLOC="off")
    stencils = ("stencil_coarray", "stencil_ordinary")
    jobs = [
        Job("cafetto", pair, "gather", ("gather",)),
        Job("cafetto", probe("cafetto", 16), "idle", ("idle",)),
        Job("cafetto", pair, "cycles", ("growth", "kept"), runs_once=True),
        Job("cafetto", pair, "teams", ("team_growth",), runs_once=True),
        Job("cafetto", crowd, "contended", tuple(f"{wait}_contended" for wait in WAITS)),
        Job("cafetto", pair, "stencil", stencils, "stencil_{}"),
        Job("libc", with_libc, "stencil", stencils, "stencil_{}"),
        Job(
            "cafetto", probe("cafetto", 1024), "empty", ("start_1024_images",), is_timed_whole=True
        ),
    ]
    for name in (name for name in session.toolchains if name != "mpi"):
        jobs += [
            Job(name, probe(name, 2), "empty", ("start_2_images",), is_timed_whole=True),
            Job(name, probe(name, 64), "barrier", ("barrier_64_images",), "barrier_64_images_us"),
        ]
    if "opencoarrays" in session.toolchains:
        program = _build(session, "opencoarrays", "yardstick/coarray.f90", "-O2")
        jobs.append(Job("opencoarrays", program, "get_component", ("get_component",)))
    return jobs


def _two_node_jobs(session: Session) -> list[Job]:
    """On one machine there is no helper thread."""
    alone = replace(session, launcher=Launcher(Placement(), session.launcher.cores))
    gives = ("helper_cost", "busy_get_delay")
    return [
        Job(name, _build(where, "cafetto", "limits/network.f90", "-O2"), gives=gives)
        for name, where in (("cafetto", session), ("one-node", alone))
    ]


def limits(session: Session, only: Selection) -> None:
    is_one_node = len(session.result.nodes) == 1
    goals, needed = _narrowed(ONE_NODE_LIMITS if is_one_node else TWO_NODE_LIMITS, only)
    jobs = _one_node_jobs(session) if is_one_node else _two_node_jobs(session)
    figures = Figures(session, "limits")
    try:
        figures.gather([job for job in jobs if not only.texts or needed & {*job.gives}])
    finally:
        helped, alone = figures.best("cafetto", "lost"), figures.best("one-node", "lost")
        if helped is not None and alone is not None:
            figures.add("cafetto", "helper_cost_percent", helped - alone)
        figures.record(goals)


GROUPS = {"yardstick": yardstick, "limits": limits}
