"""Jobs under the system's limits: ulimit, control groups and strict overcommit."""

import os
import re
from pathlib import Path

import pytest
from harness import TESTS, assert_passed, eventually, run, session_members, started, succeed
from limits import FOUR_GB, LAYOUTS, cafrun_under
from toolchains import using_compiler, using_mpi

TINY_FILES = "ulimit -f 1000;"
UNTOUCHED = {"CAFETTO_HUGE_PAGES": "off"}  # so that large coarrays take no memory
with_and_without_files = pytest.mark.parametrize("files", ["", TINY_FILES])


@pytest.fixture
def program(cafetto):
    return cafetto.program("memory_limits")


@pytest.mark.parametrize("flags", [("-O2",), ("-O2", "--direct")], ids=" ".join)
@with_and_without_files
def test_coarrays_and_arrays_in_turn_get_most_of_the_address_space(cafetto, flags, files):
    command = (cafetto.program("memory_limits", flags=flags), "in-turn", 750)
    assert_passed(cafrun_under(cafetto, FOUR_GB + files, 4, *command, env=UNTOUCHED))


def test_limit_on_address_space_across_nodes(cafetto, program):
    command = ("--images-per-node", 2, program, "coarray", 1000)
    assert_passed(cafrun_under(cafetto, FOUR_GB, 4, *command, env=using_mpi("mpich") | UNTOUCHED))


def test_refusal_names_the_limit_on_address_space(cafetto, program):
    done = cafrun_under(cafetto, FOUR_GB, 4, program, "refusal", 1000, env=UNTOUCHED)
    assert_passed(done)
    assert "ulimit -v (3906 MiB, for the coarrays of 4 images together)" in done.stderr


def test_start_without_room_names_the_limit(cafetto, program):
    """On one CPU, where the launcher often interrupts the image that has the message."""
    limits = f"ulimit -v 200000; taskset -c {min(os.sched_getaffinity(0))}"
    message = "no room for the memory of 30 images under ulimit -v (195 MiB"
    for _ in range(30):
        done = cafrun_under(cafetto, limits, 30, program, "coarray", 1)
        assert done.returncode == 1
        assert done.stderr.count(message) == 1


def test_component_larger_than_the_shared_heap(cafetto, program):
    assert_passed(cafrun_under(cafetto, "ulimit -v 500000;", 3, program, "component", 30))


@with_and_without_files
def test_coarray_of_another_team_is_mapped_when_it_is_reached(cafetto, files):
    program = cafetto.program("pointer_into_other_team")
    assert_passed(cafrun_under(cafetto, FOUR_GB + files, 3, program))


def test_all_images_follow_the_limits_of_one(cafetto, program):
    script = 'case $CAFETTO_JOB_HANDLE in *:1) ulimit -v 1000000 -f 1000;; esac; exec "$@"'
    assert_passed(cafetto.cafrun(3, "bash", "-c", script, "bash", program, "refusal", 400))


@pytest.mark.sanitized
def test_limit_on_files_is_none_on_memory(cafetto, program):
    for _ in range(20):
        assert_passed(cafrun_under(cafetto, TINY_FILES, 4, program, "coarray", 1))
    assert_passed(cafrun_under(cafetto, TINY_FILES, 2, program, "coarray", 1000, env=UNTOUCHED))


def test_start_without_any_file_names_the_limit(cafetto, program):
    done = cafrun_under(cafetto, "ulimit -f 0;", 2, program, "coarray", 1)
    assert done.returncode == 1
    assert "ulimit -f allows 0" in done.stderr


def test_fork_and_commands_under_limits(cafetto):
    programs = cafetto.program("child_processes"), cafetto.program("console")
    assert_passed(cafrun_under(cafetto, FOUR_GB + TINY_FILES, 2, *programs))


