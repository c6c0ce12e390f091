"""However a job ends: the right status, files flushed, and nothing left behind."""

import os
import signal

import pytest
from conformance_suite import case_named
from harness import TIME_LIMIT, assert_passed, eventually, line_marked, session_members, started

IMAGES = 4


@pytest.fixture(params=["cafrun", "self-started"])
def job(request, cafetto, tmp_path):
    program = cafetto.program("endings", flags=("-g",))
    launcher = [cafetto.tool("cafrun"), "-n", IMAGES] if request.param == "cafrun" else []
    env = {"CAFETTO_NUM_IMAGES": str(IMAGES), "TMPDIR": str(tmp_path)}

    def start(*arguments, through=()):
        return started([*through, *launcher, program, *arguments], env=env, cwd=tmp_path)

    return start


def assert_tidy(process, folder, unflushed=()):
    assert eventually(lambda: not session_members(process.pid))
    assert {file.name: file.read_text() for file in folder.iterdir()} == {
        f"image{image}": "" if image in unflushed else "written\n" for image in range(1, IMAGES + 1)
    }


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["stop", 0], 0, "STOP 0\n"),
        (["stop", 3], 3, "STOP 3\n"),
        (["error-stop", 7], 7, "ERROR STOP 7\n"),
        (["error-stop", 0], 1, "ERROR STOP 0\n"),
        (["error-stop", 256], 1, "ERROR STOP 256\n"),
        (["error-stop-text"], 1, "ERROR STOP out of coffee\n"),
        (["exit", 5], 5, "image 4 exited with status 5"),
        (["exit", 0], 1, "image 4 has stopped"),
        (["runtime-error"], 2, "Fortran runtime error"),
        (["fail"], 1, "image 4 has failed\n"),
    ],
    ids=str,
)
def test_status_and_message(job, tmp_path, arguments, status, message):
    with job(*arguments) as process:
        out, err = process.communicate(timeout=TIME_LIMIT)
        assert (process.returncode, out) == (status, "")
        assert err.count(message) == 1, err
        assert_tidy(process, tmp_path)


def test_crash(job, tmp_path):
    with job("crash") as process:
        _, err = process.communicate(timeout=TIME_LIMIT)
        assert process.returncode == 128 + signal.SIGSEGV
        assert err.startswith("cafetto: image 4 crashed with signal 11")
        assert err.splitlines()[0].endswith(f"endings.f90:{line_marked('endings', 'crash')}")
        assert_tidy(process, tmp_path)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_signal_to_the_launcher(job, tmp_path, number):
    with job("hang-with-child") as process:
        process.stdout.readline()
        process.send_signal(number)
        assert process.wait(TIME_LIMIT) == -number
        assert_tidy(process, tmp_path)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_commands_that_are_just_starting_others_end_too(job, tmp_path, number):
    with job("hang-with-forking-child") as process:
        process.stdout.readline()
        process.send_signal(number)
        assert process.wait(TIME_LIMIT) == -number
        assert_tidy(process, tmp_path)


def test_the_shell_s_reader_of_our_output_outlives_an_error(job):
    # The reader is the launcher's child from the start. `tac` prints nothing until the end.
    with job("error-stop", 7, through=["bash", "-c", 'exec "$@" 2> >(tac)', "bash"]) as process:
        out, _ = process.communicate(timeout=TIME_LIMIT)
        assert process.returncode == 7
        assert "ERROR STOP 7\n" in out


def test_ctrl_c(job, tmp_path):
    with job("hang") as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(TIME_LIMIT) == -signal.SIGINT
        assert_tidy(process, tmp_path)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_killed_image_ends_a_job_without_stat(job, tmp_path, number):
    with job("hang-with-child") as process:
        os.kill(int(process.stdout.readline()), number)
        _, err = process.communicate(timeout=TIME_LIMIT)
        assert process.returncode != 0
        assert f"image 4 was killed by signal {int(number)}" in err
        assert_tidy(process, tmp_path, unflushed=[4] if number == signal.SIGKILL else [])


@pytest.mark.parametrize("images", [2, 4, 12])
def test_survivors_with_stat_carry_on_after_a_kill(cafetto, images):
    done = cafetto.cafrun(images, cafetto.program("killed_image"))
    assert_passed(done, status=128 + signal.SIGKILL)
    assert done.stdout.count("PASS") == images - 1


def test_fail_image_with_survivors_exits_0_with_a_notice(cafetto):
    case = case_named("failure/failed_image_survivors_continue")
    done = cafetto.cafrun(3, case.build(cafetto))
    assert_passed(done)
    assert done.stderr == "cafetto: image 3 has failed: it executed FAIL IMAGE\n"
