"""The page of a scaling study."""

from collections.abc import Callable, Sequence
from operator import attrgetter

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cafetto import text
from cafetto.report import plots as style
from cafetto.report.markup import Content, notice, remark, section, table, tag
from cafetto.report.page import Part, machine_section
from cafetto.report.plots import Plots
from cafetto.study import scaling
from cafetto.study.results import Study
from cafetto.study.scaling import Point

Curves = Sequence[Sequence[Point]]

# The attribute of a point, the panel's title, and the definition.
_EFFICIENCIES = (
    (
        "efficiency",
        "Against the smallest run",
        "work per second and image, over that of the same strategy on the fewest images, as in "
        "the lattice Boltzmann and OpenCoarrays papers.",
    ),
    (
        "serial_efficiency",
        "Against the best serial run",
        "the serial time over the number of images times the parallel time, for the same work, as "
        "in the Sweep3D paper. The fastest run on one image is the serial one.",
    ),
    (
        "doubling_efficiency",
        "For each doubling",
        "work per second and image, over that on half as many images, as in the paper on FFT, "
        "multigrid and MHD. A transform's work grows as N log N.",
    ),
)


def _has(curves: Curves, attribute: str) -> bool:
    return any(getattr(point, attribute) is not None for curve in curves for point in curve)


def _draw(
    axes: Axes,
    curves: Curves,
    value: Callable[[Point], float | None],
    title: str,
    spread: bool = False,
) -> None:
    for index, curve in enumerate(curves):
        colour = style.COLOURS[index % len(style.COLOURS)]
        marker = style.MARKERS[index % len(style.MARKERS)]
        for crowded in (False, True):
            known = [
                (p, y) for p in curve if p.oversubscribed == crowded and (y := value(p)) is not None
            ]
            if not known:
                continue
            points, values = zip(*known, strict=True)
            lows, highs = ([pick(point.times) for point in points] for pick in (min, max))
            axes.errorbar(
                [point.case.images for point in points],
                values,
                yerr=style.whiskers(values, lows, highs) if spread else None,
                color=colour,
                marker=marker,
                markerfacecolor="white" if crowded else colour,
                linestyle="none" if crowded else "-",
                elinewidth=0.8,
                label=style.plain(curve[0].label) + " (oversubscribed)" * crowded,
            )
    axes.set_title(title)
    shown = (point for curve in curves for point in curve if value(point) is not None)
    style.image_axis(axes, (point.case.images for point in shown))


def _speed(study: Study, curves: Curves) -> Figure:
    figure, (time, rate) = style.panels(2, height=3.3)
    _draw(time, curves, attrgetter("seconds"), "Time of a run", spread=True)
    _draw(
        rate,
        curves,
        attrgetter("rate"),
        style.plain(f"{study.work_unit or 'work'} per second".capitalize()),
    )
    fair = [point for curve in curves for point in curve if not point.oversubscribed]
    if fair:
        base = min(fair, key=lambda point: (point.case.images, -point.rate))
        ends = [base.case.images, max(point.case.images for point in fair)]
        rate.plot(
            ends, [base.rate_per_image * n for n in ends], ":", color=style.GREY, label="ideal"
        )
    if study.plan.scaling == "strong":
        style.logarithmic(time, "y", text.short_duration)
    else:
        style.from_zero(time, text.short_duration)
    style.logarithmic(rate, "y", text.metric)
    style.common_legend(figure)
    return figure


def _comparison(curves: Curves) -> Figure:
    """For a study on a single number of images."""
    points = [curve[0] for curve in curves]
    figure, (time, spent) = style.panels(2, height=0.7 + 0.32 * len(points))
    rows = range(len(points))
    colours = [style.COLOURS[row % len(style.COLOURS)] for row in rows]
    medians = [point.seconds for point in points]
    lows, highs = ([pick(point.times) for point in points] for pick in (min, max))
    time.barh(rows, medians, 0.6, xerr=style.whiskers(medians, lows, highs), color=colours)
    spent.barh(rows, [100 * (point.communication or 0) for point in points], 0.6, color=colours)
    labels = [style.plain(p.label, 40) + " (oversubscribed)" * p.oversubscribed for p in points]
    time.set(title="Time of a run", xlabel="seconds", yticks=rows, yticklabels=labels)
    spent.set(
        title="Share of communication", xlabel="%", yticks=[], visible=_has(curves, "communication")
    )
    for axes in (time, spent):
        axes.invert_yaxis()
        axes.grid(False, axis="y")
    return figure


def _ratios(curves: Curves, wanted: Sequence[tuple[str, str]]) -> Figure:
    figure, all_axes = style.panels(len(wanted))
    for axes, (attribute, title) in zip(all_axes, wanted, strict=True):
        _draw(axes, curves, attrgetter(attribute), title)
        if attribute != "communication":
            axes.axhline(1, color=style.GREY, linestyle=":")
        style.from_zero(axes, style.share, 0.01 if attribute == "communication" else 1)
    style.common_legend(figure)
    return figure


def _plot_sections(study: Study, curves: Curves, plots: Plots) -> list[Content]:
    spread = remark("Medians of the repeats. The whiskers reach from the fastest to the slowest.")
    if len({point.case.images for curve in curves for point in curve}) == 1:
        return [
            section("Speed", plots.show("speed", "Time by strategy", _comparison(curves)), spread)
        ]
    sections: list[Content] = [
        section("Speed", plots.show("speed", "Time and rate", _speed(study, curves)), spread)
    ]
    if known := [entry for entry in _EFFICIENCIES if _has(curves, entry[0])]:
        figure = _ratios(curves, [entry[:2] for entry in known])
        definitions = [remark(tag("b", title, ": "), definition) for _, title, definition in known]
        sections.append(
            section(
                "Parallel efficiency", plots.show("efficiency", "Efficiencies", figure), definitions
            )
        )
    shares = [
        ("communication", "Share of the time in communication"),
        ("against_mpi", "Time against MPI's"),
    ]
    if shares := [entry for entry in shares if _has(curves, entry[0])]:
        sections.append(
            section(
                "Communication",
                plots.show("communication", "Cost of communication", _ratios(curves, shares)),
            )
        )
    return sections


def build(study: Study, plots: Plots) -> Part:
    curves = scaling.curves(study)
    notices = [
        notice(heading, ":", tag("pre", run.command, "\n", run.failure))
        for heading, run in scaling.failures(study)
    ]
    if (left := study.plan.run_count() - len(study.runs)) > 0:
        notices.append(
            notice(f"The study lacks {text.counted(left, 'run')}. Its command resumes it.")
        )
    if any(run.oversubscribed for run in study.runs):
        notices.append(
            notice("Oversubscribed runs, with more images than cores, have no efficiency.")
        )
    body = [
        notices,
        _plot_sections(study, curves, plots) if curves else None,
        section("Figures", table(scaling.rows(study), scaling.ALIGNMENT)),
        machine_section(study.machine, ["Command", study.command]),
    ]
    subtitle = f"{text.counted(len(study.runs), 'run')}; {study.machine.processor}"
    return Part(scaling.title(study), subtitle, body, scaling.summary(study))
