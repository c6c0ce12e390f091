"""The command line of `cafetto model`."""

import argparse
import dataclasses
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cafetto.grids import Triple
from cafetto.model import papers
from cafetto.model.machines import GB, LINKS, PRESETS, STREAMS, US
from cafetto.model.patterns import PATTERNS
from cafetto.model.scaling import spelt
from cafetto.options import MAX_IMAGES, Parser, Placement, whole_number

MAX_NODE = 4096
PROJECT_TO = 65536
DESCRIPTION = """Predicts run times from a machine's memory bandwidth, latencies and bandwidths.

commands, each with its own --help:
  fit         the parameters that results of `cafetto bench` give
  machines    the parameters of the papers' machines
{}
  check       predict cafetto-lbm from microbenchmarks, and time it
  papers      fit the small runs of published tables, and predict the large ones""".format(
    "\n".join(f"  {name:12}{(kind.__doc__ or '').split(';')[0]}" for name, kind in PATTERNS.items())
)
# For each parameter that can be given: the unit's name and size.
GIVEN = {
    "memory_bandwidth": ("GB/S", GB),
    **{f"{link}_latency": ("US", US) for link in LINKS},
    **{f"{link}_bandwidth": ("GB/S", GB) for link in LINKS},
}


def positive(unit: float = 1) -> Callable[[str], float]:
    def parse(word: str) -> float:
        try:
            if 1e-6 <= float(word) <= 1e9:
                return float(word) * unit
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"must be a number from 1e-6 to 1e9, not '{word}'")

    return parse


def triple(least: int) -> Callable[[str], Triple]:
    """One number stands for a cube, and two for a plane."""

    def parse(word: str) -> Triple:
        numbers = [whole_number(least, MAX_IMAGES)(part) for part in word.lower().split("x")]
        if len(numbers) > 3:
            raise argparse.ArgumentTypeError(f"must have at most three parts, not '{word}'")
        x, y, z = numbers * 3 if len(numbers) == 1 else [*numbers, 1][:3]
        return x, y, z

    return parse


def _add_sources(parser: Parser) -> None:
    add = parser.add_argument_group("the machine").add_argument
    add("--from", dest="files", metavar="FILE", type=Path, action="append", default=[],
        help="a result of `cafetto bench`; further ones fill in what the first lacks")  # fmt: skip
    add("--machine", type=str.lower, choices=list(PRESETS), help="or a machine from the papers")
    add("--images-per-node", metavar="K", type=whole_number(1, MAX_NODE),
        help="this and the following replace a parameter")  # fmt: skip
    for name, (unit, size) in GIVEN.items():
        add("--" + name.replace("_", "-"), metavar=unit, type=positive(size))


def _add_choice_of_figures(parser: Parser, streams: str) -> None:
    add = parser.add_argument
    add("--implementation", choices=["cafetto", "mpi", "opencoarrays"], default="cafetto",
        help="whose ring shifts are fitted (default: cafetto)")  # fmt: skip
    add("--streams", choices=list(STREAMS), default=streams,
        help=f"which copy gives the memory bandwidth (default: {streams})")  # fmt: skip


def pattern_fields(name: str) -> tuple["dataclasses.Field[Any]", ...]:
    kind: Any = PATTERNS[name]
    return dataclasses.fields(kind)


def _add_problem(parser: Parser, name: str) -> None:
    kind = PATTERNS[name]
    images = whole_number(1, MAX_IMAGES)
    add = parser.add_argument
    add("--size", metavar="XxYxZ", type=triple(1), default=kind.size,
        help=f"the cells (default: {spelt(kind.size)})")  # fmt: skip
    add("--weak", action="store_true", help="the size is that for each image")
    add("-n", dest="images", metavar="N", type=images,
        help="the images to rank decompositions for (default: one node's)")  # fmt: skip
    add("--up-to", metavar="N", type=images, default=PROJECT_TO,
        help=f"how far to project (default: {PROJECT_TO})")  # fmt: skip
    add("--baseline", metavar="N", type=images, default=1,
        help="the images at which the efficiency is 1 (default: 1)")  # fmt: skip
    add("--decomposition", metavar="AxBxC", type=triple(0), default=(0, 0, 0),
        help="images along each axis; 0 leaves it open")  # fmt: skip
    add("--cell-bytes", metavar="BYTES", type=positive(), default=kind.bytes_per_cell,
        help=f"the memory traffic of a cell's update (default: {kind.bytes_per_cell})")  # fmt: skip
    add("--cell-ns", metavar="NS", dest="cell_seconds", type=positive(1e-9),
        help="its time instead, if memory does not bound it")  # fmt: skip
    for field in pattern_fields(name):
        flag, text = "--" + field.name.replace("_", "-"), field.metadata["help"]
        if isinstance(field.default, bool):
            add(flag, action="store_true", help=text)
        else:
            add(flag, metavar="N", type=whole_number(*field.metadata["range"]),
                default=field.default, help=f"{text} (default: {field.default})")  # fmt: skip


def _add_check(parser: Parser) -> None:
    add = parser.add_argument
    add("-n", dest="images", metavar="N", type=whole_number(2, 1 << 15), default=2,
        help="the most images (default: 2)")  # fmt: skip
    add("--size", metavar="XxYxZ", type=triple(2), default=(110, 110, 110),
        help="the cells for each image, too many for the cache (default: 110x110x110)")  # fmt: skip
    add("--steps", metavar="N", type=whole_number(1, 10**6), default=20,
        help="in a run (default: 20)")  # fmt: skip
    add("--rounds", metavar="N", type=whole_number(1, 1000), default=7,
        help="turns of the microbenchmarks and the application (default: 7)")  # fmt: skip
    add("--time-limit", metavar="SECONDS", type=whole_number(1, 10**6), default=120,
        help="after which a job fails (default: 120)")  # fmt: skip
    add("-q", "--quiet", action="store_true", help="show no progress")
    Placement.add_options(parser)


COMMANDS = ["fit", "machines", *PATTERNS, "check", "papers"]


def make_parser(command: str) -> Parser:
    line = next(line for line in DESCRIPTION.splitlines() if line.startswith(f"  {command} "))
    text = PATTERNS[command].__doc__ if command in PATTERNS else line.split(maxsplit=1)[1]
    parser = Parser(f"model {command}", text or "")
    if command != "machines":
        parser.add_argument("-o", "--output", metavar="FILE", type=Path, help="save the result")
    if command == "fit":
        parser.add_argument("files", nargs="+", metavar="FILE", type=Path, help="bench's results")
        _add_choice_of_figures(parser, "2x19")
    elif command == "check":
        _add_check(parser)
    elif command == "papers":
        parser.add_argument(
            "--fit-up-to",
            metavar="CORES",
            type=whole_number(64, 2048),
            default=papers.FIT_UP_TO,
            help=f"the largest runs that are fitted (default: {papers.FIT_UP_TO})",
        )
    elif command in PATTERNS:
        _add_problem(parser, command)
        _add_choice_of_figures(parser, PATTERNS[command].streams)
        _add_sources(parser)
    return parser


def parse(argv: list[str]) -> tuple[str, argparse.Namespace]:
    parser = Parser("model", DESCRIPTION)
    parser.usage = "cafetto model COMMAND [OPTIONS]"
    parser.add_argument(
        "command", metavar="COMMAND", type=str.lower, choices=COMMANDS, help=argparse.SUPPRESS
    )
    command = parser.parse_args(argv[:1]).command
    return command, make_parser(command).parse_args(argv[1:])
