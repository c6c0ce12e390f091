"""The results as text."""

from cafetto import units
from cafetto.model.results import Fit, ModelResult, Parameter, Point, Series
from cafetto.model.scaling import spelt

RANKED = 8


def _value(parameter: Parameter) -> str:
    shown = {"s": units.seconds, "B/s": units.rate}.get(parameter.unit)
    return shown(parameter.value) if shown else f"{parameter.value:.4g} {parameter.unit}".rstrip()


def parameter_table(subject: str, parameters: list[Parameter]) -> str:
    rows = [[item.name, _value(item), item.origin] for item in parameters]
    return units.table([[subject, "", ""], *rows], left=(0, 2))


def _fit_line(fit: Fit) -> str:
    worst = max(abs(point.predicted / point.measured - 1) for point in fit.points)
    return f"The fit of the {fit.link} link to {len(fit.points)} sizes is at most {worst:.0%} off."


def _point_table(points: list[Point]) -> str:
    rows = [["images", "decomposition", "time", "communication", "efficiency"]]
    rows[0] += ["measured", "error", "kind"]
    for point in points:
        rows.append(
            [
                str(point.images),
                spelt(point.decomposition),
                units.seconds(point.seconds),
                f"{point.communication_seconds / point.seconds:.1%}",
                f"{point.efficiency:.3f}",
                units.seconds(point.measured_seconds) if point.measured_seconds else "",
                "" if point.error is None else f"{point.error:+.1%}",
                "projection" if point.projection else "fit" if point.fitted else "prediction",
            ]
        )
    rows = units.without_empty_columns(rows)
    return units.table(rows, left=(len(rows[0]) - 1,))


def _series_text(series: Series) -> str:
    lines = [series.title, f"Efficiency is {series.efficiency_definition}."]
    lines.append(_point_table(series.points))
    errors = [abs(p.error) for p in series.points if p.projection and p.error is not None]
    if errors:
        mean = sum(errors) / len(errors)
        lines.append(f"Error of the projections: mean {mean:.0%}, largest {max(errors):.0%}")
    return "\n".join(lines)


def describe(result: ModelResult) -> str:
    parts = [parameter_table(result.subject, result.parameters)]
    parts.append("\n".join(map(_fit_line, result.fits)))
    parts += map(_series_text, result.series)
    if result.ranking:
        count = len(result.ranking)
        heading = f"Decompositions, best first ({min(count, RANKED)} of {count})"
        parts.append(f"{heading}\n{_point_table(result.ranking[:RANKED])}")
    parts.append("\n".join(result.notes))
    return "\n\n".join(filter(None, parts))
