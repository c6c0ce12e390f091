"""cafetto study, on the applications and on a script that stands in for a user's program."""

import json
import math
import os
import signal
import sys

import pytest
from harness import eventually, run, session_members, started, succeed
from test_hosts import CLUSTER, can_make_hosts
from toolchains import required, using_mpi

from cafetto.study.applications import APPLICATIONS, image_grid

# Only the image that creates the result file acts. It logs the run, and takes 8 / images seconds.
PROGRAM = """#!/bin/bash
set -o noclobber
{ : > "$3"; } 2>/dev/null || exit 0
echo "$1 $2" >> log
if [ "$2" = bad ] && [ ! -e mended ]; then echo "out of <luck>" >&2; exit 3; fi
if [ "$2" = stuck ] && [ ! -e mended ]; then echo $$ > stuck; exec sleep 60; fi
echo "{\\"seconds\\": $((8 / $1)), \\"communication_seconds\\": 1}" >| "$3"
"""
OWN = ["--", "{images}", "{comm}", "{json}"]


@pytest.fixture
def study(cafetto, tmp_path, monkeypatch):
    # A shim in PATH, such as pyenv's, takes longer to start than a whole study here.
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    (tmp_path / "my prog").write_text(PROGRAM)
    (tmp_path / "my prog").chmod(0o755)
    return [cafetto.tool("cafetto"), "study", "-o", "s.json"]


def saved_runs(folder):
    return json.loads((folder / "s.json").read_text())["runs"]


def log(folder):
    return (folder / "log").read_text().splitlines()


SMALL = {
    "lbm": ("8", "8x8x16"),
    "cloverleaf": ("12", "12x24"),
    "sweep3d": ("6", "6x12x6"),
    "himeno": ("10", "10x10x18"),
    "burgers": ("256", "512"),
    "fft": ("8", "16x8x8"),
    "multigrid": ("32", "32x32x64"),
    "mhd": ("8x8", "8x16"),
    "cg": ("12", "12x24"),
}


@pytest.mark.parametrize("name", APPLICATIONS)
def test_weak_scaling_keeps_each_images_work(cafetto, study, tmp_path, name):
    required(cafetto.tool(f"cafetto-{name}"))
    size, doubled = SMALL[name]
    options = ["--scaling", "weak", "-n", "1,2", "--size", size, "--steps", 2, "--repeats", 1]
    done = succeed([*study, name, *options], cwd=tmp_path)
    one, two = saved_runs(tmp_path)
    assert doubled in done.stdout
    assert two["results"]["images"] == 2
    assert two["seconds"] == two["results"]["seconds"]
    # Doubling 2^m points makes a transform 2 (m + 1) / m times the work.
    assert two["work"] / one["work"] == pytest.approx(2 * 10 / 9 if name == "fft" else 2)


