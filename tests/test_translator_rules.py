"""An invalid coarray program gets a message for each line that breaks a rule, and for no other."""

import re

import pytest
from harness import TESTS, run

PROGRAMS = sorted((TESTS / "invalid").glob("*.f90"))


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_each_broken_rule_is_reported_at_its_line(cafetto, tmp_path, program):
    expected = {
        number: line.partition("! error: ")[2]
        for number, line in enumerate(program.read_text().splitlines(), 1)
        if "! error: " in line
    }
    translator = cafetto.prefix / "lib/cafetto/cafetto-translate"
    done = run([translator, "--free", program, "-o", "out.f90"], cwd=tmp_path)

    assert done.returncode == 1
    assert not (tmp_path / "out.f90").exists()
    message = re.compile(rf"{re.escape(str(program))}:(\d+): error: (.*)")
    reported = [message.fullmatch(line).groups() for line in done.stderr.splitlines()]
    unexpected = [
        (line, cause)
        for line, cause in reported
        if int(line) not in expected or expected[int(line)] not in cause
    ]
    assert unexpected == []
    assert sorted(int(line) for line, _ in reported) == list(expected)
