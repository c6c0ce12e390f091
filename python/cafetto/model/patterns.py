"""The communication patterns. Each gives the cost of one step on a grid of images.

A field's metadata is the help of the option that sets it."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar

from cafetto.grids import Triple
from cafetto.model import costs
from cafetto.model.costs import CACHE_LINE, COPY_TRAFFIC, Cost

WORD = 8


def option(default: int, text: str, least: int = 1, most: int = 4096) -> Any:
    return field(default=default, metadata={"help": text, "range": (least, most)})


class Pattern(ABC):
    step: ClassVar[str]  # what the predicted time is of
    size: ClassVar[Triple]  # by default
    bytes_per_cell: ClassVar[float]  # by default
    streams: ClassVar[str] = "2"  # of the copy that its memory traffic resembles
    growing_axes: ClassVar[tuple[int, ...]] = (0, 1, 2)  # in weak scaling

    def allows(self, cells: Triple, grid: Triple) -> bool:
        return all(parts <= n for parts, n in zip(grid, cells, strict=True))

    @abstractmethod
    def cost(self, cells: Triple, grid: Triple, node: int) -> Cost: ...


@dataclass(frozen=True)
class Halo(Pattern):
    """a stencil with a halo exchange in each step"""

    step = "step"
    size = (256, 256, 256)
    bytes_per_cell = 24  # one array in and one out

    values: int = option(1, "double-precision values that cross a face for each cell")
    width: int = option(1, "the halo's depth in cells")
    barriers: int = option(0, "global synchronizations or reductions in a step", least=0)
    periodic: bool = option(False, "the domain wraps around")

    def allows(self, cells: Triple, grid: Triple) -> bool:
        return all(p == 1 or p * self.width <= n for p, n in zip(grid, cells, strict=True))

    def cost(self, cells: Triple, grid: Triple, node: int) -> Cost:
        block = costs.block_of(cells, grid)
        volume = math.prod(block)
        faces = [WORD * self.values * self.width * volume / n for n in block]
        total = costs.neighbour_messages(grid, node, faces, self.periodic)
        for axis in (axis for axis in range(3) if cells[axis] > 1):
            sides = 2 if self.periodic else min(grid[axis] - 1, 2)
            # Across the first axis each row gives a few values, but moves whole cache lines.
            waste = max(CACHE_LINE / (WORD * self.width) - 1, 0) if axis == 0 else 0
            copies = waste + (grid[axis] == 1)
            total += Cost(copied_bytes=sides * copies * COPY_TRAFFIC * faces[axis])
        return total + Cost(cells=volume) + self.barriers * costs.barrier(math.prod(grid), node)


@dataclass(frozen=True)
class LatticeBoltzmann(Pattern):
    """D3Q19 with two lattices, as in cafetto-lbm"""

    step = "step"
    size = (350, 350, 350)
    bytes_per_cell = 3 * 19 * WORD
    streams = "2x19"

    periodic: bool = option(False, "the domain wraps around")
    as_published: bool = option(
        False, "the paper's formula, for a node that is surrounded by others and has no strides"
    )

    def cost(self, cells: Triple, grid: Triple, node: int) -> Cost:
        if not self.as_published:
            return Halo(values=5, periodic=self.periodic).cost(cells, grid, node)
        volume = math.prod(cells) / math.prod(grid)
        face = 5 * WORD * volume ** (2 / 3)
        p = min(node, math.prod(grid))
        return Cost(volume, 0, 3, 2 * (p - 1) * face, 3, (4 * p + 2) * face)


@dataclass(frozen=True)
class Wavefront(Pattern):
    """pipelined sweeps over eight octants, as in cafetto-sweep3d; a cell counts once per angle"""

    step = "iteration"
    size = (150, 150, 150)
    bytes_per_cell = 104  # four moments of source and of flux, and the cross section
    growing_axes = (0, 1)

    angles: int = option(6, "angles in an octant")
    angle_block: int = option(3, "angles in a block of the pipeline")
    plane_block: int = option(10, "planes in a block of the pipeline")

    def allows(self, cells: Triple, grid: Triple) -> bool:
        return grid[2] == 1 and super().allows(cells, grid)

    def cost(self, cells: Triple, grid: Triple, node: int) -> Cost:
        nx, ny, nz = costs.block_of(cells, grid)
        blocks = math.ceil(nz / self.plane_block) * math.ceil(self.angles / self.angle_block)
        depth = nz * self.angles / blocks
        faces = [WORD * ny * depth, WORD * nx * depth, 0]
        stage = Cost(cells=nx * ny * depth) + costs.neighbour_messages(
            grid, node, faces, periodic=False, directions=(1,)
        )
        # Two octants start from each corner. The next corner begins when the wave has reached it:
        # along y, across the diagonal, and along y again. The last wave then crosses the diagonal.
        filling = 2 * (grid[0] - 1) + 4 * (grid[1] - 1)
        return (8 * blocks + filling) * stage + costs.barrier(math.prod(grid), node)


@dataclass(frozen=True)
class Transpose(Pattern):
    """3-D FFTs with all-to-all transposes: one for slabs (1x1xP), and two for pencils"""

    step = "set of transforms"
    size = (512, 512, 512)
    bytes_per_cell = 96  # a complex value is read and written for each axis

    transforms: int = option(1, "3-D transforms in a set")
    value_bytes: int = option(16, "the size of a value")

    def allows(self, cells: Triple, grid: Triple) -> bool:
        first, rows, planes = grid
        fits = rows <= min(cells[0], cells[1]) and planes <= min(cells[1], cells[2])
        return first == 1 and fits

    def cost(self, cells: Triple, grid: Triple, node: int) -> Cost:
        images = math.prod(grid)
        volume = math.prod(costs.block_of(cells, grid))
        data = self.value_bytes * volume
        total = Cost(cells=volume)
        for group, stride in ((grid[1], 1), (grid[2], grid[1])):
            if group > 1:
                total += costs.all_to_all(group, stride, images, node, data)
                total += Cost(copied_bytes=COPY_TRAFFIC * data / group)
        return self.transforms * total


@dataclass(frozen=True)
class Multigrid(Pattern):
    """cycles on an octree of patches, as in cafetto-multigrid; a cell counts once per sweep"""

    step = "cycle"
    size = (256, 256, 256)
    bytes_per_cell = 32  # two arrays in and one out

    patch: int = option(32, "cells along a patch's side")
    levels: int = option(0, "the number of levels; 0 coarsens down to one patch", 0, 30)
    visits: int = option(2, "to a level for each to the finer one: 1 for V, 2 for W", most=2)
    sweeps: int = option(8, "smoothing sweeps on the way down, and again on the way up")

    def allows(self, cells: Triple, grid: Triple) -> bool:
        return super().allows(self._patches(cells), grid)

    def _patches(self, cells: Triple) -> Triple:
        return costs.block_of(cells, (self.patch,) * 3)

    def cost(self, cells: Triple, grid: Triple, node: int) -> Cost:
        """A level with fewer patches than images leaves the other images idle."""
        images = math.prod(grid)
        patches = self._patches(cells)
        total = Cost()
        for level in range(self.levels or min(patches).bit_length()):
            x, y, z = map(min, patches, grid)
            block = costs.block_of(patches, (x, y, z))
            count = math.prod(block)
            face = WORD * self.patch**2
            faces = [face * count / n for n in block]
            sweep = costs.neighbour_messages((x, y, z), node, faces, periodic=True)
            sweep += Cost(count * self.patch**3, COPY_TRAFFIC * 6 * face * count)
            visit = (2 * self.sweeps + 1) * (sweep + costs.barrier(images, node))
            if level > 0 and x * y * z < images:
                visit += self._gathering(x * y * z, images, node, count)
            total += self.visits**level * visit
            patches = costs.block_of(patches, (2, 2, 2))
        return total

    def _gathering(self, active: int, images: int, node: int, count: int) -> Cost:
        """Restriction and prolongation between patches and their eight children elsewhere."""
        data = 2 * min(active, node) * count * WORD * self.patch**3
        if min(8 * active, images) <= node:
            return Cost(intra_rounds=2, intra_bytes=data)
        return Cost(inter_rounds=2, inter_bytes=data)


PATTERNS: dict[str, type[Pattern]] = {
    "lbm": LatticeBoltzmann,
    "halo": Halo,
    "wavefront": Wavefront,
    "transpose": Transpose,
    "multigrid": Multigrid,
}
