"""What a step asks of the busiest node, and how long that takes.

This is the step-time model of Sembritzki et al.: on each link, a latency for each round and the
node's bytes at half the link's bandwidth; then the cells' bytes at the memory's bandwidth."""

import math
from dataclasses import dataclass

import numpy as np

from cafetto.grids import Triple
from cafetto.model.machines import LINKS, MachineModel

CACHE_LINE = 64
COPY_TRAFFIC = 3  # A copy reads its source, and reads and writes its target.
SAMPLED_NODES = 16


@dataclass(frozen=True)
class Cost:
    cells: float = 0  # that an image updates
    copied_bytes: float = 0  # of an image's memory traffic, for packing and local halos
    intra_rounds: float = 0
    intra_bytes: float = 0  # that all images of the node send
    inter_rounds: float = 0
    inter_bytes: float = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(**{name: value + vars(other)[name] for name, value in vars(self).items()})

    def __rmul__(self, factor: float) -> "Cost":
        return Cost(**{name: factor * value for name, value in vars(self).items()})


@dataclass(frozen=True)
class Kernel:
    """A cell's update takes as long as its memory traffic, unless its time is given."""

    bytes_per_cell: float
    seconds_per_cell: float | None = None


def seconds(cost: Cost, kernel: Kernel, machine: MachineModel, images: int) -> tuple[float, float]:
    """The time to compute, and the time to communicate."""
    sharing = min(images, machine.node)
    per_byte = sharing / machine.memory_bandwidth(sharing)
    communication = cost.copied_bytes * per_byte
    for link in LINKS:
        communication += vars(cost)[f"{link}_rounds"] * machine[f"{link}_latency"]
        communication += vars(cost)[f"{link}_bytes"] / (machine[f"{link}_bandwidth"] / 2)
    return cost.cells * (kernel.seconds_per_cell or kernel.bytes_per_cell * per_byte), communication


def block_of(cells: Triple, grid: Triple) -> Triple:
    """The largest that an image gets."""
    x, y, z = (-(-n // parts) for n, parts in zip(cells, grid, strict=True))
    return x, y, z


def barrier(images: int, node: int) -> Cost:
    """Or a reduction of a few numbers: a tree within the nodes, and one between them."""
    return Cost(
        intra_rounds=math.ceil(math.log2(min(images, node))),
        inter_rounds=math.ceil(math.log2(math.ceil(images / node))),
    )


def neighbour_messages(
    grid: Triple,
    node: int,
    face_bytes: list[float],
    periodic: bool,
    directions: tuple[int, ...] = (-1, 1),
) -> Cost:
    """Every image sends across its faces, one axis after another. Images fill the nodes in order,
    along the first axis first. The cost is that of the node which sends most to others."""
    images = math.prod(grid)
    strides = [1, grid[0], grid[0] * grid[1]]
    centre = sum(parts // 2 * stride for parts, stride in zip(grid, strides, strict=True))
    spread = np.linspace(0, (images - 1) // node, SAMPLED_NODES).astype(int)
    nodes = np.append(spread, centre // node)[:, None]
    senders = nodes * node + np.arange(min(node, images))
    intra, inter = np.zeros(len(nodes)), np.zeros(len(nodes))
    axes = [axis for axis in range(3) if grid[axis] > 1]
    for axis in axes:
        place = senders // strides[axis] % grid[axis]
        for direction in directions:
            target = (place + direction) % grid[axis]
            sends = (senders < images) & (periodic | (target == place + direction))
            stays = (senders + (target - place) * strides[axis]) // node == nodes
            intra += face_bytes[axis] * np.sum(sends & stays, axis=1)
            inter += face_bytes[axis] * np.sum(sends & ~stays, axis=1)
    busiest = np.lexsort((intra, inter))[-1]
    return Cost(
        intra_rounds=len(axes) if intra[busiest] else 0,
        intra_bytes=float(intra[busiest]),
        inter_rounds=len(axes) if inter[busiest] else 0,
        inter_bytes=float(inter[busiest]),
    )


def all_to_all(group: int, stride: int, images: int, node: int, bytes_each: float) -> Cost:
    """Each image shares its bytes out over a group whose members lie `stride` apart."""
    sharing = min(images, node)
    near = min(group, math.ceil(sharing / stride)) - 1
    far = group - 1 - near
    message = bytes_each / group
    return Cost(
        intra_rounds=near,
        intra_bytes=sharing * near * message,
        inter_rounds=far,
        inter_bytes=sharing * far * message,
    )
