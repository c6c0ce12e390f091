import numpy as np
import pytest
from app_harness import STRATEGIES, read_vtk

FOUR_STRATEGIES = STRATEGIES[:4]
# No image count above one divides all of these.
SIZE, FIELDS = (11, 6, 7), 2
UNEVEN = ["--size", "11x6x7", "--fields", FIELDS, "--iterations", 2, "--planner", "estimate"]


@pytest.fixture(scope="module")
def fields():
    """The NAS random numbers, indexed [i, j, k, field]."""
    state, numbers = 314159265, []
    for _ in range(2 * FIELDS * np.prod(SIZE)):
        state = state * 5**13 % 2**46
        numbers.append(state / 2**46)
    return np.array(numbers).view(complex).reshape(*SIZE, FIELDS, order="F")


@pytest.fixture(scope="module")
def checksum(fields):
    spectra = np.fft.fftn(fields, axes=(0, 1, 2))
    j = np.arange(1, 1025)
    total = spectra[j % SIZE[0], 3 * j % SIZE[1], 5 * j % SIZE[2]].sum()
    return pytest.approx([total.real, total.imag], rel=1e-12)


@pytest.mark.parametrize(
    ("images", "per_node"), [(1, None), (2, None), (3, None), (4, None), (8, None), (4, 2), (3, 1)]
)
def test_image_counts_agree_with_numpy(apps, checksum, images, per_node):
    results = apps.results("fft", *UNEVEN, "--verify", images=images, per_node=per_node)
    assert results["verified"]
    assert results["checksum"] == checksum


@pytest.mark.parametrize(("images", "per_node"), [(3, None), (4, 2)])
@pytest.mark.parametrize("strategy", FOUR_STRATEGIES[1:])
def test_strategies_agree_with_numpy(apps, checksum, strategy, images, per_node):
    options = [*UNEVEN, "--comm", strategy, "--verify"]
    results = apps.results("fft", *options, images=images, per_node=per_node)
    assert results["verified"]
    assert results["checksum"] == checksum


@pytest.mark.parametrize("strategy", FOUR_STRATEGIES)
def test_transpose_alone_with_blocks_along_y_and_z(apps, strategy):
    options = ["--transpose-only", "--verify", "--comm", strategy, "--decomposition", "2x2"]
    results = apps.results("fft", *UNEVEN, *options, images=4)
    assert results["verified"]
    assert results["decomposition"] == [2, 2]
    moved = 2 * 2 * FIELDS * np.prod(SIZE) * 16
    assert results["gigabytes_per_second"] * 1e9 * results["seconds"] == pytest.approx(moved)


@pytest.mark.parametrize("size", ["1", "2x3x1", "16x1x1"])
def test_more_images_than_points(apps, size):
    assert apps.results("fft", "--size", size, "--verify", images=4)["verified"]


def test_measured_plans_and_gets(apps):
    options = ["--size", 16, "--transfer", "get", "--sync", "global", "--verify"]
    assert apps.results("fft", *options, images=2)["verified"]


def test_vtk_holds_the_fields_after_the_round_trips(apps, fields, tmp_path):
    apps.results("fft", *UNEVEN, "--vtk", tmp_path, images=3)
    cells = read_vtk(tmp_path).cells
    for field in range(FIELDS):
        saved = cells[f"real_{field + 1}"] + 1j * cells[f"imaginary_{field + 1}"]
        np.testing.assert_allclose(saved, fields[..., field], rtol=0, atol=1e-13)


def test_vtk_with_empty_layers(apps, tmp_path):
    apps.results("fft", "--size", "2x3x4", "--transpose-only", "--vtk", tmp_path, images=3)
    labels = np.arange(1, 25).reshape(2, 3, 4, order="F")
    np.testing.assert_array_equal(read_vtk(tmp_path).cells["real_1"], labels)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--size", "8x8"], "--size must be NXxNYxNZ"),
        (["--size", 100000], "of memory"),
        (["--size", "2000000000x1x1"], "--size must be at most"),
        (["--fields", 2000000000], "of memory"),
        (["--decomposition", "3x0"], "cannot arrange 2 images as 3x0"),
        (["--comm", "shmem"], "--comm must be one of"),
    ],
)
def test_refusals(apps, options, cause):
    assert cause in apps.refusal("fft", *options)
