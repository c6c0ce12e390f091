import itertools

import numpy as np
import pytest
from app_harness import STRATEGIES, read_vtk

VELOCITIES = np.array([c for c in itertools.product((-1, 0, 1), repeat=3) if np.abs(c).sum() < 3])
WEIGHTS = np.array([1 / 3, 1 / 18, 1 / 36])[np.abs(VELOCITIES).sum(axis=1)]
CELLS, STEPS, TAU, SPEED, RADIUS = (11, 9, 7), 12, 0.7, 0.08, 2.6
SMALL = ["--size", "11x9x7", "--steps", STEPS, "--tau", TAU, "--velocity", SPEED]
CAVITY = [*SMALL, "--obstacle", "sphere", "--radius", RADIUS]
CHANNEL = [*SMALL, "--case", "poiseuille", "--obstacle", "cylinder", "--radius", RADIUS]


def equilibrium(density, u):
    along = u @ VELOCITIES.T
    square = (u**2).sum(axis=-1, keepdims=True)
    return WEIGHTS * density * (1 + 3 * along + 4.5 * along**2 - 1.5 * square)


def textbook_velocity(channel):
    """The same flows by the plainest means: whole-array shifts, with masks for the solids."""
    cell = np.stack(np.indices(CELLS), axis=-1)
    from_centre = (cell - (np.array(CELLS) - 1) / 2) * [1, 1, not channel]
    solid = (from_centre**2).sum(axis=-1) <= RADIUS**2
    walled = np.array([not channel, True, not channel])
    g = np.array([channel * 8 * (TAU - 0.5) / 3 * SPEED / CELLS[1] ** 2, 0, 0])
    f = equilibrium(1, np.zeros((*CELLS, 3)) + g / 2)
    for _ in range(STEPS):
        pulled = np.empty_like(f)
        for q, c in enumerate(VELOCITIES):
            source = cell - c
            beyond = ((source < 0) | (source >= CELLS)) & walled
            blocked = beyond.any(axis=-1) | np.roll(solid, c, axis=(0, 1, 2))
            on_lid = (source[..., 1] == CELLS[1]) & ~beyond[..., 0] & (not channel)
            lid = on_lid * 6 * WEIGHTS[q] * c[0] * SPEED
            streamed = np.roll(f[..., q], c, axis=(0, 1, 2))
            pulled[..., q] = np.where(blocked, f[..., -1 - q] + lid, streamed)
        density = pulled.sum(axis=-1, keepdims=True)
        u = pulled @ VELOCITIES / density + g / 2
        guo = 3 * (VELOCITIES @ g - (u @ g)[..., None]) + 9 * (u @ VELOCITIES.T) * (VELOCITIES @ g)
        f = pulled + (equilibrium(density, u) - pulled) / TAU
        f += (1 - 0.5 / TAU) * WEIGHTS * density * guo
    return np.where(solid[..., None], 0, u)


@pytest.fixture
def assert_textbook(apps, tmp_path):
    def compare(flow, *options, **launch):
        apps.results("lbm", *flow, *options, "--vtk", tmp_path, "--verify", **launch)
        velocity = read_vtk(tmp_path).cells["velocity"]
        np.testing.assert_allclose(velocity, textbook_velocity(flow is CHANNEL), atol=1e-14, rtol=0)

    return compare


@pytest.mark.parametrize("flow", [CAVITY, CHANNEL], ids=["cavity", "channel"])
@pytest.mark.parametrize("options", [[], ["--overlap", "--transfer", "get", "--corners", "passed"]])
@pytest.mark.parametrize(
    "images", [(1, 1, 1), (2, 1, 1), (1, 3, 1), (1, 2, 2), (2, 2, 2), (1, 1, 7)]
)
def test_obstacles_lid_and_force_on_any_decomposition(assert_textbook, flow, options, images):
    decomposition = "x".join(map(str, images))
    assert_textbook(flow, *options, "--decomposition", decomposition, images=np.prod(images))


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_strategies(assert_textbook, strategy):
    assert_textbook(CHANNEL, "--comm", strategy, "--overlap", "--decomposition", "2x1x2", images=4)


def test_across_nodes(assert_textbook):
    assert_textbook(CHANNEL, images=4, per_node=2)


@pytest.mark.parametrize("tau", [0.8, 0.5 + 3**0.5 / 4])
def test_poiseuille_flow(apps, tau):
    results = apps.results("lbm", "--case", "poiseuille", "--tau", tau, "--verify", images=2)
    assert results["error"] < 1e-9


@pytest.mark.parametrize(("cells", "error"), [(16, 2.077e-2), (32, 5.165e-3), (64, 1.284e-3)])
def test_taylor_green_decay_at_second_order(apps, cells, error):
    options = ["--case", "taylor-green", "--size", f"{cells}x{cells}x2", "--verify"]
    assert apps.results("lbm", *options, images=2)["error"] == pytest.approx(error, rel=5e-4)


def test_ghia_cavity(apps, tmp_path):
    results = apps.results("lbm", "--case", "ghia", "--verify", "--vtk", tmp_path, images=2)
    assert results["reynolds"] == pytest.approx(100)
    assert results["error"] < 0.01
    u = read_vtk(tmp_path).cells["velocity"][23:25, :, 0, 0].mean(axis=0) / 0.1
    assert u.min() == pytest.approx(-0.21404, abs=0.001)  # Botella and Peyret.


def test_snapshots_at_intervals_do_not_disturb_the_flow(assert_textbook, tmp_path):
    assert_textbook(CAVITY, "--vtk-every", 5, images=2)
    assert [read_vtk(path).time for path in sorted(tmp_path.glob("*.pvti"))] == [5, 10, 12]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--tau", 0.5], "--tau must be above 0.5"),
        (["--case", "taylor-green", "--size", "8x9x1"], "as many cells along x as along y"),
        (["--radius", 3], "--radius needs an --obstacle"),
        (["--size", 4, "--obstacle", "sphere", "--radius", 9], "no room for fluid"),
        (["--size", 8, "--tau", 0.5001, "--velocity", 0.3], "unstable"),
        (["--vtk-every", 2], "needs --vtk"),
    ],
)
def test_refusals(apps, options, message):
    assert message in apps.refusal("lbm", *options)
