import numpy as np
import pytest
from app_harness import read_vtk

VARIANTS = ["sections", "buffered", "multi-buffer", "multi-version", "mpi"]

# Uneven blocks, oblong cells, one mirror, a tolerance, and fixups from the third iteration.
INPUT = """\
2 2 3 2 1
9 8 7 6 1
.9 .4 .6 1e-4
0 1 0
0 1 -2
"""
# S4 with isotropic scattering, two mirrors, and neither face currents nor fixups.
PLAIN_INPUT = "1 1 2 1 1\n7 6 5 3 0\n.3 1.1 .7 -5\n1 0 1\n0 0 0\n"
SMALL_INPUT = "2 2 5 1 1\n12 12 12 3 1\n.5 .5 .5 -6\n1 1 1\n0 1 1\n"

# From Sweep3D 2.2b.
EXPECTED = {
    "iterations": 14,
    "error": 6.0241505212930574e-5,
    "fixups": 2048,
    "source": 5.832,
    "absorption": 4.9281547690866905,
    "leakage_i": [-3.6210135591358744e-2, 3.6210135591358744e-2],
    "leakage_j": [0, 0.19788332298067943],
    "leakage_k": [-0.31675786607376599, 0.31675786607376594],
}
PLAIN_EXPECTED = {
    "iterations": 5,
    "error": 3.1424311126343589,
    "fixups": 0,
    "source": 1.848,
    "absorption": 1.5686761273874918,
    "leakage_i": [0, 0.14801806833769987],
    "leakage_j": [-2.4249702070948176e-2, 2.4249702070948183e-2],
    "leakage_k": [0, 4.6745382465109536e-2],
}


@pytest.fixture
def input_file(tmp_path):
    def write(text=INPUT, encoding="utf-8"):
        path = tmp_path / "input"
        path.write_bytes(text.encode(encoding))
        return path

    return write


def assert_matches(results, expected=EXPECTED):
    for name, value in expected.items():
        assert results[name] == pytest.approx(value, rel=1e-10, abs=1e-13), name


@pytest.mark.parametrize("images", [1, 2, 6])
def test_the_standard_table(apps, images):
    results = apps.results("sweep3d", "--verify", images=images)
    assert results["verified"]
    assert (results["iterations"], results["fixups"]) == (12, 11664)
    assert results["error"] == pytest.approx(2.61752203211e-4, rel=1e-10)
    assert results["absorption"] == pytest.approx(3.34341746483, rel=1e-10)


def test_the_small_problem_with_mirrors(apps, input_file):
    results = apps.results("sweep3d", input_file(SMALL_INPUT), "--verify", images=4)
    assert results["verified"]
    assert results["fixups"] == 2481


def test_verify_refuses_another_problem(apps, input_file):
    path = input_file(SMALL_INPUT.replace("-6", "-7"))
    assert "no reference" in apps.refusal("sweep3d", path, "--verify")


@pytest.mark.parametrize("images", [1, 2, 3, 4, 8])
def test_image_counts(apps, input_file, images):
    results = apps.results("sweep3d", input_file(), images=images)
    assert_matches(results)
    assert results["cell_imbalance"] < 1e-13
    assert_matches(apps.results("sweep3d", input_file(PLAIN_INPUT), images=images), PLAIN_EXPECTED)


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(("grid", "images", "per_node"), [("3x3", 9, None), ("2x2", 4, 2)])
def test_variants(apps, input_file, variant, grid, images, per_node):
    options = [input_file(), "--comm", variant, "--decomposition", grid]
    assert_matches(apps.results("sweep3d", *options, images=images, per_node=per_node))


@pytest.mark.parametrize("variant", VARIANTS[2:])
@pytest.mark.parametrize(("buffers", "block"), [(2, "1x1"), (20, "99x6")])
def test_buffer_counts(apps, input_file, variant, buffers, block):
    options = [input_file(), "--comm", variant, "--buffers", buffers, "--block", block]
    assert_matches(apps.results("sweep3d", *options, images=4))


def test_the_process_grid_is_the_inputs_unless_it_does_not_fit(apps, input_file):
    path = input_file(INPUT.replace("2 2", "4 1", 1))
    assert apps.results("sweep3d", path, images=4)["decomposition"] == [4, 1]
    assert "does not fit" not in apps.run("sweep3d", path, images=4).stdout
    assert "4x1 does not fit 2 images; using 1x2" in apps.run("sweep3d", path, images=2).stdout


def test_printed_and_saved_flux(apps, input_file, tmp_path):
    path = input_file(INPUT.replace("0 1 -2", "1 1 -2"))
    done = apps.run("sweep3d", path, "--vtk", tmp_path / "out", images=4)
    fields = read_vtk(tmp_path / "out")
    flux, current = fields.cells["scalar_flux"], fields.cells["current"]
    assert flux.sum() * np.prod(fields.spacing) / 2 == pytest.approx(EXPECTED["absorption"])
    assert (current[-1, :, :, 0] > 0).all()
    assert (current[:, :, 0, 2] < 0).all()
    np.testing.assert_allclose(current[..., 0], -current[::-1, :, :, 0], atol=1e-14)
    rows = done.stdout.split("scalar flux at k = 4")[1].splitlines()[1:9]
    np.testing.assert_allclose(np.loadtxt(rows)[:, 1:].T, flux[:, :, 3], rtol=1e-10)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (INPUT.replace("\n", "\r\n"), "utf-8-sig"),
        (INPUT.replace(" ", "\t").rstrip(), "utf-8"),
        (INPUT.replace(" ", ", ").replace("\n", "\n\n"), "utf-8"),
        ("# 1 2 3\nMy run\n" + INPUT.replace("\n", "  values of line 1 ! 2\n"), "utf-8"),
        (INPUT.replace("2 2 3", "2*2 3").replace("8 7", "8\n7.0").replace("1e", "1.D"), "utf-8"),
    ],
    ids=["windows", "tabs", "commas", "comments", "list-directed"],
)
def test_loosely_typed_input(apps, input_file, text, encoding):
    assert_matches(apps.results("sweep3d", input_file(text, encoding), images=2))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (INPUT, "\n", "it has no numbers"),
        ("0 1 -2\n", "", ":4: a value is missing: the switch for printing"),
        (" 1e-4", "", ":3: a value is missing: the epsilon should follow '.6'"),
        (".9 .4", "0,9 0,4", ":3: expected 4 numbers, but found 6"),
        ("9 8", "9 eight", ":2: the cells along j must be a number, not 'eight'"),
        ("9 8", "9 0", ":2: the cells along j must be at least 1"),
        ("9 8", "9 8.5", ":2: the cells along j must be a whole number"),
        ("7 6", "7 4", ":2: the angles per octant must be 3 or 6"),
        ("3 2 1", "3 4 1", ":1: the angles per block must be a divisor of the 6"),
        ("6 1", "6 2", ":2: the scattering order must be 0 or 1"),
        (".4", "-.4", ":3: the dy must be above 0"),
        ("0 1 0", "0 2 0", ":4: the boundary type along j must be 0 or 1"),
        ("9 8 7", "3*2000000000", "of memory"),
        ("9 8 7", "1 1 7", "cannot divide 1x1x7 cells among 2 images"),
    ],
)
def test_bad_input(apps, input_file, old, new, message):
    assert message in apps.refusal("sweep3d", input_file(INPUT.replace(old, new)))


def test_a_block_must_divide_the_angles(apps):
    assert "4 angles do not divide the 6" in apps.refusal("sweep3d", "--block", "5x4")
