"""The options of `cafetto study`."""

import argparse
import re
import shlex
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cafetto import installation
from cafetto.errors import UsageError
from cafetto.machine import usable_cores
from cafetto.options import MAX_IMAGES, Parser, Placement, whole_number
from cafetto.study.applications import APPLICATIONS, OWN_PROGRAM, Extents, spelt
from cafetto.study.results import MAX_RUNS, Plan

DEFAULT_TIME_LIMIT = 3600
_LARGEST = 2**31 - 1
_DESCRIPTION = """Runs strong or weak scaling over strategies, transports and image counts. Each run
is saved as it ends, and the same command goes on where it was interrupted."""
_EXAMPLES = """Arguments after -- go to the application. In those of your own program, {images},
{size}, {steps} and {comm} are filled in; it is timed whole, unless it writes
"seconds" to the JSON file {json}.

  cafetto study lbm --scaling weak --comm sections,buffered,mpi
  cafetto study himeno -n 2,4 --comm "sections,sections --sync global" -- --size L
  cafetto study ./heat --scaling weak --size 64x64x64 -- {size}"""


@dataclass(frozen=True)
class Request:
    plan: Plan
    program: str
    placement: Placement
    output: Path
    time_limit: int | None
    cores: int | None
    retry: bool
    quiet: bool
    show: bool
    slurm: Path | None

    def words(self) -> list[str]:
        """Arguments of `cafetto` that ask for this study."""
        plan = self.plan
        options = {
            "-n": ",".join(map(str, plan.images)),
            "--scaling": plan.scaling,
            "--comm": ",".join(plan.strategies),
            "--transport": "" if plan.transports == ("auto",) else ",".join(plan.transports),
            "--size": spelt(plan.size),
            "--steps": plan.steps,
            "--repeats": plan.repeats,
            "--time-limit": self.time_limit,
            "--cores": self.cores,
            "-o": self.output,
        }
        given = [word for name, value in options.items() if value for word in (name, str(value))]
        passed = ["--", *plan.arguments] if plan.arguments else []
        return ["study", plan.application, *given, *plan.placement, *passed]


def _counts(words: str) -> tuple[int, ...]:
    return tuple(sorted(set(map(whole_number(1, MAX_IMAGES), words.split(",")))))


def _size(words: str) -> Extents:
    return tuple(map(whole_number(1, _LARGEST), words.lower().split("x")))


def _names(words: str) -> list[str]:
    # A comma before a digit belongs to a value, as in --sweeps 2,2.
    names = [name.strip() for name in re.split(r",(?!\d)", words)]
    try:
        if all(map(shlex.split, names)):
            return names
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"'{words}': {error}") from error
    raise argparse.ArgumentTypeError(f"'{words}' has an empty entry")


def _parser() -> Parser:
    parser = Parser("study", _DESCRIPTION, _EXAMPLES)
    parser.usage = "%(prog)s APPLICATION [OPTIONS] [-- ARGUMENTS]"
    add = parser.add_argument
    count = whole_number(1, _LARGEST)
    add(
        "application", metavar="APPLICATION", help=", ".join(APPLICATIONS) + ", or your own program"
    )
    add("-n", "--images", type=_counts, metavar="N,N", help="default: 1, 2, 4 ... up to the cores")
    add(
        "--scaling",
        type=str.lower,
        choices=["strong", "weak"],
        default="strong",
        help="default: strong",
    )
    add(
        "--comm",
        type=_names,
        action="extend",
        metavar="A,B",
        help="strategies, each with options of its own if you like (default: the program's)",
    )
    add(
        "--transport",
        dest="transports",
        type=_names,
        action="extend",
        metavar="A,B",
        help="cafrun's transports; none is one node, and auto (the default) is as needed",
    )
    add("--size", type=_size, metavar="XxYxZ", help="the mesh; for weak scaling, that of one image")
    add("--steps", type=count, metavar="N", help="time steps, iterations or cycles of a run")
    add("--repeats", type=whole_number(1, MAX_RUNS), default=3, metavar="N", help="default: 3")
    add(
        "--time-limit",
        type=count,
        metavar="S",
        help=f"seconds after which a run has failed (default: {DEFAULT_TIME_LIMIT})",
    )
    add("--cores", type=count, metavar="N", help="the cores of all hosts, if fewer than they show")
    add("-o", "--output", type=Path, metavar="FILE", help="default: APPLICATION-SCALING.json")
    add("--retry", action="store_true", help="when resuming, run failed runs again")
    add("--slurm", type=Path, metavar="FILE", help="write a batch script instead of running")
    add("-s", "--show", action="store_true", help="print the runs instead of running them")
    add("-q", "--quiet", action="store_true", help="show no progress")
    Placement.add_options(parser, transport=False)
    return parser


