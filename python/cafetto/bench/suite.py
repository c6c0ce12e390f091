"""Runs the cases of the suite under each implementation in turn."""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cafetto import jobs
from cafetto.bench import programs
from cafetto.bench.plan import Case, Spec
from cafetto.bench.programs import Program, Toolchain
from cafetto.bench.results import Failure, Measurement
from cafetto.bench.session import Session
from cafetto.errors import Error
from cafetto.progress import Progress

SAMPLES = 2  # in each round
CASES_IN_A_JOB = 150
COMMON = ("cases", "payload", "layouts")
KERNEL_FLAGS = ["-c", "-O3", "-march=native", "-fopenmp-simd"]
NO_MEMCPY = ["-fno-tree-loop-distribute-patterns"]
NO_MEMCPY_WITH_FLANG = ["-mllvm", "-disable-loop-idiom-memcpy"]
RENAMING = ["-cpp", "-Dcopy_kernels=prefetching_kernels"]
# Those of apps/lbm/CMakeLists.txt, since this copy stands for that kernel's memory traffic.
PREFETCH_FLAGS = [
    "-fprefetch-loop-arrays",
    "--param=prefetch-latency=2000",
    "--param=simultaneous-prefetches=1000",
    "--param=prefetch-min-insn-to-mem-ratio=0",
    "--param=min-insn-to-prefetch-ratio=0",
]


def build(toolchain: Toolchain, folder: Path) -> Path:
    suite = programs.sources() / "suite"
    own = suite / ("mpi" if toolchain.name == "mpi" else "coarray")
    folder = folder / f"suite-{toolchain.name}"
    if toolchain.is_flang():  # The prefetching is gfortran's, in that kernel too.
        variants = {"plain.o": NO_MEMCPY_WITH_FLANG, "prefetch.o": NO_MEMCPY_WITH_FLANG + RENAMING}
    else:
        variants = {"plain.o": NO_MEMCPY, "prefetch.o": NO_MEMCPY + RENAMING + PREFETCH_FLAGS}
    kernels = [
        toolchain.compile(folder / name, *KERNEL_FLAGS, *flags, suite / "copy_kernels.f90")
        for name, flags in variants.items()
    ]
    files = [
        *(suite / f"{name}.f90" for name in COMMON),
        own / "world.f90",
        suite / "partners.f90",
        *sorted(own.glob("*_moves.[fF]90")),
        *sorted(suite.glob("test_*.f90")),
        suite / "suite.f90",
    ]
    defines = ["-DCAFETTO"] if toolchain.name == "cafetto" else []
    return toolchain.compile(folder / "suite", "-O2", *defines, *files, *kernels)


def spec_for(implementation: str, case: Case) -> Spec | None:
    if implementation == "mpi":
        return case.spec.for_mpi()
    return None if implementation == "opencoarrays" and case.spec.sync == "notify" else case.spec


class Suite:
    def __init__(
        self, session: Session, groups: dict[str, list[Case]], sample_seconds: dict[str, float]
    ) -> None:
        """Both tables are by the name of the group."""
        self._session = session
        self._groups = groups
        self._sample_seconds = sample_seconds
        self._samples: dict[tuple[str, str, Spec], list[float]] = defaultdict(list)
        self._failed: set[tuple[str, Spec]] = set()
        self._programs: dict[str, Program] = {}

    def run(self, after_round: Callable[[], None] = lambda: None) -> None:
        session = self._session
        batches = [
            (group, cases[first : first + CASES_IN_A_JOB])
            for group, cases in self._groups.items()
            for first in range(0, len(cases), CASES_IN_A_JOB)
        ]
        with Progress(1, quiet=session.quiet) as progress:
            progress.step("compiling the suite")
            self._prepare()
        total = session.rounds * len(batches) * len(self._programs)
        try:
            with Progress(total, quiet=session.quiet) as progress:
                # In turn, as the machine's speed drifts, and differs from one job to the next.
                for round_ in range(1, session.rounds + 1):
                    for group, cases in batches:
                        for name in self._programs:
                            progress.step(f"round {round_}: {group}, {name}")
                            self._run_batch(name, group, cases, progress)
                    after_round()
        finally:
            self._record()

    def _prepare(self) -> None:
        session = self._session
        with ThreadPoolExecutor() as pool:
            builds = {
                name: pool.submit(build, toolchain, session.folder)
                for name, toolchain in session.toolchains.items()
            }
        for name, toolchain in session.toolchains.items():
            try:
                file = builds[name].result()
                program = session.launcher.start(toolchain, file, session.result.images)
                session.result.implementations[name] = programs.describe(toolchain, program)
                self._programs[name] = program
            except Error as error:
                if name == "cafetto":
                    raise
                session.result.failures.append(Failure(name, "building the suite", str(error)))

    def _run_batch(self, name: str, group: str, cases: list[Case], progress: Progress) -> None:
        """A case that fails is reported and left out from then on; the others still run."""
        wanted = ((spec_for(name, case), case) for case in cases)
        left = {spec: case for spec, case in wanted if spec and (name, spec) not in self._failed}
        while left:
            specs = list(left)
            outcome = self._run_job(name, specs, self._sample_seconds[group])
            for words in map(str.split, outcome.output.splitlines()):
                if len(words) > 2 and words[0] == "case":
                    spec = specs[int(words[1])]
                    self._samples[name, group, spec] += map(float, words[2:])
                    del left[spec]
            failure = outcome.failure() or ("no result" if left else None)
            if failure is None:
                return
            progressed = len(left) < len(specs)
            if outcome.timed_out and progressed and left:
                continue  # The case under way gets a whole time limit of its own.
            test = f"the end of {group}"
            if left:
                spec = next(iter(left))
                case = left.pop(spec)
                test = f"{group}: {case.test}" + (f", {case.bytes} bytes" if case.bytes else "")
                self._failed.add((name, spec))
            self._session.result.failures.append(Failure(name, test, failure))
            progress.note(f"{name} failed in {test}: {failure}")
            if not progressed and self._run_job(name, [], 0).failure():
                self._failed.update((name, spec) for spec in self._every_spec(name))
                return  # It cannot even start.

    def _every_spec(self, name: str) -> list[Spec]:
        cases = (case for cases in self._groups.values() for case in cases)
        return [spec for case in cases if (spec := spec_for(name, case))]

    def _run_job(self, name: str, specs: list[Spec], sample_seconds: float) -> jobs.Outcome:
        session = self._session
        # A new name each time, since a shared file system may serve a host an old copy.
        plan = session.folder / f"plan-{len(list(session.folder.iterdir()))}"
        plan.write_text("".join(f"{i} {spec.line()}\n" for i, spec in enumerate(specs)))
        limit = session.time_limit + 2 * SAMPLES * sample_seconds
        return self._programs[name].run(limit, plan, sample_seconds, SAMPLES)

    def _record(self) -> None:
        for group, cases in self._groups.items():
            for case in cases:
                for name in self._programs:
                    spec = spec_for(name, case)
                    if spec and (times := self._samples.get((name, group, spec))):
                        each = [float(f"{time / case.operations:.6g}") for time in times]
                        self._session.result.measurements.append(
                            Measurement.of(group, case.test, name, each, case.bytes, case.traffic)
                        )
