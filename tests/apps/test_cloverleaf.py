import numpy as np
import pytest
from app_harness import STRATEGIES, read_vtk

# Moving gas, a circle, overlapping states and oblong cells, with waves on every wall.
DECK = """\
*clover
state 1 density=0.3 energy=1.0
state 2 density=1.2 energy=3.0 xvel=0.2 geometry=circle xmin=1.0 ymin=2.0 radius=1.7
state 3 density=0.8 energy=2.0 yvel=-0.3 geometry=rectangle xmin=2.0 xmax=7.0 ymin=1.0 ymax=2.5
x_cells=23
y_cells=17
xmin=-1.0
xmax=7.0
ymax=4.0
end_step=30
*endclover
"""
# From CloverLeaf_ref 1.3.
TOTALS = {
    "steps": 30,
    "time": 3.3689911672991859,
    "mass": 20.7455232675350,
    "pressure": 0.546251648725030,
    "internal_energy": 43.7001318980028,
    "kinetic_energy": 2.06929334859271,
}
TUBE = """\
*clover
state 1 density=0.2 energy=1
state 2 density=1 energy=2.5 geometry=rectangle xmin=0 xmax=5 ymin=0 ymax=2
xmax=10 ymax=2 y_cells=2 initial_timestep=4e-2 max_timestep=4e-2 end_time=3
*endclover
"""


@pytest.fixture
def deck(tmp_path):
    def write(text=DECK, encoding="utf-8"):
        path = tmp_path / "clover.in"
        path.write_bytes(text.encode(encoding))
        return path

    return write


def assert_totals(results):
    assert {name: results[name] for name in TOTALS} == pytest.approx(TOTALS, rel=1e-9)


@pytest.mark.parametrize(
    ("options", "images", "kinetic_energy"),
    [
        ("--problem sodx", 1, 1.82280367310258),
        ("--problem sodx", 8, 1.82280367310258),
        ("--problem sody", 3, 1.82280367310258),
        ("--problem sodxy", 8, 7.73137269006),
        ("--problem bm_short --cells 96", 4, 5.26767879678),
        ("", 2, 1.19316898756307),
    ],
)
def test_reference_values(apps, options, images, kinetic_energy):
    results = apps.results("cloverleaf", *options.split(), "--verify", images=images)
    assert results["verified"]
    assert results["kinetic_energy"] == pytest.approx(kinetic_energy, rel=1e-9)


@pytest.mark.parametrize(
    ("images", "per_node"), [(1, None), (2, None), (3, None), (4, None), (8, None), (4, 2)]
)
def test_image_counts(apps, deck, images, per_node):
    assert_totals(apps.results("cloverleaf", deck(), images=images, per_node=per_node))


@pytest.mark.parametrize(
    "variant",
    [
        *STRATEGIES,
        "sections --overlap",
        "sections --overlap --transfer get --corners passed",
        "sections --layout derived --sync global",
        "buffered --overlap --transfer get",
        "mpi --overlap",
    ],
)
def test_strategies(apps, deck, variant):
    options = ["--decomposition", "2x2", "--comm", *variant.split()]
    assert_totals(apps.results("cloverleaf", deck(), *options, images=4))


@pytest.mark.parametrize(("cells", "decomposition"), [("4x2", "4x2"), ("1x9", "1x8")])
def test_blocks_of_one_cell(apps, deck, cells, decomposition):
    options = [deck(), "--cells", cells]
    whole = apps.results("cloverleaf", *options)
    divided = apps.results("cloverleaf", *options, "--decomposition", decomposition, images=8)
    assert divided["kinetic_energy"] == pytest.approx(whole["kinetic_energy"], rel=1e-12)


def test_shock_tube_reaches_sods_exact_plateaus(apps, deck, tmp_path):
    text = TUBE.replace("density=0.2 energy=1", "density=0.125 energy=2")
    text = text.replace("y_cells=2", "x_cells=400 y_cells=1").replace("end_time=3", "end_time=2")
    apps.results("cloverleaf", deck(text), "--vtk", tmp_path / "out", images=2)
    fields = read_vtk(tmp_path / "out")
    before_and_behind_the_contact = [240, 310]
    for values, exact in [
        (fields.cells["density"][:, 0, 0], [0.42632, 0.26557]),
        (fields.cells["pressure"][:, 0, 0], 0.30313),
        (fields.points["velocity"][:, 0, 0, 0], 0.92745),
    ]:
        np.testing.assert_allclose(values[before_and_behind_the_contact], exact, rtol=0.01)


def test_snapshots_hold_the_fields_behind_the_totals(apps, deck, tmp_path):
    path = deck(DECK.replace("end_step", "visit_frequency=20 end_step"))
    folder = tmp_path / "out"
    apps.results("cloverleaf", path, "--vtk", folder, "--decomposition", "3x2", images=6)
    assert sorted(int(file.stem[-6:]) for file in folder.glob("*.pvti")) == [0, 20, 30]
    fields = read_vtk(folder)
    assert fields.origin[:2] == (-1, 0)
    assert fields.time == pytest.approx(TOTALS["time"])
    mass = fields.cells["density"] * fields.spacing[0] * fields.spacing[1]
    squares = (fields.points["velocity"] ** 2).sum(axis=-1)
    corners = squares[1:, 1:] + squares[1:, :-1] + squares[:-1, 1:] + squares[:-1, :-1]
    assert (mass * fields.cells["energy"]).sum() == pytest.approx(TOTALS["internal_energy"])
    assert (mass * corners / 8).sum() == pytest.approx(TOTALS["kinetic_energy"])


