"""The results as text."""

from collections import defaultdict
from collections.abc import Iterator

from cafetto import units
from cafetto.bench.results import BenchResult, Measurement, Target


def _figure(value: float, unit: str) -> str:
    return (
        units.seconds(value) if unit == "s" else f"{value:.{0 if abs(value) >= 100 else 2}f} {unit}"
    )


def _with_spread(item: Measurement | None) -> str:
    if item is None:
        return "-"
    if len(item.samples) == 1:
        return _figure(item.median, item.unit)
    spread = (item.max - item.min) / 2 / abs(item.median) if item.median else 0
    return f"{_figure(item.median, item.unit)} {f'+-{spread:.0%}':>6}"


def _group_table(group: str, measurements: list[Measurement]) -> str:
    names = list(dict.fromkeys(item.implementation for item in measurements))
    tests: dict[tuple[str, int], dict[str, Measurement]] = defaultdict(dict)
    for item in measurements:
        tests[item.test, item.bytes][item.implementation] = item
    rows = [[group, "size", *names, "bandwidth", "cafetto/mpi"]]
    for (test, size), items in tests.items():
        ours, mpi = items.get("cafetto"), items.get("mpi")
        rows.append(
            [
                test,
                units.size(size) if size else "",
                *(_with_spread(items.get(name)) for name in names),
                units.rate(ours.bytes_per_second) if ours and ours.bytes_per_second else "",
                f"{ours.median / mpi.median:.2f}" if ours and mpi else "",
            ]
        )
    return units.table(units.without_empty_columns(rows))


def overlap_lines(measurements: list[Measurement]) -> Iterator[str]:
    """What doing both at once saves, as a share of the shorter, without the synchronization."""
    times = {(item.implementation, item.test): item.median for item in measurements}
    for (name, test), both in times.items():
        stem = test.removesuffix(" both")
        idle, *parts = (
            times.get((name, f"{stem} {p}")) for p in ("neither", "transfer", "compute")
        )
        net = [part - idle for part in parts if part and idle and part > idle]
        if idle and len(net) == len(parts):
            yield f"{stem}, {name}: {(sum(net) + idle - both) / min(net):.0%} overlaps"


def _target_table(targets: list[Target]) -> str:
    rows = [["target", "best", "against", "best", "ratio", "limit", ""]]
    rows += (
        [
            target.name,
            _figure(target.value, target.unit),
            target.against,
            _figure(target.reference, target.unit),
            f"{target.ratio:.3g}",
            f"{target.limit:.3g}",
            "met" if target.met else "MISSED",
        ]
        for target in targets
    )
    met = sum(target.met for target in targets)
    return f"{units.table(rows, left=(0, 2, 6))}\n{met} of {len(targets)} targets met"


def describe(result: BenchResult) -> str:
    nodes = f"{len(result.nodes)} node{'s' * (len(result.nodes) > 1)}"
    heading = [
        f"{result.images} images on {nodes}; {result.machine.processor}",
        *(f"{name}: {text}" for name, text in result.implementations.items()),
        "Figures are medians for one operation, +- half the range of the samples.",
    ]
    parts = ["\n".join(heading)]
    groups: dict[str, list[Measurement]] = defaultdict(list)
    for item in result.measurements:
        groups[item.group].append(item)
    for group, items in groups.items():
        extra = overlap_lines(items) if group == "overlap" else ()
        parts.append("\n".join([_group_table(group, items), *extra]))
    if result.targets:
        parts.append(_target_table(result.targets))
    failures = (f"FAILED: {f.implementation}, {f.test}: {f.message}" for f in result.failures)
    parts.append("\n".join([*result.notes, *failures]))
    return "\n\n".join(filter(None, parts))
