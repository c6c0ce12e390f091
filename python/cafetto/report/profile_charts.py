"""A profile's charts. Images are grouped so that a chart's size is bounded."""

import math
from collections import defaultdict
from statistics import fmean

import numpy as np
from matplotlib import colors, ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from cafetto import text
from cafetto.report.markup import Content, remark
from cafetto.report.plots import GREY, Plots
from cafetto.report.profile import Image, Profile
from cafetto.report.profile_page import Charts
from cafetto.report.timeline import resampled

_MOST_GROUPS, _MOST_LABELLED, _MOST_ROWS, _COLUMNS = 128, 6, 32, 240
_COLOURS = {"computing": "#b9d4c3", "transfer": "#1f6fb5", "waiting": "#e8892b"}  # as in page.css
_SHADES = colors.LinearSegmentedColormap.from_list("traffic", ["#d6e6f4", "#083a6e"])


def _panel(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure((width, height), layout="constrained")
    return figure, figure.add_subplot()


def _group_size(profile: Profile, most: int) -> int:
    return math.ceil(profile.image_count / most)


def _grouped(profile: Profile, most: int) -> dict[range, list[Image]]:
    """Each run of image numbers, and those of its images that have a profile."""
    count, size = profile.image_count, _group_size(profile, most)
    members = defaultdict(list)
    for image in profile.images:
        members[(image.number - 1) // size].append(image)
    return {
        range(first + 1, min(first + size, count) + 1): members[first // size]
        for first in range(0, count, size)
    }


def _mark_images(axis: Axis, count: int) -> None:
    step = 1 << max((count - 1).bit_length() - (3 if count < 10_000 else 2), 0)
    axis.set_ticks(sorted({1, *range(step, count + 1, step)}))
    axis.set_major_formatter(ticker.StrMethodFormatter("{x:.0f}"))
    axis.grid(False)


def _mark_times(axis: Axis) -> None:
    axis.set_major_formatter(ticker.FuncFormatter(lambda value, _: text.short_duration(value)))


def traffic(profile: Profile) -> Figure:
    """The profile must have flows."""
    count, size = profile.image_count, _group_size(profile, _MOST_GROUPS)
    side = math.ceil(count / size)
    cells = np.zeros((side, side))
    for (source, target), amount in profile.flows.items():
        cells[(source - 1) // size, (target - 1) // size] += amount
    most = cells.max()
    # Small differences must not look large, so the scale covers at least a factor of 16.
    scale = colors.LogNorm(min(cells[cells > 0].min(), most / 16), most)
    figure, axes = _panel(5, 4.1)
    end = side * size + 0.5
    picture = axes.imshow(
        cells, _SHADES, scale, interpolation="nearest", extent=(0.5, end, end, 0.5)
    )
    axes.set(
        xlim=(0.5, count + 0.5), ylim=(count + 0.5, 0.5), xlabel="to image", ylabel="from image"
    )
    axes.spines[:].set_visible(True)
    for axis in (axes.xaxis, axes.yaxis):
        _mark_images(axis, count)
    if count <= _MOST_LABELLED:
        for (source, target), amount in profile.flows.items():
            ink = "white" if scale(float(amount)) > 0.45 else "black"
            axes.text(
                target, source, text.size(amount), color=ink, size=8, ha="center", va="center"
            )
    key = figure.colorbar(picture, shrink=0.6)
    marks = [scale.inverse(level) for level in (0.0, 0.5, 1.0)]
    key.set_ticks(marks, labels=[text.size(mark) for mark in marks])
    key.minorticks_off()
    return figure


def balance(profile: Profile) -> Figure:
    # A mean would hide the one image that all others wait for.
    busiest = {
        numbers: max(members, key=lambda image: image.spent["computing"])
        for numbers, members in _grouped(profile, _MOST_GROUPS).items()
        if members
    }
    middles = [(numbers[0] + numbers[-1]) / 2 for numbers in busiest]
    widths = [len(numbers) * (0.8 if profile.image_count <= 64 else 1) for numbers in busiest]
    figure, axes = _panel(5, 4.1)
    below = np.zeros(len(busiest))
    for category, colour in _COLOURS.items():
        seconds = [image.spent[category] for image in busiest.values()]
        axes.bar(middles, seconds, widths, below, color=colour, rasterized=True)
        below += seconds
    mean = fmean(image.spent["computing"] for image in profile.images)
    axes.axhline(mean, color="black", linestyle="--", linewidth=1)
    axes.set(
        xlim=(0.5, profile.image_count + 0.5), ylim=(0, max(below.max(), 1e-9)), xlabel="image"
    )
    _mark_images(axes.xaxis, profile.image_count)
    _mark_times(axes.yaxis)
    return figure


def timeline(profile: Profile) -> Figure:
    groups, end = _grouped(profile, _MOST_ROWS), max(profile.seconds, 1e-9)
    figure, axes = _panel(10.6, 0.4 + len(groups) * min(max(2 / len(groups), 0.16), 0.45))
    edges = np.linspace(0, end, _COLUMNS + 1)
    for row, members in enumerate(groups.values()):
        if not members:
            axes.text(0, row, " no profile", color=GREY, va="center")
            continue
        each = [resampled(image, end / _COLUMNS, _COLUMNS) for image in members]
        mean = {key: np.mean([shares[key] for shares in each], axis=0) for key in each[0]}
        areas = {
            "computing": mean["running"],
            "waiting": mean["transfer"] + mean["waiting"],
            "transfer": mean["transfer"],
        }
        floor = row + 0.46
        for category, shares in areas.items():
            tops, colour = floor - 0.92 * shares, _COLOURS[category]
            axes.stairs(tops, edges, baseline=floor, fill=True, color=colour, rasterized=True)
    axes.set_yticks(range(len(groups)), [text.ranges(numbers) for numbers in groups])
    axes.set(xlim=(0, end), ylim=(len(groups) - 0.5, -0.5), ylabel="image")
    axes.grid(False)
    _mark_times(axes.xaxis)
    return figure


def draw(profile: Profile, plots: Plots) -> Charts:
    size = _group_size(profile, _MOST_GROUPS)
    matrix: Content = None
    if profile.flows:
        matrix = [
            plots.show("traffic", "Bytes sent between images", traffic(profile)),
            remark(
                f"A cell sums {size} by {size} images. " * (size > 1), "The shades are logarithmic."
            ),
        ]
    bars = [
        plots.show("balance", "Each image's time", balance(profile)),
        remark(
            "The dashed line is the mean computing time. ",
            f"A bar shows the busiest of {size} images." * (size > 1),
        ),
    ]
    rows = plots.show("timeline", "What the images did over time", timeline(profile))
    return Charts(matrix, bars, rows)
