"""Random programs against their serial model. run_generator.py runs any other seeds."""

import re

import pytest
from generator.loops import LoopProgram
from generator.program import Program, source_of
from generator.runner import ACROSS_NODES, ONE_MACHINE, Runner
from toolchains import COMPILERS, compilers_for, using_compiler, using_mpi


def pytest_generate_tests(metafunc):
    if "compiler" in metafunc.fixturenames:
        metafunc.parametrize("compiler", compilers_for(metafunc.config))


def test_programs_agree_with_the_model(cafetto, compiler):
    env = using_compiler(compiler) | using_mpi("mpich")
    first = 1 + 1000 * list(COMPILERS).index(compiler)
    count = 30 if compiler == "flang" else 120  # Flang takes much longer over each
    runner = Runner(cafetto, env, ONE_MACHINE + ACROSS_NODES)
    assert runner.failures(range(first, first + count)) == {}


def test_loops_agree_with_the_same_loops_on_ordinary_arrays(cafetto, compiler):
    env = using_compiler(compiler) | using_mpi("mpich")
    first = 1 + 1000 * list(COMPILERS).index(compiler)
    launches = ((1, None), (3, None), *ACROSS_NODES)
    runner = Runner(cafetto, env, launches, statements=4, kind=LoopProgram)
    assert runner.failures(range(first, first + (4 if compiler == "flang" else 20))) == {}


def test_optimized_programs_agree_and_have_no_races(cafetto):
    runner = Runner(cafetto, {"CAFETTO_CHECK": "on"}, ((3, None),), ("--check", "-O2"))
    assert runner.failures(range(9001, 9021)) == {}


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (r"\[k1\](?! [-&])", "[k2]"),
        (r"%re\b", "%im"),
        (r"(?m)^ *call (flip|reverse)_.*[^&]$", ""),
    ],
    ids=["another image", "another part", "a lost store"],
)
def test_a_mutated_program_is_caught(cafetto, right, wrong):
    def has_it(program):
        return re.search(right, source_of([program]))

    programs = [program for program in map(Program, range(1, 100)) if has_it(program)][:6]
    mutated = re.sub(right, wrong, source_of(programs))
    differences = Runner(cafetto, {}, ((3, None),)).failures_of(programs, mutated)
    assert len(differences) >= 3
    assert all("the model has" in difference for difference in differences.values())


def test_a_program_that_does_not_build_is_singled_out(cafetto):
    programs = [Program(seed) for seed in range(1, 5)]
    programs[2].statements[0].lines.append("no such statement")
    failures = Runner(cafetto, {}, ((1, None),)).failures_of(programs)
    assert list(failures) == [3]
    assert "does not build" in failures[3] and "no such statement" in failures[3]
