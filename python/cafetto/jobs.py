"""Runs a parallel job under a time limit, and leaves nothing of it behind."""

import contextlib
import os
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

GRACE_SECONDS = 5


@dataclass(frozen=True)
class Outcome:
    status: int  # as a shell gives it
    timed_out: bool
    seconds: float
    output: str
    errors: str

    def failure(self) -> str | None:
        """Why the job failed, with its last words; None if it did not."""
        if self.status == 0 and not self.timed_out:
            return None
        cause = f"no end after {self.seconds:.0f} s" if self.timed_out else f"status {self.status}"
        lines = [line for line in (self.errors or self.output).splitlines() if line.strip("- \t")]
        kept = lines if len(lines) <= 8 else [*lines[:4], "...", *lines[-3:]]
        return "\n".join([cause, *(line[:300] for line in kept)])


def _wait(process: subprocess.Popen[bytes], time_limit: float | None) -> None:
    # Popen's own time limit polls, which would disturb the job and blur its time.
    try:
        with open(os.pidfd_open(process.pid), "rb", buffering=0) as ending:
            select.select([ending], [], [], time_limit)
    except (AttributeError, OSError):  # before Linux 5.3
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(time_limit)


def _end(process: subprocess.Popen[bytes]) -> None:
    # Launchers pass SIGTERM on to their images, also to those on other hosts.
    process.terminate()
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(GRACE_SECONDS)
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def run(
    command: Sequence[str | Path],
    time_limit: float | None = None,
    variables: Mapping[str, str] | None = None,
    folder: Path | None = None,
) -> Outcome:
    """`variables` are added to the environment. An interruption ends the job, and is passed on."""
    # Files, unlike pipes, do not wake this process while the job is being timed.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.monotonic()
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
            env={**os.environ, **(variables or {})},
            cwd=folder,
            start_new_session=True,
        )
        try:
            _wait(process, time_limit)
        finally:
            seconds = time.monotonic() - start
            if unfinished := process.poll() is None:
                _end(process)
        status = process.returncode if process.returncode >= 0 else 128 - process.returncode
        output.seek(0)
        errors.seek(0)
        printed = (file.read().decode(errors="replace") for file in (output, errors))
        return Outcome(status, unfinished, seconds, *printed)
