"""Programs under launchers other than cafrun, and the launchers' options that cafrun takes."""

import os
import shlex

import pytest
from harness import run, succeed
from toolchains import LAUNCHERS, required, using_mpi

ONE_TASK = {
    "SLURM_JOB_ID": "7",
    "SLURM_STEP_ID": "0",
    "SLURM_STEP_NUM_TASKS": "1",
    "SLURM_PROCID": "0",
}
PTY = {"SLURM_PTY_PORT": "1"}


@pytest.fixture
def count(cafetto):
    return [cafetto.program("console"), "count"]


@pytest.mark.parametrize("mpi", ["mpich", "mpich-5"])
def test_hydra_with_a_pmi_port(count, mpi):
    assert succeed([required(LAUNCHERS[mpi]), "-pmi-port", "-n", 3, *count]).stdout == "3\n"


def test_launcher_that_speaks_only_pmix(count):
    mpiexec = [required(LAUNCHERS["openmpi"]), "--oversubscribe", "-n", 3]
    plain = ["env", "-u", "OMPI_COMM_WORLD_RANK", "-u", "OMPI_COMM_WORLD_SIZE"]
    assert succeed([*mpiexec, *plain, *count]).stdout == "3\n"


def test_launcher_that_mpi_cannot_talk_to_is_an_error(count):
    required(LAUNCHERS["mpich"])
    done = run(count, env={"PMI_RANK": "2"})
    assert (done.returncode, done.stdout) == (1, "")
    assert "started this process as rank 2, but for MPICH it is rank 0" in done.stderr


@pytest.mark.parametrize("outer", [[], ["--transport", "mpi"]], ids=["alone", "mpiexec"])
def test_command_that_calls_mpiexec_starts_one_job(cafetto, count, outer):
    """The inner ranks get the very variables that the outer ones have."""
    inner = shlex.join([required(LAUNCHERS["mpich"]), "-n", "2", *map(str, count)])
    command = [*outer, cafetto.program("surroundings"), "first-runs", inner]
    done = cafetto.cafrun(2, *command, env=using_mpi("mpich"))
    assert (done.returncode, done.stdout) == (0, "2\n"), done.stderr


@pytest.mark.parametrize(
    ("env", "task", "images"),
    [
        (ONE_TASK, "$$", "1"),
        (ONE_TASK, "$PPID", "1"),
        (ONE_TASK | PTY, "$$", "1"),
        (ONE_TASK | {"CAFETTO_NUM_IMAGES": "3"}, "$$", "3"),
        (ONE_TASK | PTY, "$PPID", None),
        ({"SLURM_JOB_ID": "7", "SLURM_PROCID": "0"}, "$PPID", None),
    ],
    ids=["srun", "srun-script", "srun-pty", "srun-count", "interactive-shell", "batch-script"],
)
def test_images_of_one_slurm_task(count, env, task, images):
    usual = succeed(count).stdout.strip()
    if images is None and usual == "1":
        pytest.skip("needs two cores")
    done = succeed(["sh", "-c", f'SLURM_TASK_PID={task} exec "$@"', "sh", *count], env=env)
    assert done.stdout == f"{images or usual}\n"


def test_survivors_under_srun_notice_a_kill(cafetto, tmp_path):
    """Hydra stands in for srun --mpi=pmi2, which lets the other tasks run when one has died."""
    task = """
        unset MPI_LOCALNRANKS
        SLURM_STEP_NUM_TASKS=$PMI_SIZE SLURM_PROCID=$PMI_RANK "$0" > out$PMI_RANK 2>&1
        echo $? > status$PMI_RANK
        until [ "$(cat status* | wc -l)" = $PMI_SIZE ]; do sleep 0.05; done
    """
    program = cafetto.program("killed_image")
    run([required(LAUNCHERS["mpich"]), "-n", 4, "sh", "-c", task, program], cwd=tmp_path)
    assert [(tmp_path / f"status{rank}").read_text() for rank in range(4)] == ["0\n"] * 3 + [
        "137\n"
    ]
    assert (tmp_path / "out0").read_text() == "PASS\n" * 3


@pytest.mark.parametrize(
    ("mpi", "options", "passed"),
    [
        ("openmpi", "--hosts a,b", "--bind-to none --map-by slot:OVERSUBSCRIBE -H"),
        ("openmpi", "--hosts a,b --map-by node", "--bind-to none --map-by node:OVERSUBSCRIBE -H"),
        ("openmpi", "--map-by ppr:2:numa:PE=2", "-n 4 --map-by ppr:2:numa:PE=2:OVERSUBSCRIBE -x"),
        ("openmpi", "--hosts a,b --rank-by node", "--rank-by node"),
        ("openmpi", "--bind-to hwthread --use-hwthread-cpus", "hwthread --use-hwthread-cpus"),
        ("mpich", "--hosts a,b --map-by node", "-ppn 1 -hosts a:2,b:2"),
        ("mpich", "--map-by numa --bind-to socket", "-n 4 --bind-to socket -map-by numa true"),
        ("mpich", "--map-by :OVERSUBSCRIBE --rank-by core --bind-to core", "NUM_IMAGES=4 true"),
    ],
)
def test_options_that_place_ranks_are_passed_on(cafetto, mpi, options, passed):
    assert (
        passed in cafetto.cafrun(4, "--show", *options.split(), "true", env=using_mpi(mpi)).stdout
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--transport none --map-by numa", "only mpiexec knows"),
        ("--hosts a,b --rank-by node", "nothing like --rank-by node"),
        ("--hosts a:3,b:1 --map-by node", "equal shares"),
        ("--tag-output=no", "--tag-output takes no value"),
    ],
)
def test_options_that_cannot_be_obeyed_are_refused(cafetto, options, cause):
    done = cafetto.cafrun(4, "--show", *options.split(), "true", env=using_mpi("mpich"))
    assert done.returncode == 2
    assert cause in done.stderr


def test_launcher_s_binding_takes_effect(cafetto):
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("needs two cores")
    command = [cafetto.program("surroundings"), "first-runs", "nproc"]
    env = using_mpi("mpich") | {"OMP_NUM_THREADS": "", "OMP_THREAD_LIMIT": ""}
    assert cafetto.cafrun(1, "--bind-to", "hwthread", *command, env=env).stdout == "1\n"


@pytest.mark.parametrize(
    ("env", "uses_mpiexec"),
    [
        ({"SLURM_JOB_NUM_NODES": "2"}, True),
        ({"SLURM_JOB_NUM_NODES": "1"}, False),
        ({"SLURM_JOB_NUM_NODES": "2", "SLURM_STEP_NUM_TASKS": "2", "SLURM_PROCID": "1"}, False),
    ],
    ids=["batch-script", "one-host", "task-of-a-step"],
)
def test_cafrun_uses_an_allocation_of_several_hosts(cafetto, env, uses_mpiexec):
    done = cafetto.cafrun(4, "--show", "true", env=using_mpi("mpich") | env)
    assert ("mpiexec" in done.stdout) == uses_mpiexec
