"""Compiles the benchmark programs for Cafetto and its peers, and says how to start them."""

import os
import shlex
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cafetto import installation, jobs
from cafetto.errors import Error
from cafetto.options import Placement

COMPILE_SECONDS = 600
AS_ROOT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
# OpenCoarrays overflows the usual stack in a get of 8 MiB.
LARGE_STACK = ["sh", "-c", 'ulimit -s 262144 2>/dev/null; exec "$0" "$@"']


def sources() -> Path:
    return installation.data_folder() / "bench"


def output_of(command: Sequence[str | Path], folder: Path | None = None) -> str:
    outcome = jobs.run(command, COMPILE_SECONDS, folder=folder)
    if failure := outcome.failure():
        raise Error(f"{Path(command[0]).name} failed with {failure}")
    return outcome.output


@dataclass(frozen=True)
class Program:
    command: list[str]
    variables: Mapping[str, str] = field(default_factory=dict)

    def run(self, time_limit: float, *arguments: object) -> jobs.Outcome:
        return jobs.run([*self.command, *map(str, arguments)], time_limit, self.variables)

    def with_arguments(self, text: str) -> "Program":
        return Program([*self.command, *text.split()], self.variables)

    def with_variables(self, **variables: str) -> "Program":
        return Program(self.command, {**self.variables, **variables})


@dataclass(frozen=True)
class Toolchain:
    name: str  # cafetto, mpi or opencoarrays
    compiler: Path

    def compile(self, program: Path, *arguments: str | Path) -> Path:
        """Module files and objects go into the program's folder."""
        program.parent.mkdir(exist_ok=True)
        output_of([self.compiler, *arguments, "-o", program], program.parent)
        return program

    def is_flang(self) -> bool:
        return "flang version" in output_of([self.compiler, "--version"])


def cafetto() -> Toolchain:
    return Toolchain("cafetto", installation.command("caf"))


def _find(name: str, chosen: str | None, candidates: list[str]) -> Toolchain | None:
    if chosen and not shutil.which(chosen):
        raise Error(f"there is no program '{chosen}'")
    paths = filter(None, map(shutil.which, [chosen] if chosen else candidates))
    for path in (Path(path).absolute() for path in paths):
        if name == "mpi" or "Cafetto" not in jobs.run([path, "--version"], 60).output:
            return Toolchain(name, path)
    return None


def find_mpi(chosen: str | None) -> Toolchain | None:
    """The one beside the launcher that the user chose, else the system's."""
    launcher = shutil.which(os.environ.get("CAFETTO_MPIEXEC", "").strip())
    names = ["mpifort", "mpif90"]
    if launcher:
        path = Path(launcher)
        names = [str(path.with_name(name + path.suffix)) for name in names]
    return _find("mpi", chosen, names)


def find_opencoarrays(chosen: str | None) -> Toolchain | None:
    everywhere = [os.path.join(folder, "caf") for folder in os.get_exec_path()]
    return _find("opencoarrays", chosen, ["caf.openmpi", "caf.mpich", *everywhere])


def c_compiler_of(mpi: Toolchain) -> Toolchain:
    path = mpi.compiler.with_name("mpicc" + mpi.compiler.suffix)
    if not os.access(path, os.X_OK):
        raise Error(f"there is no {path.name} beside {mpi.compiler}")
    return Toolchain("mpi", path)


@dataclass(frozen=True)
class Launcher:
    placement: Placement
    cores: int

    def start(self, toolchain: Toolchain, program: Path, images: int) -> Program:
        if toolchain.name == "cafetto":
            return Program([*self.placement.cafrun(images), str(program)])
        started = self._mpiexec(program, images)
        if toolchain.name == "opencoarrays":
            started.command[-1:-1] = LARGE_STACK
        return started

    def _mpiexec(self, program: Path, images: int) -> Program:
        """cafrun finds the mpiexec that suits the program and places the ranks. But it leaves
        pinning to Cafetto's images, so here MPI is allowed to pin them instead."""
        placement = replace(self.placement, transport="mpi")
        words = shlex.split(output_of([*placement.cafrun(images), "--show", program]))
        is_local = not (placement.hosts or placement.hostfile)
        if placement.bind_to is None and (images <= self.cores or not is_local):
            for option in ("--bind-to", "--map-by"):
                if option in words:
                    del words[words.index(option) : words.index(option) + 2]
            if is_local:
                words[1:1] = ["--bind-to", "core"]
        assigned = (text.partition("=") for text in placement.variables if "=" in text)
        variables = {name: value for name, _, value in assigned}
        for index in reversed(range(len(words) - 1)):
            name = words[index + 1]
            if words[index] == "-x" and name not in os.environ and name not in variables:
                del words[index : index + 2]  # one that cafrun would have set for its images
        # Debian's Open MPI 4 turns off every one-sided component that works over TCP.
        if not is_local and "OMPI_MCA_osc" not in os.environ and _is_open_mpi_4(words[0]):
            variables.setdefault("OMPI_MCA_osc", "pt2pt")
        return Program(words, AS_ROOT | variables)


def _is_open_mpi_4(mpiexec: str) -> bool:
    return Path(mpiexec).resolve().name == "orterun"


def describe(toolchain: Toolchain, program: Program) -> str:
    if toolchain.name == "cafetto":
        is_flang = toolchain.is_flang()
        question = ["-dumpversion"] if is_flang else ["-dumpfullversion"]
        version = output_of([toolchain.compiler, *question]).strip()
        family = "Flang" if is_flang else "gfortran"
        return f"Cafetto {installation.facts()['version']}, {family} {version}"
    compiler = output_of([toolchain.compiler, "-dumpfullversion", "-dumpversion"]).strip()
    words = output_of([program.command[0], "--version"]).split()
    version = next((word for word in words if word[0].isdigit()), "")
    library = f"{'MPICH' if 'HYDRA' in words else 'Open MPI'} {version}"
    return f"{toolchain.compiler}, GCC {compiler}, {library}"
