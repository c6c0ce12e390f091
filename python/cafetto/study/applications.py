"""How each application is sized, and how its work is counted."""

import math
from dataclasses import dataclass

from cafetto.document import Field

Extents = tuple[int, ...]


def image_grid(images: int, axes: int) -> Extents:
    """The most even factors of `images`, in ascending order."""
    if axes == 1:
        return (images,)
    firsts = (first for first in range(1, math.isqrt(images) + 1) if images % first == 0)
    return min((tuple(sorted((f, *image_grid(images // f, axes - 1)))) for f in firsts), key=sum)


def spelt(extents: Extents) -> str:
    return "x".join(map(str, extents))


@dataclass(frozen=True)
class Application:
    # The options for the mesh and for the length of a run, which also name their --json members.
    size_option: str
    steps_option: str
    # The defaults for weak scaling: the mesh of one image, and about a second of steps.
    weak_size: Extents
    weak_steps: int
    work_unit: str = "cell updates"
    growing_axes: int = 3
    boundary: int = 0  # points of each axis that are not divided
    takes_decomposition: bool = True
    default_strategy: str = "sections"

    def grid(self, size: Extents, images: int) -> Extents:
        return image_grid(images, min(self.growing_axes, len(size)))

    def grown(self, size: Extents, images: int) -> Extents:
        """The mesh that gives each image what one image has with `size`."""
        factors = (*self.grid(size, images), 1, 1)
        return tuple(
            (n - self.boundary) * f + self.boundary for n, f in zip(size, factors, strict=False)
        )

    def full_size(self, size: Extents) -> Extents:
        """One number means a square or a cube."""
        return size * len(self.weak_size) if len(size) == 1 else size

    def reported_size(self, results: Field) -> Extents:
        mesh = results.get("cells") or results[self.size_option]
        extents = mesh.elements(1) if isinstance(mesh.value, list) else [mesh]
        return tuple(extent.integer(self.boundary + 1) for extent in extents)

    def work(self, results: Field) -> float:
        """Counted from what the run reports, since options and decks may change it."""
        cells = math.prod(n - self.boundary for n in self.reported_size(results))
        return float(cells * results[self.steps_option].integer(1))


class Fft(Application):
    def grid(self, size: Extents, images: int) -> Extents:
        # x grows first, since an image without a layer of x would be idle.
        return super().grid(size, images)[::-1]

    def work(self, results: Field) -> float:
        values = 2 * results["fields"].integer(1) * super().work(results)
        if results["transpose_only"].flag():
            return values
        return values * max(math.log2(math.prod(self.reported_size(results))), 1)


class Cg(Application):
    def reported_size(self, results: Field) -> Extents:
        """A matrix from a file has no mesh."""
        if results.get("points") is None:
            return (results["rows"].integer(1),)
        return super().reported_size(results)


class Mhd(Application):
    def full_size(self, size: Extents) -> Extents:
        """As for the program itself, one number means one dimension."""
        return tuple(n for n in size if n > 1) or size


APPLICATIONS = {
    "lbm": Application("size", "steps", (96, 96, 96), 40),
    "cloverleaf": Application("cells", "steps", (960, 960), 40),
    "sweep3d": Application("cells", "iterations", (50, 50, 50), 12, growing_axes=2),
    "himeno": Application("points", "iterations", (257, 129, 129), 50, boundary=2),
    "burgers": Application("points", "steps", (16384,), 50000, takes_decomposition=False),
    "fft": Fft(
        "size", "iterations", (128, 128, 128), 10, "point stages", takes_decomposition=False
    ),
    "multigrid": Application("size", "cycles", (128, 128, 128), 5, takes_decomposition=False),
    "mhd": Mhd("cells", "steps", (48, 48, 48), 20),
    "cg": Cg(
        "points",
        "iterations",
        (512, 512),
        300,
        "row updates",
        takes_decomposition=False,
        default_strategy="natural",
    ),
}

# For a user's own program, whose size has as many axes as the user gives it.
OWN_PROGRAM = Application("", "", (1,), 1, "", default_strategy="default")