@pytest.mark.parametrize(("position", "mass"), [("100", 1e6), ("99", 1e6 + 2e4)])
def test_a_point_selects_a_cell_only_after_its_shift(apps, deck, position, mass):
    text = f"""*clover
        state 1 density=1 energy=1
        state 2 density=3 energy=1 geometry=point xmin={position} ymin={position}
        xmax=1000 ymax=1000 end_step=1
        *endclover"""
    assert apps.results("cloverleaf", deck(text))["mass"] == pytest.approx(mass)


def test_verify_knows_a_deck_by_its_contents(apps, deck):
    assert apps.results("cloverleaf", deck(TUBE), "--verify")["verified"]
    assert "no reference" in apps.refusal("cloverleaf", deck(), "--verify")


def test_verify_fails_a_test_problem_that_misses_its_energy(apps, deck):
    text = TUBE.replace("energy=2.5", "energy=2.501").replace("*end", "test_problem 1\n*end")
    done = apps.run("cloverleaf", deck(text), "--verify", images=2)
    assert done.returncode == 1
    assert "MISMATCH  test 1" in done.stdout


def swap_states(text):
    lines = text.splitlines(keepends=True)
    return "".join([lines[0], *reversed(lines[1:4]), *lines[4:]])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (DECK.replace("\n", "\r\n"), "utf-8-sig"),
        ("! 20 °C\n" + DECK.upper().rstrip(), "latin-1"),
        (DECK.replace("=", "\t").replace("\n", ", ! x_cells=5\n\n"), "utf-8"),
        (f"x_cells=5\n{DECK}x_cells=5\n".replace("ymax=4.0", "ymax=4 ; ymax=5"), "utf-8"),
        (DECK.replace("23\n", "\n23 ").replace(" geometry", " \\\n geometry"), "utf-8"),
        (
            DECK.replace("0.3", "3e-1").replace("*end", "profiler_on tiles_per_chunk 4 *end"),
            "utf-8",
        ),
        (swap_states(DECK), "utf-8"),
    ],
    ids=["windows", "capitals", "tabs", "comments", "wrapped", "numbers", "order"],
)
def test_loosely_typed_decks(apps, deck, text, encoding):
    assert_totals(apps.results("cloverleaf", deck(text, encoding), images=2))


def test_utf_16_is_refused_with_the_cure(apps, deck):
    assert "UTF-16 files do: save it as UTF-8" in apps.refusal("cloverleaf", deck(DECK, "utf-16"))


def test_an_unknown_keyword_gets_one_warning(apps, deck):
    done = apps.run("cloverleaf", deck(DECK.replace("ymax=4.0", "zmax=3 ymax=4.0")), images=2)
    assert done.returncode == 0
    (warning,) = done.stderr.splitlines()
    assert "clover.in:9: ignoring the unknown keyword 'zmax'" in warning


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("*clover", "", "no *clover line"),
        ("*endclover\n", "", ":10: the deck ends without *endclover"),
        ("=23", "=2x3", ":5: x_cells must be a number, not '2x3'"),
        ("=23", "=0", ":5: x_cells must be at least 1"),
        ("=23", "=2.5", ":5: x_cells must be a whole number"),
        ("=23", "=1e10", ":5: x_cells must be at most"),
        ("=23", "=", ":5: x_cells must be a number, not 'y_cells'"),
        ("=30", "", ":10: end_step needs a value"),
        ("ymax=4.0", "ymax=4,5", ":9: ymax takes one number"),
        ("ymax=4.0", "ymax=-4", ":9: ymax must be above ymin"),
        ("state 3", "state 2", ":4: state 2 is defined twice"),
        ("state 1 density=0.3 energy=1.0", "", "no 'state 1'"),
        ("density=0.3", "density=0", ":2: density must be above 0"),
        ("circle", "oval", ":3: geometry must be rectangle, circle or point"),
        (" radius=1.7", "", ":3: state 2 has no radius"),
        ("xmin=2.0", "xmin=9.0", ":4: state 3 has a maximum below its minimum"),
        ("23\ny_cells=17", "2000000000 y_cells=2000000000", "of memory"),
    ],
)
def test_bad_decks(apps, deck, old, new, message):
    assert message in apps.refusal("cloverleaf", deck(DECK.replace(old, new)))


def test_a_collapsing_time_step_ends_the_run(apps, deck):
    done = apps.run("cloverleaf", deck(DECK.replace("energy=3.0", "energy=1e20")), images=2)
    assert done.returncode == 1
    assert "the time step fell" in done.stderr
