"""Plots of microbenchmarks. An implementation has the same colour in all."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cafetto import text
from cafetto.bench.results import Measurement
from cafetto.report import plots as style

_LOOKS = {
    "cafetto": ("Cafetto", style.COLOURS[0], "o"),
    "cafetto-lto": ("Cafetto with -flto", style.COLOURS[5], "D"),
    "mpi": ("MPI", style.COLOURS[1], "s"),
    "opencoarrays": ("OpenCoarrays", style.COLOURS[3], "^"),
    "floor": ("hardware floor", style.GREY, "|"),
}


def title_of(implementation: str) -> str:
    return _look(implementation)[0]


def _look(implementation: str) -> tuple[str, str, str]:
    return _LOOKS.get(implementation, (implementation, style.COLOURS[2], "v"))


def by(
    key: Callable[[Measurement], str], items: Iterable[Measurement]
) -> dict[str, list[Measurement]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def _figures(item: Measurement, bandwidth: bool) -> list[float]:
    """The median and the two extremes."""
    times = [item.median, item.min, item.max]
    if bandwidth and item.bytes_per_second:
        return [item.bytes_per_second * item.median / time for time in times]
    return times


def _scale(axes: Axes, which: str, bandwidth: bool) -> None:
    show = (lambda rate: text.metric(rate, "B/s")) if bandwidth else text.short_duration
    style.logarithmic(axes, which, show)


def _meaning(bandwidth: bool) -> str:
    return "bandwidth (more is better)" if bandwidth else "time (less is better)"


def _curves(axes: Axes, items: Sequence[Measurement], bandwidth: bool) -> None:
    for name, curve in by(lambda item: item.implementation, items).items():
        curve.sort(key=lambda item: item.bytes)
        middle, *extremes = np.array([_figures(item, bandwidth) for item in curve]).T
        sizes = [item.bytes for item in curve]
        label, colour, marker = _look(name)
        front = 2 + (name == "cafetto")
        axes.plot(
            sizes, middle, color=colour, marker=marker, label=style.plain(label), zorder=front
        )
        axes.fill_between(sizes, *extremes, color=colour, alpha=0.18, linewidth=0)
    style.ticks_at(axes, (item.bytes for item in items), text.size, most=4)


def over_sizes(
    tests: Mapping[str, Sequence[Measurement]], bandwidth: bool = False, same_scale: bool = False
) -> Figure:
    """A panel for each test, whose measurements all have a size."""
    columns = 2 if len(tests) == 4 else 3
    figure, all_axes = style.panels(len(tests), columns, 2.3 if len(tests) > 3 else 2.8)
    for index, (axes, (test, items)) in enumerate(zip(all_axes, tests.items(), strict=True)):
        _curves(axes, items, bandwidth)
        if same_scale:
            everywhere = [_figures(item, bandwidth) for found in tests.values() for item in found]
            axes.update_datalim([(items[0].bytes, pick(everywhere)) for pick in (np.min, np.max)])
        _scale(axes, "y", bandwidth)
        axes.set(
            title=style.plain(test, 38),
            xlabel="message size" if index + columns >= len(tests) else "",
            ylabel="" if index % columns else _meaning(bandwidth),
        )
    style.common_legend(figure)
    return figure


def _rows(axes: Axes, labels: Sequence[str]) -> None:
    axes.set_yticks(range(len(labels)), [style.plain(label, 50) for label in labels])
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)


def side_by_side(tests: Mapping[str, Sequence[Measurement]], bandwidth: bool) -> Figure:
    """A row for each test, with a mark for each implementation."""
    figure, (axes,) = style.panels(1, height=0.4 + 0.27 * len(tests))
    figure.set_figwidth(9)
    for row, items in enumerate(tests.values()):
        for item in items:
            label, colour, marker = _look(item.implementation)
            middle, *extremes = _figures(item, bandwidth)
            axes.plot(extremes, [row, row], color=colour, alpha=0.3, linewidth=4)
            axes.plot(
                middle,
                row,
                marker,
                color=colour,
                markersize=7,
                label=style.plain(label),
                zorder=3 + (item.implementation == "cafetto"),
            )
    _rows(axes, list(tests))
    _scale(axes, "x", bandwidth)
    axes.set_xlabel(_meaning(bandwidth))
    style.common_legend(figure)
    return figure


def ratios(groups: Mapping[str, Mapping[str, Sequence[float]]]) -> Figure:
    """For each peer a panel, and in it each group's times over the peer's."""
    names = list(dict.fromkeys(group for known in groups.values() for group in known))
    figure, all_axes = style.panels(len(groups), height=0.7 + 0.3 * len(names))
    for axes, (peer, known) in zip(all_axes, groups.items(), strict=True):
        for group, values in known.items():
            row = names.index(group)
            spread = np.linspace(-0.25, 0.25, len(values) + 2)[1:-1]
            axes.plot(
                values,
                row + spread,
                ".",
                color=style.COLOURS[0],
                alpha=0.45,
                label="one test and size",
            )
            axes.plot(
                np.median(values),
                row,
                "|",
                color="black",
                markersize=15,
                markeredgewidth=2,
                label="median",
            )
        axes.axvline(1, color=_look(peer)[1])
        _rows(axes, names)
        style.logarithmic(axes, "x", lambda ratio: f"{ratio:.3g}")
        axes.set_xlabel(f"Cafetto's time over that of {title_of(peer)} (less is better)")
    style.common_legend(figure)
    return figure
