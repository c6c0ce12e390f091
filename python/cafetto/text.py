"""Words, numbers and users' text, as studies and reports show them."""

from collections.abc import Sequence

from cafetto import units


def three_digits(value: float) -> str:
    return f"{value:,.0f}" if 999.5 <= abs(value) < 1e15 else f"{value:.3g}"


def _scaled(value: float, steps: Sequence[tuple[float, str]]) -> str:
    factor, unit = next((pair for pair in steps if abs(value) >= pair[0] * 0.9995), steps[-1])
    return f"{three_digits(value / factor)} {unit}".rstrip()


def duration(seconds: float) -> str:
    return units.seconds(seconds).replace("us", "µs")


def short_duration(seconds: float) -> str:
    """Without trailing zeros, for an axis."""
    number, unit = duration(seconds).split()
    return f"{float(number):g} {unit}"


def size(byte_count: float) -> str:
    return _scaled(
        byte_count, [(2**40, "TiB"), (2**30, "GiB"), (2**20, "MiB"), (1024, "KiB"), (1, "B")]
    )


def metric(value: float, unit: str = "") -> str:
    prefixes = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k"), (1, "")]
    return _scaled(value, [(factor, prefix + unit) for factor, prefix in prefixes])


def percent(share: float | None) -> str:
    if share is None:
        return "-"
    return f"{share:.1%}" if 0 < abs(share) < 0.0995 else f"{share:.0%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def ranges(numbers: Sequence[int], most: int = 8) -> str:
    """Ascending numbers as "1-3, 7"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    shown = [str(first) if first == last else f"{first}-{last}" for first, last in runs[:most]]
    return ", ".join(shown + ["..."] * (len(runs) > most))


def printable(text: str) -> str:
    """Users' text on one line, with nothing that a terminal would act on."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def table(rows: Sequence[Sequence[str]], alignment: str) -> str:
    """`alignment` has a < or a > for each column."""
    cells = [[printable(cell) for cell in row] for row in rows]
    return units.table(cells, left=[i for i, side in enumerate(alignment) if side == "<"])
