"""Profiling tools that stand between a job and its MPI."""

import functools
import re
import shlex
import tempfile
from pathlib import Path

import pytest
from harness import TESTS, assert_passed, succeed
from test_network import linked_to, system_mpi
from toolchains import required, using_mpi, using_network


@functools.cache
def built_tool(scratch, mpi, *flags):
    tool = Path(tempfile.mkdtemp(dir=scratch)) / "libtool.so"
    source = TESTS / "programs/mpi_tool.c"
    succeed([required(f"mpicc.{mpi}"), "-shared", "-fPIC", *flags, source, "-o", tool])
    return tool


def on_two_nodes(cafetto, tool, *command, env):
    """What the tool has counted, in a job that passes."""
    preload = ["env", f"LD_PRELOAD={tool}"] if tool else []
    done = cafetto.cafrun(2, "--images-per-node", 1, *preload, *command, env=env)
    assert_passed(done)
    (counts,) = re.findall(r"tool: (\d+) sends, (\d+) sums, (\d+) puts", done.stderr)
    return tuple(map(int, counts))


@system_mpi
@pytest.mark.parametrize("flags", [(), ("-DWITH_THREADS",)], ids=["MPI_Init", "MPI_Init_thread"])
def test_tool_sees_the_runtimes_calls_in_a_program_without_mpi(cafetto, mpi, flags):
    tool = built_tool(cafetto.scratch, mpi, *flags)
    command = [cafetto.program("network"), "busy-target"]
    sends, _, _ = on_two_nodes(cafetto, tool, *command, env=using_network(cafetto, mpi))
    assert sends > 0


@system_mpi
def test_tool_sees_the_start_and_end_of_a_fortran_program(cafetto, mpi):
    tool = built_tool(cafetto.scratch, mpi)
    sends, _, _ = on_two_nodes(cafetto, tool, linked_to(cafetto, mpi), env=using_mpi(mpi))
    assert sends == 0


@system_mpi
@pytest.mark.parametrize("is_preloaded", [True, False], ids=["preloaded", "linked"])
def test_tool_sees_only_the_calls_of_a_program_with_mpi(cafetto, tmp_path, mpi, is_preloaded):
    tool = built_tool(cafetto.scratch, mpi)
    words = shlex.split(succeed([required(f"mpicc.{mpi}"), "-show"]).stdout)
    flags = [word for word in words if word[:2] in ("-I", "-L", "-l")]
    libraries = [f"-L{cafetto.prefix}/lib", f"-Wl,-rpath,{cafetto.prefix}/lib", "-lcafetto"]
    libraries += [] if is_preloaded else ["-Wl,--no-as-needed", tool]
    program = tmp_path / "main"
    succeed(["cc", TESTS / "programs/mpi_main.c", *libraries, *flags, "-o", program])
    counts = on_two_nodes(cafetto, tool if is_preloaded else None, program, env=using_mpi(mpi))
    assert counts == (0, 2, 0)


def test_armci_flushes_between_puts_to_one_place(cafetto):
    env = using_network(cafetto, "armci")
    tool = built_tool(cafetto.scratch, "mpich")
    _, _, puts = on_two_nodes(cafetto, tool, cafetto.program("network"), "large", env=env)
    assert puts > 16  # enough to go round the ring
