"""Predictions for a problem: the ranking of its decompositions, and its scaling."""

import math
from dataclasses import dataclass, replace
from typing import NoReturn

from cafetto.errors import Error
from cafetto.grids import Triple, factorizations
from cafetto.model import costs
from cafetto.model.costs import Kernel
from cafetto.model.machines import MachineModel
from cafetto.model.patterns import Pattern
from cafetto.model.results import Point, Series


def spelt(triple: Triple | list[int]) -> str:
    return "x".join(map(str, triple))


@dataclass(frozen=True)
class Problem:
    name: str
    pattern: Pattern
    kernel: Kernel
    size: Triple  # of the whole domain, or of an image's share if the scaling is weak
    is_weak: bool = False
    fixed: Triple = (0, 0, 0)  # images along each axis, or 0 where that is open

    def _grids(self, images: int) -> list[Triple]:
        return [
            grid
            for grid in factorizations(images)
            if all(wanted in (0, parts) for wanted, parts in zip(self.fixed, grid, strict=True))
        ]

    def cells(self, images: int) -> Triple | None:
        """Weak scaling grows the domain as evenly as it may."""
        if not self.is_weak:
            return self.size
        still = [a for a in range(3) if a not in self.pattern.growing_axes or self.size[a] == 1]
        grids = [grid for grid in self._grids(images) if all(grid[a] == 1 for a in still)]
        if not grids:
            return None
        x, y, z = (n * parts for n, parts in zip(self.size, min(grids, key=sum), strict=True))
        return x, y, z

    def ranking(self, machine: MachineModel, images: int) -> list[Point]:
        """Every possible decomposition, fastest first, with the efficiency still unset."""
        cells = self.cells(images)
        points = []
        for grid in self._grids(images):
            if cells and self.pattern.allows(cells, grid):
                cost = self.pattern.cost(cells, grid, machine.node)
                compute, communicate = costs.seconds(cost, self.kernel, machine, images)
                projection = images > machine.measured_images
                points.append(
                    Point(images, list(grid), compute + communicate, communicate, 1, projection)
                )
        return sorted(points, key=lambda point: point.seconds)

    def best(self, machine: MachineModel, images: int) -> Point:
        ranking = self.ranking(machine, images)
        return ranking[0] if ranking else self.refuse(images)

    def refuse(self, images: int) -> NoReturn:
        within = f" as {spelt(self.fixed)}" if any(self.fixed) else ""
        raise Error(
            f"{spelt(self.size)} cells cannot be divided among {images} images{within}:"
            " change -n or --size"
        )

    def with_efficiency(self, points: list[Point], base: Point) -> list[Point]:
        def work(point: Point) -> float:
            return point.seconds * (1 if self.is_weak else point.images)

        return [replace(point, efficiency=work(base) / work(point)) for point in points]

    def series(self, points: list[Point], base: Point, title: str = "") -> Series:
        share = "for each image" if self.is_weak else "in all"
        title = title or f"{self.name}, {spelt(self.size)} cells {share}, one {self.pattern.step}"
        what = "time" if self.is_weak else "images x time"
        definition = f"{what} on {base.images} image{'s' * (base.images > 1)} / {what} on P images"
        scaling = "weak" if self.is_weak else "strong"
        return Series(title, scaling, definition, self.with_efficiency(points, base))

    def cells_per_second(self, point: Point) -> float:
        return math.prod(self.size) * (point.images if self.is_weak else 1) / point.seconds


def image_counts(node: int, wanted: int, largest: int) -> list[int]:
    """Powers of two, with a full node and the count that was asked for."""
    counts = {1 << power for power in range(largest.bit_length())} | {node, largest}
    return sorted({count for count in counts if count <= largest} | {wanted})