@pytest.mark.parametrize(
    ("compiler", "route"), [(12, ()), (12, ("--direct",)), (15, ("--direct",)), (16, ("--direct",))]
)
def test_memory_from_c_is_reached_wherever_it_lies(cafetto, compiler, route):
    program = cafetto.program("memory_limits", flags=("-O2", *route), env=using_compiler(compiler))
    for limits in LAYOUTS.values():
        assert_passed(cafrun_under(cafetto, limits, 3, program, "from-c", 1))


def test_service_thread_has_a_large_stack_if_there_is_no_limit(cafetto):
    program = cafetto.program("deep_stack", flags=("-O0",))
    assert_passed(cafrun_under(cafetto, LAYOUTS["no-stack-limit"], 2, program))


@pytest.fixture(scope="module")
def mock_library(tmp_path_factory):
    library = tmp_path_factory.mktemp("mock") / "mock_system.so"
    succeed(["cc", "-shared", "-fPIC", TESTS / "programs/mock_system.c", "-o", library])
    return library


@pytest.fixture
def showing(mock_library, tmp_path):
    """Gives the environment in which programs see those files."""

    def environment_with(files):
        for name, contents in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(contents)
        return {
            "LD_PRELOAD": str(mock_library),
            "MOCK_ROOT": str(tmp_path),
            "MOCK_COMMIT_MIB": "200",
        }

    return environment_with


GROUPS = {
    1: {
        "proc/self/cgroup": "4:memory:/job/step\n2:cpu,cpuacct:/job/step\n0::/\n",
        "proc/self/mountinfo": "37 36 0:33 / /groups/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
        "38 36 0:34 / /groups/memory rw - cgroup cgroup rw,memory\n",
        "groups/cpu/job/cpu.cfs_quota_us": "150000\n",
        "groups/cpu/job/cpu.cfs_period_us": "100000\n",
        "groups/memory/job/step/memory.stat": "cache 0\nhierarchical_memory_limit 209715200\n"
        "hierarchical_memsw_limit 209715200\n",
    },
    2: {
        "proc/self/cgroup": "0::/job/step\n",
        "proc/self/mountinfo": "37 36 0:33 / /groups rw - cgroup2 cgroup2 rw\n",
        "groups/job/cpu.max": "150000 100000\n",
        "groups/job/memory.max": "209715200\n",
        "groups/job/step/memory.swap.max": "0\n",
    },
}


@pytest.mark.parametrize("version", GROUPS)
def test_cpu_quota_limits_the_default_number_of_images(cafetto, showing, version):
    env = showing(GROUPS[version])
    assert succeed([cafetto.program("console"), "count"], env=env).stdout == "1\n"
    assert re.search(
        r"usable cores +1\n", succeed([cafetto.tool("cafetto"), "info"], env=env).stdout
    )


def state_of(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()[0]


@pytest.mark.parametrize("version", GROUPS)
def test_images_beyond_the_cpu_quota_do_not_spin(cafetto, program, showing, version):
    env = showing(GROUPS[version]) | {"CAFETTO_SPIN_US": "1000000000"}
    with started([cafetto.tool("cafrun"), "-n", 2, program, "wait", 0], env=env) as job:
        assert job.stdout.readline() == "waiting\n"
        assert eventually(lambda: {state_of(pid) for pid in session_members(job.pid)} == {"S"})


@pytest.mark.parametrize("version", GROUPS)
def test_refusal_names_the_control_groups_memory(cafetto, program, showing, version):
    done = cafetto.cafrun(2, program, "refusal", 400, env=showing(GROUPS[version]))
    assert_passed(done)
    assert "the control group's limit (200 MiB)" in done.stderr


def test_strict_overcommit_refuses_at_allocation(cafetto, program, showing):
    env = showing({"proc/sys/vm/overcommit_memory": "2\n"})
    done = cafetto.cafrun(2, program, "refusal", 160, env=env)
    assert_passed(done)
    assert "strict overcommit" in done.stderr
    assert_passed(run([program, "in-turn", 150], env=env | {"CAFETTO_NUM_IMAGES": "1"}))
