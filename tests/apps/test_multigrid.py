from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pytest
from app_harness import STRATEGIES, read_vtk

# By the number of axes along which the cell differs from the centre.
WEIGHTS = {7: [6, -1, 0, 0], 27: [128 / 30, -14 / 30, -3 / 30, -1 / 30]}
JACOBI_WEIGHT = {7: 6 / 7, 27: 64 / 61}


@dataclass(frozen=True)
class Model:
    """The same method on whole arrays, without patches or images."""

    size: tuple = (32, 16, 16)
    patch: int = 4
    levels: int = 3
    cycle: str = "W"
    stencil: int = 27
    smoother: str = "jacobi"
    sweeps: tuple = (2, 3)
    cycles: int = 2

    def options(self):
        for name, value in vars(self).items():
            yield f"--{name}"
            yield ",".join(map(str, value)) if isinstance(value, tuple) else value

    def apply(self, u):
        return sum(
            WEIGHTS[self.stencil][np.count_nonzero(step)] * np.roll(u, step, (0, 1, 2))
            for step in product((-1, 0, 1), repeat=3)
        )

    def solve_directly(self, f):
        impulse = np.zeros_like(f)
        impulse[0, 0, 0] = 1
        eigenvalues = np.fft.fftn(self.apply(impulse)).real
        eigenvalues[0, 0, 0] = np.inf
        return np.fft.ifftn(np.fft.fftn(f) / eigenvalues).real

    def smooth(self, u, f, sweeps):
        black = (np.indices(u.shape) + 1).sum(axis=0) % 2
        weights = [JACOBI_WEIGHT[self.stencil]] if self.smoother == "jacobi" else [1 - black, black]
        for weight in weights * sweeps:
            u = u + weight * (f - self.apply(u)) / WEIGHTS[self.stencil][0]
        return u

    def visit(self, u, f, level):
        if level == 1:
            return self.solve_directly(f)
        u = self.smooth(u, f, self.sweeps[0])
        nx, ny, nz = np.array(u.shape) // 2
        coarse_f = 4 * (f - self.apply(u)).reshape(nx, 2, ny, 2, nz, 2).mean(axis=(1, 3, 5))
        correction = np.zeros_like(coarse_f)
        for _ in range(2 if self.cycle == "W" else 1):
            correction = self.visit(correction, coarse_f, level - 1)
        for axis in range(3):
            doubled = correction.repeat(2, axis)
            correction = (np.roll(doubled, 1, axis) + 2 * doubled + np.roll(doubled, -1, axis)) / 4
        return self.smooth(u + correction, f, self.sweeps[1])

    def right_hand_side(self):
        x, y, z = (np.sin(2 * np.pi * (np.arange(n) + 0.5) / n) for n in self.size)
        return sum((2 * np.pi / n) ** 2 for n in self.size) * np.einsum("i,j,k", x, y, z)

    def noise(self):
        prime = 2**31 - 1
        hashed = 48271 * (np.arange(np.prod(self.size)).reshape(self.size, order="F") + 1) % prime
        return ((hashed**2 + 48271) % prime) ** 2 % prime / prime - 0.5

    def solution(self):
        u, f = self.noise(), self.right_hand_side()
        for _ in range(self.cycles):
            u = self.visit(u, f, self.levels)
        return u - u.mean()


@pytest.fixture
def compare(apps, tmp_path):
    def run(model, *options, **placement):
        results = apps.results(
            "multigrid", *model.options(), *options, "--vtk", tmp_path, **placement
        )
        saved = read_vtk(tmp_path).cells["solution"]
        np.testing.assert_allclose(saved, model.solution(), rtol=0, atol=1e-12)
        return results

    return run


@pytest.mark.parametrize(
    ("images", "per_node"), [(1, None), (2, None), (3, None), (4, None), (8, None), (4, 2), (3, 1)]
)
def test_image_counts(compare, images, per_node):
    compare(Model(), images=images, per_node=per_node)


@pytest.mark.parametrize(("images", "per_node"), [(3, None), (4, 2)])
@pytest.mark.parametrize("strategy", STRATEGIES[1:4])
def test_strategies(compare, strategy, images, per_node):
    compare(Model(cycles=1), "--comm", strategy, images=images, per_node=per_node)


@pytest.mark.parametrize("option", ["--transfer=get", "--sync=global", "--corners=passed"])
def test_other_ways_to_move_sections(compare, option):
    compare(Model(), option, images=3)


@pytest.mark.parametrize(
    "changes",
    [
        {"cycle": "V"},
        {"stencil": 7, "smoother": "red-black"},
        {"smoother": "red-black", "sweeps": (0, 1)},
        {"stencil": 7, "sweeps": (1, 0)},
        {"levels": 2},
        {"levels": 1},
        {"size": (16, 16, 16), "patch": 2, "levels": 4},
        {"size": (36, 60, 84), "patch": 6, "levels": 2, "cycles": 1},
    ],
    ids=str,
)
def test_methods_and_meshes(compare, changes):
    compare(replace(Model(), **changes), images=3)


def test_reported_residual_and_error(compare):
    model = Model()
    results = compare(model, images=2)
    u, f = model.solution(), model.right_hand_side()
    first, last = (np.linalg.norm(f - model.apply(guess)) for guess in (model.noise(), u))
    assert results["relative_residual"] == pytest.approx(last / first, rel=1e-6)
    assert results["error"] == pytest.approx(abs(u - model.solve_directly(f)).max(), rel=1e-6)


def test_verify_with_full_coarsening(apps):
    results = apps.results("multigrid", "--size", "64x32x32", "--patch", 8, "--verify", images=2)
    assert results["verified"]
    assert (results["levels"], results["coarsest_size"]) == (3, [16, 8, 8])
    parts = [results[f"{part}_per_cycle"] for part in ("interlevel", "halo", "coarsest")]
    assert min(parts) > 0
    assert sum(parts) < results["total_per_cycle"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--size", 100], "not a multiple of --patch 32"),
        (["--patch", 5], "must be even"),
        (["--levels", 4], "--levels must be at most 3"),
        (["--sweeps", 0], "at least one sweep"),
        (["--size", 2**30, "--patch", 2], "of memory"),
        (["--stencil", 19], "--stencil must be one of"),
    ],
)
def test_refusals(apps, options, cause):
    assert cause in apps.refusal("multigrid", *options)
