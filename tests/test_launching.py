"""A job that cafrun starts through mpiexec acts like one that it starts itself."""

import contextlib
import itertools
import os
import shlex
import signal
import zlib
from collections import Counter
from pathlib import Path

import pytest
from harness import TIME_LIMIT, eventually, run, session_members, started
from test_hosts import CLUSTER, can_make_hosts
from test_network import linked_to
from toolchains import LAUNCHERS, using_mpi

IMAGES = 4
PLACEMENTS = {"one-node": ["--transport", "mpi"], "nodes": ["--images-per-node", 2]}
THROUGH_MPIEXEC = list(itertools.product(LAUNCHERS, PLACEMENTS))


def pytest_generate_tests(metafunc):
    """Each test runs without mpiexec and with each family's. The versions and placements take
    turns, unless --networks asks for all."""
    if "way" not in metafunc.fixturenames:
        return
    ways = THROUGH_MPIEXEC
    if not metafunc.config.getoption("--networks"):
        turn = zlib.crc32(metafunc.function.__name__.encode())
        families = [[way for way in ways if name in way[0]] for name in ("openmpi", "mpich")]
        ways = [family[(turn + step) % len(family)] for step, family in enumerate(families)]
    metafunc.parametrize("way", [None, *ways], ids=lambda way: "-".join(way or ["alone"]))


def quietly_using(mpi):
    """Open MPI 5 complains of some machines' other interfaces."""
    return using_mpi(mpi) | {"OMPI_MCA_btl_tcp_if_include": "lo"}


@pytest.fixture
def cafrun(cafetto, way):
    words = [cafetto.tool("cafrun"), "-n", IMAGES]
    if way is None:
        return words
    settings = [f"{name}={value}" for name, value in quietly_using(way[0]).items()]
    return ["env", *settings, *words, *PLACEMENTS[way[1]]]


@pytest.fixture
def console(cafetto, cafrun):
    return [*cafrun, cafetto.program("console")]


@pytest.fixture
def endings(cafetto, cafrun):
    return [*cafrun, cafetto.program("endings", flags=("-g",))]


@pytest.fixture
def surroundings(cafetto, cafrun):
    return [*cafrun, cafetto.program("surroundings")]


def state_of(pid):
    """The letter that ps shows; Z also for a process that is gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
    except OSError:
        return "Z"


def processes_in(folder):
    """Launchers start sessions of their own, so the working folder tells what belongs to a job."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):  # it has ended, or is another user's
            if (entry / "cwd").readlink() == folder:
                found.append(int(entry.name))
    return found


def assert_tidy(process, folder, flushed=IMAGES):
    assert eventually(lambda: not session_members(process.pid) and not processes_in(folder))
    assert [file.read_text() for file in folder.iterdir()].count("written\n") == flushed


def shell(script, *command, **options):
    """Runs the script, in which "$@" is the command."""
    return run(["bash", "-c", script, "bash", *command], **options)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["stop", 3], 3, "STOP 3\n"),
        (["error-stop", 7], 7, "ERROR STOP 7\n"),
        (["exit", 5], 5, "cafetto: image 4 exited with status 5\n"),
    ],
    ids=["stop", "error-stop", "exit"],
)
def test_status_and_nothing_but_the_message(endings, tmp_path, arguments, status, message):
    with started([*endings, *arguments], cwd=tmp_path) as process:
        out, err = process.communicate(timeout=TIME_LIMIT)
        assert (process.returncode, out, err) == (status, "", message)
        assert_tidy(process, tmp_path)


def test_crash(endings, tmp_path):
    done = run([*endings, "crash"], cwd=tmp_path)
    assert (done.returncode, done.stdout) == (128 + signal.SIGSEGV, "")
    assert done.stderr.count("cafetto: ") == done.stderr.count("image 4 crashed") == 1, done.stderr


def test_program_that_cannot_be_run(cafrun, tmp_path):
    program = tmp_path / "script"
    program.write_text("#!/no/such/interpreter\n")
    program.chmod(0o755)
    done = run([*cafrun, program])
    assert done.returncode == 127
    assert done.stderr == f"cafetto: cannot run '{program}': No such file or directory\n"


@pytest.mark.parametrize(
    ("number", "to_group"),
    [(signal.SIGTERM, False), (signal.SIGINT, True), (signal.SIGKILL, False)],
    ids=["kill", "ctrl-c", "kill-9"],
)
def test_signal_to_cafrun(endings, tmp_path, number, to_group):
    with started([*endings, "hang-with-child"], cwd=tmp_path) as process:
        process.stdout.readline()
        (os.killpg if to_group else os.kill)(process.pid, number)
        assert process.communicate(timeout=TIME_LIMIT) == ("", "")
        assert process.returncode == -number
        assert_tidy(process, tmp_path)


