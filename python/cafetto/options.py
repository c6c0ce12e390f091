"""What the commands' command lines have in common."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn

from cafetto import installation
from cafetto.errors import UsageError

MAX_IMAGES = 1 << 20


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str, epilog: str | None = None) -> None:
        super().__init__(
            prog=f"cafetto {command}",
            description=description,
            epilog=epilog,
            allow_abbrev=False,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )

    def error(self, message: str) -> NoReturn:
        raise UsageError(message)


def whole_number(minimum: int, maximum: int) -> Callable[[str], int]:
    """For `type=`."""

    def parse(word: str) -> int:
        digits = word.strip()
        if digits.isdecimal() and len(digits) < 20 and minimum <= int(digits) <= maximum:
            return int(digits)
        raise argparse.ArgumentTypeError(
            f"must be a whole number from {minimum} to {maximum}, not '{word}'"
        )

    return parse


@dataclass(frozen=True)
class Placement:
    """Where cafrun puts the images. cafrun itself checks the values."""

    hosts: str | None = None
    hostfile: str | None = None
    images_per_node: int | None = None
    transport: str | None = None
    bind_to: str | None = None
    variables: tuple[str, ...] = ()

    @staticmethod
    def add_options(parser: argparse.ArgumentParser, transport: bool = True) -> None:
        """Everything but -n. A command with its own --transport leaves ours out."""
        group = parser.add_argument_group("placement, as for cafrun")
        add = group.add_argument
        add("--hosts", metavar="A,B:4", help="the machines to run on")
        add("--hostfile", metavar="FILE", help="the same from a file")
        add(
            "--images-per-node",
            metavar="K",
            type=whole_number(1, MAX_IMAGES),
            help="split each machine into nodes of K images, joined by the network",
        )
        if transport:
            add("--transport", metavar="NAME", help="the library that joins the nodes")
        add("--bind-to", choices=["none"], help="do not pin images to cores")
        add(
            "-x",
            dest="variables",
            metavar="NAME[=VALUE]",
            action="append",
            default=[],
            help="set an environment variable for the images",
        )

    @staticmethod
    def from_options(options: argparse.Namespace) -> "Placement":
        if options.hosts and options.hostfile:
            raise UsageError("give either --hosts or --hostfile")
        return Placement(
            options.hosts,
            options.hostfile,
            options.images_per_node,
            getattr(options, "transport", None),
            options.bind_to,
            tuple(options.variables),
        )

    def arguments(self) -> list[str]:
        given = [
            ("--hosts", self.hosts),
            ("--hostfile", self.hostfile),
            ("--images-per-node", self.images_per_node),
            ("--transport", self.transport),
            ("--bind-to", self.bind_to),
            *(("-x", variable) for variable in self.variables),
        ]
        return [word for name, value in given if value is not None for word in (name, str(value))]

    def cafrun(self, images: int) -> list[str]:
        """The command line up to the program."""
        return [str(installation.command("cafrun")), "-n", str(images), *self.arguments()]
