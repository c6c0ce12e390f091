"""`cafetto model`, against known parameters, the paper's formula and naive simulations."""

import itertools
import json
import math
import random
import re
from dataclasses import replace

import pytest
from harness import ROOT, run

from cafetto import document
from cafetto.bench import plan
from cafetto.bench import results as bench_results
from cafetto.bench.results import BenchResult, Measurement
from cafetto.errors import Error, UsageError
from cafetto.grids import factorizations
from cafetto.machine import Machine
from cafetto.model import command, costs, fitting, machines, options, papers, results
from cafetto.model.costs import Kernel
from cafetto.model.patterns import PATTERNS, LatticeBoltzmann, Multigrid, Transpose, Wavefront
from cafetto.model.scaling import Problem

LIMA = machines.from_preset("lima", "2x19")
HOST = Machine("host", "processor", 4, 4, 1 << 30, {}, "Linux", "gfortran", "0", "today", {})
LINKS = {"intra": (4e-7, 3e10), "inter": (3e-6, 5e9)}


def synthetic(nodes, noise=0.0):
    """What a machine with LINKS and 10 GB/s for each image would give."""
    chance = random.Random(1)
    scope = plan.Scope(nodes, True, 8 << 20, 64 << 20)
    result = BenchResult(HOST, sum(nodes), nodes, False, "synthetic")
    for group in ("ring", "memory"):
        for case in plan.GROUPS[group](scope):
            latency, bandwidth = LINKS.get(case.spec.pairs, (0, 1e10 * case.spec.active))
            time = (latency + case.traffic / bandwidth) * chance.uniform(1 - noise, 1 + noise)
            result.measurements.append(
                Measurement.of(group, case.test, "cafetto", [time], case.bytes, case.traffic)
            )
    return result