@pytest.mark.parametrize(
    ("number", "status", "message"),
    [(signal.SIGTERM, 1, "was killed by"), (signal.SIGUSR1, 128 + signal.SIGUSR1, "died of")],
    ids=["term", "usr1"],
)
def test_signal_to_one_image(endings, tmp_path, number, status, message):
    with started([*endings, "hang"], cwd=tmp_path) as process:
        os.kill(int(process.stdout.readline()), number)
        _, err = process.communicate(timeout=TIME_LIMIT)
    assert process.returncode == status, err
    assert f"cafetto: image 4 {message} signal {int(number)}" in err


def test_warnings_of_batch_systems_reach_every_image(cafrun):
    script = "trap 'echo 1' USR1; trap 'echo 2; exit' USR2; echo 0; while :; do sleep 0.05; done"
    with started([*cafrun, "sh", "-c", script]) as process:
        for line, number in (("0\n", signal.SIGUSR1), ("1\n", signal.SIGUSR2)):
            assert [process.stdout.readline() for _ in range(IMAGES)] == [line] * IMAGES
            process.send_signal(number)
        assert process.communicate(timeout=TIME_LIMIT) == ("2\n" * IMAGES, "")
        assert process.returncode == 0


def test_ignored_signals_stay_ignored(surroundings, tmp_path):
    """As under nohup, and in the background of a script."""
    ignored = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT)
    command = ["bash", "-c", 'trap "" HUP INT QUIT; exec "$@"', "bash", *surroundings, "wait"]
    with started(command, cwd=tmp_path) as process:
        images = [int(process.stdout.readline()) for _ in range(IMAGES)]
        for pid, number in itertools.product([process.pid, *images], ignored):
            os.kill(pid, number)
        (tmp_path / "go").touch()
        assert process.communicate(timeout=TIME_LIMIT) == ("", "")
        assert process.returncode == 0


def test_ctrl_z_stops_the_images(surroundings, tmp_path):
    # Under a parent in another group of the session, as under a shell. Else the kernel would not
    # stop the job.
    script = 'set -m; "$@" & echo $! >&2; set +m; wait -f $!'
    with started(["bash", "-c", script, "bash", *surroundings, "wait"], cwd=tmp_path) as process:
        cafrun = int(process.stderr.readline())
        job = [cafrun, *(int(process.stdout.readline()) for _ in range(IMAGES))]
        os.killpg(cafrun, signal.SIGTSTP)
        assert eventually(lambda: {state_of(pid) for pid in job} == {"T"})
        (tmp_path / "go").touch()
        os.killpg(cafrun, signal.SIGCONT)
        assert eventually(lambda: {state_of(pid) for pid in job} == {"Z"})


def test_arguments_arrive_as_given(surroundings):
    words = [":", "-n", "2", "", "a b", "--mca", "x", "y", '"q"', "%2c,\n$é", "z" * 100000]
    words += ["many"] * 1500
    done = run([*surroundings, "arguments", *words])
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == "".join(f"<{word}>\n" for word in words)


def test_lines_of_both_streams_never_mix(console):
    done = run([*console, "pieces"])
    assert Counter(done.stdout.splitlines()) == {letter * 10000: 100 for letter in "abcd"}
    assert Counter(done.stderr.splitlines()) == {letter * 100: 100 for letter in "ABCD"}


def test_any_bytes_pass_from_input_to_output(surroundings, tmp_path):
    (tmp_path / "in").write_bytes(bytes(range(256)) * 4000 + b"100%")
    done = shell('cat in | "$@" > out', *surroundings, "first-runs", "cat", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "out").read_bytes() == (tmp_path / "in").read_bytes()


@pytest.mark.parametrize("source", ["< in", "< <(cat in)"], ids=["file", "pipe"])
def test_input_that_is_not_read_is_left(surroundings, tmp_path, source):
    (tmp_path / "in").write_text("first\n" + "more\n" * 100000)
    command = [*surroundings, "first-runs", "read line; echo $line"]
    done = shell(f'{{ "$@"; wc -l; }} {source}', *command, cwd=tmp_path)
    assert (done.stdout, done.stderr) == ("first\n100000\n", "")


def test_prompt_shows_before_the_answer(console):
    with started([*console, "echo"]) as process:
        assert os.read(process.stdout.fileno(), 100) == b"name? "
        out, _ = process.communicate("Ada\nGrace\n", timeout=TIME_LIMIT)
    assert (process.returncode, out) == (0, "1 Ada\n")


