"""Says on standard error how far a long command has come."""

import shutil
import sys
import time


class Progress:
    """One line that is rewritten on a terminal, and a line per step elsewhere."""

    def __init__(self, total: int, done: int = 0, quiet: bool = False) -> None:
        self._total = total
        self._first = self._done = done
        self._quiet = quiet
        self._start = time.monotonic()
        self._rewrites = sys.stderr.isatty() and not quiet

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        self._clear()

    def step(self, label: str) -> None:
        """Announces the step that starts now."""
        line = f"[{self._done + 1}/{self._total}] {label}"
        if self._done > self._first:
            each = (time.monotonic() - self._start) / (self._done - self._first)
            left = each * max(self._total - self._done, 1)
            line += f" ({left:.0f} s left)" if left < 120 else f" ({left / 60:.0f} min left)"
        self._done += 1
        self._clear()
        if self._rewrites:
            print(
                line[: shutil.get_terminal_size().columns - 1], end="", file=sys.stderr, flush=True
            )
        elif not self._quiet:
            print(line, file=sys.stderr, flush=True)

    def note(self, message: str) -> None:
        """Prints a line that stays, even when quiet."""
        self._clear()
        print(message, file=sys.stderr, flush=True)

    def _clear(self) -> None:
        if self._rewrites:
            print("\r\033[K", end="", file=sys.stderr, flush=True)
