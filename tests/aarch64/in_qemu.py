"""The tests of scripts/test-aarch64. Programs are compiled here and run in one boot per kernel."""

import os
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conformance_suite import CASES, SUITE
from guest import TOP, boot, make_disk
from harness import ROOT, Installation, assert_passed
from test_direct_route import FAILURES

CROSS = {"CAFETTO_FC": "aarch64-linux-gnu-gfortran"}
# The size of a page in KiB, and the bits of an address.
KERNELS = {"debian": (4, 48), "64k-pages": (64, 42), "39-bit": (4, 39)}

MAPS = "grep -m1 KernelPageSize /proc/self/smaps; grep stack /proc/self/maps"
UNIT_TESTS = f"RC_PARAMS='seed=1 max_success=5' {TOP}/build/bin/cafetto-unit-tests"
SIMULATION = "cafetto-simulate litmus images=7 per_node=2 runs=640"
COMPILATION = (
    f"CAFETTO_FC=aarch64-linux-gnu-gfortran caf {ROOT}/examples/tutorial/hello.f90 && ./a.out"
)


def at_random_addresses(command):
    switch = "/proc/sys/kernel/randomize_va_space"
    return f"echo 2 >{switch}; {command}; status=$?; echo 0 >{switch}; exit $status"


def cases_for(config):
    return CASES if config.getoption("--all-guests") else CASES[::12]


def pytest_generate_tests(metafunc):
    kernels = list(KERNELS) if metafunc.config.getoption("--all-guests") else ["debian"]
    metafunc.parametrize("kernel", kernels, scope="module")
    if metafunc.function is test_conformance:
        metafunc.parametrize("case", cases_for(metafunc.config), ids=lambda case: case.name)


@pytest.fixture(scope="module")
def cross(cafetto, tmp_path_factory):
    """The installation for AArch64, with this machine's build of what runs while compiling."""
    prefix = shutil.copytree(TOP / "install", tmp_path_factory.mktemp("cross") / "c", symlinks=True)
    for tool in ("bin/caf", "lib/cafetto/cafetto-translate", "lib/cafetto/stand-ins/f951"):
        shutil.copy(cafetto.prefix / tool, prefix / tool)
    return Installation(prefix, tmp_path_factory.mktemp("programs"))


@pytest.fixture(scope="module")
def launches(request, cross, kernel):
    """From kernel to kernel, a case is run plainly, under the checker, and on the direct route."""

    def command(number, case):
        way = (number + list(KERNELS).index(kernel)) % 3
        flags = ("--direct",) if way == 2 and (case, 12) not in FAILURES else ()
        check = "--check" if way == 1 else ""
        line = f"cafrun -n {case.images[-1]} {check} {case.build(cross, flags, CROSS)}"
        return at_random_addresses(line) if number % 8 == 0 else line

    cases = cases_for(request.config)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(zip(cases, pool.map(command, range(len(cases)), cases), strict=True))


@pytest.fixture(scope="module")
def endings(cross, launches, kernel):
    commands = [MAPS, UNIT_TESTS, SIMULATION, COMPILATION, *launches.values()]
    paths = [TOP / "install", TOP / "build/bin/cafetto-unit-tests", ROOT / "examples", SUITE]
    paths += [TOP / "build/tests/unit/modules", cross.prefix / "lib", cross.scratch]
    with tempfile.TemporaryDirectory() as folder:
        return boot(kernel, make_disk(Path(folder), paths, commands), commands)


def test_kernel_is_as_named(endings, kernel):
    _, page, _, stack, *_ = endings[MAPS].stdout.split()
    assert (int(page), int(stack.split("-")[0], 16).bit_length()) == KERNELS[kernel]


@pytest.mark.parametrize(
    ("command", "output"),
    [(UNIT_TESTS, "SUCCESS"), (SIMULATION, "640 runs"), (COMPILATION, "of 2")],
    ids=["unit tests", "simulated network", "compilation"],
)
def test_command(endings, command, output):
    done = endings[command]
    assert done.returncode == 0 and output in done.stdout, done.stdout + done.stderr


def test_conformance(endings, launches, case):
    done = endings[launches[case]]
    if case.name == "collectives/co_reduce_large_structure" and "--direct" in done.stderr:
        assert "does not tell in which registers a derived type of 24 bytes" in done.stderr
        pytest.xfail("the direct route refuses CO_REDUCE of up to 64 bytes here")
    assert_passed(done, case.status)
