"""What all groups of benchmarks work with."""

import argparse
import contextlib
import itertools
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cafetto.bench import programs
from cafetto.bench.programs import Launcher, Toolchain
from cafetto.bench.results import BenchResult
from cafetto.errors import Error
from cafetto.machine import this_machine
from cafetto.options import Placement

MIB = 1 << 20


@dataclass(frozen=True)
class Session:
    result: BenchResult  # filled as the run goes, so that an interruption loses nothing
    toolchains: dict[str, Toolchain]
    launcher: Launcher
    folder: Path  # for programs and plans; all hosts must see it
    rounds: int
    time_limit: float  # of one job
    quiet: bool

    def cold_bytes(self) -> int:
        """Enough to overflow a node's caches, of which there may be one for every eight cores."""
        machine = self.result.machine
        caches = max(machine.cache_bytes.values(), default=32 * MIB)
        caches *= -(-min(max(self.result.nodes), machine.cores) // 8)
        return min(max(4 * caches, 64 * MIB), machine.memory_bytes // 8, 8192 * MIB)


def _find_nodes(launcher: Launcher, images: int, folder: Path, time_limit: float) -> list[int]:
    """The images on each node, as a job sees them."""
    ours = programs.cafetto()
    file = ours.compile(folder / "nodes/nodes", programs.sources() / "suite/nodes.f90")
    outcome = launcher.start(ours, file, images).run(time_limit)
    lines = [words for words in map(str.split, outcome.output.splitlines()) if "nodes" in words[:1]]
    if outcome.failure() or not lines:
        raise Error(f"cannot start a job from {folder}: {outcome.failure() or 'no output'}")
    return [len(list(run)) for _, run in itertools.groupby(lines[0][1:])]


@contextlib.contextmanager
def open_session(
    options: argparse.Namespace,
    placement: Placement,
    toolchains: dict[str, Toolchain],
    command: str,
) -> Iterator[Session]:
    """Of the options it reads images, output, rounds, time_limit and quiet."""
    machine = this_machine()
    launcher = Launcher(placement, machine.cores)
    is_local = not (placement.hosts or placement.hostfile)
    parent = None if is_local else (options.output or Path("result")).absolute().parent
    try:
        scratch = tempfile.TemporaryDirectory(prefix=".cafetto-bench-", dir=parent)
    except OSError as error:
        raise Error(f"cannot make the folder {error.filename}: {error.strerror}") from error
    with scratch:
        folder = Path(scratch.name).absolute()
        nodes = _find_nodes(launcher, options.images, folder, options.time_limit)
        oversubscribed = (options.images if is_local else max(nodes)) > machine.threads
        result = BenchResult(machine, options.images, nodes, oversubscribed, command)
        if oversubscribed:
            result.notes.append("Oversubscribed: there are more images than cores.")
        yield Session(
            result, toolchains, launcher, folder, options.rounds, options.time_limit, options.quiet
        )
