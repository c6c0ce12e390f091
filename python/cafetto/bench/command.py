"""The command line of `cafetto bench`."""

import argparse
import shlex
from pathlib import Path

from cafetto import files
from cafetto.bench import plan, programs, results, summary, targets
from cafetto.bench.programs import Toolchain
from cafetto.bench.results import BenchResult
from cafetto.bench.selection import Selection
from cafetto.bench.session import MIB, Session, open_session
from cafetto.bench.suite import Suite
from cafetto.errors import Error, UsageError
from cafetto.options import Parser, Placement, whole_number

MAX_IMAGES = 1 << 15  # The checks' sums over all images must fit a default integer.
DESCRIPTION = """Times coarray operations beside the same work in MPI, and checks their data.

groups (default: all but the last two):
  transfer    ping-pong by put and get: contiguous, in blocks and strided
  sync        SYNC ALL, patterns of SYNC IMAGES, CRITICAL and LOCK
  halo        the swap of a cube's six faces
  memory      copy bandwidth with 2 and 2x19 streams, counting write-allocate
  ring        ring shift, push and pull, within and between nodes
  elements    contiguous against element-wise transfers
  overlap     a transfer, a computation, and both
  producer    producer and consumer: one and two buffers, warm and cold cache
  operations  collectives, atomics, locks, events and allocation
  yardstick   Cafetto's speed targets, against OpenCoarrays, MPI and the hardware
  limits      its targets for start-up, many images, memory and the helper thread"""
EPILOG = "The status is 1 if a test fails or a target is missed."


def make_parser() -> Parser:
    parser = Parser("bench", DESCRIPTION, EPILOG)
    add = parser.add_argument
    add("groups", nargs="*", metavar="GROUP", help="what to measure")
    add("-n", "-np", dest="images", metavar="N", type=whole_number(2, MAX_IMAGES), default=2,
        help="the number of images (default: 2)")  # fmt: skip
    add("-o", "--output", metavar="FILE", type=Path, default=Path("bench.json"),
        help="the result, in a folder that all hosts see (default: bench.json)")  # fmt: skip
    add("--csv", metavar="FILE", type=Path, help="write the measurements as CSV too")
    add("--only", metavar="TEXT", action="append", default=[],
        help="only tests and targets whose name contains TEXT; may be repeated")  # fmt: skip
    add("--full", action="store_true", help="every size, pairing and stride")
    add("--rounds", metavar="N", type=whole_number(1, 1000), default=3,
        help="how often each implementation takes its turn (default: 3)")  # fmt: skip
    add("--sample-ms", metavar="MS", type=whole_number(1, 10000), default=5,
        help="the length of a sample (default: 5)")  # fmt: skip
    add("--max-kib", metavar="KIB", type=whole_number(1, 32768), default=32768,
        help="the largest message (default: 32768)")  # fmt: skip
    add("--cold-mib", metavar="MIB", type=whole_number(1, 8192),
        help="memory that overflows a node's caches (default: 4 times the last)")  # fmt: skip
    add("--time-limit", metavar="SECONDS", type=whole_number(1, 10**6), default=120,
        help="after which a test fails (default: 120)")  # fmt: skip
    add("--mpi", metavar="COMPILER", help="MPI's Fortran compiler, or none (default: mpifort)")
    add("--opencoarrays", action="store_true", help="run an installed OpenCoarrays too")
    add("--opencoarrays-caf", metavar="COMPILER", help="the same, with this as its caf")
    add("-q", "--quiet", action="store_true", help="show no progress")
    Placement.add_options(parser)
    return parser


def _chosen_groups(options: argparse.Namespace) -> list[str]:
    known = [*plan.GROUPS, *targets.GROUPS]
    groups = list(dict.fromkeys(name.lower() for name in options.groups)) or list(plan.GROUPS)
    for name in groups:
        if name not in known:
            raise UsageError(f"unknown group '{name}'; there are {', '.join(known)}")
        if name in targets.GROUPS and options.images != 2:
            raise UsageError(f"the group {name} is defined for 2 images, not {options.images}")
    return groups


def _toolchains(
    options: argparse.Namespace, has_targets: bool
) -> tuple[dict[str, Toolchain], list[str]]:
    """Those that take part, and notes on those that are missing."""
    found, notes = [programs.cafetto()], []
    if options.mpi != "none":
        if mpi := programs.find_mpi(options.mpi):
            found.append(mpi)
        else:
            notes.append("MPI is left out: there is no mpifort. Name one with --mpi.")
    asked = options.opencoarrays or options.opencoarrays_caf
    if asked or has_targets:
        if opencoarrays := programs.find_opencoarrays(options.opencoarrays_caf):
            found.append(opencoarrays)
        elif asked:
            raise Error("found no OpenCoarrays; name its caf with --opencoarrays-caf")
        else:
            notes.append("OpenCoarrays is left out: it is not installed.")
    return {toolchain.name: toolchain for toolchain in found}, notes


def _measure(session: Session, groups: list[str], options: argparse.Namespace) -> None:
    cold_bytes = options.cold_mib * MIB if options.cold_mib else session.cold_bytes()
    if 4 * cold_bytes > session.result.machine.memory_bytes:
        raise UsageError("--cold-mib must be at most a quarter of the machine's memory")
    scope = plan.Scope(session.result.nodes, options.full, options.max_kib << 10, cold_bytes)
    wanted = Selection(options.only)
    chosen = {
        name: [case for case in plan.GROUPS[name](scope) if wanted.has(case.test)]
        for name in groups
        if name in plan.GROUPS
    }
    if chosen and not any(chosen.values()):
        raise UsageError(f"no test of these groups has {wanted} in its name")
    if chosen:
        Suite(session, chosen, dict.fromkeys(chosen, options.sample_ms / 1000)).run()
    for name in groups:
        if name in targets.GROUPS:
            targets.GROUPS[name](session, wanted)


def _save(result: BenchResult, options: argparse.Namespace) -> None:
    results.write(options.output, result)
    if options.csv:
        results.write_csv(options.csv, result)


def main(argv: list[str]) -> int:
    options = make_parser().parse_intermixed_args(argv)
    groups = _chosen_groups(options)
    placement = Placement.from_options(options)
    for path in filter(None, (options.output, options.csv)):
        files.check_writable(path)
    if options.csv and options.csv.resolve() == options.output.resolve():
        raise UsageError("--csv and --output name the same file")
    toolchains, notes = _toolchains(options, any(name in targets.GROUPS for name in groups))
    command = shlex.join(["cafetto", "bench", *argv])
    with open_session(options, placement, toolchains, command) as session:
        result = session.result
        result.notes.extend(notes)
        try:
            _measure(session, groups, options)
        except BaseException:
            if result.measurements:
                result.notes.append("The run ended early, so these results are incomplete.")
                _save(result, options)
            raise
    _save(result, options)
    print(f"{summary.describe(result)}\n\nThe results are in {options.output}.")
    return int(bool(result.failures) or not all(target.met for target in result.targets))