def _default_counts(cores: int) -> tuple[int, ...]:
    return tuple(sorted({cores, *(2**power for power in range(cores.bit_length()))}))


def _find_program(name: str) -> str:
    if name in APPLICATIONS:
        return str(installation.command(f"cafetto-{name}"))
    found = shutil.which(name if "/" in name else f"./{name}") or shutil.which(name)
    if found is None:
        raise UsageError(f"'{name}' is neither a program nor one of {', '.join(APPLICATIONS)}")
    return found


def _check_own_program(plan: Plan) -> None:
    def uses(*names: str) -> bool:
        return any(f"{{{name}}}" in word for word in plan.arguments for name in names)

    given = {"size": plan.size, "steps": plan.steps, "comm": plan.strategies != ("default",)}
    for name, value in given.items():
        if value and not uses(name):
            raise UsageError(f"--{name} needs {{{name}}} among the program's arguments, after --")
        if uses(name) and not value:
            raise UsageError(f"{{{name}}} needs --{name}")


def _check_application(plan: Plan) -> None:
    application = APPLICATIONS[plan.application]
    words = [*plan.arguments, *(word for name in plan.strategies for word in shlex.split(name))]
    passed = {word.partition("=")[0] for word in words}
    ours = {
        "--json": "the study, which keeps each run's results",
        "--comm": "the study's --comm, before --",
        f"--{application.size_option}": plan.size and "the study's --size, before --",
        f"--{application.steps_option}": plan.steps and "the study's --steps, before --",
    }
    for option, owner in ours.items():
        if owner and option in passed:
            raise UsageError(f"the application's {option} is set by {owner}")
    if plan.size and len(plan.size) != len(application.weak_size) and plan.application != "mhd":
        raise UsageError(f"--size of {plan.application} has {len(application.weak_size)} axes")


def parse(argv: Sequence[str]) -> Request:
    end = argv.index("--") if "--" in argv else len(argv)
    options = _parser().parse_args(argv[:end])
    name = options.application
    if (short := name.lower().removeprefix("cafetto-")) in APPLICATIONS:
        name = short
    application = APPLICATIONS.get(name, OWN_PROGRAM)
    is_ours = application is not OWN_PROGRAM
    has_defaults = is_ours and options.scaling == "weak"
    placement = Placement.from_options(options)
    if not options.images and (placement.hosts or placement.hostfile or options.slurm):
        raise UsageError("on other machines than this one, give the image counts with -n")
    if options.slurm and (placement.hosts or placement.hostfile):
        raise UsageError("with --slurm, Slurm chooses the hosts")
    size = options.size or (application.weak_size if has_defaults else ())
    if len(size) > 3:
        raise UsageError("--size has at most 3 axes")
    plan = Plan(
        application=name,
        scaling=options.scaling,
        images=options.images or _default_counts(options.cores or len(usable_cores())),
        transports=tuple(dict.fromkeys(word.lower() for word in options.transports or ["auto"])),
        strategies=tuple(dict.fromkeys(options.comm or [application.default_strategy])),
        size=application.full_size(size),
        steps=options.steps or (application.weak_steps if has_defaults else None),
        arguments=tuple(argv[end + 1 :]),
        placement=tuple(placement.arguments()),
        repeats=options.repeats,
    )
    if plan.run_count() > MAX_RUNS:
        raise UsageError(f"that makes {plan.run_count()} runs, and the limit is {MAX_RUNS}")
    (_check_application if is_ours else _check_own_program)(plan)
    return Request(
        plan=plan,
        program=_find_program(name),
        placement=placement,
        output=options.output or Path(f"{Path(name).name}-{plan.scaling}.json"),
        time_limit=options.time_limit,
        cores=options.cores,
        retry=options.retry,
        quiet=options.quiet,
        show=options.show,
        slurm=options.slurm,
    )