def test_image_grids_are_as_even_as_can_be():
    for images in range(1, 130):
        pairs = [(a, b) for a in range(1, 6) for b in range(a, 12) if images % (a * b) == 0]
        grid = image_grid(images, 3)
        assert math.prod(grid) == images
        assert sum(grid) == min(a + b + images // (a * b) for a, b in pairs)


def test_repeats_are_interleaved_and_crowded_runs_have_no_efficiency(study, tmp_path):
    options = ["-n", "1,2", "--comm", "a,b", "--repeats", 2, "--cores", 1]
    done = succeed([*study, "my prog", *options, *OWN], cwd=tmp_path)
    assert log(tmp_path) == ["1 a", "1 b", "2 a", "2 b", "1 b", "1 a", "2 b", "2 a"]
    assert "[8/8]" in done.stderr
    rows = [line.split() for line in done.stdout.splitlines() if line.startswith("a ")]
    assert rows[0][-3:] == ["12%", "100%", "-"]
    assert rows[1][-4:] == ["25%", "-", "-", "oversubscribed"]


def test_oversubscription_follows_the_affinity(study, tmp_path):
    one_cpu = ["taskset", "-c", min(os.sched_getaffinity(0))]
    succeed([*one_cpu, *study, "true", "-n", "1,2", "--repeats", 1], cwd=tmp_path)
    assert [run["oversubscribed"] for run in saved_runs(tmp_path)] == [False, True]


def test_oversubscription_is_counted_for_each_host(study, tmp_path):
    if not can_make_hosts():
        pytest.skip("cannot make network namespaces")
    one_cpu = ["taskset", "-c", min(os.sched_getaffinity(0))]
    options = ["-n", "2,3", "--repeats", 1, "--hosts", "host1,host2"]
    succeed([CLUSTER, *one_cpu, *study, "true", *options], cwd=tmp_path, env=using_mpi("mpich"))
    places = [(run["hosts"], run["oversubscribed"]) for run in saved_runs(tmp_path)]
    assert places == [(2, False), (2, True)]


def test_failed_runs_are_reported_and_can_be_retried(study, tmp_path):
    options = ["my prog", "-n", 1, "--comm", "bad,good", "--repeats", 1]
    done = run([*study, *options, *OWN], cwd=tmp_path)
    assert done.returncode == 1
    assert "bad on 1 image failed in 1 run" in done.stdout
    assert "status 3\n  out of <luck>" in done.stdout
    assert saved_runs(tmp_path)[1]["seconds"] == 8
    (tmp_path / "mended").touch()
    assert run([*study, *options, *OWN], cwd=tmp_path).returncode == 1
    succeed([*study, *options, "--retry", *OWN], cwd=tmp_path)
    assert log(tmp_path) == ["1 bad", "1 good", "1 bad"]


def test_a_run_that_hangs_is_ended(study, tmp_path):
    done = run(
        [*study, "sleep", "-n", 1, "--repeats", 1, "--time-limit", 1, "--", 999], cwd=tmp_path
    )
    assert done.returncode == 1
    assert saved_runs(tmp_path)[0]["failure"].startswith("no end after")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_interruption_ends_the_run_and_the_study_resumes(study, tmp_path, number):
    command = [*study, "my prog", "-n", 1, "--comm", "good,stuck", "--repeats", 1, *OWN]
    marker = tmp_path / "stuck"
    with started(
        command, cwd=tmp_path, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as process:
        assert eventually(lambda: marker.exists() and marker.read_text())
        job = os.getsid(int(marker.read_text()))
        assert "another study is writing" in run(command, cwd=tmp_path).stderr
        process.send_signal(number)
        assert process.wait(30) == 128 + number
    assert eventually(lambda: not session_members(job))
    assert len(saved_runs(tmp_path)) == 1
    (tmp_path / "mended").touch()
    succeed(command, cwd=tmp_path)
    assert log(tmp_path) == ["1 good", "1 stuck", "1 stuck"]
    assert not list(tmp_path.glob(".*"))


def test_a_study_may_grow_but_not_change(study, tmp_path):
    succeed([*study, "my prog", "-n", 1, "--comm", "a", "--repeats", 1, *OWN], cwd=tmp_path)
    grown = [*study, "my prog", "-n", "1,2", "--comm", "a", "--repeats", 2]
    succeed([*grown, *OWN], cwd=tmp_path)
    assert log(tmp_path) == ["1 a", "2 a", "1 a", "2 a"]
    before = (tmp_path / "s.json").read_bytes()
    done = run([*grown, "--scaling", "weak", *OWN], cwd=tmp_path)
    assert done.returncode == 1
    assert "differs in scaling" in done.stderr
    assert (tmp_path / "s.json").read_bytes() == before


def test_transport_none_keeps_to_one_node(study, tmp_path):
    options = ["-n", 2, "--transport", "none,mpi", "--images-per-node", 1, "--repeats", 1]
    done = succeed([*study, "true", *options], cwd=tmp_path, env=using_mpi("mpich"))
    shared, network = (run["command"] for run in saved_runs(tmp_path))
    assert "-n 2 --transport none" in shared
    assert "-n 2 --images-per-node 1 --transport mpi" in network
    assert "default (one node)" in done.stdout


def test_the_mpi_strategy_runs_on_one_node_too(cafetto, study, tmp_path):
    required(cafetto.tool("cafetto-burgers"))
    options = ["-n", 2, "--transport", "none", "--comm", "mpi", "--steps", 2, "--repeats", 1]
    succeed([*study, "burgers", *options], cwd=tmp_path)
    assert saved_runs(tmp_path)[0]["results"]["comm"] == "mpi"


def test_slurm_script_runs_the_study(study, tmp_path):
    options = ["my prog", "-n", "1,2", "--comm", "$(a)", "--repeats", 1, "--time-limit", 60]
    succeed([*study, *options, "--slurm", "job.sh", *OWN], cwd=tmp_path)
    assert not (tmp_path / "log").exists()
    script = (tmp_path / "job.sh").read_text()
    assert "#SBATCH --ntasks=2\n" in script
    assert "#SBATCH --time=7\n" in script
    succeed(["bash", tmp_path / "job.sh"], cwd="/", env=using_mpi("mpich"))
    assert log(tmp_path) == ["1 $(a)", "2 $(a)"]
    assert {run["transport"] for run in saved_runs(tmp_path)} == {"mpi"}


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("nonesuch", 2, "neither a program nor one of lbm"),
        ("lbm -n 1,0", 2, "not '0'"),
        ("lbm --size 8x8", 2, "has 3 axes"),
        ("lbm --scaling weak -- --size 8", 2, "--size is set by"),
        ("lbm -n 1,2 --repeats 9999", 2, "the limit is 10000"),
        ("true --hosts a,b", 2, "give the image counts"),
        ("true --size 8", 2, "needs {size}"),
        ("true --transport pigeon", 1, "pigeon"),
        ("true -o no/such.json", 1, "there is no folder no"),
    ],
)
def test_misuse(study, tmp_path, words, status, cause):
    done = run([*study, *words.split()], cwd=tmp_path)
    assert (done.returncode, done.stdout) == (status, "")
    assert cause in done.stderr
    assert not (tmp_path / "s.json").exists()
