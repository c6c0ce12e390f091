"""What apps/common gives every application."""

import json
import os
import re
import sys

import pytest
from harness import ROOT, succeed

APPLICATIONS = sorted(
    path.parent.name for path in ROOT.glob("apps/*/CMakeLists.txt") if path.parent.name != "common"
)
QUICK = ["burgers", "--points", 16, "--steps", 2]


@pytest.mark.parametrize("name", APPLICATIONS)
def test_help_is_printed_once_and_the_manual_has_every_option(apps, name):
    if not apps.installation.tool(f"cafetto-{name}").exists():
        pytest.skip("not built")
    done = apps.run(name, "--help", images=2)
    assert done.returncode == 0
    assert done.stdout.count("Usage:") == 1
    options = set(re.findall("^  (--[a-z0-9-]+)", done.stdout, re.MULTILINE))
    assert options >= {"--comm", "--verify", "--json", "--vtk"}
    manual = "".join(
        (ROOT / "docs" / page).read_text() for page in ["applications.md", f"apps/{name}.md"]
    )
    assert {option for option in options if option not in manual} == set()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--sise", 4], "unknown option --sise"),
        (["deck"], "unexpected argument 'deck'"),
        (["--steps"], "--steps needs a value"),
        (["--json", "--verify"], "--json needs a value"),
        (["--verify=yes"], "--verify takes no value"),
        (["--steps", "2.5"], "--steps must be a whole number"),
        (["--steps", "99999999999"], "--steps must be a whole number"),
        (["--steps", "-1"], "--steps must be at least 1, not '-1'"),
        (["--tau", "nan"], "--tau must be a number"),
        (["--tau", "1e999"], "--tau must be a number"),
        (["--tau", "1,5"], "--tau must be a number"),
        (["--size", "4x4"], "--size must be XxYxZ"),
        (["--size", "4xx4x4"], "--size must be XxYxZ"),
        (["--comm", "pigeon"], "--comm must be one of sections, buffered"),
        (["--decomposition", "3x1x1"], "among 2 images arranged as 3x1x1"),
        (["--size", 1], "cannot divide 1x1x1 cells among 2 images"),
        (["--size", 100000], "GiB of memory"),
        (["--size", 2**31 - 1], "GiB of memory"),
    ],
)
def test_a_bad_option_gets_one_message(apps, options, message):
    assert message in apps.refusal("lbm", *options)


def test_values_may_follow_an_equals_sign_in_any_case(apps):
    results = apps.results("lbm", "--size=4X5x6", "--steps=+1", "--tau=.9D0", "--comm=BUFFERED")
    assert (results["cells"], results["tau"], results["comm"]) == ([4, 5, 6], 0.9, "buffered")


def test_an_option_that_does_not_apply_gets_one_warning(apps):
    done = apps.run(*QUICK, "--shmem-order", "quiet", images=2)
    assert done.returncode == 0
    assert done.stderr.count("warning: --shmem-order has no effect with --comm sections") == 1


def test_a_mismatch_exits_with_1_and_is_saved(apps, tmp_path):
    options = ["--case", "poiseuille", "--steps", 10, "--verify", "--json", tmp_path / "r.json"]
    done = apps.run("lbm", *options, images=2)
    assert done.returncode == 1
    assert "MISMATCH" in done.stdout
    assert json.loads((tmp_path / "r.json").read_text())["verified"] is False


def test_results_have_a_version_and_times(apps):
    results = apps.results(*QUICK, images=2)
    assert (results["format_version"], results["images"]) == (1, 2)
    assert 0 < results["communication_seconds"] < results["seconds"]


def test_output_that_cannot_be_written_is_refused_before_the_run(apps, tmp_path):
    endless = ["burgers", "--steps", 2**31 - 1]
    (tmp_path / "file").touch()
    assert "No such file" in apps.refusal(*endless, "--json", tmp_path / "no/r.json")
    assert "Is a directory" in apps.refusal(*endless, "--json", tmp_path)
    assert "Not a directory" in apps.refusal(*endless, "--vtk", tmp_path / "file/vtk")


def test_links_and_pipes_are_written_through(apps, tmp_path):
    (tmp_path / "real").touch()
    (tmp_path / "link").symlink_to("real")
    assert apps.run(*QUICK, "--json", tmp_path / "link").returncode == 0
    assert json.loads((tmp_path / "real").read_text())["steps"] == 2
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        assert apps.run(*QUICK, "--json", tmp_path / "pipe").returncode == 0
        assert json.load(pipe)["steps"] == 2


def test_progress_shows_only_on_a_terminal(apps):
    assert "step 1, 50% done" in apps.on_terminal(*QUICK)
    assert apps.run(*QUICK, images=2).stderr == ""


def test_the_speed_table(apps, tmp_path):
    apps.run(*QUICK, "--comm", "mpi")  # Skips without MPI.
    script = [sys.executable, ROOT / "bench/apps/speed", "--repeats", 1, "--only", "sweep3d --"]
    row = succeed([*script, apps.installation.prefix / "bin", tmp_path]).stdout.splitlines()[-1]
    (study,) = tmp_path.iterdir()
    seconds = {run["strategy"]: run["seconds"] for run in json.loads(study.read_text())["runs"]}
    assert row.split(" | ")[2].startswith(f"{seconds['sections'] / seconds['mpi']:.2f} (")


def test_the_bandwidth_script(apps):
    script = [sys.executable, ROOT / "bench/apps/bandwidth", "--repeats", 1]
    done = succeed([*script, apps.installation.prefix / "bin", "himeno", "--size", "XS"])
    assert re.fullmatch(r"himeno [\d.]+ GB/s, copy [\d.]+ GB/s: \d+%\n", done.stdout)
