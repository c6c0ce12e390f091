"""Builds and runs programs with an installed Cafetto, always under a time limit."""

import contextlib
import os
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

TESTS = Path(__file__).resolve().parent
ROOT = TESTS.parent
TIME_LIMIT = int(os.environ.get("TEST_TIME_LIMIT", 120))


def environment(extra=None):
    """The caller's environment without the settings that would change what a test does."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("CAFETTO_") and not name.endswith("_NUM_IMAGES")
    }
    as_root = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    return kept | as_root | (extra or {})


@contextlib.contextmanager
def started(command, env=None, **options):
    """A process in a session of its own. Whatever is left of it is killed afterwards."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [str(word) for word in command],
        env=environment(env),
        text=True,
        errors="replace",
        start_new_session=True,
        **pipes | options,
    ) as process:
        try:
            yield process
        finally:
            for pid in session_members(process.pid):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)


def session_members(session):
    """The live processes of a session that `started` made."""
    members = []
    for entry in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError, IndexError):
            state, _, _, its_session = (
                (entry / "stat").read_bytes().rpartition(b") ")[2].split()[:4]
            )
            if int(its_session) == session and state != b"Z":
                members.append(int(entry.name))
    return members


def run(command, input="", timeout=TIME_LIMIT, **options):
    with started(command, **options) as process:
        out, err = process.communicate(input, timeout=timeout)
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def succeed(command, **options):
    done = run(command, **options)
    assert done.returncode == 0, f"{done.args}\n{done.stdout}\n{done.stderr}"
    return done


@dataclass
class Installation:
    prefix: Path
    scratch: Path
    flags: tuple = ()  # for every program
    programs: dict = field(default_factory=dict)

    def tool(self, name):
        return self.prefix / "bin" / name

    def compile(self, *sources, flags=("-O2",), env=None):
        """Returns what caf makes, which is built once however many tests ask for it."""
        key = (sources, tuple(flags), tuple((env or {}).items()))
        if key not in self.programs:
            folder = Path(tempfile.mkdtemp(dir=self.scratch))
            program = folder / (Path(sources[-1]).stem + (".o" if "-c" in flags else ""))
            command = [self.tool("caf"), *sources, *flags, *self.flags, "-o", program]
            succeed(command, cwd=folder, env=env)
            self.programs[key] = program
        return self.programs[key]

    def compile_with_checks(self, source, flags=("-O2",), env=None):
        """The conformance suite's module of checks is compiled once for each set of flags."""
        checks = self.compile(TESTS / "conformance/checks.f90", flags=(*flags, "-c"), env=env)
        return self.compile(checks, source, flags=(*flags, f"-I{checks.parent}"), env=env)

    def program(self, name, **options):
        """One of tests/programs."""
        return self.compile_with_checks(TESTS / "programs" / f"{name}.f90", **options)

    def cafrun(self, images, *command, **options):
        return run([self.tool("cafrun"), "-n", images, *command], **options)


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def line_marked(program, mark):
    """The number of the line of one of tests/programs that ends with the comment `mark`."""
    lines = (TESTS / "programs" / f"{program}.f90").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"! {mark}"))


def assert_passed(done, status=0):
    assert done.returncode == status, done.stderr
    assert set(done.stdout.split("\n")) == {"PASS", ""}, done.stdout + done.stderr
