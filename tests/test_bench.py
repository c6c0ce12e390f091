"""`cafetto bench`: what it measures and checks, never how fast anything is."""

import csv
import json
import shutil
import signal
import sys
from dataclasses import replace

import pytest
from harness import TIME_LIMIT, eventually, run, session_members, started, succeed

from cafetto.bench import plan, results, summary, targets
from cafetto.bench.programs import Program
from cafetto.bench.results import BenchResult, Measurement
from cafetto.bench.session import Session
from cafetto.errors import Error

QUICK = ["--rounds", 1, "--sample-ms", 1, "--max-kib", 1, "--cold-mib", 1]
HAS_MPI = shutil.which("mpifort") is not None
needs_mpi = pytest.mark.skipif(not HAS_MPI, reason="MPI is not installed")


def bench(cafetto, folder, *arguments):
    """Without spinning or pinning, since other tests share the cores."""
    command = [cafetto.tool("cafetto"), "bench", "--bind-to", "none", *arguments]
    yielding = {"OMPI_MCA_mpi_yield_when_idle": "1", "CAFETTO_SPIN_US": "20"}
    return run(command, cwd=folder, env=yielding, timeout=3 * TIME_LIMIT)


def test_every_group_runs_beside_mpi_and_damaged_results_are_refused(cafetto, tmp_path):
    done = bench(cafetto, tmp_path, *QUICK, "--csv", "all.csv")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "round 1: halo, cafetto" in done.stderr
    assert sorted(file.name for file in tmp_path.iterdir()) == ["all.csv", "bench.json"]
    result = results.read(tmp_path / "bench.json")
    assert (result.images, result.nodes, result.failures) == (2, [2], [])

    scope = plan.Scope([2], False, 1024, 1 << 20)
    planned = {(name, c.test, c.bytes) for name, cases in plan.GROUPS.items() for c in cases(scope)}
    assert {name for name, _, _ in planned} == set(plan.GROUPS)
    for name in ["cafetto", "mpi"][: 1 + HAS_MPI]:
        measured = [item for item in result.measurements if item.implementation == name]
        assert {(item.group, item.test, item.bytes) for item in measured} == planned
    copy = next(m for m in result.measurements if m.test == "copy streams=2x19 images=2")
    assert copy.bytes_per_second * copy.median == pytest.approx(3 * 19 * 2 * copy.bytes)
    with (tmp_path / "all.csv").open() as file:
        medians = [float(row["median"]) for row in csv.DictReader(file)]
    assert medians == [item.median for item in result.measurements]

    for damage, message in [
        (lambda r: r["measurements"][3].update(median="fast"), r"measurements\[3\].median must be"),
        (lambda r: r["measurements"][3].update(median=1e9), "between min and max"),
        (lambda r: r["measurements"][0].pop("samples"), r"measurements\[0\].samples is missing"),
        (lambda r: r.update(nodes=[1]), "nodes must add up"),
        (lambda r: r.update(version=results.VERSION + 1), "version is"),
    ]:
        content = json.loads((tmp_path / "bench.json").read_text())
        damage(content)
        (tmp_path / "damaged.json").write_text(json.dumps(content))
        with pytest.raises(Error, match=message):
            results.read(tmp_path / "damaged.json")


@needs_mpi
def test_many_pairs_and_both_links_on_two_nodes(cafetto, tmp_path):
    placement = ["-n", 4, "--images-per-node", 2, "--mpi", "none"]
    done = bench(cafetto, tmp_path, *QUICK, *placement, "transfer", "ring", "halo", "sync")
    assert done.returncode == 0, done.stdout + done.stderr
    result = results.read(tmp_path / "bench.json")
    assert result.nodes == [2, 2]
    assert result.oversubscribed == (result.machine.threads < 4)
    assert {item.test for item in result.measurements} >= {
        "get contiguous pairs=crossed sync=all",
        "ring push link=intra",
        "ring pull link=inter",
    }


# Each loses a few values from the middle of a message, or one update of a counter.
FAULTS = {
    "pingpong_moves.f90": ("ball(1:n)[partner] = ball(1:n)", "ball(1:n:63)[partner] = ball(::63)"),
    "ring_moves.f90": (
        "(:, slot)[next] = outbox(:, slot)",
        "(::127, slot)[next] = outbox(::127, slot)",
    ),
    "halo_moves.f90": (
        "(1:n, 1:n, 0)[above(3)] = cube(1:n, 1:n, n)",
        "(n, n, 0)[above(3)] = cube(n, n, n)",
    ),
    "producer_moves.F90": (
        "(:, slot)[images] = store(:, slot)",
        "(::127, slot)[images] = store(::127, slot)",
    ),
    "collective_moves.f90": ("call co_max(values)", "call co_max(values(::127))"),
    "operation_moves.f90": ("call atomic_add(counter[images], 1)", "continue"),
}