@pytest.fixture
def model(monkeypatch, capsys, tmp_path):
    """Runs a command in this process, which spares NumPy's start, and returns its output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(command, "this_machine", lambda: HOST)

    def call(arguments):
        assert command.main(arguments.split()) == 0
        return capsys.readouterr().out

    return call


def read(path):
    return results.parse(document.read(path, {results.FORMAT: results.VERSION}))


@pytest.mark.parametrize(("noise", "tolerance"), [(0, 1e-9), (0.1, 0.05)])
def test_known_parameters_are_recovered(noise, tolerance):
    machine = machines.from_results([("a", synthetic([4, 4], noise))], "2x19")
    for link, (latency, bandwidth) in LINKS.items():
        assert machine[f"{link}_latency"] == pytest.approx(latency, rel=tolerance)
        assert machine[f"{link}_bandwidth"] == pytest.approx(bandwidth, rel=tolerance)
    assert machine.memory_bandwidth(3) == pytest.approx(3e10, rel=max(noise, 1e-9))


def test_the_fit_is_relative_and_never_negative():
    # For a constant, the relative residual is least at sum(1/t) / sum(1/t^2), not at the mean.
    assert fitting.relative_least_squares([[1], [1]], [1, 3]) == pytest.approx([1.2])
    assert fitting.fit_link("intra", [(10, 1), (20, 3), (30, 5)]).latency == 0
    with pytest.raises(Error, match="do not grow"):
        fitting.fit_link("intra", [(10, 2), (20, 1)])


def test_results_are_merged_and_what_is_missing_is_marked():
    one, two = ("one", synthetic([2])), ("two", synthetic([1, 1]))
    assert machines.from_results([one], "2").values["inter_latency"][1] == "assumed"
    both = machines.from_results([one, two], "2")
    assert both.node == 2
    assert both.values["inter_latency"] == (pytest.approx(LINKS["inter"][0]), "fitted")


def test_a_lima_node_is_bound_at_85_million_updates():
    problem = Problem("lbm", LatticeBoltzmann(), Kernel(456), (110, 110, 110), is_weak=True)
    point = problem.best(LIMA, 24)
    computing = point.seconds - point.communication_seconds
    assert round(24 * 110**3 / computing / 1e6) == 85


def test_the_step_time_is_the_papers_for_a_surrounded_node():
    n, p, grid = 96, 24, (72, 3, 3)
    face = 5 * 8 * n**2
    inter = 3 * LIMA["inter_latency"] + face / ((6e9 / 2) / (4 * p + 2))
    intra = 3 * LIMA["intra_latency"] + face / ((LIMA["intra_bandwidth"] / 2) / (2 * (p - 1)))
    cells = tuple(n * parts for parts in grid)
    published = LatticeBoltzmann(as_published=True).cost(cells, grid, p)
    counted = replace(LatticeBoltzmann().cost(cells, grid, p), copied_bytes=0)
    for cost in (published, counted):
        times = costs.seconds(cost, Kernel(456), LIMA, math.prod(grid))
        assert times == pytest.approx((456 * n**3 / (38.9e9 / p), inter + intra))


def test_messages_are_counted_as_by_visiting_every_image():
    chance = random.Random(2)
    for _ in range(100):
        grid = tuple(chance.randint(1, 4) for _ in range(3))
        node, periodic, faces = chance.randint(4, 9), chance.random() < 0.5, [1, 100, 10000]
        places = [place[::-1] for place in itertools.product(*map(range, grid[::-1]))]
        sent = [[0, 0] for _ in places[::node]]
        for (image, place), axis, step in itertools.product(enumerate(places), range(3), (-1, 1)):
            there = list(place)
            there[axis] += step
            if grid[axis] > 1 and (periodic or 0 <= there[axis] < grid[axis]):
                there[axis] %= grid[axis]
                stays = places.index(tuple(there)) // node == image // node
                sent[image // node][stays] += faces[axis]
        cost = costs.neighbour_messages(grid, node, faces, periodic)
        assert [cost.inter_bytes, cost.intra_bytes] == max(sent)


@pytest.mark.parametrize("grid", [(1, 1), (5, 1), (1, 4), (3, 4), (6, 2)], ids=str)
def test_the_wavefront_takes_as_many_stages_as_a_simulated_pipeline(grid):
    blocks = 4
    free_at = dict.fromkeys(itertools.product(*map(range, grid)), 0)
    for dx, dy, _, _ in itertools.product((-1, 1), (-1, 1), (-1, 1), range(blocks)):
        for x, y in itertools.product(range(grid[0])[::dx], range(grid[1])[::dy]):
            upstream = (free_at.get((x - dx, y), 0), free_at.get((x, y - dy), 0))
            free_at[x, y] = max(free_at[x, y], *upstream) + 1
    one_cell_blocks = Wavefront(angles=1, angle_block=1, plane_block=1)
    assert one_cell_blocks.cost((*grid, blocks), (*grid, 1), 4).cells == max(free_at.values())


def test_a_transpose_sends_all_but_each_images_own_share():
    data = 16 * 64**3 / 16
    slabs = Transpose().cost((64, 64, 64), (1, 1, 16), 4)
    assert (slabs.intra_rounds, slabs.inter_rounds) == (3, 12)
    assert slabs.intra_bytes + slabs.inter_bytes == 4 * data * 15 / 16
    pencils = Transpose().cost((64, 64, 64), (1, 4, 4), 4)
    assert (pencils.intra_rounds, pencils.inter_rounds) == (3, 3)
    assert pencils.intra_bytes == pencils.inter_bytes == 4 * data * 3 / 4


@pytest.mark.parametrize(("visits", "patches"), [(1, 8 + 1 + 1), (2, 8 + 2 + 4)])
def test_coarse_levels_leave_images_idle(visits, patches):
    cost = Multigrid(visits=visits).cost((128, 128, 128), (2, 2, 2), 8)
    assert cost.cells == patches * 17 * 32**3


def test_lbm_is_best_not_cut_across_its_rows():
    ranking = Problem("lbm", LatticeBoltzmann(), Kernel(456), (360, 360, 360)).ranking(LIMA, 24)
    assert sorted(tuple(point.decomposition) for point in ranking) == factorizations(24)
    assert ranking[0].decomposition[0] == 1
    assert ranking[-1].decomposition == [24, 1, 1]


def test_large_runs_of_the_tables_play_no_part_in_the_fit():
    for table in papers.TABLES:
        series, _ = papers.hold_against(table)
        small = [point for point in series.points if point.fitted]
        assert max(abs(point.error) for point in small) < 0.15
        assert all(point.projection != point.fitted for point in series.points)
        totals = table.total.split()
        spoilt = replace(table, total=" ".join([*totals[: len(small)], *["99"] * 9][: len(totals)]))
        again, _ = papers.hold_against(spoilt)
        assert [p.seconds for p in again.points] == [p.seconds for p in series.points]


@pytest.mark.parametrize("pattern", PATTERNS)
def test_each_pattern_is_projected_and_labelled(model, tmp_path, pattern):
    bench_results.write(tmp_path / "bench.json", synthetic([4, 4]))
    output = model(f"{pattern} --from bench.json --weak --size 256 -n 8 -o m.json")
    result = read(tmp_path / "m.json")
    points = result.series[0].points
    assert [point.images for point in points] == [1 << power for power in range(17)]
    assert [point.projection for point in points] == [point.images > 8 for point in points]
    assert points[0].efficiency == 1 > points[-1].efficiency
    assert result.ranking[0] == points[3]
    (line,) = (line for line in output.splitlines() if line.split()[:1] == ["65536"])
    assert line.endswith("projection")


def test_presets_mark_what_is_assumed(model, tmp_path):
    output = model("lbm --machine Lima --inter-latency 3 -o m.json")
    assert "85.3 million updates a second" in output
    origins = {item.name: item.origin for item in read(tmp_path / "m.json").parameters}
    assert origins["inter_bandwidth"] == "published"
    assert (origins["intra_latency"], origins["inter_latency"]) == ("assumed", "given")
    assert "spruce" in model("machines")


def test_a_damaged_result_names_the_field(model, tmp_path):
    assert "Error of the projections" in model("papers -o m.json")
    content = json.loads((tmp_path / "m.json").read_text())
    content["series"][1]["points"][2]["images"] = 65
    (tmp_path / "m.json").write_text(json.dumps(content))
    with pytest.raises(Error, match=r"series\[1\].points\[2\].decomposition must multiply"):
        read(tmp_path / "m.json")


def test_check_sets_the_application_beside_the_prediction(cafetto, tmp_path):
    if not cafetto.tool("cafetto-lbm").exists():
        pytest.skip("the applications are not installed")
    check = "model check --size 16 --steps 1 --rounds 1 -o m.json"
    done = run([cafetto.tool("cafetto"), *check.split()], cwd=tmp_path)
    if "a core for each image" in done.stderr:
        pytest.skip("the check needs two cores")
    points = read(tmp_path / "m.json").series[0].points
    assert [(point.images, point.fitted) for point in points] == [(1, False), (2, False)]
    assert done.returncode == int(any(abs(point.error) > 0.15 for point in points))


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("weather", 2, "invalid choice"),
        ("lbm", 2, "either --from"),
        ("halo --machine lima --size 8x0x8", 2, "--size"),
        ("halo --machine lima --cell-ns nan", 2, "--cell-ns"),
        ("halo --machine lima --size 4 -n 128", 1, "cannot be divided among 128"),
        ("fit crowded.json", 1, "crowded.json: oversubscribed"),
        ("fit empty.json", 1, "run `cafetto bench memory ring`"),
        ("fit empty.json -o empty.json", 2, "would replace"),
    ],
)
def test_misuse_is_refused(model, tmp_path, arguments, status, message):
    bench_results.write(tmp_path / "crowded.json", replace(synthetic([2]), oversubscribed=True))
    bench_results.write(tmp_path / "empty.json", replace(synthetic([2]), measurements=[]))
    with pytest.raises(Error, match=message) as raised:
        model(arguments)
    assert isinstance(raised.value, UsageError) == (status == 2)


def test_the_manual_page_has_every_option():
    manual = (ROOT / "man/cafetto.1.in").read_text().replace("\\-", "-")
    for name in options.COMMANDS:
        listed = re.findall(r"--[a-z][\w-]*", options.make_parser(name).format_help())
        assert [option for option in listed if option not in manual] == []
