"""The page of the microbenchmarks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median

from cafetto import text, units
from cafetto.bench.results import BenchResult, Measurement
from cafetto.report import bench_plots
from cafetto.report.bench_plots import by, title_of
from cafetto.report.markup import Content, Markup, folded, notice, remark, section, table, tag
from cafetto.report.page import Part, machine_section
from cafetto.report.plots import GREY, Plots, plain

_PEERS = ("mpi", "opencoarrays")
_PANELS_IN_A_PLOT, _MOST_PANELS, _MOST_ROWS = 9, 27, 40
# The papers show these as bandwidths.
_BANDWIDTH_GROUPS = ("memory", "ring", "producer")
_TITLES = {
    "transfer": "Puts and gets",
    "sync": "Synchronization",
    "halo": "3-D halo swap",
    "memory": "Memory bandwidth",
    "ring": "Ring shift",
    "elements": "Contiguous against element-wise",
    "overlap": "Overlap of communication and computation",
    "producer": "Producer and consumer",
    "operations": "Collectives, atomics, locks, events and allocation",
}
_HEADLINES = {
    ("transfer", "put contiguous pairs=one sync=images"): "Put, then synchronize",
    ("halo", "halo put sync=images"): "3-D halo swap",
    ("operations", "co_sum"): "Sum over all images",
}


def _figure(value: float, unit: str) -> str:
    return text.duration(value) if unit == "s" else f"{value:.4g} {unit}"


def _name(item: Measurement) -> str:
    return f"{item.test}, {text.size(item.bytes)}" if item.bytes else item.test


def _ratios(result: BenchResult) -> dict[str, dict[str, list[float]]]:
    """By peer and group, Cafetto's times over the peer's."""
    times = {
        (m.implementation, m.group, m.test, m.bytes): m.median
        for m in result.measurements
        if m.unit == "s"
    }
    ratios: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for peer in _PEERS:
        for (name, group, test, size), ours in times.items():
            if name == "cafetto" and (theirs := times.get((peer, group, test, size))):
                ratios[peer][group].append(ours / theirs)
    return ratios


def _measurement_table(items: Sequence[Measurement]) -> Markup:
    def cell(item: Measurement | None) -> Content:
        if item is None:
            return "-"
        spread = f"{_figure(item.min, item.unit)} to {_figure(item.max, item.unit)}"
        return [_figure(item.median, item.unit), tag("span", f" ({spread})", class_="place")]

    names = list(by(lambda item: item.implementation, items))
    rows: list[Sequence[Content]] = [["Test", *map(title_of, names), "Cafetto's bandwidth"]]
    for test, rivals in by(_name, items).items():
        found = {item.implementation: item for item in rivals}
        rate = found["cafetto"].bytes_per_second if "cafetto" in found else None
        rows.append(
            [test, *(cell(found.get(name)) for name in names), units.rate(rate) if rate else "-"]
        )
    return table(rows, "<".ljust(len(rows[0]), ">"))


def _is_curve(items: Sequence[Measurement]) -> bool:
    sizes = {item.bytes for item in items}
    return len(sizes) > 1 and 0 not in sizes


def _group_plots(group: str, items: Sequence[Measurement], plots: Plots) -> Iterator[Content]:
    tests = by(lambda item: item.test, (item for item in items if item.unit == "s"))
    bandwidth = group in _BANDWIDTH_GROUPS and all(item.bytes_per_second for item in items)
    curves = [(test, found) for test, found in tests.items() if _is_curve(found)]
    if len(curves) > _MOST_PANELS:
        yield remark(
            f"The plots show the {_MOST_PANELS} tests with the most sizes, and the table all."
        )
    curves = sorted(curves, key=lambda curve: -len({item.bytes for item in curve[1]}))[
        :_MOST_PANELS
    ]
    for first in range(0, len(curves), _PANELS_IN_A_PLOT):
        figure = bench_plots.over_sizes(
            dict(curves[first : first + _PANELS_IN_A_PLOT]),
            bandwidth,
            same_scale=group != "operations",
        )
        name = f"{group}-{first // _PANELS_IN_A_PLOT + 1}" if first else group
        yield plots.show(name, f"{group}, over the size of a message", figure)
    singles = by(
        _name, (item for found in tests.values() if not _is_curve(found) for item in found)
    )
    if singles:
        figure = bench_plots.side_by_side(dict(list(singles.items())[:_MOST_ROWS]), bandwidth)
        yield plots.show(f"{group}-tests", f"{group}, test by test", figure)


def _target_section(result: BenchResult) -> Markup:
    rows: list[Sequence[Content]] = [["Target", "Best", "Against", "Best", "Ratio", "Limit", ""]]
    rows += (
        [
            t.name,
            _figure(t.value, t.unit),
            t.against,
            _figure(t.reference, t.unit),
            f"{t.ratio:.3g}",
            f"{t.limit:.3g}",
            "met" if t.met else tag("b", "missed"),
        ]
        for t in result.targets
    )
    return section("Targets", table(rows, "<><>>><"))


def _setting(result: BenchResult) -> str:
    run = f"{text.counted(result.images, 'image')} on {text.counted(len(result.nodes), 'node')}"
    return f"{run}{', oversubscribed' * result.oversubscribed}; {result.machine.processor}"


def _overview(result: BenchResult, plots: Plots) -> Iterator[Content]:
    tests = {
        title: [m for m in result.measurements if (m.group, m.test, m.unit) == (*key, "s")]
        for key, title in _HEADLINES.items()
    }
    if shown := {title: items for title, items in tests.items() if _is_curve(items)}:
        figure = bench_plots.over_sizes(shown)
        figure.supxlabel(plain(_setting(result), 140), color=GREY, fontsize="medium")
        yield plots.show("headline", "Times over message size", figure)
    if ratios := _ratios(result):
        yield plots.show("overview", "Cafetto's times over its peers'", bench_plots.ratios(ratios))


def _summary(result: BenchResult, heading: str, warnings: Sequence[str]) -> str:
    lines = [heading, *warnings]
    for peer, groups in _ratios(result).items():
        medians = ", ".join(f"{group} {median(values):.2g}" for group, values in groups.items())
        lines.append(f"Median time over that of {title_of(peer)}: {medians}")
    if result.targets:
        lines.append(f"{sum(t.met for t in result.targets)} of {len(result.targets)} targets met")
    lines += (f"Failed: {failure.implementation}, {failure.test}" for failure in result.failures)
    return "\n".join(map(text.printable, lines))


def build(result: BenchResult, plots: Plots) -> Part:
    warnings = ["Oversubscribed: there were more images than cores."] * result.oversubscribed
    body: list[Content] = [
        [notice(warning) for warning in warnings],
        [
            notice(
                folded(f"{title_of(f.implementation)} failed in {f.test}", tag("pre", f.message))
            )
            for f in result.failures
        ],
        remark("Medians for one operation. Shades reach from the fastest sample to the slowest."),
        [remark(note) for note in result.notes],
        section("At a glance", overview) if (overview := list(_overview(result, plots))) else None,
        _target_section(result) if result.targets else None,
    ]
    for group, items in by(lambda item: item.group, result.measurements).items():
        title = _TITLES.get(group, group.capitalize())
        body.append(
            section(
                title,
                _group_plots(group, items, plots),
                folded("Figures", _measurement_table(items)),
            )
        )
    builds = (
        [title_of(name), build]
        for name, build in result.implementations.items()
        if name != "cafetto"
    )
    body.append(machine_section(result.machine, *builds, ["Command", result.command]))
    subtitle = _setting(result)
    return Part("Microbenchmarks", subtitle, body, _summary(result, subtitle, warnings))
