"""Compiles many programs into one executable, runs it, and compares its output with the model."""

import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from harness import Installation, run, succeed

from generator.program import Program, source_of
from generator.support import support_source

# Each launch is a number of images, and how many of them share a node if not all.
ONE_MACHINE = ((1, None), (2, None), (3, None), (4, None))
ACROSS_NODES = ((3, 1), (4, 2))


@dataclass
class Runner:
    cafetto: Installation
    env: dict  # chooses the compiler and the network
    launches: tuple = ONE_MACHINE
    flags: tuple = ("-O0",)
    support: Path = field(init=False)

    def __post_init__(self):
        self.support = Path(tempfile.mkdtemp(dir=self.cafetto.scratch))
        (self.support / "support.f90").write_text(support_source())
        succeed([*self.compiler(), "-c", "support.f90"], cwd=self.support, env=self.env)

    def compiler(self):
        return [self.cafetto.tool("caf"), *self.flags, *self.cafetto.flags, "-w"]

    def failures(self, seeds):
        """Maps each seed that fails to what went wrong."""
        return self.failures_of([Program(seed) for seed in seeds])

    def failures_of(self, programs):
        try:
            return self.differences(programs, source_of(programs))
        except (AssertionError, subprocess.TimeoutExpired) as error:
            if len(programs) == 1:
                return {programs[0].seed: str(error)}
            half = len(programs) // 2
            failures = self.failures_of(programs[:half]) | self.failures_of(programs[half:])
            return failures or {programs[0].seed: f"with the next {len(programs) - 1}: {error}"}

    def differences(self, programs, source):
        """Raises if the source does not build, or does not run to its end."""
        found, models = {}, {}
        with tempfile.TemporaryDirectory(dir=self.cafetto.scratch) as folder:
            Path(folder, "generated.f90").write_text(source)
            inputs = [f"-I{self.support}", "generated.f90", self.support / "support.o"]
            built = run([*self.compiler(), *inputs], cwd=folder, env=self.env)
            assert built.returncode == 0, f"it does not build:\n{built.stderr}"
            for images, per_node in self.launches:
                nodes = ("--images-per-node", per_node) if per_node else ()
                where = f"on {images} images" + (f", {per_node} to a node" if per_node else "")
                done = self.cafetto.cafrun(images, *nodes, f"{folder}/a.out", env=self.env)
                assert done.returncode == 0, f"it fails {where}:\n{done.stderr}"
                rows = [list(map(int, line.split())) for line in done.stdout.splitlines()]
                shown = {(row[0], row[1]): row[2:] for row in rows}
                if images not in models:
                    models[images] = [program.model(images) for program in programs]
                for program, model in zip(programs, models[images], strict=True):
                    for me, expected in enumerate(model, 1):
                        if difference := first_difference(shown.get((program.seed, me)), expected):
                            found.setdefault(program.seed, f"{where}, image {me} {difference}")
        return found


def first_difference(shown, expected):
    if shown is None:
        return "shows nothing"
    for label, integers in expected:
        part, shown = shown[: len(integers)], shown[len(integers) :]
        if part != integers:
            return f"has in {label}\n  {part}\nand the model has\n  {integers}"
    return f"shows more than the model: {shown}" if shown else None
