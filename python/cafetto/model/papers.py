"""Holds the model against published weak scaling: it is fitted to the small runs of each table,
and predicts the large ones.

The times, in seconds, are those of the coarray versions in S. Garain, D. S. Balsara and J. Reid,
"Comparing Coarray Fortran (CAF) with MPI for several structured mesh PDE applications",
Journal of Computational Physics (2015), doi:10.1016/j.jcp.2015.05.020."""

import math
from dataclasses import dataclass

from cafetto.grids import Triple
from cafetto.model.costs import Cost
from cafetto.model.fitting import relative_least_squares
from cafetto.model.patterns import Halo, Multigrid, Pattern, Transpose
from cafetto.model.results import Parameter, Point, Series

NODE = 16  # assumed for both machines; the paper does not say
FIT_UP_TO = 512
# What each member of a cost is multiplied by.
COMMUNICATION_TERMS = {
    "copied_bytes": "s/B",
    "intra_rounds": "s",
    "intra_bytes": "s/B",
    "inter_rounds": "s",
    "inter_bytes": "s/B",
}


@dataclass(frozen=True)
class Table:
    """Each row has twice the cores of the one before, and twice the cells along the next axis."""

    number: str
    title: str
    pattern: Pattern
    first_cores: int
    first_cells: Triple
    total: str
    messaging: list[str]  # columns that are added up

    def rows(self) -> list[tuple[Triple, Cost, float, float]]:
        """The grid of images, the cost, the total time and the time spent on messages."""
        columns = [map(float, column.split()) for column in (self.total, *self.messaging)]
        rows = []
        for row, (total, *messaging) in enumerate(zip(*columns, strict=True)):
            x, y, z = (n << (row + 2 - axis) // 3 for axis, n in enumerate(self.first_cells))
            cores = self.first_cores << row
            a, b, c = (1 << (cores.bit_length() + 1 - axis) // 3 for axis in range(3))
            cells, grid = (x, y, z), (a, b, c)
            if isinstance(self.pattern, Transpose):  # one all-to-all, with equal shares
                cells, grid = (x * y * z // cores, 1, cores), (1, 1, cores)
            rows.append((grid, self.pattern.cost(cells, grid, NODE), total, sum(messaging)))
        return rows


_FFT = (Transpose(transforms=6), 16, (1024, 256, 256))
_MULTIGRID = (Multigrid(), 8, (128, 128, 128))
TABLES = [
    Table(
        "1a", "FFT on Darter", *_FFT,
        "13.28 13.61 14.80 13.69 14.77 15.53 15.98 17.34 20.59",
        ["1.59 2.26 2.97 4.09 4.62 5.02 6.60 7.67 11.07"],
    ),
    Table(
        "1b", "FFT on Blue Waters", *_FFT,
        "30.41 31.50 32.82 30.35 33.44 36.24 35.06 37.91 50.69 63.86",
        ["2.37 3.21 4.14 6.07 8.54 10.83 16.78 18.84 32.11 45.44"],
    ),
    Table(
        "2a", "multigrid on Darter", *_MULTIGRID,
        "0.79 0.79 0.84 1.27 1.34 1.40 2.31 2.47 2.61 4.40",
        ["0.07 0.07 0.08 0.13 0.18 0.22 0.34 0.47 0.51 0.81",
         "0.18 0.18 0.20 0.32 0.31 0.33 0.59 0.57 0.63 1.07"],
    ),
    Table(
        "2b", "multigrid on Blue Waters", *_MULTIGRID,
        "1.09 1.11 1.32 1.99 2.14 2.54 3.81 4.32 5.26 7.81 9.06 12.30 17.68 21.98",
        ["0.07 0.07 0.08 0.16 0.24 0.29 0.47 0.74 0.95 1.33 1.92 3.61 4.39 7.66",
         "0.20 0.21 0.24 0.40 0.42 0.48 0.78 0.85 0.99 1.63 1.75 2.14 3.43 3.53"],
    ),
    Table(
        "2c", "three-level multigrid on Blue Waters", Multigrid(levels=3), 8, (128, 128, 128),
        "1.05 1.06 1.13 1.17 1.47 1.33 1.37 1.96 2.07 1.60 1.76 2.14 2.69 2.82",
        ["0.09 0.09 0.09 0.09 0.11 0.10 0.10 0.13 0.14 0.11 0.12 0.14 0.17 0.18",
         "0.31 0.31 0.36 0.40 0.63 0.52 0.56 1.02 1.12 0.74 0.84 1.18 1.64 1.85"],
    ),
    Table(
        "3a", "MHD on Blue Waters", Halo(values=8, width=4, barriers=1, periodic=True),
        8, (48, 48, 48),
        "1.04 1.04 1.04 1.05 1.05 1.07 1.07 1.07 1.09 1.10 1.14 1.20 1.22 1.23",
        ["0.02 0.02 0.02 0.03 0.03 0.03 0.03 0.04 0.05 0.06 0.10 0.16 0.18 0.19"],
    ),
]  # fmt: skip


def _terms(cost: Cost) -> list[float]:
    return [getattr(cost, name) for name in COMMUNICATION_TERMS]


def hold_against(table: Table, fit_up_to: int = FIT_UP_TO) -> tuple[Series, list[Parameter]]:
    rows = table.rows()
    small = [row for row in rows if math.prod(row[0]) <= fit_up_to]
    (per_cell,) = relative_least_squares(
        [[cost.cells] for _, cost, _, _ in small], [total - sent for _, _, total, sent in small]
    )
    weights = relative_least_squares(
        [_terms(cost) for _, cost, _, _ in small], [sent for *_, sent in small]
    )
    points: list[Point] = []
    for grid, cost, total, sent in rows:
        cores = math.prod(grid)
        communication = sum(w * term for w, term in zip(weights, _terms(cost), strict=True))
        seconds = per_cell * cost.cells + communication
        efficiency = points[0].seconds / seconds if points else 1
        fitted = cores <= fit_up_to
        points.append(
            Point(
                cores, [*grid], seconds, communication, efficiency, not fitted, total, sent, fitted
            )
        )
    found = zip(COMMUNICATION_TERMS.items(), weights, strict=True)
    parameters = [
        Parameter(f"table {table.number}: time for {name}", value, unit, "fitted")
        for (name, unit), value in [(("cells", "s"), per_cell), *found]
        if value
    ]
    title = f"{table.title} (Garain et al., table {table.number})"
    definition = f"time on {table.first_cores} cores / time on P cores"
    return Series(title, "weak", definition, points), parameters
