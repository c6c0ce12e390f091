"""Runs random coarray programs and compares what they compute with a serial model.

build/venv/bin/python tests/run_generator.py 1 1000 --compiler flang
build/venv/bin/python tests/run_generator.py 417 --write > failing.f90
"""

import argparse
import itertools
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from generator.loops import LoopProgram
from generator.program import STATEMENTS, Program, source_of
from generator.runner import ACROSS_NODES, ONE_MACHINE, Runner
from generator.support import support_source
from harness import ROOT, Installation
from toolchains import COMPILERS, NETWORKS, using_network


def parse_arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("first", type=int, help="the first seed")
    add("last", type=int, nargs="?", help="the last seed (default: the first)")
    add("--write", action="store_true", help="print the source, and run nothing")
    add("--loops", action="store_true", help="write loop nests, not single statements")
    add("--compiler", default="12", help="12 to 16, flang, or a compiler's path (default: 12)")
    add("--flags", default="-O0", help="for the compiler, as in --flags='-O2 -g' (default: -O0)")
    add("--network", default="ucx", choices=[*NETWORKS, "none"], help="(default: ucx)")
    add("--prefix", type=Path, default=ROOT / "build/test/install", help="the installation")
    add("--statements", type=int, default=STATEMENTS, help="in each program (default: %(default)s)")
    add("--rotate", action="store_true", help="launch each batch once, in the next of the ways")
    add("--batch", type=int, default=100, help="programs in one executable (default: 100)")
    add("--jobs", type=int, default=os.cpu_count(), help="batches at a time (default: the cores)")
    return parser.parse_args()


def main():
    options = parse_arguments()
    seeds = range(options.first, (options.last or options.first) + 1)
    kind = LoopProgram if options.loops else Program
    if options.write:
        print(
            support_source() + source_of([kind(seed, options.statements) for seed in seeds]),
            end="",
        )
        return 0
    compilers = {str(name): str(path) for name, path in COMPILERS.items()}
    env = {"CAFETTO_FC": compilers.get(options.compiler, options.compiler)}
    batches = [seeds[at : at + options.batch] for at in range(0, len(seeds), options.batch)]
    failed = 0
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(options.jobs) as pool:
        cafetto, launches = Installation(options.prefix.resolve(), Path(scratch)), ONE_MACHINE
        if options.network != "none":
            env |= using_network(cafetto, options.network)
            launches += ACROSS_NODES
        flags = tuple(options.flags.split())
        runner = Runner(cafetto, env, launches, flags, options.statements, kind)
        runners = [runner.only(launch) for launch in launches] if options.rotate else [runner]
        runners = itertools.cycle(runners)
        for batch, failures in zip(
            batches, pool.map(Runner.failures, runners, batches), strict=True
        ):
            for seed, failure in failures.items():
                print(f"seed {seed}: {failure}")
            failed += len(failures)
            print(f"{batch[-1] - seeds[0] + 1} programs, {failed} failed", flush=True)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
