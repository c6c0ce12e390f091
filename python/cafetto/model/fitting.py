"""Relative least squares, after Sembritzki et al.: short and long times weigh the same."""

import itertools
from collections.abc import Sequence

import numpy as np

from cafetto.errors import Error
from cafetto.model.results import Fit, FitPoint


def relative_least_squares(rows: Sequence[Sequence[float]], times: Sequence[float]) -> list[float]:
    """The x >= 0 that minimizes the norm of rows . x / times - 1.

    With so few unknowns, trying each choice of those that are zero is exact and quick."""
    matrix = np.array(rows, dtype=float) / np.array(times, dtype=float)[:, None]
    scale = np.linalg.norm(matrix, axis=0)  # Seconds and seconds per byte lie far apart.
    usable = [int(column) for column in np.flatnonzero(scale)]
    best, least = np.zeros(len(scale)), float(len(times))
    for count in range(1, len(usable) + 1):
        for columns in map(list, itertools.combinations(usable, count)):
            x = np.zeros(len(scale))
            scaled = matrix[:, columns] / scale[columns]
            x[columns] = np.linalg.lstsq(scaled, np.ones(len(times)), rcond=None)[0]
            x[columns] /= scale[columns]
            residual = float(np.sum((matrix @ x - 1) ** 2))
            if np.all(x >= 0) and residual < least * (1 - 1e-9):
                best, least = x, residual
    return [float(value) for value in best]


def fit_link(link: str, timings: Sequence[tuple[int, float]]) -> Fit:
    """T = L + 2N/B, from pairs of N and T. N is what all images of a node send together."""
    if len({size for size, _ in timings}) < 2:
        raise Error(f"the ring shift on the {link} link was timed at fewer than two sizes")
    sizes, times = zip(*timings, strict=True)
    latency, slope = relative_least_squares([(1, 2 * size) for size in sizes], times)
    if slope == 0:
        raise Error(f"the times on the {link} link do not grow with the size: time larger messages")
    points = [FitPoint(size, time, latency + 2 * size * slope) for size, time in timings]
    return Fit(link, latency, 1 / slope, points)
