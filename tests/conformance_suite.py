"""Reads the programs in tests/conformance and the directives in their first lines.

! images: 2 3            the image counts to run on (default: 1 to 4)
! flags: -fopenmp        more compiler flags
! status: 3              the expected exit status (default: 0)
"""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from harness import TESTS, assert_passed
from limits import LAYOUTS, cafrun_under, why_refused
from toolchains import ONE_SIDED, networks_for

SUITE = TESTS / "conformance"


@dataclass(frozen=True)
class Case:
    source: Path
    images: tuple
    flags: tuple
    status: int

    @property
    def feature(self):
        return self.source.parent.name

    @property
    def name(self):
        return f"{self.feature}/{self.source.stem}"

    def build(self, cafetto, flags=(), env=None):
        return cafetto.compile_with_checks(self.source, ("-O2", *flags, *self.flags), env)

    def with_saved_variables(self, folder):
        """A copy in which gfortran does not lose the main program's variables when that ends."""
        main = re.compile(r"^program .*?^  implicit none[^\n]*", re.M | re.S)
        copy = folder / self.source.name
        copy.write_text(main.sub(r"\g<0>; save", self.source.read_text(), 1))
        return replace(self, source=copy)

    def check_on_one_machine(self, cafetto, program, env=None):
        for images in self.images:
            assert_passed(cafetto.cafrun(images, program, env=env), self.status)

    def check_in_another_layout(self, cafetto, program, turn):
        """With the addresses or the limits whose turn it is."""
        layouts = [limits for limits in LAYOUTS.values() if not why_refused(limits)]
        limits = layouts[(CASES.index(self) + turn) % len(layouts)]
        assert_passed(cafrun_under(cafetto, limits, self.images[-1], program), self.status)

    def check_everywhere(self, config, cafetto, program, turn, findings="race|mismatch|warning"):
        """On one machine, under the checker, and on the network whose turn it is. Starting MPI
        takes long, so by default only every third turn has one."""
        self.check_on_one_machine(cafetto, program)
        if self.feature in ("components", "collectives", "polymorphism", "threads"):
            self.check_on_one_machine(cafetto, program, env={"CAFETTO_SHARED_MALLOC": "off"})
        checked = cafetto.cafrun(self.images[-1], "--check", program)
        assert_passed(checked, self.status)
        assert not re.search(findings, checked.stderr), checked.stderr
        names = ["ucx", "openmpi", "ucx-rdma", "mpich", *ONE_SIDED]
        turn += CASES.index(self)
        if not (config.getoption("--all-compilers") or config.getoption("--networks")):
            turn, rest = divmod(turn, 3)
            if rest != 0:
                return
        for env, per_node, images in networks_for(config, cafetto, names, turn):
            count = images if images in self.images else self.images[-1]
            done = cafetto.cafrun(count, "--images-per-node", per_node, program, env=env)
            assert_passed(done, self.status)


def read_case(source):
    head = "\n".join(source.read_text().splitlines()[:10])
    directives = dict(re.findall(r"^! (images|flags|status): (.*)$", head, re.M))
    return Case(
        source,
        tuple(map(int, directives.get("images", "1 2 3 4").split())),
        tuple(directives.get("flags", "").split()),
        int(directives.get("status", 0)),
    )


CASES = [read_case(source) for source in sorted(SUITE.glob("*/*.f*"))]


def cases_in(*features):
    return [case for case in CASES if case.feature in features]


def case_named(name):
    return next(case for case in CASES if case.name == name)
