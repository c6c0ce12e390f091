"""Standard input and output of several images."""

import os
import signal
from collections import Counter

import pytest
from harness import TIME_LIMIT, run, started


@pytest.fixture
def console(cafetto):
    return [cafetto.tool("cafrun"), "-n", 4, cafetto.program("console")]


def test_lines_never_mix(console):
    done = run([*console, "pieces"])
    assert Counter(done.stdout.splitlines()) == {letter * 10000: 100 for letter in "abcd"}
    assert Counter(done.stderr.splitlines()) == {letter * 100: 100 for letter in "ABCD"}


def test_lines_come_in_the_order_of_synchronization(console):
    assert run([*console, "turns"]).stdout.split() == [str(i) for i in range(1, 201)]


def test_image_1_alone_reads_input_and_its_prompt_shows_first(console):
    with started([*console, "echo"]) as process:
        assert os.read(process.stdout.fileno(), 100) == b"name? "
        out, _ = process.communicate("Ada\nGrace\n", timeout=TIME_LIMIT)
    assert (process.returncode, out) == (0, "1 Ada\n")


def test_job_ends_when_its_reader_goes(console):
    with started([*console, "endless"]) as process:
        assert process.stdout.readline() == "more\n"
        process.stdout.close()
        assert process.wait(TIME_LIMIT) == -signal.SIGPIPE


def test_lost_output_is_an_error(console):
    with open("/dev/full", "w") as full:
        done = run([*console, "count"], stdout=full)
    assert done.returncode == 1
    assert "cannot write output: No space left" in done.stderr
