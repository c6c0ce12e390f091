"""Reads the programs in tests/conformance and the directives in their first lines.

! images: 2 3            the image counts to run on (default: 1 to 4)
! flags: -fopenmp        more compiler flags
! status: 3              the expected exit status (default: 0)
! since: 16              the first gfortran that accepts the program
! compiler-defect: gfortran 12 13: REASON     expected to fail with those versions
"""

import re
from dataclasses import dataclass
from pathlib import Path

from harness import TESTS

SUITE = TESTS / "conformance"


@dataclass(frozen=True)
class Case:
    source: Path
    images: tuple
    flags: tuple
    status: int
    since: int
    defects: tuple  # of (major versions, reason)

    @property
    def name(self):
        return f"{self.source.parent.name}/{self.source.stem}"

    def defect_in(self, major):
        return next((reason for majors, reason in self.defects if major in majors), None)

    def build(self, cafetto, flags=(), env=None):
        flags = ("-O2", *flags, *self.flags)
        return cafetto.compile(SUITE / "checks.f90", self.source, flags=flags, env=env)


def read_case(source):
    head = "\n".join(source.read_text().splitlines()[:10])
    directives = dict(re.findall(r"^! (images|flags|status|since): (.*)$", head, re.M))
    defects = re.findall(r"^! compiler-defect: gfortran ([\d ]+): (.*)$", head, re.M)
    return Case(
        source,
        tuple(map(int, directives.get("images", "1 2 3 4").split())),
        tuple(directives.get("flags", "").split()),
        int(directives.get("status", 0)),
        int(directives.get("since", 12)),
        tuple((tuple(map(int, majors.split())), reason) for majors, reason in defects),
    )


CASES = [read_case(source) for source in sorted(SUITE.glob("*/*.f90"))]


def cases_in(*features):
    return [case for case in CASES if case.source.parent.name in features and case.since == 12]