def test_job_ends_quietly_when_its_reader_goes(console):
    done = shell('set -o pipefail; "$@" | head -1', *console, "endless")
    assert (done.returncode, done.stdout, done.stderr) == (128 + signal.SIGPIPE, "more\n", "")


def test_full_disk_is_an_error(console):
    done = shell('"$@" > /dev/full', *console, "count")
    assert done.returncode == 1
    assert done.stderr == "cafetto: cannot write output: No space left on device\n"


def test_command_runs_other_coarray_programs(cafetto, surroundings):
    count = shlex.join([str(cafetto.program("console")), "count"])
    inner = f"CAFETTO_NUM_IMAGES=3 {count} && {cafetto.tool('cafrun')} -n 2 --transport mpi {count}"
    done = run([*surroundings, "last-runs", inner])
    assert (done.returncode, done.stdout, done.stderr) == (0, "3\n2\n", "")


def test_background_command_outlives_a_normal_end(surroundings, tmp_path):
    os.mkfifo(tmp_path / "fifo")
    command = [*surroundings, "last-runs", "cat fifo > copy 2>&1 &"]
    with started(command, cwd=tmp_path) as process:
        assert process.wait(TIME_LIMIT) == 0
        run(["sh", "-c", "echo alive > fifo"], cwd=tmp_path)
        assert eventually(lambda: (tmp_path / "copy").read_text() == "alive\n")


@pytest.mark.parametrize("mpi", LAUNCHERS)
def test_survivors_on_one_node_carry_on_after_a_kill(cafetto, mpi):
    program = cafetto.program("killed_image")
    done = cafetto.cafrun(IMAGES, "--transport", "mpi", program, env=quietly_using(mpi))
    assert (done.returncode, done.stdout) == (128 + signal.SIGKILL, "PASS\n" * (IMAGES - 1))
    assert done.stderr == "cafetto: image 4 was killed by signal 9 (Killed)\n"


@pytest.mark.parametrize(
    ("mpi", "end", "status", "message"),
    [
        ("openmpi", "exit 0", 1, "image 2 ended before it had joined the others"),
        ("mpich", "kill -KILL $$", 137, "image 2 was killed by signal 9"),
    ],
)
def test_image_that_never_starts_ends_the_job(cafetto, mpi, end, status, message):
    script = f'[ "$OMPI_COMM_WORLD_RANK$PMI_RANK" = 1 ] && {end}; exec "$0" count'
    command = ["--transport", "mpi", "sh", "-c", script, cafetto.program("console")]
    done = cafetto.cafrun(3, *command, env=quietly_using(mpi))
    assert (done.returncode, done.stdout) == (status, "")
    assert done.stderr.count(f"cafetto: {message}") == 1, done.stderr


@pytest.mark.parametrize("mpi", ["openmpi", "mpich"])
def test_mpi_abort(cafetto, tmp_path, mpi):
    done = cafetto.cafrun(3, linked_to(cafetto, mpi, "mpi_abort"), cwd=tmp_path)
    assert done.returncode == 6, done.stderr
    if mpi == "mpich":  # Open MPI 4.1 may lose its own message
        assert "application called MPI_Abort" in done.stderr
    assert (tmp_path / "image1").read_text() == "written\n"


@pytest.mark.parametrize("mpi", LAUNCHERS)
def test_another_host_gets_the_environment(cafetto, tmp_path, mpi):
    if not can_make_hosts():
        pytest.skip("making network namespaces needs root and iproute2")
    # Like ssh, this agent passes no variables or limits on.
    agent = tmp_path / "agent"
    cluster = 'umask 022; ulimit -Ss 8192; exec env -i PATH="$PATH" HOME=/ "$CLUSTER_AGENT" "$@"'
    agent.write_text(f"#!/bin/sh\n{cluster}\n")
    agent.chmod(0o755)
    names = ("OMPI_MCA_plm_rsh_agent", "PRTE_MCA_plm_ssh_agent", "HYDRA_LAUNCHER_EXEC")
    cafrun = ["env", *(f"{name}={agent}" for name in names), cafetto.tool("cafrun"), "-n", 1]
    report = 'echo "$(hostname) $(umask) $(ulimit -s) $ODD $(cat)"'
    script = 'umask 027; ulimit -Ss 9000; echo input | "$@"'
    command = ["bash", "-c", script, "bash", *cafrun, "--hosts", "host2", "sh", "-c", report]
    odd = "a;b 'c'\n$d=*"
    done = run([CLUSTER, *command], env=using_mpi(mpi) | {"ODD": odd})
    assert (done.returncode, done.stdout) == (0, f"host2 0027 9000 {odd} input\n"), done.stderr
