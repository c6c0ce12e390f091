import numpy as np
import pytest
from app_harness import STRATEGIES, read_vtk

SHORT = ["--points", 37, "--steps", 40]


def test_the_classic_run_on_16_points(apps, tmp_path):
    options = ["--points", 16, "--diffusion-number", 0.005, "--verify", "--vtk", tmp_path]
    results = apps.results("burgers", *options, images=3)
    assert results["steps"] == 779
    snapshot = read_vtk(tmp_path)
    assert snapshot.time == pytest.approx(0.600657955348, rel=1e-11)
    expected = [1.11371140293, 2.22286100064, 3.16024233418]
    np.testing.assert_allclose(snapshot.cells["velocity"][2:7:2, 0, 0], expected, rtol=1e-11)


def test_the_exact_solution(apps, tmp_path):
    number = 0.6 / 1000 / (2 * np.pi / 16) ** 2
    options = ["--points", 16, "--steps", 1000, "--diffusion-number", number]
    apps.results("burgers", *options, "--vtk", tmp_path)
    exact = read_vtk(tmp_path).cells["exact_velocity"][2:7:2, 0, 0]
    np.testing.assert_allclose(exact, [1.104537816096, 2.196721016702, 3.025515287359], rtol=1e-11)


@pytest.mark.parametrize(("points", "error"), [(64, 8.36e-3), (128, 2.08e-3), (256, 5.20e-4)])
def test_second_order(apps, points, error):
    results = apps.results("burgers", "--points", points, "--verify", images=2)
    assert results["error"] == pytest.approx(error, rel=0.005)


@pytest.mark.parametrize("time", [0.001, 0.1, 0.125, 0.15, 3])
def test_verify_holds_at_other_times(apps, time):
    assert apps.results("burgers", "--points", 128, "--end-time", time, "--verify")["verified"]


@pytest.fixture(scope="module")
def serial_error(apps):
    return pytest.approx(apps.results("burgers", *SHORT)["error"], rel=1e-12)


@pytest.mark.parametrize(("images", "per_node"), [(2, None), (3, None), (4, 2), (8, None)])
def test_image_counts(apps, serial_error, images, per_node):
    results = apps.results("burgers", *SHORT, images=images, per_node=per_node)
    assert results["error"] == serial_error


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_strategies(apps, serial_error, strategy):
    results = apps.results("burgers", *SHORT, "--comm", strategy, "--overlap", images=3)
    assert results["error"] == serial_error


def test_gets_from_blocks_of_one_or_two_points(apps):
    options = ["--points", 16, "--steps", 20]
    parallel = apps.results("burgers", *options, "--transfer", "get", "--overlap", images=11)
    assert parallel["error"] == pytest.approx(apps.results("burgers", *options)["error"], rel=1e-12)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--diffusion-number", 0.6], "--diffusion-number must be at most 0.5"),
        (["--steps", 3, "--end-time", 1], "either --steps or --end-time"),
        (["--points", 10**6], "too many steps"),
    ],
)
def test_refusals(apps, options, message):
    assert message in apps.refusal("burgers", *options)
