"""Compiles many programs into one executable, runs it, and compares its output with the model."""

import copy
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from harness import TIME_LIMIT, Installation, run, succeed

from generator.procedures import indented
from generator.program import STATEMENTS, Program, source_of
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
    statements: int = STATEMENTS  # in each program
    kind: type = Program
    support: Path = field(init=False)

    def __post_init__(self):
        self.support = Path(tempfile.mkdtemp(dir=self.cafetto.scratch))
        (self.support / "support.f90").write_text(support_source())
        succeed([*self.compiler(), "-c", "support.f90"], cwd=self.support, env=self.env)

    def only(self, launch):
        other = copy.copy(self)
        other.launches = (launch,)
        return other

    def compiler(self):
        return [self.cafetto.tool("caf"), *self.flags, *self.cafetto.flags, "-w"]

    def failures(self, seeds):
        """Maps each seed that fails to what went wrong, and the statements that it takes."""
        programs = {seed: self.kind(seed, self.statements) for seed in seeds}
        failures = self.failures_of(list(programs.values()))
        return {seed: self.shrunk(programs[seed], failure) for seed, failure in failures.items()}

    def shrunk(self, program, failure):
        for statement in program.statements[::-1]:
            fewer = copy.copy(program)
            fewer.statements = [other for other in program.statements if other is not statement]
            if still := self.failures_of([fewer]):
                program, failure = fewer, still[program.seed]
        lines = [line for statement in program.statements for line in statement.lines]
        return "\n".join([failure.rstrip(), "with only these statements:", *indented(lines)])

    def failures_of(self, programs, source=None):
        with tempfile.TemporaryDirectory(dir=self.cafetto.scratch) as folder:
            Path(folder, "generated.f90").write_text(source or source_of(programs))
            inputs = [f"-I{self.support}", "generated.f90", self.support / "support.o"]
            built = run(
                [*self.compiler(), *inputs], cwd=folder, env=self.env, timeout=10 * TIME_LIMIT
            )
            if built.returncode == 0:
                return self.failures_in(Path(folder, "a.out"), programs)
        half, failures = len(programs) // 2, {}
        if half:
            failures = self.failures_of(programs[:half]) | self.failures_of(programs[half:])
        return failures or {programs[0].seed: f"it does not build:\n{built.stderr}"}

    def failures_in(self, executable, programs):
        failures, models = {}, {}
        for images, per_node in self.launches:
            if len(failures) == len(programs):
                break
            nodes = ("--images-per-node", per_node) if per_node else ()
            where = f"on {images} images" + (f", {per_node} to a node" if per_node else "")
            shown, errors = self.output_of([images, *nodes, executable], programs)
            if images not in models:
                models[images] = [program.model(images) for program in programs]
            failures = {
                seed: f"it fails {where}:\n{why}" for seed, why in errors.items()
            } | failures
            for program, model in zip(programs, models[images], strict=True):
                for me, expected in enumerate(model, 1):
                    if difference := first_difference(shown.get((program.seed, me)), expected):
                        failures.setdefault(program.seed, f"{where}, image {me} {difference}")
        return failures

    def output_of(self, command, programs):
        """What each seed shows on each image, and the errors of seeds that did not run through."""
        shown, joint_error = self.launch(command)
        errors = {}
        for program in programs if joint_error else ():
            own, error = self.launch([*command, program.seed])
            shown |= own
            errors |= {program.seed: error} if error else {}
        if joint_error and not errors:
            errors[programs[0].seed] = f"only together with the next seeds: {joint_error}"
        return shown, errors

    def launch(self, command):
        try:
            done = self.cafetto.cafrun(*command, env=self.env)
        except subprocess.TimeoutExpired as error:
            return {}, str(error)
        if done.returncode != 0:
            return {}, f"status {done.returncode}: {done.stderr}"
        rows = [list(map(int, line.split())) for line in done.stdout.splitlines()]
        return {(row[0], row[1]): row[2:] for row in rows}, None


def first_difference(shown, expected):
    if shown is None:
        return "shows nothing"
    for label, integers in expected:
        part, shown = shown[: len(integers)], shown[len(integers) :]
        if part != integers:
            at = next(i for i, wanted in enumerate(integers) if part[i : i + 1] != [wanted])
            near = slice(at, at + 6)
            return f"has {part[near]} from item {at + 1} of {label}; the model has {integers[near]}"
    return f"shows more than the model: {shown}" if shown else None
