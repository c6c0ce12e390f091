"""Figures and tables as the terminal shows them."""

from collections.abc import Sequence


def _digits(value: float) -> str:
    return f"{value:.0f}" if value >= 99.95 else f"{value:#.3g}"


def seconds(value: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("us", 1e-6)):
        if value >= 0.9995 * size:
            return f"{_digits(value / size)} {unit}"
    return f"{_digits(value * 1e9)} ns" if value else "0 s"


def rate(bytes_per_second: float) -> str:
    if bytes_per_second >= 1e9:
        return f"{_digits(bytes_per_second / 1e9)} GB/s"
    return f"{_digits(bytes_per_second / 1e6)} MB/s"


def size(count: int) -> str:
    for unit, shift in (("MiB", 20), ("KiB", 10)):
        if count >> shift:
            return f"{count / (1 << shift):.4g} {unit}"
    return f"{count} B"


def without_empty_columns(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """The first row is the heading."""
    used = [i for i in range(len(rows[0])) if any(row[i] for row in rows[1:])]
    return [[row[i] for i in used] for row in rows]


def table(rows: Sequence[Sequence[str]], left: Sequence[int] = (0,)) -> str:
    """Columns are aligned to the right, except those in `left`."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if column in left else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    )
