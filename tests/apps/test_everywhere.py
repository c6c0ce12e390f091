"""All applications: under the checker, between hosts, and from another kind of build."""

import json
from itertools import cycle

import pytest
from app_harness import NOT_BUILT, Applications
from harness import ROOT, Installation, run, succeed
from toolchains import using_compiler

# A short run of each, and a result that depends on all its communication.
SAMPLES = {
    "burgers": ("--points 37 --steps 40", "error"),
    "cg": ("--points 23x17 --iterations 12", "error"),
    "cloverleaf": ("--problem sodxy", "kinetic_energy"),
    "fft": ("--size 11x6x7 --iterations 2 --planner estimate", "checksum"),
    "himeno": ("--points 9x7x8 --iterations 9 --precision double", "residual"),
    "lbm": ("--size 11x9x7 --steps 12 --obstacle sphere", "kinetic_energy"),
    "mhd": ("--problem blast --cells 13x11x9 --steps 3", "kinetic_energy"),
    "multigrid": ("--size 32x16x16 --patch 4 --cycles 1 --sweeps 2", "relative_residual"),
    "sweep3d": ("--cells 9x8x7 --block 3x2", "absorption"),
}
CLUSTER = ROOT / "bench/yardstick/two-hosts.sh"


def arguments(name):
    return [name, *SAMPLES[name][0].split()]


def assert_as_on_one_image(apps, name, results):
    member = SAMPLES[name][1]
    assert results[member] == pytest.approx(apps.results(*arguments(name))[member], rel=1e-10)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *((name, "") for name in SAMPLES),
        *((name, "--comm natural") for name in ("fft", "himeno", "lbm")),
        ("cloverleaf", "--overlap --transfer get"),
        ("lbm", "--comm buffered --corners passed"),
        ("multigrid", "--stencil 7 --corners passed"),
        ("sweep3d", "--comm buffered"),
        ("sweep3d", "--comm multi-buffer"),
        ("sweep3d", "--comm multi-version"),
    ],
)
def test_the_checker_finds_nothing(apps, name, options):
    cafrun, *words = apps.command(*arguments(name), *options.split(), images=6)
    assert succeed([cafrun, "--check", *words]).stderr == ""


@pytest.mark.parametrize(
    ("name", "strategy"),
    [
        *zip(sorted(set(SAMPLES) - {"cg"}), cycle(["sections", "buffered", "sections", "mpi"])),
        *((name, "natural") for name in ("cg", "fft", "himeno", "lbm")),
        ("cg", "mpi"),
        ("himeno", "mpi-rma"),
        ("burgers", "shmem"),
        ("lbm", "shmem-sections"),
        ("sweep3d", "multi-version"),
    ],
)
def test_two_hosts(apps, tmp_path, name, strategy):
    if run([CLUSTER, "true"]).returncode != 0:
        pytest.skip("making network namespaces needs root and iproute2")
    tool, path = apps.installation.tool, tmp_path / "results.json"
    cafrun = [tool("cafrun"), "-n", 3, "--hosts", "host1,host2"]
    program = [tool(f"cafetto-{name}"), *arguments(name)[1:]]
    done = run([CLUSTER, *cafrun, *program, "--comm", strategy, "--json", path])
    if NOT_BUILT in done.stderr:
        pytest.skip(NOT_BUILT)
    assert done.returncode == 0, done.stderr
    assert_as_on_one_image(apps, name, json.loads(path.read_text()))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("fft", "--decomposition 2x0"),
        ("himeno", "--iterations 8"),
        ("lbm", ""),
        ("lbm", "--case poiseuille"),
        ("lbm", "--case taylor-green --size 8x8x5"),
    ],
)
@pytest.mark.parametrize(("images", "per_node"), [(2, None), (4, None), (4, 2)])
def test_natural_variants(apps, name, options, images, per_node):
    words, member = [*arguments(name), *options.split()], SAMPLES[name][1]
    natural = apps.results(*words, "--comm", "natural", images=images, per_node=per_node)
    assert natural[member] == pytest.approx(apps.results(*words, images=2)[member], rel=1e-10)


@pytest.mark.parametrize("compiler", [16, "flang"])
def test_another_compiler_with_threads_and_without_mpi(apps, tmp_path, compiler):
    """One test, so that it is built once however the tests are distributed."""
    env = using_compiler(compiler) | {"FC": str(apps.installation.tool("caf"))}
    options = ["CMAKE_BUILD_TYPE=None", "CAFETTO_APPS_OPENMP=ON", "CAFETTO_GRID_MPI=OFF"]
    defines = [f"-D{option}" for option in [*options, "CAFETTO_GRID_SHMEM=OFF"]]
    succeed(["cmake", "-S", ROOT / "apps", "-B", tmp_path, "-G", "Ninja", *defines], env=env)
    succeed(["cmake", "--build", tmp_path, "-j", 2], env=env, timeout=600)
    (tmp_path / "bin/cafrun").symlink_to(apps.installation.tool("cafrun"))
    built = Applications(Installation(tmp_path, tmp_path), tmp_path)
    threads = {"OMP_NUM_THREADS": "2", "OMP_WAIT_POLICY": "passive"}
    for name in SAMPLES:
        assert_as_on_one_image(apps, name, built.results(*arguments(name), images=3, env=threads))
    for name in ("fft", "himeno", "lbm"):
        natural = built.results(*arguments(name), "--comm", "natural", images=3, env=threads)
        assert_as_on_one_image(apps, name, natural)
    refused = run(built.command("burgers", "--comm", "mpi"))
    assert refused.returncode == 2
    assert NOT_BUILT in refused.stderr
