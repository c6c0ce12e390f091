"""What all groups of benchmarks work with."""

from dataclasses import dataclass
from pathlib import Path

from cafetto.bench.programs import Launcher, Toolchain
from cafetto.bench.results import BenchResult


@dataclass(frozen=True)
class Session:
    result: BenchResult  # filled as the run goes, so that an interruption loses nothing
    toolchains: dict[str, Toolchain]
    launcher: Launcher
    folder: Path  # for programs and plans; all hosts must see it
    rounds: int
    time_limit: float  # of one job
    quiet: bool
