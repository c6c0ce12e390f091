"""What all plots share: their look, their axes, and their way into the page and into files."""

import base64
import io
import math
import re
import textwrap
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib import ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from cafetto import files, text
from cafetto.report.markup import Markup, tag

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#333333")
MARKERS = ("o", "s", "^", "D", "v", "P")
GREY = "#7b8794"
_WIDTH = 10.6  # inches

matplotlib.rcdefaults()
matplotlib.rcParams.update(
    {
        "font.size": 9,
        "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
        "svg.fonttype": "none",
        "svg.hashsalt": "cafetto",
        "axes.titlesize": 9.5,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": GREY,
        "axes.grid": True,
        "axes.axisbelow": True,
        "grid.color": "#e6e9ed",
        "legend.frameon": False,
        "lines.markersize": 4.5,
        "xtick.color": GREY,
        "ytick.color": GREY,
        "xtick.labelcolor": "#333333",
        "ytick.labelcolor": "#333333",
    }
)
# The browser draws the text, with whatever font has the letters.
warnings.filterwarnings("ignore", "Glyph .* missing from")


def plain(words: str, width: int = 60) -> str:
    """Users' text, which matplotlib must not take for a formula or a hidden label."""
    lines = textwrap.wrap(text.printable(words), width, max_lines=3, placeholder="...")
    return re.sub("^_", " _", "\n".join(lines).replace("$", r"\$"))


def panels(count: int, columns: int = 3, height: float = 3.0) -> tuple[Figure, list[Axes]]:
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure((_WIDTH if count > 1 else 7.5, rows * height + 0.3), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, i + 1) for i in range(count)]


def _label_with(axis: Axis, show: Callable[[float], str]) -> None:
    axis.set_major_formatter(ticker.FuncFormatter(lambda value, _: show(value)))
    axis.set_minor_locator(ticker.NullLocator())


def logarithmic(axes: Axes, which: str, show: Callable[[float], str]) -> None:
    """Makes the axis "x" or "y" logarithmic. Call it after drawing."""
    axes.set(**{f"{which}scale": "log"})
    axis = axes.xaxis if which == "x" else axes.yaxis
    low, high = axis.get_view_interval()
    decades = math.log10(high / low)
    if decades < 0.8:
        axis.set_major_locator(ticker.MaxNLocator(5))
    else:
        steps = (1, 2, 5) if decades < 2 else (1,)
        axis.set_major_locator(ticker.LogLocator(subs=steps, numticks=9))
    _label_with(axis, show)


def from_zero(axes: Axes, show: Callable[[float], str], at_least: float = 0) -> None:
    """A linear y axis. Call it after drawing."""
    axes.set_ylim(0, 1.08 * max(axes.dataLim.ymax, at_least, 1e-30))
    _label_with(axes.yaxis, show)


def share(value: float) -> str:
    return f"{100 * value:.4g}%"


def ticks_at(
    axes: Axes, values: Iterable[int], show: Callable[[float], str], most: int = 5
) -> None:
    """A logarithmic x axis, marked at some of the values that were measured."""
    descending = sorted(set(values), reverse=True)
    gap = math.log(descending[0] / descending[-1]) / most * 1.001
    marks = descending[:1]
    for value in descending[1:]:
        if math.log(marks[-1] / value) >= gap:
            marks.append(value)
    axes.set_xscale("log")
    axes.set_xticks(marks[::-1])
    _label_with(axes.xaxis, show)


def image_axis(axes: Axes, counts: Iterable[int]) -> None:
    ticks_at(axes, counts, lambda value: f"{value:,.0f}")
    axes.set_xlabel("images")


def whiskers(middles: Sequence[float], lows: Sequence[float], highs: Sequence[float]) -> np.ndarray:
    """A range in the form that errorbar takes."""
    return np.asarray(np.abs(np.subtract([lows, highs], middles)))


def common_legend(figure: Figure) -> None:
    """One legend for all panels, above them."""
    entries: dict[str, Artist] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    if not entries:
        return
    letters = int(13 * figure.get_figwidth())
    widths = [8 + len(label) for label in entries]
    columns = len(entries) if sum(widths) <= letters else max(letters // max(widths), 1)
    room = 0.1 + 0.2 * math.ceil(len(entries) / columns)
    figure.set_figheight(figure.get_figheight() + room)
    figure.set_layout_engine("constrained", rect=(0, 0, 1, 1 - room / figure.get_figheight()))
    figure.legend(entries.values(), list(entries), loc="upper center", ncol=columns)


class Plots:
    """Turns figures into parts of the page, and saves them in the folders that the user named."""

    def __init__(self, folders: Mapping[str, Path | None], prefix: str) -> None:
        self._folders = {kind: folder for kind, folder in folders.items() if folder}
        self._prefix = prefix
        self._names: set[str] = set()

    def show(self, name: str, description: str, figure: Figure) -> Markup:
        stem = self._prefix + (re.sub("[^a-z0-9]+", "-", name.lower())[:60].strip("-") or "plot")
        while stem in self._names:
            stem += "+"
        self._names.add(stem)
        rendered = {}
        for kind in {"svg", *self._folders}:
            buffer = io.BytesIO()
            figure.savefig(buffer, format=kind, dpi=150, metadata={"Date": None})
            rendered[kind] = buffer.getvalue()
        for kind, folder in self._folders.items():
            folder.mkdir(parents=True, exist_ok=True)
            files.write_atomically(folder / f"{stem}.{kind}", rendered[kind])
        encoded = base64.b64encode(rendered["svg"]).decode()
        return tag("img", src=f"data:image/svg+xml;base64,{encoded}", alt=description)
