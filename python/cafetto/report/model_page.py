"""The page of a model's predictions. Whatever is a projection says so, in plots and in tables."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cafetto import text, units
from cafetto.model.results import Fit, ModelResult, Parameter, Point, Series
from cafetto.model.summary import describe
from cafetto.report import plots as style
from cafetto.report.markup import Content, Markup, folded, remark, section, table, tag
from cafetto.report.page import Part, machine_section
from cafetto.report.plots import Plots

_PREDICTED, _MEASURED = style.COLOURS[:2]
_RANKED = 12


def _kind(point: Point) -> str:
    return "projection" if point.projection else "fit" if point.fitted else "prediction"


def _decomposition(point: Point) -> str:
    return "x".join(map(str, point.decomposition))


def _fits(fits: Sequence[Fit]) -> Figure:
    figure, all_axes = style.panels(len(fits), columns=2)
    for axes, fit in zip(all_axes, fits, strict=True):
        sizes, measured, predicted = np.array(
            sorted((p.bytes, p.measured, p.predicted) for p in fit.points), float
        ).T
        axes.plot(sizes, predicted, color=_PREDICTED, label="fitted")
        axes.plot(sizes, measured, "s", color=_MEASURED, label="measured")
        title = f"{fit.link}: {text.duration(fit.latency)}, {units.rate(fit.bandwidth)}"
        axes.set(title=style.plain(title), xlabel="message size")
        style.ticks_at(axes, (point.bytes for point in fit.points), text.size, most=5)
        style.logarithmic(axes, "y", text.short_duration)
    style.common_legend(figure)
    return figure


def _draw_predicted(axes: Axes, points: Sequence[Point], value: Callable[[Point], float]) -> None:
    # A projected point's dashes start at the point before it.
    reached = [
        p.projection or after.projection
        for p, after in zip(points, [*points[1:], points[-1]], strict=True)
    ]
    counts, values = np.array([(point.images, value(point)) for point in points]).T
    projected = np.array([point.projection for point in points])
    if projected.any():
        dashed = np.where(reached, values, np.nan)
        axes.plot(
            counts, dashed, "o--", color=_PREDICTED, markerfacecolor="white", label="projection"
        )
    if not projected.all():
        axes.plot(
            counts, np.where(projected, np.nan, values), "o-", color=_PREDICTED, label="predicted"
        )
    style.image_axis(axes, (point.images for point in points))


def _draw_measured(axes: Axes, known: Sequence[tuple[Point, float]]) -> None:
    for fitted, marker, label in (
        (True, "D", "measured, and used in the fit"),
        (False, "s", "measured"),
    ):
        if pairs := [(point.images, value) for point, value in known if point.fitted == fitted]:
            colour = style.COLOURS[2] if fitted else _MEASURED
            axes.plot(*zip(*pairs, strict=True), marker, color=colour, label=label)


def _series(series: Series) -> Figure:
    points = sorted(series.points, key=lambda point: point.images)
    figure, (time, efficiency, spent) = style.panels(3)
    _draw_predicted(time, points, lambda point: point.seconds)
    _draw_predicted(efficiency, points, lambda point: point.efficiency)
    _draw_predicted(spent, points, lambda point: point.communication_seconds / point.seconds)
    measured = [(point, point.measured_seconds) for point in points if point.measured_seconds]
    _draw_measured(time, measured)
    if points[0].efficiency == 1 and (base := points[0].measured_seconds):
        # Whatever the definition, efficiency goes as the first point's time over this one's.
        scale = base / points[0].seconds
        _draw_measured(efficiency, [(p, p.efficiency * scale * p.seconds / s) for p, s in measured])
    _draw_measured(
        spent,
        [
            (p, p.measured_communication_seconds / s)
            for p, s in measured
            if p.measured_communication_seconds is not None
        ],
    )
    if series.scaling == "strong":
        style.logarithmic(time, "y", text.short_duration)
    else:
        style.from_zero(time, text.short_duration)
    style.from_zero(efficiency, style.share, 1)
    style.from_zero(spent, style.share, 0.01)
    for axes, title in (
        (time, "Time"),
        (efficiency, "Efficiency"),
        (spent, "Share of communication"),
    ):
        axes.set_title(title)
    style.common_legend(figure)
    return figure


def _ranking(points: Sequence[Point]) -> Figure:
    figure, (axes,) = style.panels(1, height=0.6 + 0.26 * len(points))
    rows = range(len(points))
    times = np.array(
        [(p.seconds - p.communication_seconds, p.communication_seconds) for p in points]
    )
    axes.barh(rows, times[:, 0], 0.65, color="#b9d4c3", label="computing")
    axes.barh(rows, times[:, 1], 0.65, left=times[:, 0], color=_PREDICTED, label="communication")
    kind = "projection" if any(point.projection for point in points) else "prediction"
    axes.set(yticks=rows, yticklabels=list(map(_decomposition, points)), xlabel=f"seconds ({kind})")
    axes.invert_yaxis()
    axes.grid(False, axis="y")
    style.common_legend(figure)
    return figure


def _point_table(points: Sequence[Point]) -> Markup:
    rows = [
        [
            "Images",
            "Decomposition",
            "Time",
            "Communication",
            "Efficiency",
            "Measured",
            "Error",
            "Kind",
        ]
    ]
    rows += (
        [
            f"{point.images:,}",
            _decomposition(point),
            text.duration(point.seconds),
            text.percent(point.communication_seconds / point.seconds),
            text.percent(point.efficiency),
            text.duration(point.measured_seconds) if point.measured_seconds else "-",
            "-" if point.error is None else f"{point.error:+.1%}",
            _kind(point),
        ]
        for point in points
    )
    return table(rows, ">>>>>>><")


def _series_section(series: Series, plots: Plots) -> Markup:
    tested = [point for point in series.points if point.error is not None and not point.fitted]
    errors = np.abs([point.error or 0 for point in tested])
    verdict = None
    if tested:
        verdict = tag(
            "p",
            f"Against {text.counted(len(tested), 'measurement')} that the fit has not seen, "
            f"the model is off by {text.percent(errors.mean())} on average, and by "
            f"{text.percent(errors.max())} at most.",
        )
    return section(
        series.title,
        verdict,
        plots.show(series.title, f"Model of {series.title}", _series(series)),
        remark(
            f"{series.scaling.capitalize()} scaling. Efficiency is {series.efficiency_definition}."
        ),
        folded("Figures", _point_table(series.points)),
    )


def _parameter_row(parameter: Parameter) -> list[Content]:
    show = {"s": text.duration, "B/s": units.rate}.get(parameter.unit)
    value = show(parameter.value) if show else f"{parameter.value:.6g} {parameter.unit}"
    origin = tag("b", parameter.origin) if parameter.origin == "assumed" else parameter.origin
    return [parameter.name, value, origin]


def build(result: ModelResult, plots: Plots) -> Part:
    body: list[Content] = [_series_section(series, plots) for series in result.series]
    if result.ranking:
        chart = plots.show(
            "ranking", "Decompositions, best first", _ranking(result.ranking[:_RANKED])
        )
        heading = f"Decompositions of {text.counted(result.ranking[0].images, 'image')}, best first"
        body.append(section(heading, chart, folded("Figures", _point_table(result.ranking))))
    if result.fits:
        body.append(
            section(
                "Latency and bandwidth",
                plots.show("fits", "Measured against fitted times", _fits(result.fits)),
            )
        )
    rows: list[Sequence[Content]] = [
        ["Parameter", "Value", "Origin"],
        *map(_parameter_row, result.parameters),
    ]
    body.append(section("Parameters", table(rows, "<><"), map(remark, result.notes)))
    body.append(machine_section(result.machine))
    subtitle = "A projection goes beyond the sizes at which the parameters were measured or fitted."
    return Part(
        f"Model of {result.subject}", subtitle, body, text.printable_lines(describe(result))
    )