def test_wrong_data_fails_its_test_and_the_others_still_run(cafetto, tmp_path):
    data = shutil.copytree(cafetto.prefix / "share/cafetto", tmp_path / "share/cafetto")
    for folder in ("bin", "lib"):
        (tmp_path / folder).symlink_to(cafetto.prefix / folder)
    for name, (right, wrong) in FAULTS.items():
        source = data / "bench/suite/coarray" / name
        assert right in source.read_text()
        source.write_text(source.read_text().replace(right, wrong))
    groups = ["elements", "ring", "halo", "producer", "operations"]
    launch = [sys.executable, data / "python/launch.py", "bench"]
    done = run([*launch, *QUICK, "--mpi", "none", *groups], cwd=tmp_path)
    assert done.returncode == 1
    result = results.read(tmp_path / "bench.json")
    messages = {failure.test: failure.message for failure in result.failures}
    for test, place in {
        "elements: put contiguous, 512 bytes": "body",
        "ring: ring push link=intra, 1024 bytes": "body",
        "halo: halo put sync=images, 800 bytes": "face",
        "producer: events buffers=2 cache=cold, 1024 bytes": "body",
        "operations: co_max, 1024 bytes": "result",
        "operations: atomic_add": "counter",
    }.items():
        assert "wrong data" in messages[test] and place in messages[test]
        assert test in done.stdout
    assert {"halo get sync=all", "event_pingpong"} <= {item.test for item in result.measurements}
    assert not any("get" in test or "pull" in test for test in messages)


@needs_mpi
def test_the_yardstick_and_the_limits_judge_their_targets(cafetto, tmp_path):
    for group, name, against in [
        ("yardstick", "sync_images", "floor sync_all"),
        ("limits", "idle", "2 MiB"),
    ]:
        done = bench(cafetto, tmp_path, group, "--only", name, "--only", "absent", "--rounds", 1)
        result = results.read(tmp_path / "bench.json")
        (target,) = result.targets
        assert (target.name, target.against, result.failures) == (name, against, [])
        assert target.value > 0
        assert done.returncode == int(not target.met)
        assert f"{int(target.met)} of 1 targets met" in done.stdout


def test_targets_are_met_missed_or_unchecked():
    result = BenchResult(None, 2, [2], False, "")
    figures = targets.Figures(Session(result, {}, None, None, 1, 10, True), "yardstick")
    figures.gather(
        [
            targets.Job("cafetto", Program(["printf", "put_1MiB 104\nhalo_3d 11\nallocate 5\n"])),
            targets.Job("mpi", Program(["printf", "floor_put_1MiB 100\nhalo_3d 10\n"])),
            targets.Job("opencoarrays", Program(["false"])),
        ]
    )
    figures.record(targets.ONE_NODE)
    assert [(t.name, t.met) for t in result.targets] == [("put_1MiB", True), ("halo_3d", False)]
    assert result.targets[1].value == pytest.approx(11e-9)
    assert len(result.notes) == 16
    assert "allocate was not checked: opencoarrays allocate is missing" in result.notes[-1]
    assert [failure.implementation for failure in result.failures] == ["opencoarrays"]


def test_overlap_leaves_out_the_synchronization():
    times = {"neither": 1, "transfer": 5, "compute": 9, "both": 10}
    items = [Measurement.of("overlap", f"push {part}", "mpi", [t]) for part, t in times.items()]
    assert list(summary.overlap_lines(items)) == ["push, mpi: 75% overlaps"]


@pytest.mark.parametrize("nodes", [[2], [1, 1], [3, 2], [24] * 8], ids=str)
def test_a_full_plan_is_well_formed(nodes):
    scope = plan.Scope(nodes, True, 32 << 20, 64 << 20)
    for group in plan.GROUPS.values():
        cases = list(group(scope))
        assert len({(case.test, case.bytes) for case in cases}) == len(cases) > 0
        assert {case.test for case in group(replace(scope, full=False))} <= {c.test for c in cases}
        for spec in (case.spec for case in cases):
            assert spec.kind != "pingpong" or spec.length % spec.block == 0
            assert spec.slots >= spec.buffers or spec.kind == "memory"
    sizes = {case.spec.length for case in plan.transfer(scope) if "contiguous" in case.test}
    assert sizes == {1 << power for power in range(23)}


def test_an_interruption_keeps_what_was_measured(cafetto, tmp_path):
    command = [cafetto.tool("cafetto"), "bench", "sync", "--mpi", "none", "--rounds", 1000]
    with started(command, cwd=tmp_path, env={"TMPDIR": str(tmp_path)}) as process:
        assert any("round 2" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 128 + signal.SIGINT
        assert eventually(lambda: not session_members(process.pid))
    assert [file.name for file in tmp_path.iterdir()] == ["bench.json"]
    result = results.read(tmp_path / "bench.json")
    assert result.measurements and "incomplete" in result.notes[-1]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("hallo", 2, "unknown group 'hallo'"),
        ("-n 1", 2, "from 2 to"),
        ("yardstick -n 4", 2, "defined for 2 images"),
        ("-o a --csv a", 2, "the same file"),
        ("-o absent/a.json", 1, "there is no folder"),
        ("--mpi absent-fc", 1, "no program 'absent-fc'"),
        ("--transport pigeon", 1, "pigeon"),
        ("halo --only nothing --only never", 2, "'nothing' or 'never'"),
    ],
)
def test_misuse_is_refused(cafetto, tmp_path, arguments, status, message):
    done = bench(cafetto, tmp_path, *arguments.split())
    assert (done.returncode, message in done.stderr) == (status, True), done.stderr
    assert not list(tmp_path.iterdir())


def test_bench_needs_only_the_standard_library(cafetto):
    launch = cafetto.prefix / "share/cafetto/python/launch.py"
    assert "yardstick" in succeed([sys.executable, "-S", launch, "bench", "--help"]).stdout
