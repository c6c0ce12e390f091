import numpy as np
import pytest
from app_harness import STRATEGIES, read_vtk

EXACT = ["--size", "XS", "--iterations", 3, "--precision", "double", "--verify"]


@pytest.mark.parametrize("precision", ["single", "double"])
@pytest.mark.parametrize(("size", "iterations"), [("XS", 100), ("S", 3), ("S", 100), ("M", 3)])
def test_residual_table(apps, size, iterations, precision):
    options = ["--size", size, "--iterations", iterations, "--precision", precision]
    assert apps.results("himeno", *options, "--verify", images=2)["verified"]


@pytest.mark.parametrize(
    ("images", "per_node"), [(1, None), (2, None), (3, None), (4, None), (8, None), (4, 2)]
)
def test_image_counts(apps, images, per_node):
    results = apps.results("himeno", *EXACT, images=images, per_node=per_node)
    assert results["residual"] == pytest.approx(6.229342509070e-3, rel=1e-9)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_strategies_with_overlap(apps, strategy):
    options = ["--comm", strategy, "--overlap", "--decomposition", "2x1x2"]
    assert apps.results("himeno", *EXACT, *options, images=4)["verified"]


def test_rate_counts_34_flops_at_each_interior_point(apps):
    results = apps.results("himeno", "--points", "12x7x9", "--iterations", 5)
    assert results["mflops"] * 1e6 * results["seconds"] == pytest.approx(34 * 10 * 5 * 7 * 5)


def test_pressure_matches_jacobi_iteration_in_numpy(apps, tmp_path):
    options = ["--points", "9x8x7", "--iterations", 5, "--precision", "double"]
    apps.results("himeno", *options, "--decomposition", "2x2x2", "--vtk", tmp_path, images=8)
    p = np.broadcast_to(np.linspace(0, 1, 7) ** 2, (9, 8, 7)).copy()
    inside = np.s_[1:-1, 1:-1, 1:-1]
    for _ in range(5):
        mean = sum(np.roll(p, step, axis) for step in (-1, 1) for axis in range(3)) / 6
        p[inside] += 0.8 * (mean - p)[inside]
    np.testing.assert_allclose(read_vtk(tmp_path).cells["pressure"], p[inside], rtol=1e-13)


def test_verify_refuses_a_run_that_is_not_in_the_table(apps):
    assert "3 or 100 iterations" in apps.refusal("himeno", "--iterations", 4, "--verify")
